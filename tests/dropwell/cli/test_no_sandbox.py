"""Where there is no sandbox, a source runs only on the user's word."""

import os
import pty
import subprocess

import pytest

from tests.programs import changed
from tests.support import DROPWELL, dropwell, without_sandbox

pytestmark = pytest.mark.slow

COMMANDS = [
    ["grade", "tetris.c"],
    ["grade", "tetris.c", "--gradescope"],
    ["trace", "tetris.c", "moves.txt", "--json"],
]


@pytest.fixture
def folder(public_folder):
    """With a right program that leaves a file there when it is run."""
    leaves = f'fopen("{public_folder}/ran", "w"); top++;'
    changed(public_folder, "table", "top++;", f"{{ {leaves} }}")
    (public_folder / "moves.txt").write_text("0 1\n")
    return public_folder


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_with_nobody_to_ask_it_needs_the_flag(folder, command):
    refused = dropwell(*command, stdin=b"y\n", cwd=folder, env=without_sandbox(folder))
    assert (refused.returncode, refused.stdout, (folder / "ran").exists()) == (2, b"", False)
    assert b"--no-sandbox" in refused.stderr
    result = dropwell(*command, "--no-sandbox", cwd=folder, env=without_sandbox(folder))
    assert (result.returncode, (folder / "ran").exists()) == (0, True)


@pytest.mark.parametrize("command", [[*COMMANDS[0], "--lines"], COMMANDS[2]], ids=" ".join)
@pytest.mark.parametrize(("answer", "is_run"), [(b"y\n", True), (b"\n", False)])
def test_a_terminal_is_asked_once(folder, command, answer, is_run):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    result = subprocess.run(
        [DROPWELL, *command], stdin=terminal, stdout=subprocess.PIPE, stderr=terminal,
        cwd=folder, env=without_sandbox(folder), timeout=120,
    )  # fmt: skip
    shown = os.read(keyboard, 100_000) + result.stdout
    assert (result.returncode, (folder / "ran").exists()) == (0 if is_run else 2, is_run)
    assert (shown.count(b"[y/N]"), b"it ran with your rights" in shown) == (1, is_run)


def test_a_command_is_run_as_it_is_given(folder):
    subprocess.run(["gcc", "tetris.c", "-o", "tetris"], cwd=folder, check=True)
    words = ["grade", "--game", "t-blocks", "--", "./tetris"]
    assert dropwell(*words, cwd=folder, env=without_sandbox(folder)).returncode == 0
