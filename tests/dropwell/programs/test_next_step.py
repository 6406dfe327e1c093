"""What an unfinished program is told first, in any game and in any order of work."""

import pytest

from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sources import Source
from dropwell.source.grading import grade_program
from game.builtin import game_named
from tests.programs import changed_code
from tests.programs.beginner import PARTS, beginner
from tests.support import CASES, CONFINEMENT

pytestmark = pytest.mark.slow

GAMES = {"p": "pentominoes", "t": "t-blocks", "own": (CASES / "class/game.toml").read_text()}


def told(game, code):
    """Each finding that cannot wait: its stage, with `?` if it is not written and `!` if wrong."""
    source = Source(game.build.source_file or "program.c", code.encode())
    grade = grade_program(Settings(game, confinement=CONFINEMENT), source, find_compiler())
    return " ".join(f"{f.due_at}{'!?'[f.not_written]}" for f in grade.findings if not f.can_wait)


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("1-starter", "printing?"),
        ("2-empty-well", "reading?"),
        ("3-echoes-moves", "reading?"),
        ("4-one-piece", "shape? falling? rotation?"),
        ("5-falls", "rotation? clearing?"),
        ("6-turns-wrongly", "rotation! clearing?"),
        ("7-turns", "clearing?"),
    ],
)
def test_each_version_of_a_growing_program(version, expected):
    code = (CASES / f"growing/{version}.c").read_text()
    assert told(game_named("pentominoes"), code) == expected


@pytest.mark.parametrize(
    ("game", "parts", "expected"),
    [
        ("t", ["prints"], "printing? reading?"),
        ("t", ["reads", "echoes"], "printing?"),
        ("t", PARTS[1:], "printing?"),
        ("t", PARTS[:3], "falling? rotation?"),
        ("t", [*PARTS[:4], "turns"], "falling?"),
        ("p", [*PARTS[:5], "clears"], "rotation?"),
        ("p", [*PARTS[:3], "falls", "turns"], "shape? clearing?"),
        ("own", PARTS[:2], "reading?"),
        ("own", [*PARTS[:4], "turns"], "falling? clearing?"),
        ("own", PARTS[:7], ""),
    ],
    ids=str,
)
def test_other_games_and_other_orders(game, parts, expected):
    game = game_named(GAMES[game])
    assert told(game, beginner(game, *parts)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("count == 10", "count == 11", "clearing!"),
        ("t < turns % 4", "t > turns % 4", "rotation!"),
        ("    print_well();\n", "", "printing!"),
    ],
)
def test_code_that_is_there_but_never_runs_is_wrong_and_not_unwritten(old, new, expected):
    assert told(game_named("pentominoes"), changed_code("boxes", old, new)[1]) == expected


@pytest.mark.parametrize("game", ["p", "t"])
def test_one_piece_in_one_place_is_told_to_go_to_its_column(game):
    game = game_named(GAMES[game])
    assert told(game, beginner(game, *PARTS[:3]).replace("col + j", "j")).startswith("shape?")
