"""Games, moves, and what one drop does to a well."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from game.engine.conventions import BuildSettings, Notation, OutputStyle
from game.engine.shapes import Place, Shape
from game.engine.well import Grid, Well, full_rows, landing_row, remove_row, to_bits
from game.errors import IllegalMoveError
from game.wording import listed


class Game(NamedTuple):
    name: str
    grid: Grid
    clears_rows: bool
    pieces: Mapping[str, tuple[Shape, ...]]  # Each letter has its rotations.
    headroom: int  # A piece needs so many rows above the well.
    notation: Notation
    output: OutputStyle
    filled: str
    empty: str
    build: BuildSettings
    text: str  # All this was read from this game file.
    slug: str = ""  # Only built-in games have one.

    def __hash__(self) -> int:
        """Hash the game's text, so that what is worked out for a game can be cached."""
        return hash(self.text)

    @property
    def turns_clockwise(self) -> bool:
        """Return whether each rotation of a piece is the one before, turned."""
        return all(
            after == before.turned()
            for shapes in self.pieces.values()
            for before, after in zip(shapes, (*shapes[1:], shapes[0]), strict=True)
        )

    @property
    def turns_its_pieces(self) -> bool:
        """Return whether a program turns the pieces, rather than looks each rotation up."""
        return self.notation.counts_turns and self.turns_clockwise

    @property
    def name_or_text(self) -> str:
        """Return what `game_named` needs to find this game again."""
        return self.slug or self.text


class Move(NamedTuple):
    piece: str
    rotation: int  # This is as written: a number of turns, or a rotation's number.
    column: int
    shape: Shape
    bits: int  # This is the piece in its column, on the floor of an empty well.
    text: str  # This is the line as its author wrote it.

    @property
    def orientation(self) -> tuple[str, int]:
        """Return the piece and its rotation, which this move has in any column."""
        return self.piece, self.rotation

    @property
    def columns(self) -> range:
        """Return the columns that the piece covers."""
        return range(self.column, self.column + self.shape.width)


class Drop(NamedTuple):
    """A move, and what came of it."""

    move: Move
    well: Well  # This is the well after the drop.
    row: int  # The bottom of the piece landed in this row.
    cleared: tuple[int, ...]
    line: int

    @property
    def places(self) -> list[Place]:
        """Return the places where the piece landed, before any row cleared."""
        return self.move.shape.at(self.move.column, self.row)


def shape_of(game: Game, piece: str, rotation: int) -> Shape:
    if piece not in game.pieces:
        raise IllegalMoveError(f"there is no piece {piece}; it can be {listed(game.pieces, 'or')}.")
    shapes = game.pieces[piece]
    first = game.notation.first_rotation
    if not game.notation.counts_turns and not first <= rotation < first + len(shapes):
        raise IllegalMoveError(
            f"there is no such rotation; it can be {first} to {first + len(shapes) - 1}."
        )
    return shapes[(rotation - first) % len(shapes)]


def make_move(game: Game, piece: str, rotation: int, column: int, text: str = "") -> Move:
    shape = shape_of(game, piece, rotation)
    last_column = game.grid.width - shape.width
    if not 0 <= column <= last_column:
        size = f"{game.notation.describe(rotation)}, {piece} is {shape.width} wide"
        if last_column < 0:
            raise IllegalMoveError(f"{size}, but the well is only {game.grid.width} wide.")
        raise IllegalMoveError(
            f"{size}, so its {game.notation.column_word} can be 0 to {last_column}."
        )
    bits = to_bits(game.grid, shape.at(column, 0))
    text = text or game.notation.write(piece, rotation, column)
    return Move(piece, rotation, column, shape, bits, text)


def tidy_line(game: Game, move: Move) -> str:
    return game.notation.write(move.piece, move.rotation, move.column)


def rotation_of(game: Game, move: Move) -> int:
    """Return the move's rotation without any whole circles: 1 for `r5`."""
    first = game.notation.first_rotation
    return first + (move.rotation - first) % len(game.pieces[move.piece])


def rotation_name(game: Game, rotation: int) -> str:
    return f"r{rotation}" if game.notation.counts_turns else f"rotation {rotation}"


def drop(game: Game, well: Well, move: Move) -> tuple[Well, int, tuple[int, ...]]:
    """Play one move, and return the well after it, its landing row, and the rows it cleared."""
    grid, piece = game.grid, move.bits
    row = landing_row(grid, well, piece)
    well |= piece << row * grid.stride
    cleared = full_rows(grid, well) if game.clears_rows else ()
    for full_row in cleared:
        well = remove_row(grid, well, full_row)
    return well, row, cleared


def overflows(game: Game, well: Well) -> bool:
    return well >= game.grid.ceiling


@lru_cache(4)
def legal_moves(game: Game) -> Sequence[Move]:
    """Return a move for every piece, in every rotation and column that fits an empty well."""
    return [
        make_move(game, piece, rotation, column)
        for piece, shapes in game.pieces.items()
        for rotation, shape in enumerate(shapes, game.notation.first_rotation)
        if shape.height <= game.grid.height
        for column in range(game.grid.width - shape.width + 1)
    ]
