"""adjustments.csv, as people type it and spreadsheets save it."""

import csv

import pytest

from dropwell.marking.adjustments import Adjustments
from dropwell.marking.decisions import Adjustment
from dropwell.marking.lms.sheets import as_text, from_text
from game import InputError
from tests.dropwell.marking.test_gradebook import handed

HEADER = "id,student,mark,extra,comment,late_waived\n"


def read(folder, rows, *students):
    (folder / "adjustments.csv").write_text(HEADER + rows)
    return Adjustments(folder / "adjustments.csv", students)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "007,Zoë,92.5,,Très bien,yes", "utf-8"),
        (
            "sep=;\r\nID;Student;Mark;Extra;Comment;Late waived\r\n"
            "7;Zoë;92,5;;Très bien;TRUE\r\n;;;;;\r\n",
            "cp1252",
        ),
        (
            "Appeals\n\ncomment\tid\tmark\textra\tlate_waived\nTrès bien\t7.0\t92.50%\t\tx\n",
            "utf-16",
        ),
    ],
)
def test_adjustments_are_read_as_a_spreadsheet_saves_them_and_only_added_to(
    tmp_path, text, encoding
):
    path, students = tmp_path / "adjustments.csv", [handed("Zoë", "007"), handed("=Al, B", "8")]
    path.write_bytes(text.encode(encoding))
    Adjustments(path, students).save()
    saved = path.read_bytes().decode(encoding)
    for old, new in zip(text.splitlines(), saved.splitlines(), strict=False):
        assert new.startswith(old)
    assert (saved.count("8"), saved.count("program_mark")) == (1, 1)
    assert saved.count("'=Al") == saved.count("=Al")
    assert Adjustments(path, students).of(students[0]) == Adjustment(92.5, 0, "Très bien", True)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7,A,ninety,,,", "Line 3: `mark` must be a number from 0 to 100, not `ninety`"),
        ("7,A,,101,,", "Line 3: `extra` must be"),
        ("7,A,,,,maybe", "Line 3: `late_waived` must be"),
        (",A,50,,,", "Line 3: this row has no `id`"),
        ("6,A,50,,,", "Line 3: an earlier row for the id `6`"),
        ("7,A,,,so, you see,no", "Line 3: this row has more cells"),
        ('7,A,,,"see me,\n8,C,70,,,', 'Line 3: a cell that starts with `"` must end'),
        ('7,A,,,"see me,\n8,"C, D",70,,,', 'Line 3: a cell that starts with `"` must end'),
        ('7,A,,,"see me,\n8,C,70,,by 5",', "Line 3: .* takes in the next row"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, f"6,B,40,,,\n{row}\n", handed("B", "6"), handed("A", "7"), handed("C", "8"))


@pytest.mark.parametrize(
    ("rows", "marks"),
    [
        ("007,,50,,,\n7,,,,,\n", [50, None]),
        ("7,,50,,,\n", [None, 50]),
        ("7.0,Samuel,50,,,\n", [None, 50]),
        ("7,James,50,,,\n7,Sam,60,,,\n", [50, 60]),
    ],
)
def test_ids_that_differ_only_in_their_first_zeros(tmp_path, rows, marks):
    students = handed("James", "007"), handed("Sam", "7")
    assert [read(tmp_path, rows, *students).of(each).mark for each in students] == marks


def test_a_row_that_could_be_for_either_is_refused_and_one_for_neither_is_named(tmp_path):
    with pytest.raises(InputError, match="`007` or `7`"):
        read(tmp_path, "7,7,50,,,\n7,7,,,,\n", handed("007", "007"), handed("7", "7"))
    for row, student in (("007,,50,,,", handed("Sam", "7")), ("7,Sam,50,,,", handed("Jo", "007"))):
        adjustments = read(tmp_path, row, student)
        assert (adjustments.of(student).mark, len(adjustments.notes)) == (None, 1)


def test_a_column_of_ones_own_is_kept_and_named(tmp_path):
    path = tmp_path / "adjustments.csv"
    path.write_text(HEADER.replace("\n", ",bonus\n") + "7,A,,,,,5\n")
    adjustments = Adjustments(path, [handed("A", "7")])
    adjustments.save()
    assert adjustments.notes == ["No effect: the column `bonus` in adjustments.csv."]
    assert path.read_text().endswith("7,A,,,,,5,,\n")


@pytest.mark.parametrize("name", ["=1+1", "a;=1+1;.c", 'a;"=1', "a\t@b", "a, +1", "a\n-1", "it's"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_part_of_a_cell_starts_a_formula_wherever_it_is_split(name, delimiter):
    rows = csv.reader(as_text(name).splitlines(), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]
    assert from_text(as_text(name)) == name
