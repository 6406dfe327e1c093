"""A well as one integer, with a bit for each square.

The floor's row is in the lowest bits. Each row ends in a spare bit that is always 0, so in a
well 3 wide

    #..    is    0b_0001_0111
    ###

Integers are immutable, and one `&` tests a whole piece against the whole well.
"""

import math
from collections.abc import Iterable
from typing import Final

from game import limits
from game.engine.shapes import Place

Well = int
EMPTY_WELL: Well = 0


class Grid:
    """The size of a well, and the bit patterns that follow from it."""

    # Slots are read faster than a named tuple's fields, and each drop reads these many times.
    __slots__ = ("ceiling", "first_column", "height", "spare_column", "stride", "width")

    def __init__(self, width: int, height: int) -> None:
        rows = range(height + limits.PIECE_SIDE)
        self.width: Final = width
        self.height: Final = height
        self.stride: Final = width + 1  # A row starts this many bits after the one below.
        self.first_column: Final = sum(1 << row * self.stride for row in rows)
        self.spare_column: Final = self.first_column << width
        self.ceiling: Final = 1 << height * self.stride  # This is the lowest bit above the well.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and (self.width, self.height) == (other.width, other.height)

    def __hash__(self) -> int:
        return hash((self.width, self.height))


def to_bits(grid: Grid, places: Iterable[Place]) -> int:
    return sum(1 << row * grid.stride + column for column, row in places)


def to_places(grid: Grid, bits: int) -> list[Place]:
    return [
        (index % grid.stride, index // grid.stride)
        for index, digit in enumerate(reversed(f"{bits:b}"))
        if digit == "1"
    ]


def stack_height(grid: Grid, well: Well) -> int:
    return math.ceil(well.bit_length() / grid.stride)


def landing_row(grid: Grid, well: Well, piece: int) -> int:
    """Return the row in which the bottom of a falling piece comes to rest."""
    stride = grid.stride
    row = well.bit_length() // stride  # Nothing higher up can stop the piece.
    while not well >> row * stride & piece:
        if row == 0:
            return 0
        row -= 1
    return row + 1


def full_rows(grid: Grid, well: Well) -> tuple[int, ...]:
    """Return the full rows, highest first."""
    # Adding 1 to a row carries into its spare bit only if every square is filled.
    carries = (well + grid.first_column) & grid.spare_column
    rows: tuple[int, ...] = ()
    while carries:
        highest = carries.bit_length() - 1
        rows += (highest // grid.stride,)
        carries ^= 1 << highest
    return rows


def remove_row(grid: Grid, well: Well, row: int) -> Well:
    """Take one row out. The rows above move down whole, and those below stay."""
    start = row * grid.stride
    from_row_up = well >> start
    changes = from_row_up ^ from_row_up >> grid.stride
    return well ^ changes << start


def row_pictures(grid: Grid, well: Well, filled: str, empty: str) -> list[str]:
    """Return the rows as text, from the top."""
    size = grid.height * grid.stride
    digits = f"{well:0{size}b}"[::-1]
    squares = digits.translate({ord("1"): filled, ord("0"): empty})
    return [squares[start : start + grid.width] for start in range(0, size, grid.stride)][::-1]
