import signal
import socket
import subprocess
import sys

from game import __version__
from tests import naive
from tests.support import (
    CASES,
    DROPWELL,
    T_SAMPLE,
    T_SAMPLE_OUTPUT,
    dropwell,
    each_case,
    long_game,
)


@each_case("exact/*.in")
def test_run_prints_exactly_what_the_exercise_asks_for(path):
    result = dropwell("run", path)
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout == path.with_suffix(".ans").read_bytes()


def test_run_reads_tetris1_by_default(tmp_path):
    missing = dropwell("run", cwd=tmp_path)
    assert (missing.returncode, missing.stderr) == (2, b"tetris1.txt: No such file or directory\n")
    (tmp_path / "tetris1.txt").write_text(T_SAMPLE)
    assert dropwell("run", cwd=tmp_path).stdout.decode() == T_SAMPLE_OUTPUT


@each_case("refused/*")
def test_run_prints_the_moves_before_a_bad_line(path):
    line = int(path.stem.rpartition("-")[2])
    result = dropwell("run", path)
    assert result.returncode == 2
    assert result.stderr.decode().splitlines()[-1].startswith(f"{path}:{line}: `")
    if before := [text for text in path.read_text().split("\n")[: line - 1] if " " in text]:
        assert result.stdout.decode() == naive.output(before)


def test_a_skipped_title_is_reported_apart_from_the_output():
    result = dropwell("run", "-", stdin=(CASES / "untidy/t-spreadsheet.txt").read_bytes())
    assert (result.returncode, result.stdout.decode()) == (0, T_SAMPLE_OUTPUT)
    assert result.stderr.startswith(b"<stdin>:1: note: `Position;Rotation;`")


def test_run_has_no_limit_on_moves():
    result = dropwell("run", "-", stdin=long_game(240_001).encode())
    assert result.stdout.decode() == naive.output(["D r1 c0"])


def test_a_users_text_cannot_drive_the_terminal(tmp_path):
    path = tmp_path / "a\x1b[2J.txt"
    path.write_text("5 1\n\x1b]0;x\x07 1\n")
    message = dropwell("run", path).stderr.decode()
    assert "a\\x1b[2J.txt:2:" in message
    assert message.removesuffix("\n").isprintable()


def test_help_version_and_usage():
    assert dropwell("--version").stdout.decode() == f"dropwell {__version__}\n"
    assert b"tetris1.txt" in dropwell("run", "--help").stdout
    assert dropwell("dance").returncode == 2
    assert b"t-blocks, pentominoes" in dropwell("run", "--game", "chess").stderr


def start_run():
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [DROPWELL, "run", "-"],
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        # A shell's background job hands down an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_a_closed_pipe_ends_it_quietly():
    with start_run() as process:
        process.stdout.close()
        process.stdin.write(T_SAMPLE.encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_it_quietly():
    with start_run() as process:
        process.stdin.write(long_game(50_000).encode())  # returns once it is reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = dropwell("--port", taken.getsockname()[1])
    assert result.returncode == 2
    assert b"already in use" in result.stderr


def test_run_does_not_import_flask():
    check = "import dropwell.cli as c, sys; c.main(['run', '-']); sys.exit('flask' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", check], input=b"5 1", cwd=CASES.parent.parent)
    assert result.returncode == 0
