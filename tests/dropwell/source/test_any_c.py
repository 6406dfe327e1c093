"""Whatever builds can be stepped and searched, and only what was seen is said of it."""

import logging
import subprocess
import sys

import pytest

from benchmarks.habits import HABITS, with_habits
from benchmarks.slips import Slip
from dropwell.programs.archives import entries_at, read_contents
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sources import read_source
from dropwell.programs.submission import choose_source
from dropwell.source.errors import CannotFollowError
from dropwell.source.fixing import search
from dropwell.source.grading import grade_program
from dropwell.source.tracing import tracer
from game.assessment.findings import Fix
from game.assessment.patterns import Pattern
from game.builtin import built_in_game
from tests.programs import changed_code
from tests.programs.grading import first_fix, fixes_in, graded, slipped, traced
from tests.support import CASES, CONFINEMENT, T_SAMPLE, needs_sandbox

pytestmark = pytest.mark.slow

FLOATS = Slip("boxes", "", "row + i >= 12", "row + i >= 11")


def ordinary(name):
    return read_source(CASES / f"ordinary-c/{name}.c")


def main_of(body, opening=""):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "time"))
    return f"{headers}{opening}\nint main(void) {{\n{body}\nreturn 0;\n}}"


def test_no_habit_changes_the_wrong_step_or_the_line():
    """The benchmark tries each of them alone, too."""
    source, _, added = with_habits(FLOATS, list(HABITS.values()))
    (finding,) = graded(source, flags=("-w", "-fpermissive"), finds_lines=True).findings
    result = traced(source.code, finding.input)
    assert result.recording.steps[result.wrong.step].line == 62 + added
    assert first_fix(source, flags=("-w", "-fpermissive")).lines == (47 + added,)


@pytest.mark.parametrize(
    ("name", "stages", "words"),
    [
        ("t-sleeps", "printing", "It pauses on line 51."),
        ("t-small-malloc", "reading", "The block from `malloc` on line 40 is too small."),
        ("p-stray-blamed", "reading falling", "Line 15 "),
        ("p-short-buffer", "reading", "It is declared on line 92."),
    ],
)
def test_the_report_on_an_ordinary_program(name, stages, words):
    grade = graded(ordinary(name), seconds=2)
    said = " ".join(text for each in grade.findings for text in (each.summary, *each.details))
    assert ([each.stage for each in grade.findings], grade.mistake_ids) == (stages.split(), [])
    assert words in said


def test_a_stray_read_does_not_get_another_faults_line():
    stray, falling = graded(ordinary("p-stray-blamed"), seconds=2).findings
    assert (stray.line, "The array is `" in stray.summary, falling.line) == (15, True, None)


@pytest.mark.parametrize(
    "pause", ["poll(0, 0, 1600);", "for (long t = clock(); clock() < t + 1600000;);"]
)
def test_any_pause_is_called_one(monkeypatch, pause):
    monkeypatch.setattr(tracer, "_SECONDS", 0.1)
    source = slipped(
        "table",
        "<stdio.h>",
        "<stdio.h>\n#include <time.h>",
        "print(well);",
        f"print(well); {pause}",
    )
    assert [each.pattern for each in graded(source, seconds=0.1).findings] == [Pattern.PAUSES]


def test_a_table_that_a_change_makes_too_large_loses_no_report(monkeypatch):
    monkeypatch.setattr(search, "MOST_CHANGES", 1)  # A table's size needs a build of its own.
    source = read_source(CASES / "programs/p-clears-only-at-the-end.c")
    (finding,) = graded(source, finds_lines=True).findings
    assert (finding.stage, first_fix(source).obstacle) == ("clearing", "")


def test_a_large_table_does_not_use_up_the_search():
    table = ", ".join(["{" + ", ".join(["0, 1, 1, 0, 1"] * 5) + "}"] * 60)
    source = slipped(
        "boxes",
        "t < turns % 4",
        "t < turns % 4 && t < 2",
        "\n",
        f" int spare[60][25] = {{{table}}};\n",
    )
    assert first_fix(source).lines == (106,)


def test_no_search_is_claimed_where_none_can_run(monkeypatch):
    monkeypatch.setattr(search, "sys", type("sys", (), {"platform": "win32"}))
    fix = first_fix(slipped("table", "rotation - 1", "rotation % 4"))
    assert fix.sentence == "The search could not be made. It does not run on Windows."


def test_neither_a_systems_name_hides_a_line_nor_does_it_promise_a_pass_past_a_comment():
    source = slipped("boxes", FLOATS.old, FLOATS.new, "int n;", "int n; // a comment")
    code = source.code
    for own, system in {b"pick": b"read", b"fits": b"open", b"margin": b"pipe"}.items():
        assert own in code
        code = code.replace(own, system)
    grade = graded(source._replace(code=code), flags=None, finds_lines=True)
    building, falling = grade.findings
    assert building.stage == "building"
    assert grade.fix_of(falling) == Fix(lines=(47,), passes_everything=False)


def test_a_call_of_a_function_that_is_not_there_gets_its_line():
    (finding,) = graded(slipped("boxes", "        clear_rows();", "        claer_rows();")).findings
    assert (finding.stage, finding.line) == ("building", 109)


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        (ordinary("t-fgets-unset").text, "crashes on line 37. `line` has not been given a value."),
        (main_of('char s[8];\nmemset(s, 65, 8);\nprintf("%s", s);'), "Line 9 reads past the end"),
        (main_of("down(0);", "int down(int n) { return down(n + 1) + 1; }"), "inside 400 others"),
        (main_of("int i, n = 9;\nfor (i = 0; i < n;) {}"), "In its test, `i` never changes."),
        (main_of("int n = rand(), i = 0;\nwhile (n > i) {}"), "In its test, `i` never changes."),
        (main_of('puts("é");'), "prints `é` on line 1"),
    ],
    ids=["fgets", "no end", "recursion", "for", "while", "accent"],
)
def test_the_last_words(code, sentence):
    assert sentence in traced(code, "0 1").wrong.sentence


@needs_sandbox
def test_a_loop_that_would_end_is_not_called_endless():
    code = main_of("for (int i = 0; i < 9000; i++)\n*(char *) malloc(1 << 20) = 1;")
    assert "line 7 is still going round" in traced(code, "0 1").wrong.sentence


@pytest.mark.parametrize(("depth", "is_cut_short"), [(160, False), (900, True)])
def test_a_right_program_that_recurses_deeply_has_no_wrong_step(depth, is_cut_short):
    down = "int down(int n) { return n ? down(n - 1) : 0; }\nint main"
    code = changed_code("table", "int main", down, "top++;", f"top += 1 + down({depth});")[1]
    result = traced(code, "0 1")
    assert (result.wrong, result.is_cut_short) == (None, is_cut_short)


def test_after_a_bad_index_the_test_before_is_one_of_that_index():
    result = traced(changed_code("boxes", "row + i >= 12", "row + i >= 13")[1], "G r0 c0")
    assert result.recording.steps[result.wrong.test].line == 47


def test_a_string_in_another_encoding_prints_the_same_in_the_copy():
    assert traced(main_of('puts("é");').encode("latin-1"), "0 1").output == b"\xe9\n"


def test_dropwells_own_exception_is_logged_and_owned(monkeypatch, caplog):
    monkeypatch.setattr(tracer, "drops_in", lambda *_: [][0])
    with pytest.raises(CannotFollowError, match="a fault in Dropwell"):
        traced(changed_code("table")[1], "0 1")
    assert [each.levelno for each in caplog.records if each.exc_info] == [logging.ERROR]


@needs_sandbox
@pytest.mark.parametrize(
    "forged",
    ['"block %d 1 65536 0\\n", i', '"block 9 1 65536 0\\nchange 9 %d 00\\n", -i', '"enter 0\\n"'],
)
def test_a_log_that_the_program_writes_itself_is_bounded(tmp_path, forged):
    forging = (
        'FILE *log = fopen("dropwell-log", "a");\nif (fopen("dropwell-settings", "r")) {'
        f'fputs("\\n", log); for (int i = 100; i < 9000; i++) fprintf(log, {forged});'
        "fclose(log); _Exit(0); }"
    )
    (tmp_path / "forge.h").write_text(f"void forge(void) {{ {forging} }}")
    (tmp_path / "a.c").write_text(main_of('puts("x");\nforge();', '#include "forge.h"'))
    (tmp_path / "moves.txt").write_text(T_SAMPLE)
    capped = (
        "import resource, sys; from dropwell.cli import main; "
        "resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, -1)); sys.exit(main())"
    )
    command = [sys.executable, "-c", capped, "trace", "a.c", "moves.txt", "--json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert '"cut_short": true' in result.stdout or "written over the recording" in result.stderr


def test_a_slip_is_found_although_a_second_one_spoils_its_input(short_search):
    source = slipped("boxes", FLOATS.old, FLOATS.new, "turns % 4", "turns % 3")
    falling, rotation = fixes_in(source)
    assert (falling.lines, rotation.lines, rotation.after) == ((47,), (106,), "falling")


def test_a_line_that_cannot_be_recorded_costs_no_other_its_variables():
    globals_ = "".join(f"int g{n} = 1;\n" for n in range(30))
    code = HABITS["an array with no size"].applied(f"{globals_}int main(void) {{ return 0; }}")
    assert len(traced(code).recording.steps[-1].values) == 30


@pytest.mark.parametrize(
    "ending", ["/* I need sleep */", "unsigned sleep(unsigned); void rest(void) { sleep(1); }"]
)
def test_only_the_students_file_decides_whether_it_builds(ending):
    source = slipped("table", "int main", f"{ending}\nint main")
    assert graded(source, flags=("-Wconversion", "-Werror")).is_right


def test_a_piece_that_is_drawn_as_it_falls_is_not_blamed_for_a_right_drop():
    steps = CASES / "steps/p-moving-piece-blamed"
    result = traced(steps.with_suffix(".c").read_text(), steps.with_suffix(".txt").read_text())
    assert result.wrong.step not in result.rounds[0]
    assert "`well[0][10]`" in result.wrong.sentence


def test_an_array_of_zeros_is_not_drawn_as_its_opposite():
    result = traced((CASES / "week/08-one-space-only.c").read_text(), "G r0 c0")
    assert result.recording.steps[-1].picture[:3] == " ∅∅"
    assert set("".join(result.last_well)) == {"."}


def test_a_header_in_another_folder_is_found_and_a_search_says_what_it_left_out(short_search):
    game = built_in_game("t-blocks")

    def source_in(name):
        return choose_source(read_contents(entries_at(CASES / "several-files" / name)), [game])[0]

    def grade(source, **settings):
        settings = Settings(game, confinement=CONFINEMENT, **settings)
        return grade_program(settings, source, find_compiler())

    assert grade(source_in("include-folder.zip")).is_right
    ((_, fix),) = grade(source_in("slip-in-second-file.zip"), finds_lines=True).fixes
    assert fix.sentence.startswith("Only `tetris.c` was searched")


def test_each_kind_of_number_is_shown_as_c_would_print_it():
    body = """unsigned char most = 200; double half = 0.5; int counts[2] = {0, 0};
        struct { int *next; } nodes[2] = {{0}, {&counts[0]}};
        counts[1]++;"""
    recording = traced(main_of(body), "0 1").recording
    shown = {
        recording.values[n].name: recording.values[n].value for n in recording.steps[-1].values
    }
    assert shown == {
        "most": "200",
        "half": "0.5",
        "counts": (("0", "1"),),
        "nodes": (("NULL", "→"),),
    }
