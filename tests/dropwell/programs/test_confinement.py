"""The guards, tried with small, bounded programs against files and servers made here."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dropwell.programs import compiler
from dropwell.programs.program import Settings, open_program
from dropwell.programs.sandbox.client import Confinement, Process, TimerOnly, open_sandbox
from dropwell.programs.sources import Source, read_source
from game.builtin import built_in_game
from tests.programs import changed
from tests.support import (
    DROPWELL,
    SANDBOX,
    descendants,
    is_below,
    is_running,
    needs_sandbox,
    wait_until,
)

pytestmark = pytest.mark.slow

HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in ("stdio", "stdlib", "string", "unistd", "poll", "arpa/inet")
)


OLD_BUBBLEWRAP = """#!/bin/sh
case "$*" in
  --help) echo "usage: bwrap --as-pid-1 --tmpfs"; exit;;
  *" --size "*) echo "bwrap: Unknown option" >&2; exit 1;;
esac
exec {} "$@"
"""


@pytest.fixture(params=["this bubblewrap", "one without --size and --disable-userns"])
def sandbox(request, public_folder, monkeypatch):
    if "without" in request.param:
        (public_folder / "bwrap").write_text(OLD_BUBBLEWRAP.format(shutil.which("bwrap")))
        (public_folder / "bwrap").chmod(0o755)
        monkeypatch.setenv("PATH", str(public_folder), prepend=":")
    with closing(open_sandbox(Confinement.REQUIRED, compiler.find_compiler().path)) as sandbox:
        yield sandbox


def run_c(sandbox, body):
    source = Source("a.c", f"{HEADERS}int main(void) {{ {body} return 0; }}".encode())
    program, said = compiler.compile_source(sandbox.run, compiler.find_compiler(), source, ["-w"])
    assert program, said.errors
    return sandbox.run(Process([program], {}, 5))


@needs_sandbox
def test_a_file_outside_can_be_neither_opened_nor_included(sandbox, public_folder):
    secret = public_folder / "secret.h"
    secret.write_text("int main(void) { return 0; }")
    opening = f'puts(fopen("{secret}", "r") ? "open" : "shut");'
    with closing(open_sandbox(Confinement.NONE)) as unconfined:
        assert run_c(unconfined, opening).output == b"open\n"
    assert run_c(sandbox, opening).output == b"shut\n"

    (public_folder / "work").mkdir()
    (public_folder / "work/link.h").symlink_to(secret)
    for name in (secret, "../secret.h", "link.h"):
        (public_folder / "work/a.c").write_text(f'#include "{name}"\n')
        source = read_source(public_folder / "work/a.c")
        built = compiler.build(
            sandbox.run, compiler.find_compiler(), built_in_game("t-blocks"), source
        )
        assert built.program == ""


@needs_sandbox
def test_there_is_no_network(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        body = f"""struct sockaddr_in to = {{AF_INET, htons({server.getsockname()[1]})}};
            to.sin_addr.s_addr = inet_addr("127.0.0.1");
            printf("%d", connect(socket(AF_INET, SOCK_STREAM, 0), (void *) &to, sizeof to));"""
        with closing(open_sandbox(Confinement.NONE)) as unconfined:
            assert run_c(unconfined, body).output == b"0"
        assert run_c(sandbox, body).output == b"-1"


@needs_sandbox
def test_children_are_few_and_end_with_the_program(sandbox):
    body = """int n, pid; for (n = 0; n < 40 && (pid = fork()) >= 0; n++)
        if (!pid) { setsid(); poll(0, 0, 20000); _exit(0); }
        printf("%d", n);"""
    first = int(run_c(sandbox, body).output)
    assert 0 < first < 16
    assert int(run_c(sandbox, body).output) == first


@needs_sandbox
def test_the_disk_is_small_and_a_full_one_does_not_stop_the_next_run(sandbox):
    body = """static char block[1 << 20]; char name[9]; int n; FILE *file;
        for (n = 0; n < 100; n++) {
            poll(0, 0, 2);
            sprintf(name, "f%d", n); file = fopen(name, "w");
            if (!file || !fwrite(block, sizeof block, 1, file) || fclose(file)) break;
        } printf("%d", n);"""
    assert run_c(sandbox, body).limit_passed == "disk"
    assert run_c(sandbox, 'puts("next");').output == b"next\n"


@needs_sandbox
def test_a_file_is_capped(sandbox):
    body = 'static char block[17 << 20]; fwrite(block, sizeof block, 1, fopen("f", "w"));'
    assert run_c(sandbox, body).limit_passed == "file size"


@needs_sandbox
def test_no_new_user_namespace_can_be_made(sandbox):
    body = 'int unshare(int); printf("%d", unshare(0x10000000));'
    assert run_c(sandbox, body).output == b"-1"


@needs_sandbox
def test_each_run_starts_from_the_same_state(sandbox):
    body = """int main(int argc, char **argv) {
        printf("%d", !!fopen("/tmp/left", "r")); fopen("/tmp/left", "w"); remove(argv[0]); }"""
    source = Source("a.c", (HEADERS + body).encode())
    program, _ = compiler.compile_source(sandbox.run, compiler.find_compiler(), source, ["-w"])
    assert [sandbox.run(Process([program], {}, 5)).output for _ in range(3)] == [b"0"] * 3


@needs_sandbox
def test_memory_is_capped(sandbox):
    body = "int n; for (n = 0; n < 900; n++) memset(malloc(1 << 20), 1, 1 << 20); poll(0, 0, 999);"
    assert run_c(sandbox, body).limit_passed == "memory"


@needs_sandbox
def test_a_compiler_that_runs_long_is_stopped(sandbox, monkeypatch):
    monkeypatch.setattr(compiler, "BUILD_SECONDS", 0.3)
    macros = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(19))
    source = Source("a.c", f"#define M0 x++;\n{macros}int main() {{ int x; M19 }}".encode())
    built = compiler.build(sandbox.run, compiler.find_compiler(), built_in_game("t-blocks"), source)
    assert (built.program, "limit of time" in built.finding.summary) == ("", True)


@pytest.mark.parametrize("make", [lambda: open_sandbox(Confinement.NONE), TimerOnly])
def test_how_an_unconfined_run_ends(make):
    with closing(make()) as sandbox:

        def run(script):
            return sandbox.run(Process(["sh", "-c", script], {"in": b"text"}, 0.5))

        assert run("cat in; exit 3")[:4] == (b"text", "", 3, "")
        assert run("kill -SEGV $$").status == -signal.SIGSEGV
        assert run("head -c 2000000 /dev/zero").limit_passed == "output"
        assert run("exec sleep 9").limit_passed == "time"


def test_a_hang_leaves_no_process_behind():
    escape = "setsid" if sys.platform == "linux" else ""
    script = f"sleep 99 & echo $!; {escape} sleep 99 & echo $! $$; sleep 99"
    with closing(open_sandbox(Confinement.NONE)) as sandbox:
        pids = sandbox.run(Process(["sh", "-c", script], {}, 0.5)).output.decode().split()
        assert [is_running(pid) for pid in pids] == [False] * 3


@pytest.mark.parametrize("is_c", [True, False])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_being_stopped_leaves_no_process_and_no_folder(tmp_path, is_c, ending):
    (tmp_path / "temporary").mkdir()
    source = changed(tmp_path, "table", "int position,", "for (;;); int position,")
    program = [source] if is_c else ["--game", "t-blocks", "--", "sleep", "99"]
    with subprocess.Popen(
        [DROPWELL, "grade", *SANDBOX, "--timeout", "60", *program],
        env={**os.environ, "TMPDIR": str(tmp_path / "temporary")},
        preexec_fn=lambda: [
            signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGHUP)
        ],
    ) as grader:
        wait_until(lambda: is_below(grader.pid, r"^\S+/(sleep 99|program-0)"))
        pids = descendants(grader.pid)
        grader.send_signal(ending)
        grader.wait(20)
    wait_until(lambda: not any(map(is_running, pids)), 20)
    assert os.listdir(tmp_path / "temporary") == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run a program as another user")
def test_tidying_up_after_one_run_does_not_spoil_a_build_beside_it():
    source, gcc = Source("a.c", b"int main(void) { return 0; }"), compiler.find_compiler()
    settings = Settings(built_in_game("t-blocks"), confinement=Confinement.NONE, user=45_678)
    with open_program(settings, source, gcc) as program, ThreadPoolExecutor(1) as thread:
        builds = thread.submit(lambda: [program.compile([])[0] for _ in range(5)])
        while not builds.done():
            program.beside().execute(Process(["true"], {}, 5))
        assert all(builds.result())
