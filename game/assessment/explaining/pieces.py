"""Describing the faults of shape, rotation and position that single pieces show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from game.assessment.faults import Fault, drawn, found, scope_of
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.engine.rules import Game, rotation_name, rotation_of
from game.engine.shapes import Shape
from game.observing.landings import Landed, Landing
from game.observing.shapes import difference, is_mirror_image, rotation_seen, sideways
from game.wording import counted, listed

_WRONG_SHAPES = (Landed.MISSING, Landed.MISSHAPEN, Landed.TURNED)
_PIECES_BEYOND_A_TYPO = 3  # So many wrong shapes have one cause.
_TURNS_LISTED = 4


def piece_faults(game: Game, landings: Sequence[Landing]) -> Iterator[Fault]:
    """Yield the faults that account for these landings, of which each rotation has at most one."""
    left = list(landings)

    def take(pattern: Pattern, wrong: list[Landing], what: str) -> Fault:
        """Make one fault of these landings, and take them out of those that are left."""
        scope = scope_of(game, (each.move for each in wrong), (each.move for each in landings))
        left[:] = [each for each in left if each not in wrong]
        fault = scope.given_to(found(pattern, f"{scope.capitalised} {what}.", [wrong[0].move]))
        return replace(
            fault,
            drawn=tuple(drawn(game, each) for each in wrong if each.kind in _WRONG_SHAPES),
            is_idle=pattern is Pattern.PIECE_MISSING,
        )

    def having(*kinds: Landed, piece: str = "") -> list[Landing]:
        return [each for each in left if each.kind in kinds and piece in ("", each.move.piece)]

    if mixed := _mixed_up(game, having(Landed.MISSHAPEN)):
        wrong = [each for piece in mixed for each in having(*_WRONG_SHAPES, piece=piece)]
        swaps = listed(f"{piece} has the shape of {other}" for piece, other in mixed.items())
        yield replace(take(Pattern.MIXED_UP, wrong, ""), claim=f"Pieces are mixed up: {swaps}.")

    # A half-finished program lacks some pieces, and whatever is wrong with the rest is apart.
    landing = {each.move.piece for each in left if each.kind is not Landed.MISSING}
    absent = [each for each in left if each.move.piece not in landing]
    pieces = tuple(sorted({each.move.piece for each in absent}))
    if landing and len(pieces) > 1:
        claim = f"{listed(pieces)} do not show in your well yet."
        yield replace(take(Pattern.PIECE_MISSING, absent, ""), pieces=pieces, claim=claim)

    broken = having(Landed.MISSING, Landed.MISSHAPEN)
    stored_wrong = {each.move.piece for each in broken if _is_unturned(game, each)}
    right_unturned = {each.move.piece for each in having(Landed.RIGHT) if _is_unturned(game, each)}
    turned_wrong = [each for each in broken if each.move.piece not in stored_wrong]
    if len(stored_wrong) + _is_broken_by_turning(game, turned_wrong) >= _PIECES_BEYOND_A_TYPO:
        wrong = sorted(having(*_WRONG_SHAPES), key=lambda each: each.kind is Landed.TURNED)
        if _is_one_piece(game, wrong):
            claim = "So far, every letter gives the same piece."
            yield replace(take(Pattern.SAME_PIECE, wrong, ""), claim=claim, is_idle=True)
        else:
            yield take(Pattern.EVERY_SHAPE, wrong, _what_is_wrong(game, wrong))
    elif _is_broken_by_turning(game, turned_wrong):
        wrong = turned_wrong + [
            e for e in having(Landed.TURNED) if e.move.piece not in stored_wrong
        ]
        fault = take(Pattern.BROKEN_BY_TURN, wrong, _what_is_wrong(game, wrong))
        left[:] = [
            e
            for e in left
            if e.kind is Landed.RIGHT or _is_unturned(game, e) or e.move.piece in stored_wrong
        ]
        yield fault
    for piece in dict.fromkeys(
        each.move.piece for each in having(Landed.MISSING, Landed.MISSHAPEN)
    ):
        wrong = having(Landed.MISSING, Landed.MISSHAPEN, piece=piece)
        if piece in stored_wrong and game.turns_its_pieces:
            wrong += having(Landed.TURNED, piece=piece)
        is_missing = all(each.kind is Landed.MISSING for each in wrong)
        pattern = Pattern.PIECE_MISSING if is_missing else Pattern.SHAPE
        fault = take(pattern, wrong, _what_is_wrong(game, wrong))
        # The marks charge rotation for a piece that is right until it is turned.
        is_of_turning = game.turns_its_pieces and piece in right_unturned
        yield replace(fault, stage=Stage.ROTATION) if is_of_turning else fault

    if wrong := having(Landed.TURNED):
        yield take(Pattern.TURN, wrong, _how_turned(game, wrong))
    if wrong := having(Landed.SHIFTED):
        floating = having(Landed.FLOATS)
        yield take(Pattern.SHIFTED, wrong, _how_shifted(wrong))
        # A piece that is not moved back after a turn is off in both directions, by one fault.
        if not any(_is_unturned(game, each) for each in floating):
            return
    if wrong := having(Landed.FLOATS):
        fault = take(Pattern.FLOOR, wrong, _how_it_floats(game, wrong))
        if len(wrong) == len(landings) and _stay_at_the_top(game, wrong):
            fault = replace(fault, claim="Pieces do not go down to the floor yet.", is_idle=True)
        yield fault


def _is_unturned(game: Game, landing: Landing) -> bool:
    return rotation_of(game, landing.move) == game.notation.first_rotation


def _mixed_up(game: Game, misshapen: Sequence[Landing]) -> dict[str, str]:
    """Return each letter with the piece that it lands as, if several land as other pieces."""
    letters = {shapes[0]: piece for piece, shapes in game.pieces.items()}
    others = {
        each.move.piece: letters[each.shape]
        for each in misshapen
        if _is_unturned(game, each) and each.shape in letters
        # A copying loop would explain a mirror image.
        if not is_mirror_image(each.shape, each.move.shape)
    }
    return others if len(others) > 1 and not _is_one_piece(game, misshapen) else {}


def _is_one_piece(game: Game, wrong: Sequence[Landing]) -> bool:
    """Return whether all the other pieces land as one and the same piece of the game."""
    shapes = {each.shape for each in wrong}
    others = {each.move.piece for each in wrong}
    right = [rotations for piece, rotations in game.pieces.items() if piece not in others]
    return len(right) == 1 and shapes <= set(right[0])


def _is_broken_by_turning(game: Game, wrong: Sequence[Landing]) -> bool:
    """Return whether several pieces are wrong in the same rotation, unlike with a typo."""
    rotations = [rotation_of(game, each.move) for each in wrong]
    return game.turns_its_pieces and len(set(rotations)) < len(rotations)


def _what_is_wrong(game: Game, wrong: Sequence[Landing]) -> str:
    def describe(each: Landing) -> str:
        return (
            difference(game, each.move, each.shape) if each.shape else "does not show in your well"
        )

    first = wrong[0]
    ways = {describe(each) for each in wrong if each.kind is not Landed.TURNED}
    if len(ways) == 1:
        return describe(first)
    name = rotation_name(game, rotation_of(game, first.move))
    return f"has a wrong shape: {first.move.piece} at {name} {describe(first)}"


def _how_turned(game: Game, wrong: Sequence[Landing]) -> str:
    """Say how these pieces are turned wrongly, as the rest of a sentence about them."""

    def always(shape_for: Callable[[Landing], Shape]) -> bool:
        return all(each.shape == shape_for(each) for each in wrong)

    def unturned(each: Landing) -> Shape:
        return game.pieces[each.move.piece][0]

    if len(wrong) > 1 and always(unturned):
        return f"lands as {rotation_name(game, game.notation.first_rotation)}"
    if game.turns_its_pieces and len(wrong) > 1:
        if always(lambda each: unturned(each).turned(-each.move.rotation)):
            return "is turned anticlockwise"
        for turns, words in ((1, "once too often"), (3, "once too seldom"), (2, "twice too often")):
            if all(each.shape == each.move.shape.turned(turns) for each in wrong):
                return f"is turned {words}"
    seen = {
        f"{rotation_name(game, rotation_of(game, each.move))} lands as {rotation_seen(game, each)}"
        for each in wrong
    }
    return f"is turned wrongly: {', '.join(sorted(seen)[:_TURNS_LISTED])}"


def _how_shifted(wrong: Sequence[Landing]) -> str:
    shifts = {each.column - each.move.column for each in wrong}
    if len(shifts) == 1:
        return f"lands {sideways(*shifts)}"
    first = wrong[0]
    return (
        f"lands in the wrong columns: `{first.move.text}` is "
        f"{sideways(first.column - first.move.column)}"
    )


def _stay_at_the_top(game: Game, landings: Sequence[Landing]) -> bool:
    return all(each.row + each.move.shape.height >= game.grid.height - 1 for each in landings)


def _how_it_floats(game: Game, wrong: Sequence[Landing]) -> str:
    if _stay_at_the_top(game, wrong):
        return "stays at the top of the well, and does not fall"
    rows = {each.row for each in wrong}
    if len(rows) > 1:
        return "stops above the floor"
    return f"stops {counted(min(rows), 'row')} above the floor"
