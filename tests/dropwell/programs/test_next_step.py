"""What an unfinished program is told first, in any game and in any order of work."""

import pytest

from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sources import Source, read_source
from dropwell.source.rounds import round_on_a_step, round_on_own_moves
from game.assessment.steps import Step, step_needed_for, task_of
from game.builtin import game_named
from game.replay.runs import play_text
from tests.programs.beginner import PARTS, beginner
from tests.programs.grading import graded, slipped
from tests.support import CASES, CONFINEMENT, TIME_LIMIT

pytestmark = pytest.mark.slow

GAMES = {"p": "pentominoes", "t": "t-blocks", "own": (CASES / "class/game.toml").read_text()}
PENTOMINOES = game_named("pentominoes")


def settings_for(game):
    return Settings(game, seconds=TIME_LIMIT, confinement=CONFINEMENT)


def on_the_workbench(source, game=PENTOMINOES, step=None):
    return round_on_a_step(settings_for(game), source, find_compiler(), step)


def told(game, code):
    """Each finding that cannot wait: its step, with `?` if that is idle and `!` if it is wrong."""
    findings = graded(Source("program.c", code.encode()), game=game).findings
    return " ".join(f"{f.step}{'!?'[f.is_idle]}" for f in findings if not f.can_wait)


@pytest.mark.parametrize(
    ("version", "step", "words"),
    [
        ("growing/1-starter", "print", "Your program does not print a well yet."),
        ("growing/2-empty-well", "place", "Your program does not read the moves yet."),
        ("growing/3-echoes-moves", "place", "No piece shows in your well yet."),
        ("growing/4-one-piece", "place", "B, D, H, M and N do not show in your well yet."),
        ("growing/5-falls", "turn", "Pieces do not turn yet."),
        ("growing/6-turns-wrongly", "turn", "Each of D, G and H at r1, r2 and r3 has a wrong"),
        ("growing/7-turns", "clear", "Full rows do not clear yet."),
        ("week/04-comma-in-an-index", "print", "Your program does not print a well yet."),
        ("week/08-one-space-only", "print", "Some squares are printed as the number 0"),
        ("week/11-no-ampersand", "print", "On any file, even an empty one"),
        ("week/13-format-reads-one", "print", "Your program reads a variable that was never"),
        ("week/17-one-piece", "place", "So far, every letter gives the same piece."),
        ("week/22-every-piece", "place", "Each of B, G, M and N stops 1 row above the floor."),
        ("week/26-through-the-floor", "place", "Some pieces lose their lowest squares"),
        ("week/27-wipes-out", "fall", "A piece lands in the right place, but wipes out"),
        ("week/29-falls", "turn", "Pieces do not turn yet."),
        ("week/32-transposes-in-place", "turn", "Each of B, D, G, H and M at r1, r2 and r3"),
        ("week/34-not-pushed-left", "turn", "More than one piece lands in the wrong columns"),
        ("week/38-reads-above-the-top", "clear", "When a row clears, the top rows"),
        ("week/40-clears", "finish", "A line with an upper-case `R` or `C` is not played"),
        ("week/t-falls", "turn", "Pieces do not turn yet."),
    ],
)
def test_each_version_of_a_growing_program_is_at_its_step(version, step, words):
    game = game_named("t-blocks" if "/t-" in version else "pentominoes")
    result = on_the_workbench(read_source(CASES / f"{version}.c"), game)
    assert (result.next_step, result.steps[-1].step) == (step, step)
    assert result.finding.claim.startswith(words), result.finding.claim
    assert step_needed_for(game, result.tried.moves).order <= max(Step(step).order, 1)
    assert "clockwise" not in result.finding.hint or game is PENTOMINOES


@pytest.mark.parametrize("version", ["22-every-piece", "27-wipes-out"])
def test_a_program_with_no_clearing_is_not_told_what_its_clearing_does_wrong(version):
    source = read_source(CASES / f"week/{version}.c")
    first, *others = graded(source).findings
    assert first.summary == on_the_workbench(source).finding.summary
    assert all(each.is_idle for each in others if each.stage in ("rotation", "clearing"))
    assert graded(source).standing.score["rotation"].share == 0


def test_a_later_step_is_tried_when_it_is_chosen():
    result = on_the_workbench(read_source(CASES / "growing/5-falls.c"), step=Step.CLEAR)
    assert (result.next_step, result.step) == ("turn", "clear")
    assert result.finding.claim == "Full rows do not clear yet."


@pytest.mark.parametrize(
    ("game", "parts", "expected"),
    [
        ("t", ["prints"], "print? place!"),
        ("t", ["reads", "echoes"], "print?"),
        ("t", PARTS[:3], "fall? turn?"),
        ("t", [*PARTS[:4], "turns"], "fall?"),
        ("p", [*PARTS[:5], "clears"], "turn?"),
        ("p", [*PARTS[:3], "falls", "turns"], "place? clear?"),
        ("own", PARTS[:2], "place?"),
        ("own", [*PARTS[:4], "turns"], "fall? clear?"),
        ("own", PARTS[:7], ""),
    ],
    ids=str,
)
def test_other_games_and_other_orders(game, parts, expected):
    game = game_named(GAMES[game])
    assert told(game, beginner(game, *parts)) == expected


@pytest.mark.parametrize(
    ("old", "new", "step"),
    [
        ("count == 10", "count == 11", Step.CLEAR),
        ("t < turns % 4", "t > turns % 4", Step.TURN),
        ("    print_well();\n", "", Step.PRINT),
    ],
)
def test_code_that_never_takes_effect_gets_the_steps_task_and_can_be_searched(old, new, step):
    finding = on_the_workbench(slipped("boxes", old, new)).finding
    assert (finding.step, finding.is_idle, finding.can_be_searched) == (step, True, True)
    assert finding.hint == task_of(PENTOMINOES, step)


@pytest.mark.parametrize("game", ["p", "t"])
def test_one_piece_in_one_place_is_told_to_go_to_its_column(game):
    game = game_named(GAMES[game])
    code = beginner(game, *PARTS[:4], "turns").replace("col + j", "j")
    finding = on_the_workbench(Source("a.c", code.encode()), game).finding
    assert finding.claim == "Pieces do not go to their columns yet."


@pytest.mark.parametrize("ending", ["*(volatile int *) 0 = 1;", "for (;;);"])
def test_a_crash_or_an_endless_loop_shows_what_a_terminal_would_have(ending):
    code = f'#include <stdio.h>\nint main(void) {{ puts("so far"); printf("no end"); {ending} }}'
    moves, source = play_text("G r0 c0").moves, Source("a.c", code.encode())
    result = round_on_own_moves(settings_for(PENTOMINOES), source, find_compiler(), moves)
    assert result.tried.outcome.output == b"so far\n"


def test_own_moves_are_not_run_on_a_source_that_does_not_build():
    moves, source = play_text("G r0 c0").moves, Source("a.c", b"int main(void) { return x; }")
    result = round_on_own_moves(settings_for(PENTOMINOES), source, find_compiler(), moves)
    assert (result.tried, result.built.finding.line) == (None, 1)
