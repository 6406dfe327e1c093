"""Marks that a lecturer could defend, on C programs."""

import re
import shutil

import pytest

from dropwell.marking.marks import Cause
from dropwell.marking.rubric import WEIGHTS
from tests.dropwell.marking.classes import boxes, mark, refusal_of, rows_of, zip_of
from tests.programs import changed_code
from tests.support import CASES

pytestmark = pytest.mark.slow

RANGES = {
    "right": (100, 100),
    "one-table-entry-wrong": (90, 97),
    "no-final-newline": (92, 97),
    "skips-a-full-row": (85, 95),
    "no-modulo": (85, 95),
    "plays-only-line-1": (75, 92),
    "floor-test-inverted": (70, 90),
    "missing-semicolon": (0, 0),
    "no-clearing": (70, 85),
    "no-rotation": (60, 85),
    "only-places-pieces": (15, 50),
    "one-piece-of-six": (15, 45),
    "prints-the-sample": (0, 10),
    "slash-comment": (0, 0),
}


def marked(folder, programs, *flags):
    (folder / "class").mkdir(exist_ok=True)
    for name, code in programs.items():
        (folder / f"class/{name}.c").write_text(code)
    mark(folder, *flags, submissions="class")
    return {row["id"]: row for row in rows_of(folder / "out/marks.csv")}


def test_a_class_with_half_finished_programs(tmp_path, short_search):
    shutil.copytree(CASES / "class", tmp_path / "class")
    rows = marked(tmp_path, {}, "--game", "class/game.toml")
    for name, (least, most) in RANGES.items():
        assert least <= float(rows[name]["mark"]) <= most, name
        columns = [*WEIGHTS, *Cause]
        assert sum(float(rows[name][each]) for each in columns) == pytest.approx(
            float(rows[name]["mark"]), abs=0.1
        )
    assert (rows["right"]["cases_passed"], rows["prints-the-sample"]["cases_passed"]) == (
        rows["right"]["cases"],
        "0",
    )
    followed = (tmp_path / "out" / rows["floor-test-inverted"]["report"]).read_text()
    assert (rows["floor-test-inverted"]["falling"], "falling earns nothing" in followed) == (
        "0",
        True,
    )
    assert "fixed well" in rows["prints-the-sample"]["needs_a_look"]
    assert "Warnings alone make this a zero" in rows["slash-comment"]["needs_a_look"]
    report = (tmp_path / "out" / rows["one-table-entry-wrong"]["report"]).read_text()
    assert "rotation: 17 of 18 checks, times 2/3 for its finding" in report
    assert len(re.findall(r"L at r\d (?:is|has|lands)", report)) == 1
    assert (
        "The compiler was gcc" in (tmp_path / "out" / rows["slash-comment"]["report"]).read_text()
    )

    (tmp_path / "rubric.toml").write_text("warning_cost = 10\npartial_credit = false")
    rows = marked(tmp_path, {}, "--rubric", "rubric.toml")
    names = ("slash-comment", "one-table-entry-wrong", "no-final-newline")
    assert [rows[name]["mark"] for name in names] == ["90", "85", "90"]


def test_programs_for_a_well_of_another_size_put_the_game_in_doubt(tmp_path):
    right = (CASES / "class/right.c").read_text()
    (tmp_path / "class.zip").write_bytes(zip_of({f"s{n}.c": right for n in range(3)}))
    assert "go wrong in the same way" in refusal_of(tmp_path)


def test_names_and_layout_change_no_mark_and_a_memory_fault_costs_its_own(tmp_path):
    stray = boxes("r = 11; r >= 0", "r = 12; r >= 0")
    unset = boxes(
        "int turns, col, t;",
        "int turns, col, t, margins;",
        "col - margin()",
        "col - margin() + margins",
    )
    programs = {"one-line": re.sub(r"(?<=[;{])\n *", " ", stray.replace("clear_rows", "printer"))}
    programs["both"] = stray.replace("turned[j][3 - i]", "turned[j][i]")
    programs["unset"] = unset.replace("        clear_rows();", "")
    (tmp_path / "rubric.toml").write_text("warning_cost = 0\nmemory_cost = 7")
    marks = {
        name: row["mark"]
        for name, row in marked(tmp_path, programs, "--rubric", "rubric.toml").items()
    }
    assert marks == {"one-line": "93", "both": "78", "unset": "78"}


def test_copies_and_programs_that_vary_are_flagged(tmp_path):
    right = changed_code("table")[1]
    varying = changed_code("table", "    return 0;\n}", 'printf("%d", (int) getpid()); }')[1]
    rows = marked(tmp_path, {"ada": right, "bob": right.replace("\n", "\r\n"), "cy": varying})
    assert rows["ada"]["needs_a_look"] == "The program is identical to that of bob."
    assert "bob" not in (tmp_path / "out" / rows["ada"]["report"]).read_text()
    assert "differs between two runs" in rows["cy"]["needs_a_look"]


def test_the_projector_shows_none_of_a_students_own_words(tmp_path):
    overrun = 'char lovelace[2] = "", *p = lovelace; if (p[2] == 99) p++; print_well();'
    programs = {
        "path": '#include "C:/Users/Ada Lovelace/well.h"\n' + boxes(),
        "error": "#error ask Lovelace\n" + boxes(),
        "name": boxes("int n;", "int n, lovelace;"),
        "array": boxes("    print_well();", f"{{ {overrun} }}"),
        "output": boxes("    print_well();", 'puts("Lovelace should be `x`"); print_well();'),
    }
    marked(tmp_path, programs)
    projector = (tmp_path / "out/projector.html").read_text()
    assert "lovelace" not in projector.lower()
    assert "a header that is not there" in projector
    assert "goes outside an array" in projector


def test_every_zero_for_not_building_is_flagged(tmp_path):
    programs = {
        "modern": boxes("    print_well();", "    for (int i = 0; i < 1; i++) print_well();"),
        "broken": boxes("int n;", "int n"),
    }
    rows = marked(tmp_path, programs)
    assert [(row["mark"], row["status"]) for row in rows.values()] == [("0", "does not build")] * 2
    assert rows["broken"]["needs_a_look"].endswith("does not build it.")
    assert rows["modern"]["needs_a_look"].endswith("with milder flags, it would get 100.")


def test_what_costs_marks_for_memory_is_a_finding_with_its_line(tmp_path):
    stray, newline = ("r = 11; r >= 0", "r = 12; r >= 0"), ('-+\\n"', '-+"')
    (row,) = marked(tmp_path, {"both": boxes(*stray, *newline)}).values()
    report = (tmp_path / "out" / row["report"]).read_text()
    assert re.findall(r'data-symptom="(\w+)"', report) == ["wrong", "memory"]
    assert (row["memory_cost"], "Line 70 uses row 12" in report) == ("-10", True)
