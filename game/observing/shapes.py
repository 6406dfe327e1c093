"""Words for how one piece differs from what it should be."""

from game.engine.rules import Game, Move, rotation_name
from game.engine.shapes import Place, Shape
from game.observing.landings import Landing
from game.wording import counted

_SHIFTS = range(-3, 4)  # These are tried each way, to lay a wrong shape over the right one.


def sideways(columns: int) -> str:
    return f"{counted(abs(columns), 'column')} too far {'right' if columns > 0 else 'left'}"


def rotation_seen(game: Game, landing: Landing) -> str:
    shapes = game.pieces[landing.move.piece]
    if landing.shape not in shapes:
        return "another turn"
    return rotation_name(game, game.notation.first_rotation + shapes.index(landing.shape))


def is_mirror_image(one: Shape, other: Shape) -> bool:
    return one in (Shape.of((-x, y) for x, y in other.turned(n).squares) for n in range(4))


def difference(game: Game, move: Move, theirs: Shape) -> str:
    """Describe how a wrong shape differs, as the rest of a sentence: "has a square missing"."""
    right = move.shape
    if theirs == Shape.of((x, -y) for x, y in right.squares):
        return "is flipped from top to bottom"
    if theirs == Shape.of((-x, y) for x, y in right.squares):
        return "is mirrored from left to right"
    if is_mirror_image(theirs, right):
        return "is a mirror image, which no turn can give"
    for piece, shapes in game.pieces.items():
        if (
            piece != move.piece
            and theirs == shapes[game.pieces[move.piece].index(right) % len(shapes)]
        ):
            return f"has the shape of {piece}"

    shifts = [(x, y) for x in _SHIFTS for y in _SHIFTS]
    best = max(
        shifts, key=lambda shift: (len(right.squares & set(theirs.at(*shift))), shift == (0, 0))
    )
    extra, missing = set(theirs.at(*best)) - right.squares, right.squares - set(theirs.at(*best))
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
