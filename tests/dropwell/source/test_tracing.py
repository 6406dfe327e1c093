import json

import pytest

from benchmarks.slips import Slip
from benchmarks.stepper import FURTHER_PROGRAMS
from dropwell.source.tracing.drops import unchanging
from dropwell.source.tracing.memory import MOST_STEPS
from game.errors import InputError
from tests import naive
from tests.programs import changed, changed_code
from tests.programs.grading import traced
from tests.programs.storage import STORAGES
from tests.support import CYCLE, T_SAMPLE, TWO_ROWS, dropwell, long_game

pytestmark = pytest.mark.slow


def lines_with(code, text):
    return [number for number, line in enumerate(code.split("\n"), 1) if text in line]


@pytest.mark.parametrize("way", STORAGES)
def test_the_well_is_found_by_what_it_holds(way):
    storage = STORAGES[way]
    right = traced(storage.code)
    assert (right.recording.well.name, right.wrong) == (storage.name, None)
    assert right.last_well == naive.wells(naive.PENTOMINOES, TWO_ROWS.splitlines())[-1]
    assert len(right.rounds) == len(right.drops)

    floating = traced(storage.code.replace("== 11 ||", "== 10 ||"), "B r0 c3")
    assert "It should be in row" in floating.wrong.sentence
    step, test = (floating.recording.steps[number] for number in floating.wrong[:3:2])
    assert step.writes
    assert test.line >= lines_with(storage.code, "== 11 ||")[0]


@pytest.mark.parametrize(
    ("style", "old", "new", "moves", "sentence"),
    [
        ("boxes", "row + i >= 12", "row + i >= 11", "G r0 c0",
         "Line 62 puts a square in `well[8][0]`. It should be in row 9."),
        ("boxes", "row++;", "row++; row++;", "G r0 c0",
         "Line 62 puts a square in `well[12][0]`, but the rows are 0 to 11. "
         "It should be in row 11."),
        ("boxes", "col - margin()", "col + 1", "G r0 c0",
         "Line 62 puts a square in `well[9][2]`. It should be in column 1."),
        ("boxes", "{1, 1, 0, 0}, {1, 0, 0, 0}", "{1, 1, 0, 0}, {0, 1, 0, 0}", "G r0 c0",
         "Line 62 puts a square in `well[11][1]`, where this piece should have none."),
        ("boxes", "count == 10", "count == 11", CYCLE, "is full, and stays in the well"),
        ("boxes", "count == 10", "count == 2", "G r0 c0", "and no row is full"),
        ("boxes", "k > 0; k--", "k > 9; k--", CYCLE, "but after the clear it should be empty"),
        ("boxes", "t < turns % 4", "t < 4 % turns", "G r0 c0", "Line 106 divides by zero."),
        ("boxes", "t < turns % 4; t++", "t < turns;", "G r1 c0",
         "The loop on line 106 does not end. In its test, `t` never changes."),
        ("boxes", "t < turns % 4; t++", "t < 1; t--", "G r1 c0", "`t` goes 0, -1, -2, …"),
        ("boxes", 'printf("|\\n")', 'printf("|")', "G r0 c0",
         "Line 86 prints `|` on line 1 of the output, where there should be a newline."),
        ("points", "m < count", "m <= count", "G r0 c5", "but the file has only 1 move"),
        ("heights", "put(y + 1, pos + 1);", "", "0 1", "Nothing is put in `board[1][1]`"),
        ("table", "top++;", "top += *(int *) 0;", "0 1", "The program crashes on line 41."),
    ],
)  # fmt: skip
def test_the_sentence_says_what_happened(style, old, new, moves, sentence):
    assert sentence in traced(changed_code(style, old, new)[1], moves).wrong.sentence


@pytest.mark.parametrize(
    ("program", "old", "new", "moves", "line"),
    [
        ("structs", "> ROWS", ">= ROWS", "B r0 c3", 41),
        ("structs", "p.sq[p.h - 1 - j][i]", "p.sq[j][p.w - 1 - i]", "B r1 c3", 88),
        ("heap-rows", "atoi(col + 1)", "atoi(col + 1) - 1", "B r0 c3", None),
        ("heap-rows", "py[k] = -old", "py[k] = old", "B r1 c3", None),
        ("all-turns", "turns % 4", "turns", "G r130 c0", None),
    ],
)
def test_a_test_is_offered_only_if_it_bears_on_the_fault(program, old, new, moves, line):
    result = traced(Slip(program, "", old, new).mutant().source.text, moves)
    test = result.wrong.test
    assert (test and result.recording.steps[test].line) == line


def test_a_misplaced_square_is_shown_where_it_is_put_not_where_it_is_copied_onto_itself():
    code = Slip("all-turns", "", "y == H", "y == H - 1").mutant().source.text
    assert traced(code, "G r0 c0").wrong.sentence.startswith("Line 65 puts a square")


def test_an_array_whose_size_is_a_variable_keeps_its_squares_to_the_last_step():
    (path,) = (each for each in FURTHER_PROGRAMS if each.parent.name == "sized-later")
    last_well = naive.wells(naive.T_BLOCKS, T_SAMPLE.splitlines())[-1]
    assert traced(path.read_text(), T_SAMPLE).last_well == last_well


def test_a_program_with_no_array_is_still_stepped():
    result = traced("int main(void) {\n int a, b = 2;\n a = b * 3;\n return 0;\n}")
    recording = result.recording
    assert (recording.well, [step.line for step in recording.steps]) == (None, [1, 2, 3, 4])
    shown = [[recording.values[n][:2] for n in step.values] for step in recording.steps[1:3]]
    assert shown == [[("a", "?"), ("b", "2")], [("a", "6"), ("b", "2")]]


def test_a_large_array_shows_the_part_that_was_read_last():
    code = "int n[99] = {7, 8, 9};\nint main(void) {\nif (n[2])\nif (n[1])\nreturn 0;\n}"
    recording = traced(code).recording
    tests = [step for step in recording.steps if step.test]
    shown = [recording.values[number][:2] for step in tests for number in step.values]
    assert shown == [("n[2]", "9"), ("n[1]", "8")]


@pytest.mark.parametrize(
    "search",
    [
        "for (i = 0; i < 99; i++)\nif (n[i] == 8)\nfound = 0;",
        "for (i = 0; n[i] != 8; i++) found = 0;",
    ],
)
def test_a_table_shows_nothing_before_a_search_and_what_was_found_after_it(search):
    code = f"int n[99] = {{7, 8}};\nint main(void) {{\nint i, found;\n{search}\nreturn found;\n}}"
    recording = traced(code).recording
    first, *_, last = (dict(recording.values[n][:2] for n in s.values) for s in recording.steps)
    assert set(first) <= {"i", "found"}
    assert {name: value for name, value in last.items() if "[" in name} == {"n[1]": "8"}


def test_the_well_is_not_shown_again_through_a_pointer_to_its_struct():
    (path,) = (each for each in FURTHER_PROGRAMS if each.parent.name == "structs")
    names = {shown.name for shown in traced(path.read_text(), "B r0 c3").recording.values}
    assert "p->sq" in names
    assert not [name for name in names if "cell" in name]


def test_the_counter_of_a_loop_inside_an_endless_one_is_not_called_unchanging():
    result = traced(
        "int main(void) {\nint y = 0, k = 0;\nwhile (y < 1)\nfor (k = 0; k < 3; k++) {}\n}"
    )
    assert unchanging(result.recording, result.endless_loop) == ["y"]


def test_a_long_run_is_cut_at_the_bound_and_is_not_called_wrong():
    result = traced(changed_code("boxes")[1], long_game(200))
    assert (len(result.recording.steps), result.is_cut_short) == (MOST_STEPS, True)
    assert result.wrong is None


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("int main(void) { int n = 0; " + "if (n) n++; else " * 600 + "; }", "nested more deeply"),
        (
            "#include <stdio.h>\nint main(void) { long n; "
            'fread(&n, sizeof n, 1, fopen("/dev/urandom", "r")); printf("%ld", n); }',
            "each time that it is run",
        ),
        ("int main(void) { return }", "does not build"),
        (
            "#include <stdio.h>\nint main(int n, char **v) { puts(v[0]); return n; }",
            "prints something else",
        ),
    ],
)
def test_nothing_is_shown_that_could_be_false(code, cause):
    with pytest.raises(InputError, match=cause):
        traced(code)


def test_the_command(tmp_path):
    (tmp_path / "moves.txt").write_text(T_SAMPLE)
    source = changed(tmp_path, "table", "top + i + 1", "top + i + 2")
    data = json.loads(dropwell("trace", source, tmp_path / "moves.txt", "--json").stdout)
    assert (data["well"], len(data["last_well"])) == ("well", 8)
    assert data["steps"][data["first_wrong_step"]] == {"line": 45, "function": "main"}
    refused = dropwell("trace", source, tmp_path / "moves.txt", "--out", source)
    assert (refused.returncode, "well" in source.read_text()) == (2, True)
