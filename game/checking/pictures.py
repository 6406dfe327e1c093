"""Boards that show how a wrong well differs from the right one."""

from game.boards import Board, Square
from game.checking.diagnosis import Difference
from game.frames import settled_board
from game.runs import Run
from game.well import to_places

_SHARED = Square(states=("filled", "plain"))
_EXTRA = Square("+", states=("filled", "extra"))
_MISSING = Square("\N{MINUS SIGN}", states=("missing",))


def boards_of(run: Run, difference: Difference) -> tuple[Board, Board]:
    """The right board with its pieces, and the student's with its wrong squares marked."""
    grid, (drop, expected, actual) = run.game.grid, difference
    rows = [[Square()] * grid.width for _ in range(grid.height)]
    kinds = {_SHARED: actual & expected, _EXTRA: actual & ~expected, _MISSING: expected & ~actual}
    for square, bits in kinds.items():
        for x, y in to_places(grid, bits):
            rows[y][x] = square
    return settled_board(run, drop, drop), Board(grid.width, [], rows[::-1])
