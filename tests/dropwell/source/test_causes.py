"""Reports that put the cause before the symptom, and the line that fixes it."""

import json
import re

import pytest

from benchmarks.slips import Slip
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sandbox import client
from dropwell.programs.sources import Source, read_source
from dropwell.source.grading import grade_program
from game.assessment.findings import Fix
from game.assessment.patterns import Pattern
from game.builtin import catalogue
from tests.programs import changed
from tests.programs.grading import first_fix, fixes_in, graded, slipped
from tests.support import CASES, CONFINEMENT, dropwell, needs_sandbox

pytestmark = pytest.mark.slow

WORKED_AROUND = "had to work around the fault"


@pytest.fixture
def little_memory(monkeypatch):
    """Lower the limit on memory, since filling the usual one takes half a second in each run."""
    monkeypatch.setattr(client, "MEMORY_BYTES", 64 * 1024 * 1024)


def with_a_round_too_many(style, loop):
    lines = (source := slipped(style)).code.split(b"\n")
    lines[loop - 1] = lines[loop - 1].replace(b" < ", b" <= ", 1)
    return source._replace(code=b"\n".join(lines))


@pytest.mark.parametrize(
    ("name", "stages", "line", "words"),
    [
        ("p-count-not-reset", "clearing", None, "vanishes"),
        ("p-clears-while-placing", "clearing", None, "before the whole piece"),
        ("p-endless-turning", "rotation", 101, "`turns` never changes"),
        ("t-endless-printing", "printing", 23, "`j` never changes"),
        ("p-no-newlines", "printing", None, "needs a newline at its end."),
        ("p-divides-by-zero", "rotation", 101, "line 101 divides by zero"),
        ("p-harmless-stray-read", "falling reading", None, "Line 35 uses index 3"),
        ("t-assigns-in-a-test", "falling", 14, "A test changes the well"),
        ("t-two-slips", "falling shape", None, "in rotation 3"),
        ("t-absolute-path", "reading", 18, "only on your own computer"),
        ("t-fopen-s", "building", 18, "Visual Studio's"),
        ("t-misses-an-arm", "falling", None, "sinks into the square"),
        ("p-clears-only-at-the-end", "clearing", None, "After a row has cleared"),
    ],
)
def test_a_report_that_could_mislead(name, stages, line, words):
    findings = graded(read_source(CASES / f"programs/{name}.c")).findings
    said = " ".join(text for each in findings for text in (each.summary, *each.details))
    assert ([each.stage for each in findings], findings[0].line) == (stages.split(), line)
    assert words in said
    assert (WORKED_AROUND in said) == (name == "t-two-slips")


def test_a_fault_that_is_seen_through_another_says_so():
    source = slipped("boxes", "fopen(argv[1],", 'fopen("moves.txt",', "count == 10", "count == 9")
    reading, clearing = graded(source).findings
    assert (reading.details, WORKED_AROUND in clearing.details[-1]) == ((), True)


@pytest.mark.parametrize(
    ("old", "new", "pattern"),
    [
        ('printf("%c", well', 'printf("%s", well', Pattern.CONVERSION),
        ("&turns, &c, &col", "&turns, &c, (int *) 8", Pattern.CONVERSION),
        (
            "row++;",
            "*(char *) memset(__builtin_malloc(1 << 20), 1, 1 << 20) = 1;",
            Pattern.ENDLESS_MEMORY,
        ),
    ],
)
def test_the_hint_fits_the_crash(little_memory, old, new, pattern):
    assert graded(slipped("boxes", old, new), seconds=2).findings[0].pattern is pattern


def test_a_short_time_limit_leaves_the_sanitizer_time_for_its_report():
    source = slipped("table", "top++;", "top += *(int *) 0;")
    (finding,) = graded(source, seconds=0.02).findings
    assert "uses a null pointer" in finding.summary


@needs_sandbox
@pytest.mark.parametrize(
    ("test", "size"), [("fits(row + 1, col)", "1 << 17"), ("row < 0", "1 << 21")]
)
def test_a_crash_when_malloc_runs_out_is_given_the_loop(little_memory, test, size):
    loop, include = "while (fits(row + 1, col))", "#include <string.h>"
    source = slipped(
        "boxes",
        *(loop, f"while ({test})"),
        *("row++;", f"*(char *) malloc({size}) = 1;"),
        *(include, f"{include}\n#include <stdlib.h>"),
    )
    (finding,) = graded(source, seconds=2).findings
    assert finding.pattern is Pattern.ENDLESS_MEMORY
    assert source.lines[finding.line - 1].strip() == f"while ({test})"


def test_a_loop_that_is_endless_only_once_a_variable_is_zeroed_is_not_reported():
    findings = graded(slipped("boxes", "turned[j][3 - i] = piece[i][j];", "{}")).findings
    assert [each.pattern for each in findings] == [Pattern.UNINITIALISED]


@pytest.mark.parametrize(("bound", "is_zeroed"), [("j < 3", True), ("j < 4", False)])
def test_a_report_says_when_its_wells_come_from_zeroed_variables(bound, is_zeroed):
    loop = "{}; j++)\n            turned"
    grade = graded(slipped("boxes", loop.format("j < 4"), loop.format(bound)))
    assert ("starting at 0" in " ".join(grade.notes)) == is_zeroed


def test_a_functions_name_decides_nothing():
    source = slipped("boxes", "well[0][c] = ' ';", "well[0][c + 999999999] = ' ';")
    for name in (b"clear_rows", b"print_or_read"):
        renamed = source._replace(code=source.code.replace(b"clear_rows", name))
        assert [each.stage for each in graded(renamed).findings] == ["clearing"]


@pytest.mark.parametrize("slip", ["row += 0;", "row += *(int *) 0;"])
def test_comments_and_layout_change_nothing(slip):
    source = slipped("boxes", "row++;", slip)
    commented = re.sub(rb"(?m)([;)])$", rb'\1 /* printf("a"); fopen("C:/a.txt") */', source.code)
    one_line = re.sub(rb"(?<=\*/)\n *", b" ", commented)

    def said(code):
        grade = graded(source._replace(code=code), seconds=0.05)
        return [
            (each.stage, each.pattern, each.input) for each in grade.findings
        ], grade.standing.score

    assert said(source.code) == said(one_line)
    assert said(source.code)[0][0][0] == "falling"


def test_slow_but_right_cases_still_pass_after_one_that_never_ends():
    waits = 'if (fscanf(in, " ") < 1 && feof(in)) for (;;); while (clock() < 10000);'
    source = slipped("boxes", "    while (fscanf", f"{waits} while (fscanf")
    grade = graded(source._replace(code=b"#include <time.h>\n" + source.code))
    assert [name for name, cause in grade.failures.items() if cause] == ["001-printing-a-well"]


def test_the_search_for_a_line_ends_with_the_allowance():
    source = slipped("boxes", "turned[j][3 - i] = piece[i][j];", "turned[i][j] = piece[0][1];")
    fix = first_fix(source, timeouts_in_all=1)
    assert "ran out" in fix.sentence


def test_a_right_array_that_is_printed_wrongly_is_not_blamed_on_the_fall():
    slip = Slip("numbered", "", "[g->owner[y][x] > 0]", "[g->owner[y][x] == 1]")
    findings = graded(slip.mutant().source).findings
    assert [each.pattern for each in findings] == [Pattern.PRINTED_WRONGLY]


def test_a_crash_on_the_line_that_also_gives_a_wrong_well_is_no_finding_of_its_own():
    slip = Slip("all-turns", "", "row + s[k] / 4 + 1", "row + s[k] / 4")
    findings = graded(slip.mutant().source).findings
    assert [(each.stage, each.line) for each in findings] == [("falling", 65)]


@pytest.mark.parametrize(
    ("style", "loop"),
    [("boxes", 45), ("points", 80), ("table", 42)],
)
def test_a_bad_index_that_causes_a_finding_is_not_set_apart_from_it(style, loop):
    findings = graded(with_a_round_too_many(style, loop)).findings
    assert loop < findings[0].line <= loop + 2
    assert Pattern.MEMORY not in [each.pattern for each in findings]


def test_a_bad_index_whose_element_decides_nothing_is_set_apart():
    counting = "c < 10; c++)\n            if (well[r][c] == '#'"
    stray = counting, f"{counting.replace('<', '<=')} && c < 10"
    table = "{1, 1, 0, 0}, {1, 0, 0, 0}", "{1, 1, 0, 0}, {0, 1, 0, 0}"
    findings = graded(slipped("boxes", *stray, *table)).findings
    assert [(each.stage, each.line) for each in findings] == [("shape", None), ("clearing", 70)]


def test_a_warning_does_not_hide_the_crash_on_its_line():
    source = slipped("boxes", "&turns, &c, &col)", "turns, &c, &col)")
    settings = Settings(source.game_among(catalogue().recognised), confinement=CONFINEMENT)
    building, crash = grade_program(settings, source, find_compiler()).findings
    assert (building.stage, crash.stage, crash.line) == ("building", "reading", building.line)


def test_a_piece_that_sinks_in_one_rotation_is_not_blamed_on_its_table():
    source = slipped("boxes", "row + i >= 12", "row + i >= 12 && !(i == 3 && j == 3)")
    assert [each.stage for each in graded(source).findings] == ["falling"]


@pytest.mark.parametrize(
    "slip",
    [
        Slip("boxes", "", "{1, 1, 0, 0}, {1, 0, 0, 0}", "{1, 1, 0, 0}, {0, 1, 0, 0}"),
        Slip("table", "", "#define SIZE 8", "#define SIZE 9"),
        Slip(
            "heights",
            "",
            "max(height[pos] - 1, height[pos + 1])",
            "max(height[pos], height[pos + 1])",
        ),
    ],
    ids=lambda slip: slip.new,
)
def test_the_line_of_a_slip_is_found(slip):
    (fix,) = fixes_in(slip.mutant().source)
    assert (fix.lines[0], fix.passes_everything) == (slip.lines[0], True)


def test_a_slip_is_found_inside_a_sum_in_an_initializer():
    source = slipped(
        "boxes", "int row = -4, i, j;", "int row = -4, at[1] = {col + 1}, i, j; col = at[0];"
    )
    assert first_fix(source).lines[0] == 56


def test_a_bad_index_through_a_pointer_is_fixed_at_its_loop_and_not_by_a_larger_array():
    loop = 37
    assert first_fix(with_a_round_too_many("points", loop)).lines[:1] == (loop,)


def test_a_missing_toupper_is_placed_where_the_letter_is_passed_or_compared():
    (fix,) = fixes_in(slipped("boxes", "toupper(name)", "name"))
    assert fix.lines in ((21,), (105,), (21, 105), (105, 21))


def test_the_command_gives_the_line_and_never_the_change(tmp_path):
    source = changed(tmp_path, "table", "rotation %d:", "rotation %d")
    report = dropwell("grade", "--json", "--lines", source).stdout
    assert [each["fix_lines"] for each in json.loads(report)["findings"]] == [[46]]
    assert b"rotation %d:" not in report


def test_no_line_is_given_when_no_small_change_will_do():
    code = b'#include <stdio.h>\nint main(void) { puts("to do"); return 0; }'
    assert first_fix(Source("tetris.c", code)) == Fix()


def test_a_read_before_a_string_is_not_said_to_go_past_its_end():
    findings = graded(slipped("points", "atoi(c + 1)", "atoi(c - 1)")).findings
    assert "line 103" in " ".join(each.summary for each in findings).lower()
    assert Pattern.UNENDED_STRING not in [each.pattern for each in findings]
