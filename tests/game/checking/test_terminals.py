"""Whole terminal windows, in which only the wells are judged."""

import pytest

from benchmarks.mutants import RIGHT_PROGRAMS
from game import expected_output
from game.assessment.known.budget import Budget
from game.assessment.review import review_output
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
def test_the_lines_around_right_boards_are_shown_and_not_blamed(prompt, moves, command):
    for before in ("", "a.c:3:5: warning: unused\n    3 |  int x;\n      |      ^\n"):
        for after in ("", f"{prompt}cat moves.txt\n{moves}", "Program finished.\n"):
            found = verdict(
                moves, f"{prompt}{command}\n{before}{expected_output(moves)}{after}{prompt}"
            )
            assert (found.matches, found.boards_are_right, found.faults) == (False, True, [])
            assert {*(before + after).splitlines()} - {""} <= {
                text for _, text in found.other_lines
            }


@each_window
def test_a_window_that_ends_right_is_not_blamed_for_an_earlier_attempt(prompt, moves):
    right, short = expected_output(moves), expected_output(moves.partition("\n")[0])
    no_floor, no_blank_lines = right.replace("+----------+\n", ""), right.replace("\n\n", "\n")
    crash = f"{short}Segmentation fault\n"
    for first in (short, right.replace("X", "O"), no_floor, no_blank_lines, crash):
        found = verdict(moves, f"{prompt}./a\n{first}{prompt}./a\n{right}{prompt}")
        assert (found.headline, found.faults) == ("Every board is right.", [])


@each_window
def test_more_wells_than_the_moves_give_name_no_fault(prompt, moves):
    right, short = expected_output(moves), expected_output(moves.partition("\n")[0])
    run, window = play_text(moves), f"{prompt}./a\n{right}{prompt}./a\n{short}{prompt}"
    review = review_output(run.game, run.moves, window, Budget(9_999))
    assert review.verdict.headline == "There are more wells here than these moves give."
    assert (review.findings, review.mistake_ids, review.verdict.faults) == ([], [], [])
    assert "run your program once" in review.verdict.notes[-1]


@pytest.mark.parametrize("moves", [T_SAMPLE, TWO_ROWS])
def test_a_blank_first_line_is_a_fault(moves):
    found = verdict(moves, f"\n{expected_output(moves)}")
    assert list(found.faults_by_kind) == ["The output starts with a blank line."]


def test_a_row_too_many_above_a_right_well_is_not_taken_for_another_line():
    found = verdict(TWO_ROWS, f"$ ./a\n|          |\n{expected_output(TWO_ROWS)}")
    assert list(found.faults_by_kind) == ["A board has 13 rows, not 12."]


@each_window
def test_a_prompt_on_the_last_line_shows_a_missing_newline(prompt, moves):
    found = verdict(moves, expected_output(moves).rstrip() + prompt.lstrip())
    assert found.boards_are_right
    assert list(found.faults_by_kind) == ["The last line needs a newline straight after it."]


@pytest.mark.parametrize("moves", [T_SAMPLE, TWO_ROWS])
@pytest.mark.parametrize("crash", ["zsh: segmentation fault  ./a", "Process returned -1073741819"])
def test_a_crashs_message_is_pointed_out(moves, crash):
    found = verdict(moves, f"$ ./a\n{expected_output(moves)}$ ./a\n{crash}\n$ ")
    assert (found.matches, found.crash[1]) == (False, crash)


def test_halving_does_not_use_a_paste_with_a_crash(client, link_to):
    address = f"{link_to(TWO_ROWS)}/check?right=0&wrong=4"
    right = expected_output("".join(TWO_ROWS.splitlines(True)[:2]))
    for after, goes_on in (("$ ", True), ("Segmentation fault\n", False)):
        page = client.post(address, data={"output": right + after})
        assert ("Try the first 3" in page.text) == goes_on


@pytest.mark.parametrize("moves", [T_SAMPLE, TWO_ROWS])
def test_rows_without_newlines_are_one_fault_of_format(moves):
    output = expected_output(moves)
    for end in "|.X":
        output = output.replace(f"{end}\n", end)
    found = verdict(moves, output)
    assert found.boards_are_right
    assert list(found.faults_by_kind) == ["Each row needs a newline at its end."]


@pytest.mark.parametrize("moves", [T_SAMPLE, TWO_ROWS])
@pytest.mark.parametrize("path", RIGHT_PROGRAMS, ids=lambda path: path.parent.name)
def test_c_source_gets_a_plain_word(moves, path):
    with pytest.raises(InputError, match="This is C source"):
        verdict(moves, path.read_text())


def test_many_stray_lines_are_not_all_listed(tmp_path):
    (tmp_path / "moves.txt").write_text(TWO_ROWS)
    output = "debugging\n" * 90_000 + expected_output(TWO_ROWS)
    assert len(dropwell("check", tmp_path / "moves.txt", "-", stdin=output.encode()).stdout) < 1_000
