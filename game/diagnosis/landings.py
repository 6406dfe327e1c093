"""One piece as it was seen to land, beside the way that it should have."""

from enum import Enum, auto
from typing import NamedTuple

from game.diagnosis.findings import Drawn, rotation_of
from game.engine.rules import Game, Move
from game.engine.shapes import Place, Shape
from game.engine.well import Well, to_places
from game.wording import counted


class Kind(Enum):
    RIGHT = auto()
    TROUBLE = auto()  # a crash, or a run that did not end
    MISSING = auto()
    MISSHAPEN = auto()
    TURNED = auto()  # another of the piece's rotations
    SHIFTED = auto()
    FLOATS = auto()


class Landing(NamedTuple):
    move: Move
    kind: Kind
    squares: Well = 0
    shape: Shape | None = None
    column: int = 0
    row: int = 0

    @classmethod
    def of(cls, game: Game, move: Move, squares: Well, right_row: int = 0) -> "Landing":
        if not squares:
            return cls(move, Kind.MISSING)
        places = to_places(game.grid, squares)
        shape, column, row = Shape.of(places), min(places)[0], min(y for _, y in places)
        if shape != move.shape:
            turns = {*game.pieces[move.piece], *(move.shape.turned(n) for n in range(4))}
            kind = Kind.TURNED if shape in turns else Kind.MISSHAPEN
        elif column != move.column:
            kind = Kind.SHIFTED
        else:
            kind = Kind.RIGHT if row == right_row else Kind.FLOATS
        return cls(move, kind, squares, shape, column, row)

    def drawn(self, game: Game) -> Drawn:
        return Drawn(self.move.piece, rotation_of(game, self.move), self.shape, self.move.shape)


def sideways(columns: int) -> str:
    return f"{counted(abs(columns), 'column')} too far {'right' if columns > 0 else 'left'}"


def rotation_name(game: Game, rotation: int) -> str:
    return f"r{rotation}" if game.notation.counts_turns else f"rotation {rotation}"


def rotation_seen(game: Game, landing: Landing) -> str:
    shapes = game.pieces[landing.move.piece]
    if landing.shape not in shapes:
        return "another turn"
    return rotation_name(game, game.notation.first_rotation + shapes.index(landing.shape))


def difference(game: Game, move: Move, theirs: Shape) -> str:
    """How a wrong shape differs, as the rest of a sentence: "has a square missing"."""
    right = move.shape
    if theirs == Shape.of((x, -y) for x, y in right.squares):
        return "is flipped from top to bottom"
    if theirs == Shape.of((-x, y) for x, y in right.squares):
        return "is mirrored from left to right"
    if theirs in (Shape.of((-x, y) for x, y in right.turned(n).squares) for n in range(4)):
        return "is a mirror image, which no turn can give"
    for piece, shapes in game.pieces.items():
        if (
            piece != move.piece
            and theirs == shapes[game.pieces[move.piece].index(right) % len(shapes)]
        ):
            return f"has the shape of {piece}"

    shifts = [(x, y) for x in range(-3, 4) for y in range(-3, 4)]
    best = max(
        shifts, key=lambda shift: (len(right.squares & {*theirs.at(*shift)}), shift == (0, 0))
    )
    extra, missing = {*theirs.at(*best)} - right.squares, right.squares - {*theirs.at(*best)}
    if len(extra) == len(missing) == 1:
        return f"has one square {_displacement(*extra, *missing)}"
    if not extra:
        return f"has {counted(len(missing), 'square')} missing"
    return "has another shape" if missing else f"has {counted(len(extra), 'square')} too many"


def _displacement(found: Place, wanted: Place) -> str:
    across, up = found[0] - wanted[0], found[1] - wanted[1]
    if across and up:
        return "in the wrong place"
    return (
        sideways(across)
        if across
        else f"{counted(abs(up), 'row')} too {'high' if up > 0 else 'low'}"
    )
