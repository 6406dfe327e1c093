"""Boards that show how a wrong well differs from the right one."""

from game.checking.verdict import Difference
from game.engine.well import to_places
from game.replay.boards import Board, Square
from game.replay.frames import settled_board
from game.replay.runs import Run

_SHARED = Square(states=("filled", "plain"))
_EXTRA = Square("+", states=("filled", "extra"))
_MISSING = Square("\N{MINUS SIGN}", states=("missing",))


def boards_of(run: Run, difference: Difference) -> tuple[Board, Board]:
    """The right board with its pieces, and the student's with its wrong squares marked."""
    grid, (drop, expected, actual) = run.game.grid, difference
    rows = [[Square()] * grid.width for _ in range(grid.height)]
    right, theirs = set(to_places(grid, expected)), set(to_places(grid, actual))
    kinds = {_SHARED: theirs & right, _EXTRA: theirs - right, _MISSING: right - theirs}
    for square, places in kinds.items():
        for x, y in places:
            rows[y][x] = square
    return settled_board(run, drop, drop), Board(grid.width, [], rows[::-1])
