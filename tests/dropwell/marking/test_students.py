"""Each mark goes to the right student, and harms no other cell."""

import os
import zipfile
from pathlib import Path

import pytest

from dropwell.marking.lms.gradebook import Gradebook
from dropwell.marking.lms.systems import System, label_of
from dropwell.programs.archives import entries_at, read_contents
from tests.dropwell.marking.classes import mark, refusal_of, rows_of, zip_of
from tests.dropwell.marking.test_gradebook import fill, owners
from tests.programs import changed_code
from tests.support import CASES

RIGHT = changed_code("table")[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "flags", "column", "cells", "words"),
    [
        ("moodle-groups", [], "Grade", None, "2 submissions"),
        ("moodle-german", [], "Bewertung", ["20,00", "20,00"], "from Moodle"),
        ("canvas-excused", ["--column", "lab"], "Lab (55)", ["10.00"], "has `EX`"),
        ("canvas-quiz", ["--column", "Lab"], "Lab (55)", ["10.00"] * 3, "3 submissions"),
    ],
)
def test_the_course_systems_own_downloads(tmp_path, name, flags, column, cells, words):
    given = CASES / "downloads" / name
    said = mark(
        tmp_path, "--gradebook", given / "gradebook.csv", *flags, submissions=given / "download.zip"
    )
    rows = rows_of(tmp_path / "out/gradebook.csv")
    filled = [row[column] for row in rows if row.get("ID") or row.get("Identifier")]
    assert words in said
    assert "Essay (54)" not in rows[0]
    if cells:
        assert filled == cells
    else:
        assert filled[0] == filled[2] == "100.00" != filled[1] == filled[3]
    if name == "moodle-german":
        assert [row["late"] for row in rows_of(tmp_path / "out/marks.csv")] == ["", ""]
    feedback = zipfile.ZipFile(tmp_path / "out/feedback.zip").namelist()
    assert len(feedback) == len(zipfile.ZipFile(given / "download.zip").namelist())


@pytest.mark.parametrize(
    ("name", "known", "who"),
    [
        ("2024001_301_9301_tetris.c", (), ("2024001", "301")),
        ("team_1_301_9301_tetris.c", (), ("team_1", "301")),
        ("team_100_301_9301_tetris.c", {"301"}, ("team_100", "301")),
        ("team_1_LATE_301_9301_tetris.c", (), ("team_1", "301")),
        ("doeann_301_9301_2024_hw.c", (), ("doeann", "301")),
        ("doe_ann301_question_77_9301_tetris.c", (), ("doe_ann", "301")),
        ("team2301_question_77_9301_tetris.c", {"301", "1"}, ("team2", "301")),
    ],
)
def test_canvas_ids(name, known, who):
    assert label_of(System.CANVAS, name, known)[:2] == who


@pytest.mark.parametrize(
    ("written", "agrees"),
    [
        ("nunezzoeann", True),
        ("zoë_núñez", True),
        ("nezzoann", True),
        ("nunezbob", False),
        ("zoe", False),
    ],
)
def test_a_cell_is_filled_only_if_id_and_name_agree(written, agrees):
    book = Gradebook(
        'Student,ID,Lab (8)\nPoints Possible,,10\n"Núñez, Zoë Ann",7,\n'.encode(), None
    )
    (submission,), _ = fill(book, System.CANVAS, (written, "7"))
    assert (bool(submission.enrolled), bool(submission.mismatch)) == (agrees, not agrees)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('Student,ID,Lab (8)\nPoints Possible,,"1,000.00"\nAda,7,\n', "850.00"),
        ("sep=;\nStudent;ID;Lab (8)\nPoints Possible;;1.000,00\nAda;7;\n", "850,00"),
        ("Grades for CS1,,\n\nSTUDENT,id,Lab (8)\nPoints Possible,,10\nAda,7,\n", "8.50"),
    ],
)
def test_an_export_as_a_spreadsheet_saves_it(text, cell):
    book = Gradebook(text.encode(), None)
    matched, written = fill(book, System.CANVAS, ("ada", "7"))
    assert owners(matched) == ["7"]
    lines = written.decode().splitlines()
    assert (len(lines), lines[-1].endswith(cell)) == (3, True)


def deflate_64(files):
    return zip_of(files).replace(b"\x14\0\0\0\x08\0", b"\x14\0\0\0\x09\0")


@pytest.mark.slow
def test_nobody_vanishes_and_nobody_gets_a_false_zero(tmp_path):
    includes = "".join(f'#include "h{n}.h"\n' for n in range(21))
    files = {
        "scrap/hw.c": RIGHT + "/* 1 */",
        "scrap/tempCodeRunnerFile.c": "#include <stdio.h>\nint main(",
        "parts/tetris.c": "int one(void);\n" + RIGHT.replace("rotation - 1", "rotation - one()"),
        "parts/one.c": "int one(void) { return 1; }",
        "headers/tetris.c": includes + RIGHT,
        **{f"headers/h{n}.h": "" for n in range(21)},
        "submission_metadata.yml": "---",
    }
    for name, text in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(text)
    (tmp_path / "class/linked").symlink_to(tmp_path / "class/scrap")
    (tmp_path / "class/windows.zip").write_bytes(deflate_64({"tetris.c": RIGHT}))
    mark(tmp_path, "--game", "t-blocks", submissions="class")
    rows = {row["id"]: row for row in rows_of(tmp_path / "out/marks.csv")}
    expected = {
        "scrap": ("100", ""),
        "parts": ("100", "`one.c` as well"),
        "headers": ("", "limit of 20 headers"),
        "linked": ("", "it is a link"),
        "windows": ("", "Deflate64"),
    }
    assert rows.keys() == expected.keys()
    for name, (points, words) in expected.items():
        assert (rows[name]["mark"], words in rows[name]["needs_a_look"]) == (points, True), name


def test_a_folder_that_cannot_be_listed_is_an_entry(tmp_path, monkeypatch):
    def iterdir(path):
        if path.name == "ada":
            raise PermissionError(13, "Permission denied")
        return (path / name for name in os.listdir(path))

    (tmp_path / "ada").mkdir()
    monkeypatch.setattr(Path, "iterdir", iterdir)
    contents = read_contents(entries_at(tmp_path))
    assert (contents.closed, contents.problems) == (
        ["ada"],
        ["`ada` cannot be read: permission denied."],
    )


@pytest.mark.slow
def test_a_pdf_after_the_program_and_a_download_in_deflate_64(tmp_path):
    files = {
        "5-9 - Ann Doe - Sep 24, 2024 926 PM/tetris.c": RIGHT,
        "5-9 - Ann Doe - Sep 24, 2024 928 PM/report.pdf": "%PDF",
    }
    (tmp_path / "class.zip").write_bytes(zip_of(files))
    assert "An earlier attempt was marked" in mark(tmp_path)
    assert rows_of(tmp_path / "out/marks.csv")[0]["mark"] == "100"

    (tmp_path / "class.zip").write_bytes(deflate_64(files))
    assert "Deflate64" in refusal_of(tmp_path)
