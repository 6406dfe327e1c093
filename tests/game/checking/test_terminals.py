"""Whole terminal windows, from shells that no list of prompts names."""

import pytest

from game import expected_output
from game.checking.verdict import compare
from game.errors import InputError
from game.replay.runs import play_text
from tests.support import T_SAMPLE, TWO_ROWS, dropwell

PROMPTS = [
    "\nada@PC MINGW64 ~/hw2 (main)\n$ ",
    "\nada@PC UCRT64 /c/Users/ada\n# ",
    "➜  hw2 git:(main) ✗ ",
    "ada@mac ~/hw2 (main)> ",
    "@ada ➜ /workspaces/hw2 (main) $ ",
    "\nC:\\Users\\Ada L\\hw2>",
    "PS /home/ada/hw2> ",
    "\nhw2 on main via C\n\u276f ",
    "┌──(ada㉿kali)-[~/hw2]\n└─$ ",
    "[10:42:07] hw2 » ",
    "λ ",
]
each_window = pytest.mark.parametrize(
    ("prompt", "moves"), [(prompt, moves) for prompt in PROMPTS for moves in (T_SAMPLE, TWO_ROWS)]
)


def verdict(moves, window):
    run = play_text(moves)
    return compare(run.game, run.moves, window)


@each_window
@pytest.mark.parametrize("command", ["./a.out moves.txt", "a.exe", "tetris"])
def test_a_right_output_is_right_whatever_comes_around_it(prompt, moves, command):
    run = f"{prompt}{command}\n{expected_output(moves)}"
    other = expected_output(moves.partition("\n")[0])
    for after in (
        "",
        f"{prompt}cat moves.txt\n{moves}{prompt}echo $?\n0\n",
        f"{prompt}cat a\n{other}",
    ):
        assert verdict(moves, run + after + prompt).matches, after


@each_window
@pytest.mark.parametrize("stray", ["Done.", "Usage: ./a.out FILE", "debug: row 3", "> read 6"])
def test_the_programs_own_stray_lines_are_still_reported(prompt, moves, stray):
    for own in (f"{stray}\n{{}}", f"{{}}{stray}\n", f"{stray}\n{{}}{stray}\n"):
        window = f"{prompt}./a.out\n{own.format(expected_output(moves))}{prompt}"
        found = verdict(moves, window)
        assert found.boards_are_right
        assert [fault.actual for fault in found.faults] == [stray] * own.count(stray)


@pytest.mark.parametrize("moves", [T_SAMPLE, TWO_ROWS])
def test_rows_without_newlines_are_one_fault_of_format(moves):
    output = expected_output(moves)
    for end in "|.X":
        output = output.replace(f"{end}\n", end)
    found = verdict(moves, output)
    assert found.boards_are_right
    assert list(found.faults_by_kind) == ["Each row needs a newline at its end."]


def test_c_source_gets_a_plain_word():
    with pytest.raises(InputError, match="This is C source"):
        verdict(T_SAMPLE, "#include <stdio.h>\nint main(void) {}\n")


def test_many_stray_lines_are_not_all_listed(tmp_path):
    (tmp_path / "moves.txt").write_text(TWO_ROWS)
    output = "debugging\n" * 90_000 + expected_output(TWO_ROWS)
    assert len(dropwell("check", tmp_path / "moves.txt", "-", stdin=output.encode()).stdout) < 1_000
