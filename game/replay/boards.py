"""A board: what each square is, ready for a template to draw with no game logic."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from game import limits
from game.engine.rules import Game
from game.engine.shapes import Place, Shape
from game.replay.stacks import Owners, Stack, with_piece


class Square(NamedTuple):
    piece: str = ""
    colour: int | None = None
    states: tuple[str, ...] = ()  # These are words such as filled, falling, newest and blocking.
    edges: str = ""  # Its piece ends on these sides, out of "nesw".


Row = Sequence[Square]


class Board(NamedTuple):
    width: int
    sky: Sequence[Row]  # These rows are above the well. As in `well`, the top one comes first.
    well: Sequence[Row]
    columns: Collection[int] = ()  # The current piece is in these.
    floor: Collection[int] = ()  # The floor stops it in these columns.
    under: Sequence[Row] = ()  # These rows are below the floor, where only a failed test reaches.
    # These number all rows from the top, in place of the usual numbers.
    numbers: Sequence[int] = ()
    rows: Collection[int] = ()  # The rows with these numbers are being looked at.
    is_from_top: bool = False  # Then it is numbered as an array whose row 0 is the top.

    @property
    def row_numbers(self) -> Sequence[int]:
        """Return the number of every row, from the top."""
        if self.is_from_top:
            return self.numbers or range(-len(self.sky), len(self.well))
        return self.numbers or range(len(self.sky) + len(self.well))[::-1]


EMPTY_SQUARE = Square()


def colour_of(game: Game, piece: str, number: int = 1) -> int:
    """Return the colour of a piece's letter, or of the drop's number in a game with one letter."""
    if len(game.pieces) == 1:
        return (number - 1) % limits.PIECES
    return list(game.pieces).index(piece)


def draw_rows(
    stack: Stack,
    width: int,
    height: int,
    look_of: Callable[[int], Square],
    marks: Mapping[Place, str] | None = None,
) -> list[Row]:
    """Draw a stack's rows from the top.

    `look_of` styles a drop's squares, and `marks` add a state to some squares.
    """
    looks = {number: look_of(number) if number else EMPTY_SQUARE for number in set().union(*stack)}
    nothing = (0,) * width
    padded = (nothing, *stack, nothing)
    rows: list[Row] = [
        _row(below, row, above, tuple(map(looks.__getitem__, row)))
        for below, row, above in zip(padded, padded[1:], padded[2:], strict=False)
    ]
    rows += [(EMPTY_SQUARE,) * width] * (height - len(rows))
    for (x, y), state in (marks or {}).items():
        row = rows[y]
        rows[y] = (*row[:x], marked(row[x], state), *row[x + 1 :])
    return rows[::-1]


@lru_cache(512)
def _row(below: Owners, row: Owners, above: Owners, looks: Row) -> Row:
    """Draw one row with its pieces' outlines. It is remembered, since a drop changes few rows."""
    sides = zip(looks, row, above, (*row[1:], 0), below, (0, *row), strict=False)
    return tuple(
        _outlined(look, here != north, here != east, here != south, here != west) if here else look
        for look, here, north, east, south, west in sides
    )


def marked(square: Square, state: str) -> Square:
    return Square(square.piece, square.colour, (*square.states, state), square.edges)


def shape_board(game: Game, piece: str, shape: Shape) -> Board:
    """Draw one piece on its own."""
    look = Square(piece, colour_of(game, piece), ("filled",))
    stack = with_piece((), shape.width, shape.squares, 1)
    return Board(shape.width, [], draw_rows(stack, shape.width, shape.height, lambda _: look))


@lru_cache(4_096)
def _outlined(look: Square, *ends: bool) -> Square:
    return look._replace(edges="".join(side for side, end in zip("nesw", ends, strict=True) if end))
