"""From the marks to the course system, by the manual, with no grade undone and none missed."""

import re

import pytest

from tests.dropwell.marking.classes import mark, refusal_of, rows_of, zip_of
from tests.dropwell.marking.test_decisions import (
    CLASS,
    EXPORT,
    LATE,
    RIGHT,
    SAM,
    cells,
    column,
    decide,
    edit,
)

pytestmark = pytest.mark.slow

SAMS_CELL = f"{SAM / 10:.2f}"
WORKSHEET = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 5,Ada,,20.00,-,\nParticipant 6,Bo,,20.00,-,\n"
)


@pytest.fixture
def folder(tmp_path):
    """Return a class that has been marked once."""
    (tmp_path / "class.zip").write_bytes(zip_of(CLASS))
    (tmp_path / "export.csv").write_text(EXPORT)
    assert mark(tmp_path, "--gradebook", "export.csv").endswith("Import gradebook.csv.\n")
    return tmp_path


def upload(folder, said, canvas):
    """Canvas takes every cell that it is given, a blank one too."""
    for name in re.findall(r"gradebook-\d+\.csv", said.splitlines()[-1]):
        canvas |= {row["ID"]: row["Lab (8)"] for row in rows_of(folder / "out" / name)[1:]}
        (folder / "out" / name).unlink()


def test_several_runs_between_uploads_undo_nothing_and_miss_nothing(folder):
    assert cells(folder) == ["10.00", SAMS_CELL]
    canvas = {"11": "7, entered since", "12": SAMS_CELL}
    decide(folder, "12,,,,,,95")
    mark(folder)
    (folder / "class.zip").write_bytes(zip_of(LATE))  # which lacks the others
    assert "not in this one: Right, Ada" in mark(folder)
    upload(folder, mark(folder), canvas)
    assert canvas == {"11": "7, entered since", "12": "9.50", "13": "10.00"}
    assert cells(folder) == ["10.00", "9.50", "10.00"]

    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE))
    assert "nothing new to import" in mark(folder)
    decide(folder, "12,,,,,,80", "13,,,-10,,,")
    assert "Wrote gradebook-4.csv, with 2 changed marks" in mark(folder)
    canvas["13"] = "EX"
    fresh = EXPORT.replace("11,", "11,7").replace("12,", "12,9.5").replace("13,", "13,EX")
    (folder / "export.csv").write_text(fresh)
    upload(folder, mark(folder, "--gradebook", "export.csv"), canvas)
    assert canvas == {"11": "7, entered since", "12": "8.00", "13": "EX"}


@pytest.mark.parametrize(
    ("cell", "decision", "written"),
    [
        ("9", "90", "9.00"),
        ("7.333", "73.33", "7.33"),
        ("ex", "EX", "EX"),
        ("11", "11 of 10", "11.00"),
    ],
)
def test_an_edited_cell_moves_to_the_adjustments_and_stays(folder, cell, decision, written):
    edit(folder, SAMS_CELL, cell)
    assert f"Moved to adjustments.csv: `{cell}` for Slip, Sam (12)" in mark(folder)
    for _ in range(2):
        assert "Moved" not in mark(folder)
    assert column(folder, "mark", "adjustments.csv")["12"] == decision
    assert (cells(folder), cells(folder, "gradebook-2.csv")) == (["10.00", written], [written])


def test_saving_the_gradebook_decides_nothing_even_from_an_old_window(folder):
    saved = (folder / "out/gradebook.csv").read_text().replace("10.00", "10")
    (folder / "out/gradebook.csv").write_text(saved)
    better = {"slipsam_12_950_tetris.c": RIGHT + "/* again */"}
    (folder / "class.zip").write_bytes(zip_of(CLASS | LATE | better))
    assert "No effect" not in mark(folder)
    assert cells(folder) == ["10.00"] * 3
    (folder / "out/gradebook.csv").write_text(saved)
    assert "which is an earlier mark" in mark(folder)
    assert cells(folder) == ["10.00"] * 3
    assert not any(column(folder, "mark", "adjustments.csv").values())

    edit(folder, "12,10.00", f"12,{SAMS_CELL}", "gradebook-2.csv")
    mark(folder)
    assert cells(folder) == ["10.00", SAMS_CELL, "10.00"]


def test_an_edit_that_gives_an_earlier_version_is_an_edit_too(folder):
    for _ in range(2):
        edit(folder, SAMS_CELL, "9.00")
        mark(folder)
        assert cells(folder)[1] == "9.00"
        decide(folder)
        mark(folder)
        assert cells(folder)[1] == SAMS_CELL


def test_an_edit_that_cannot_be_moved_is_not_lost(folder):
    edit(folder, SAMS_CELL, "A-")
    assert "gradebook.csv:4: a mark must be a number or `EX`" in refusal_of(folder)
    assert cells(folder)[1] == "A-"

    edit(folder, "A-", "6")
    decide(folder, "12,,95,,,,")
    assert "adjustments.csv has a new `mark` too" in mark(folder)
    (copy,) = folder.glob("out/edited/*")
    assert (cells(folder)[1], cells(folder, f"edited/{copy.name}")[1]) == ("9.50", "6")


def test_moodle_is_given_no_ex_and_no_old_comment(tmp_path):
    files = {f"{who}_assignsubmission_file/tetris.c": RIGHT for who in ("Ada_5", "Bo_6")}
    (tmp_path / "class.zip").write_bytes(zip_of(files))
    (tmp_path / "export.csv").write_text(WORKSHEET)
    mark(tmp_path, "--gradebook", "export.csv")
    decide(tmp_path, "5,,EX,,,,", "6,,50,,,,")
    said = mark(tmp_path)
    assert ("excuse Ada (5) there" in said, "recently modified" in said) == (True, True)
    assert (tmp_path / "out/gradebook-2.csv").read_text().splitlines() == [
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)",
        "Participant 6,Bo,10.00,20.00,-",
    ]
    assert column(tmp_path, "status") == {"5": "excused", "6": "marked"}


def test_an_assignment_out_of_0_is_refused(tmp_path):
    (tmp_path / "class.zip").write_bytes(zip_of(CLASS))
    (tmp_path / "export.csv").write_text(EXPORT.replace(",10", ",0.00"))
    assert "out of 0 points" in refusal_of(tmp_path, "--gradebook", "export.csv")
