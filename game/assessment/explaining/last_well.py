"""What one last well shows of the pieces' shapes, when the program cannot be run."""

from collections.abc import Iterator, Sequence

from game.assessment.explaining.pieces import narrowed, piece_findings
from game.assessment.findings import Finding
from game.assessment.known.budget import Budget
from game.assessment.known.matcher import COST_OF_A_REPLAY
from game.checking.verdict import Verdict
from game.engine.rules import Game, Move, rotation_of
from game.engine.shapes import Shape
from game.engine.well import full_rows, to_bits
from game.observing.landings import Landed, Landing
from game.replay.playback import wells_after


def from_last_well(verdict: Verdict, budget: Budget, right_after: int) -> Finding | None:
    """One piece drawn wrongly, if just one such drawing gives exactly this well, beyond chance."""
    game, moves = verdict.game, verdict.moves
    matches: dict[tuple[int, ...], list[Move]] = {}
    for piece in dict.fromkeys(move.piece for move in moves):
        seen_right = {move.shape for move in moves[:right_after] if move.piece == piece}
        for shapes in _redrawn(game, piece, {m.shape for m in moves if m.piece == piece}):
            if any(shapes.get(shape, shape) != shape for shape in seen_right):
                continue
            if not budget.allows(len(moves) + COST_OF_A_REPLAY):
                return None
            changed = _with_shapes(game, moves, piece, shapes)
            if changed and wells_after(game, changed)[len(moves) - 1 :] == verdict.wells:
                matches[tuple(move.bits for move in changed)] = changed
    if len(matches) != 1:
        return None

    (changed,) = matches.values()
    pairs = [(old, new) for old, new in zip(moves, changed, strict=True) if old.shape != new.shape]
    (old, new), no_clears = pairs[0], game._replace(clears_rows=False)
    is_in_full_view = len(new.shape.squares) >= len(old.shape.squares) and not any(
        full_rows(game.grid, well)
        for played in (moves, changed)
        for well in wells_after(no_clears, played)
    )
    if len(pairs) < 2 and not is_in_full_view:
        return None
    landings = {
        (old.piece, rotation_of(game, old)): Landing.of(game, old, new.bits) for old, new in pairs
    }
    if any(landing.kind is Landed.SHIFTED for landing in landings.values()):
        return None
    finding = narrowed(game, next(piece_findings(game, list(landings.values()))), landings.values())
    proof = "With the piece as drawn here, these moves give exactly your well."
    return finding._replace(moves=moves, details=(proof,))


def _redrawn(game: Game, piece: str, used: set[Shape]) -> Iterator[dict[Shape, Shape]]:
    """The piece with a square added, removed or moved, or turned: in one rotation, or in all."""
    rotations = game.pieces[piece]
    for shape in sorted(used, key=rotations.index):
        yield from ({shape: other} for other in (*_near(shape), *rotations) if other != shape)
    if game.turns_clockwise and len(used) > 1:
        for other in (*_near(rotations[0]), *rotations[1:]):
            yield {rotations[0].turned(turns): other.turned(turns) for turns in range(4)}


def _near(shape: Shape) -> list[Shape]:
    """The shapes that differ from this one by one square."""
    box = [(x, y) for x in range(-1, shape.width + 1) for y in range(-1, shape.height + 1)]
    inner = [(x, y) for x, y in box if 0 <= x < shape.width and 0 <= y < shape.height]
    kept = [shape.squares, *(shape.squares - {square} for square in sorted(shape.squares))]
    drawings = [
        drawing
        for some in filter(None, kept)
        for drawing in (some, *(some | {square} for square in box))
        if drawing <= set(inner) or Shape.of(drawing).is_connected()
    ]
    return list(dict.fromkeys(map(Shape.of, drawings)))


def _with_shapes(
    game: Game, moves: Sequence[Move], piece: str, shapes: dict[Shape, Shape]
) -> list[Move]:
    """The moves with this piece redrawn. Empty if it would then cross the wall."""
    changed = {}
    for move in set(moves):
        if move.piece == piece and (shape := shapes.get(move.shape)):
            if move.column + shape.width > game.grid.width:
                return []
            changed[move] = move._replace(
                shape=shape, bits=to_bits(game.grid, shape.at(move.column, 0))
            )
    return [changed.get(move, move) for move in moves]
