"""One drop, played on nested lists as a beginner's program would, saying what it does as it goes.

Row 0 is the top here. The well has spare rows above it, in which a piece starts.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

Array = list[list[int]]
"""Rows of squares, with 0 for an empty one."""


class Action(Enum):
    """The lines of the pseudocode that do something."""

    START = auto()
    READ = auto()
    PICK = auto()
    TURN = auto()
    SHIFT = auto()
    ABOVE = auto()
    LOWER = auto()
    TEST = auto()
    BACK = auto()
    COPY = auto()
    COUNT = auto()
    COPY_DOWN = auto()
    EMPTY_TOP = auto()
    AGAIN = auto()
    PRINT = auto()
    NEXT = auto()


OF_THE_FALL = (Action.ABOVE, Action.LOWER, Action.TEST, Action.BACK, Action.COPY)
OF_ROWS = (Action.COUNT, Action.COPY_DOWN, Action.EMPTY_TOP, Action.AGAIN)


class Moment(NamedTuple):
    """The state just after one line of the pseudocode.

    Its arrays go on changing, so they must be read before the next moment is asked for.
    """

    line: Action
    piece: Array
    row: int = 0  # This is the piece's top row, or the row that is counted or copied down.
    square: tuple[int, int] = (0, 0)  # These are i and j.
    turned: Array | None = None  # The piece is becoming this.
    number: int = 0  # This counts the turns or the filled squares, or is the row that was full.
    fails: bool = False


def play(
    well: Array, piece: Array, turns: int, column: int, above: int, clears_rows: bool
) -> Iterator[Moment]:
    """Drop a piece into `well` as a C program would, and yield each moment.

    The well's first `above` rows are the spare ones.
    """
    yield Moment(Action.READ, piece)
    yield Moment(Action.PICK, piece)

    size = len(piece)
    for turn in range(1, turns + 1):
        turned = [[0] * size for _ in range(size)]
        for i, j in filled(piece):
            turned[j][size - 1 - i] = piece[i][j]
            yield Moment(Action.TURN, piece, square=(i, j), turned=turned, number=turn)
        piece = turned
    shifted = without_margins(piece)
    yield Moment(Action.SHIFT, piece, turned=shifted)
    piece = shifted

    row = above - len(piece)
    yield Moment(Action.ABOVE, piece, row)
    fits = True
    while fits:
        row += 1
        yield Moment(Action.LOWER, piece, row)
        for i, j in filled(piece):
            fits = row + i < len(well) and not well[row + i][column + j]
            yield Moment(Action.TEST, piece, row, (i, j), fails=not fits)
            if not fits:
                break
    row -= 1
    yield Moment(Action.BACK, piece, row)

    for i, j in filled(piece):
        well[row + i][column + j] = piece[i][j]
        yield Moment(Action.COPY, piece, row, (i, j))

    r = len(well) - 1
    while clears_rows and r >= 0:
        count = sum(1 for square in well[r] if square)
        yield Moment(Action.COUNT, piece, r, number=count)
        if count < len(well[r]):
            r -= 1
            continue
        for k in range(r, 0, -1):
            is_the_top = k == above and not filled(well[:above])
            well[k] = well[k - 1][:]
            yield Moment(Action.EMPTY_TOP if is_the_top else Action.COPY_DOWN, piece, k, number=r)
        well[0] = [0] * len(well[0])
        yield Moment(Action.AGAIN, piece, r)


def filled(array: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    return [(i, j) for i, row in enumerate(array) for j, square in enumerate(row) if square]


def without_margins(piece: Array) -> Array:
    rows, columns = zip(*filled(piece), strict=True)
    return [row[min(columns) : max(columns) + 1] for row in piece[min(rows) : max(rows) + 1]]
