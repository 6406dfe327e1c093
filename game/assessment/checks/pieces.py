"""The checks of shape, rotation and position, for which each piece is dropped alone."""

from collections.abc import Callable, Iterator
from functools import partial

from game.assessment.checks.candidate import Candidate, Check, Loss, lacks_only_rows, named, wrong
from game.assessment.order import Stage
from game.engine.rules import Game, Move, legal_moves
from game.engine.shapes import Shape
from game.engine.well import to_bits
from game.observing.samples import by_rotation, middle
from game.observing.shapes import difference, sideways

# A copying loop can turn or flip every piece after it has been turned rightly.
_ORIENTATIONS: tuple[Callable[[Shape], Shape], ...] = (
    lambda shape: Shape.of((x, -y) for x, y in shape.squares),
    lambda shape: Shape.of((-x, y) for x, y in shape.squares),
    lambda shape: Shape.of((y, x) for x, y in shape.squares),
    lambda shape: Shape.of((-y, -x) for x, y in shape.squares),
)


def checks(game: Game, seed: int) -> Iterator[Check]:
    """Where a game lists its rotations, each is a picture of its own, and has a check of shape."""
    for move in map(middle, by_rotation(legal_moves(game))):
        name, is_first = named(game, move[:2]), move.rotation == game.notation.first_rotation
        if is_first or not game.turns_clockwise:
            yield Check(
                Stage.SHAPE, move.piece if game.turns_clockwise else name, partial(_shape, move)
            )
        if move.shape != game.pieces[move.piece][0]:
            yield Check(Stage.ROTATION, name, partial(_rotation, move))
        yield Check(Stage.POSITION, f"{name} in each column", partial(_position, move))


def _never_lands(move: Move, candidate: Candidate) -> Loss:
    seen = candidate.observer.see([move])
    loss = candidate.missing(move.piece) if candidate.obstacle else None
    return loss or wrong(seen, f"{named(candidate.game, move[:2])} never lands")


def _shape(move: Move, candidate: Candidate) -> Loss | None:
    game, theirs = candidate.game, candidate.shapes.get(move[:2])
    if not theirs:
        return _never_lands(move, candidate)
    is_first = move.rotation == game.notation.first_rotation
    if theirs == move.shape or (theirs in game.pieces[move.piece] and not is_first):
        return None
    return Loss(f"{named(game, move[:2])} {_difference(game, move, theirs)}", [move])


def _rotation(move: Move, candidate: Candidate) -> Loss | None:
    game, shapes, first = candidate.game, candidate.shapes, candidate.game.notation.first_rotation
    theirs, unturned = shapes.get(move[:2]), shapes.get((move.piece, first))
    if not theirs:
        return _never_lands(move, candidate)
    # A wrong shape has been charged already, so it only has to be turned rightly.
    accepted = [move.shape]
    if not game.turns_clockwise:
        accepted += [theirs] * (theirs not in game.pieces[move.piece] and theirs != unturned)
    elif unturned:
        accepted.append(unturned.turned(move.rotation - first))
    stored = [
        (game.pieces[piece][0], shapes[piece, turns]) for piece, turns in shapes if turns == first
    ]
    if any(right != own for right, own in stored):
        flips = (flip for flip in _ORIENTATIONS if all(flip(right) == own for right, own in stored))
        accepted += [flip(move.shape) for flip in flips]
    if theirs in accepted:
        return None
    return Loss(f"{named(game, move[:2])} {_difference(game, move, theirs)}", [move])


def _difference(game: Game, move: Move, theirs: Shape) -> str:
    shapes = game.pieces[move.piece]
    if theirs not in shapes:
        return difference(game, move, theirs)
    return (
        f"lands as {named(game, (move.piece, game.notation.first_rotation + shapes.index(theirs)))}"
    )


def _position(move: Move, candidate: Candidate) -> Loss | None:
    """Judged with the program's own shape, in the columns where that fits too."""
    grid, shape = candidate.game.grid, candidate.shapes.get(move[:2])
    if not shape:
        return _never_lands(move, candidate)
    for landing in candidate.landings[move[:2]]:
        asked = landing.move
        fits = asked.column + shape.width <= grid.width
        if fits and not lacks_only_rows(
            grid, landing.squares, to_bits(grid, shape.at(asked.column, 0))
        ):
            if landing.shape == shape:
                what = f"lands {sideways(landing.column - asked.column)}"
            else:
                what = "does not keep its shape" if landing.shape else "never lands"
            return wrong(candidate.observer.see([asked]), f"`{asked.text}` {what}")
    return None
