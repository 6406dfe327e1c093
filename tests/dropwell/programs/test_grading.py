import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from game.builtin import built_in_game
from game.replay.runs import play_text
from tests import naive, programs
from tests.programs import changed
from tests.programs.grading import report_on
from tests.support import DOMINOES, DROPWELL, SANDBOX, dropwell

pytestmark = pytest.mark.slow


def grade(*arguments, **options):
    result = dropwell("grade", "--json", *arguments, **options)
    return result.returncode, json.loads(result.stdout)


def seen(report):
    return [(finding["stage"], finding["symptom"]) for finding in report["findings"]]


@pytest.mark.parametrize("game", programs.SOURCES)
def test_a_right_program_passes(tmp_path, game):
    status, report = grade(programs.write_source(tmp_path, game))
    assert (status, report["mistakes"], report["smallest_failing_input"]) == (0, [], None)
    assert report["passed"] == report["total"] > 15
    assert report["notes"] == []
    assert len(list(tmp_path.iterdir())) == 1


def test_a_right_program_is_graded_without_the_slow_imports(tmp_path):
    command = [
        sys.executable,
        "-X",
        "importtime",
        DROPWELL,
        "grade",
        *SANDBOX,
        changed(tmp_path, "boxes"),
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition(" ")[2] for line in result.stderr.splitlines()}
    assert "dropwell.programs.grader" in loaded
    assert not loaded & {"jinja2", "statistics", "tree_sitter", "zipfile"}


@pytest.mark.parametrize(
    ("game", "mistakes"),
    [
        ("t-blocks", ["upside-down"]),
        ("t-blocks", ["last-line-missing"]),
        ("pentominoes", ["padded-column"]),
        ("pentominoes", ["one-digit-turns"]),
        ("pentominoes", ["anticlockwise", "skips-shifted-row", "fills-lowest-gap"]),
        ("t-blocks", ["t-rotation-order", "tunnels"]),
    ],
    ids=str,
)
def test_a_wrong_program_gets_its_mistakes_and_a_smallest_input(tmp_path, game, mistakes):
    """The benchmark tries every known mistake."""
    program = programs.build(game, *mistakes)
    report = report_on(programs.write_source(tmp_path, game, *mistakes))
    assert sorted(report["mistakes"]) == sorted(mistakes)

    def fails(lines):
        rules = built_in_game(game)
        is_legal = lines and not play_text("\n".join(lines), rules).problems
        return is_legal and program("\n".join([*lines, ""])) != naive.output(lines)

    lines = report["smallest_failing_input"].splitlines()
    assert fails(lines)
    assert not any(fails(lines[:index] + lines[index + 1 :]) for index in range(len(lines)))


@pytest.mark.parametrize("mistake", ["one-wrong-rotation", "top-row-stays", "refuses-right-wall"])
def test_an_unknown_mistake_is_not_given_a_known_name(tmp_path, mistake):
    report = report_on(programs.write_source(tmp_path, "pentominoes", mistake))
    assert (bool(report["findings"]), report["mistakes"]) == (True, [])


@pytest.mark.parametrize(("game", "builds"), [("t-blocks", True), ("pentominoes", False)])
def test_a_warning_fails_only_pentominoes(tmp_path, game, builds):
    source = programs.write_source(tmp_path, game)
    source.write_text(source.read_text() + "static int never_used;\n")
    status, report = grade(source)
    assert (status, report["passed"]) == ((0, report["total"]) if builds else (1, 0))
    assert "never_used" in report["notes"][0]


def test_a_wrong_file_name_is_reported(tmp_path):
    source = programs.write_source(tmp_path, "t-blocks").rename(tmp_path / "-homework.c")
    _, report = grade(source)
    assert report["notes"] == ["The file name is wrong: it must be `tetris.c`, not `-homework.c`."]


# Dominoes, in awk: the well is a list of rows, from the floor.
IN_AWK = """
function free(y) { return !((y, x) in well || (y + up, x + 1 - up) in well) }
{
    up = substr($2, 2) % 2; x = substr($3, 2) + 0
    for (y = 5; y > 0 && free(y - 1); y--);
    well[y, x]; well[y + up, x + 1 - up]
    for (y = 4; clears && y >= 0; y--)
        if ((y, 0) in well && (y, 1) in well && (y, 2) in well && (y, 3) in well)
            for (k = y; k < 5; k++) for (c = 0; c < 4; c++)
                if ((k + 1, c) in well) well[k, c]; else delete well[k, c]
}
END {
    for (y = 2; y >= 0; y--) {
        row = ""; for (c = 0; c < 4; c++) row = row ((y, c) in well ? "#" : " ")
        print "|" row "|"
    }
    print "+----+"
}
"""


def test_a_command_in_any_language_for_a_game_of_ones_own(tmp_path):
    (tmp_path / "game.toml").write_text(DOMINOES)
    for clears, findings in ((1, []), (0, [("clearing", "wrong")])):
        command = ["awk", "-v", f"clears={clears}", IN_AWK]
        _, report = grade("--game", "game.toml", "--", *command, cwd=tmp_path)
        assert (seen(report), report["confined"]) == (findings, False)


@pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
def test_a_right_program_passes_under_clang(tmp_path):
    status, report = grade("--cc", "clang", programs.write_source(tmp_path, "pentominoes"))
    assert (status, "clang" in report["compiler"]) == (0, True)


@pytest.mark.parametrize(
    "ending",
    ["return 140;", 'for (t = 0; t < 2; t++) fprintf(stderr, "%999999d", t); return 0;'],
)
def test_only_the_output_is_marked(tmp_path, ending):
    status, report = grade(
        changed(tmp_path, "boxes", "    print_well();", f"print_well(); {ending}")
    )
    assert (status, report["findings"]) == (0, [])


def test_a_fixed_file_name_passes_nothing(tmp_path):
    report = report_on(
        changed(tmp_path, "boxes", "fopen(argv[1],", 'fopen(argv[1] ? "moves.txt" : "",')
    )
    assert (report["passed"], seen(report)) == (0, [("reading", "wrong")])
    assert "You open `moves.txt`" in report["findings"][0]["summary"]


def test_a_bad_index_is_given_its_line(tmp_path):
    report = report_on(changed(tmp_path, "boxes", "r = 11; r >= 0", "r = 12; r >= 0"))
    (finding,) = report["findings"]
    assert (finding["stage"], finding["symptom"], finding["line"]) == ("clearing", "memory", 70)
    assert (
        "uses row 12, but the rows are 0 to 11: `if (well[r][c] == '#')`" in finding["details"][0]
    )


def test_an_uninitialised_well(tmp_path):
    report = report_on(changed(tmp_path, "table", " = {{0}};", ";"))
    assert [symptom for _, symptom in seen(report)] == ["memory"]
    assert "never given a value" in report["findings"][0]["summary"]


def test_warnings_stop_the_build_but_not_the_diagnosis(tmp_path):
    source = changed(tmp_path, "boxes", "count == 10", "count >= 9", "int n;", "int n, spare;")
    _, report = grade(source)
    assert (report["passed"], seen(report)) == (0, [("building", "wrong"), ("clearing", "wrong")])
    assert "Only warnings" in report["findings"][0]["summary"]


def test_utf_16_is_named_and_errors_fit_a_screen(tmp_path):
    source = changed(tmp_path, "boxes")
    source.write_bytes(source.read_text().encode("utf-16"))
    assert "UTF-16" in grade(source)[1]["findings"][0]["summary"]
    source.write_text("int main(void) {\n" + "".join(f"x{n} = 1;\n" for n in range(500)))
    assert len(dropwell("grade", source).stdout.splitlines()) <= 30


def test_a_zip_is_graded_and_a_report_is_written(tmp_path):
    (tmp_path / "work").mkdir()
    source = changed(tmp_path / "work", "table", "rotation - 1", "rotation % 4")
    with zipfile.ZipFile(tmp_path / "HW2.zip", "w") as archive:
        archive.write(source, "hw/tetris.c")
    _, report = grade(tmp_path / "HW2.zip", "--report", tmp_path / "report.html")
    assert seen(report) == [("rotation", "wrong")]
    assert 'data-stage="rotation"' in (tmp_path / "report.html").read_text()
    assert dropwell("grade", source, "--report", source).returncode == 2
    assert "rotation % 4" in source.read_text()


def test_grading_goes_on_after_a_hang():
    program = programs.build("t-blocks").path
    script = f"[ $(wc -l <tetris1.txt) = 2 ] && sleep 99; exec '{program}'"
    _, report = grade("--game", "t-blocks", "--timeout", 0.2, "--", "sh", "-c", script)
    assert 0 < report["passed"] < report["total"]
    assert report["smallest_failing_input"].count("\n") == 2
    assert report["findings"][0]["symptom"] == "hang"


def test_an_uncaught_exception_is_a_crash():
    _, report = grade("--game", "t-blocks", "--", sys.executable, "-S", "-c", "[][1]")
    assert report["findings"][0]["symptom"] == "crash"
    assert "IndexError" in report["findings"][0]["summary"]


@pytest.mark.parametrize("arguments", [["missing.c"], ["--", "./missing"], ["--timeout=0", "true"]])
def test_bad_usage(arguments):
    result = dropwell("grade", *arguments)
    assert (result.returncode, result.stdout) == (2, b"")


@pytest.mark.parametrize("loop", ["for (x = 1; x < 10; x++)", "for (x = 0; x < 9; x++)"])
def test_boards_that_lack_a_column_are_not_called_right(tmp_path, loop):
    report = report_on(programs.changed(tmp_path, "boxes", "for (x = 0; x < 10; x++)", loop))
    assert [each["summary"] for each in report["findings"]] == ["A row has 9 squares, not 10."]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("boxes", "y < 12", "y <= 12"), "A board has 13 rows, not 12."),
        (
            ("points", "99;\n    for (i = 0; i < 5", "99;\n    for (i = 0; i > 5"),
            "at r1, r2 and r3",
        ),
    ],
)
def test_a_reading_that_fits_by_luck_is_not_believed(tmp_path, change, words):
    (finding,) = report_on(programs.changed(tmp_path, *change))["findings"]
    assert words in finding["summary"]


@pytest.mark.parametrize(
    ("old", "new", "stage", "line"),
    [
        ("int row = -4, i, j;", "int row, i, j;", "falling", 57),
        ("&turns, &c, &col)", "(int *) 0, &c, &col)", "reading", 104),
    ],
)
def test_a_fault_belongs_to_the_stage_that_causes_it(tmp_path, old, new, stage, line):
    findings = report_on(programs.changed(tmp_path, "boxes", old, new))["findings"]
    assert [(each["stage"], each["line"]) for each in findings if each["input"]] == [(stage, line)]


def test_printing_the_files_name_is_not_taken_for_a_variable_with_no_value(tmp_path):
    report = report_on(changed(tmp_path, "boxes", "in = fopen(", "puts(argv[1]); in = fopen("))
    assert seen(report) == [("printing", "wrong")]


def test_a_line_that_is_played_twice_is_not_blamed_on_its_spelling(tmp_path):
    report = report_on(programs.write_source(tmp_path, "pentominoes", "last-line-twice"))
    on_an_empty_file, *others = report["findings"]
    assert (on_an_empty_file["input"], on_an_empty_file["symptom"]) == ("", "crash")
    assert [each["summary"] for each in others] == [
        "A file with one line puts two pieces into the well."
    ]


def test_only_what_follows_two_dashes_is_run_as_a_command(tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/gs").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    (tmp_path / "tools/gs").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}/tools:{os.environ['PATH']}"}
    for words in (["gs"], ["tools/gs"], ["gs", "now"], ["gs", "--", "now"]):
        refused = dropwell("grade", *words, cwd=tmp_path, env=environment)
        assert (refused.returncode, b"put `--` before it" in refused.stderr) == (2, True)
    (tmp_path / "gs").mkdir()
    changed(tmp_path / "gs", "table")
    assert dropwell("grade", *SANDBOX, "gs", cwd=tmp_path, env=environment).returncode == 0
    assert not (tmp_path / "ran").exists()
