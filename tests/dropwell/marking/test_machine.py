"""A fault of the machine is nobody's zero."""

import os
import shutil
from contextlib import closing

import pytest

from dropwell.programs import compiler
from dropwell.programs.compiler_messages import in_plain_words, messages_in
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.programs.sandbox.errors import MachineError
from dropwell.programs.sources import Source
from game.builtin import built_in_game
from tests.dropwell.marking import classes
from tests.dropwell.marking.classes import SANDBOX, rows_of
from tests.dropwell.marking.test_gradescope import OLD_GCC
from tests.programs import changed_code
from tests.support import dropwell, needs_sandbox

pytestmark = pytest.mark.slow

RIGHT = changed_code("table")[1]
KILLED = "echo 'gcc: fatal error: Killed signal terminated program cc1' >&2; exit 1"


def tool(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def mark(folder, *flags):
    (folder / "class").mkdir(exist_ok=True)
    (folder / "class/ada.c").write_text(RIGHT)
    (folder / "class/bob.c").write_text(RIGHT + "/* heavy */")
    environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
    return dropwell(
        "mark", "class", "--out", "out", "--seed", 0, *flags, cwd=folder, env=environment
    )


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (KILLED, "Killed signal"),
        ("kill -9 $$", "status -9"),
        ("echo 'xcrun: error: invalid active developer path' >&2; exit 1", "developer path"),
        (
            "echo 'a.c:9:1: fatal error: error writing: No space left on device' >&2; exit 1",
            "No space",
        ),
    ],
)
def test_a_compiler_that_cannot_work_stops_the_run(public_folder, script, cause):
    tool(public_folder, "gcc", script)
    result = mark(public_folder, "--no-sandbox")
    assert (result.returncode, cause in result.stderr.decode()) == (2, True), result.stderr
    assert not (public_folder / "out").exists()


def test_a_failure_on_one_program_leaves_its_mark_empty_and_is_not_cached(public_folder):
    fails = f"[ -e {public_folder}/busy ] && grep -qs heavy source.c && {{ {KILLED}; }}"
    tool(public_folder, "gcc", f'{fails}\nexec {shutil.which("gcc")} "$@"')
    (public_folder / "busy").touch()
    assert mark(public_folder, "--no-sandbox").returncode == 0
    ada, bob = rows_of(public_folder / "out/marks.csv")
    assert (ada["mark"], bob["mark"], bob["status"]) == ("100", "", "needs a look")
    assert "Killed signal" in bob["needs_a_look"]

    (public_folder / "busy").unlink()
    assert b"bob (bob): no mark to 100" in mark(public_folder, "--no-sandbox").stdout


def test_what_only_the_clock_has_stopped_is_flagged_and_not_cached(tmp_path):
    stall = f'if (fopen("{tmp_path}/busy", "r") && position == 0) poll(0, 0, 9000); top++;'
    programs = {"ada.c": RIGHT, "cy.c": RIGHT.replace("top++;", f"{{ {stall} }}")}
    (tmp_path / "class.zip").write_bytes(classes.zip_of(programs))
    (tmp_path / "busy").touch()
    classes.mark(tmp_path, "--no-sandbox")
    assert "stopped by the clock" in rows_of(tmp_path / "out/marks.csv")[1]["needs_a_look"]
    (tmp_path / "busy").unlink()
    assert "1 program had to be run" in classes.mark(tmp_path, "--no-sandbox")
    assert [row["mark"] for row in rows_of(tmp_path / "out/marks.csv")] == ["100"] * 2


def test_a_compiler_that_only_waits_is_not_the_students_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler, "BUILD_SECONDS", 0.2)
    tool(tmp_path, "gcc", "sleep 9")
    waiting, source = compiler.Compiler(f"{tmp_path}/gcc", ""), Source("a.c", RIGHT.encode())
    with closing(open_sandbox(Confinement.NONE)) as sandbox, pytest.raises(MachineError):
        compiler.build(sandbox.run, waiting, built_in_game("t-blocks"), source)


def test_a_bubblewrap_that_is_forbidden_is_quoted_with_the_remedy(public_folder):
    tool(public_folder, "bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    errors = mark(public_folder).stderr.decode()
    assert "setting up uid map: Permission denied" in errors
    assert ("apparmor_restrict" in errors, "apt install" in errors) == (True, False)


@needs_sandbox
@pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
def test_a_gcc_that_is_clang_is_warned_of(public_folder):
    (public_folder / "gcc").symlink_to(shutil.which("clang"))
    result = mark(public_folder, *SANDBOX)
    assert (result.returncode, b"whose warnings differ" in result.stderr) == (0, True)


def test_the_class_page_says_what_the_compiler_cannot_check(public_folder):
    (public_folder / "gcc").write_text(OLD_GCC.format(shutil.which("gcc")))
    (public_folder / "gcc").chmod(0o755)
    assert mark(public_folder, "--no-sandbox").returncode == 0
    assert "cannot check for variables" in (public_folder / "out/index.html").read_text()


def test_apples_linker_is_read():
    errors = (
        'Undefined symbols for architecture arm64:\n  "_drop", referenced from:\n      _main in a.o'
    )
    assert "never written" in in_plain_words(messages_in(errors, "source.c")[0])
