"""Boards that show how a wrong well differs from the right one."""

from collections.abc import Sequence

from game.checking.pairs import Pair
from game.engine.well import to_places
from game.replay.boards import Board, Square
from game.replay.frames import settled_board
from game.replay.runs import Run

_SHARED = Square(states=("filled", "plain"))
_EXTRA = Square("+", states=("filled", "extra"))
_MISSING = Square("\N{MINUS SIGN}", states=("missing",))


def boards_of(run: Run, pair: Pair, numbers: Sequence[int] = ()) -> tuple[Board, Board]:
    """Return the right board with its pieces, and the student's with its wrong squares marked.

    The first wrong square is the leftmost in the lowest row. `numbers` are the rows', from the top.
    """
    grid = run.game.grid
    rows = [[Square()] * grid.width for _ in range(grid.height)]
    right = set(to_places(grid, pair.right))
    theirs = set(to_places(grid, pair.theirs or 0))
    kinds = {_SHARED: theirs & right, _EXTRA: theirs - right, _MISSING: right - theirs}
    for square, places in kinds.items():
        for x, y in places:
            rows[y][x] = square
    if right != theirs:
        y, x = min((y, x) for x, y in right ^ theirs)
        rows[y][x] = rows[y][x]._replace(states=(*rows[y][x].states, "first-wrong"))
    board = Board(grid.width, [], rows[::-1], numbers=numbers, is_from_top=run.counts_from_top)
    return settled_board(run, pair.drop, pair.drop)._replace(numbers=numbers), board
