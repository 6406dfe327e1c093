"""What one output shows of a program, when the program cannot be asked for more."""

from collections.abc import Iterator, Sequence

from game.checking.verdict import Verdict
from game.diagnosis import views
from game.diagnosis.budget import Budget
from game.diagnosis.findings import Finding, found, rotation_of, subject
from game.diagnosis.landings import Kind, Landing, rotation_name, rotation_seen, sideways
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.pieces import piece_findings
from game.diagnosis.slips import slip_in
from game.engine import squares
from game.engine.rules import Game, Move, drop, overflows
from game.engine.shapes import Shape
from game.engine.well import EMPTY_WELL, Well, full_rows, landing_row, to_bits
from game.replay.playback import right_wells, wells_after


def whole_picture(verdict: Verdict) -> Finding | None:
    game, moves, wells = verdict.game, verdict.moves, verdict.wells
    right = right_wells(game, moves)[: len(wells)]
    if not any(wells):
        summary = "Your well is empty: none of the pieces is in it."
        return found(Pattern.NOTHING_PLAYED, summary, moves) if any(right) else None
    size = game.grid.width, game.grid.height
    floats = not any(squares.below(game.grid, well, 1) for well in wells)
    for view in (*views.rearranged(game.grid), *[views.shifted(game.grid, size, 0, -1)] * floats):
        if [view.undo(game.grid, well) for well in wells] == right:
            return found(view.pattern, view.summary, moves)
    if len(wells) > 1 and wells == [EMPTY_WELL, *right[:-1]]:
        summary = "Each well is printed before its piece has landed."
        return found(Pattern.PRINTS_TOO_SOON, summary, moves[:1])
    if len(wells) > 1 and wells == [squares.raised(game.grid, well, -1) for well in right]:
        view = views.shifted(game.grid, size, 0, 1)
        return found(view.pattern, view.summary, moves[:1])
    return None


def from_every_drop(verdict: Verdict) -> list[Finding]:
    """Each drop is judged against the program's own well before it."""
    game, moves = verdict.game, verdict.moves
    landings: dict[tuple[str, int], Landing] = {}
    numbers: dict[Move, int] = {}
    slips: list[Finding] = []
    befores = [EMPTY_WELL, *verdict.wells]
    for number, (move, before, after) in enumerate(
        zip(moves, befores, verdict.wells, strict=False), 1
    ):
        right, row, _ = drop(game, before, move)
        if overflows(game, right):
            break
        key, new = (move.piece, rotation_of(game, move)), squares.without(after, before)
        landing = Landing.of(game, move, new, row) if after != right else Landing(move, Kind.RIGHT)
        is_known = key in landings and landings[key].kind is not Kind.RIGHT
        if after == right:
            landings.setdefault(key, landing)
        elif _is_the_pieces_fault(game, before, after, landing):
            if key not in landings:
                landings[key], numbers[move] = landing, number
            elif not (is_known or slips):
                slips.append(_not_always(game, landing, moves[:number]))
        elif not (
            slips
            or is_known
            or (numbers and landing.kind is not Kind.FLOATS and key not in landings)
        ):
            slips.append(_slip(game, before, after, moves[:number], was_right=key in landings))

    findings = [
        _as_seen(game, finding, landings)._replace(moves=moves[: numbers[finding.moves[0]]])
        for finding in piece_findings(game, list(landings.values()))
    ]
    return findings + slips


def _is_the_pieces_fault(game: Game, before: Well, after: Well, landing: Landing) -> bool:
    """It is there for all to see, and has come to rest as that shape should."""
    grid, move = game.grid, landing.move
    if squares.without(before, after) or landing.kind in (Kind.FLOATS, Kind.MISSING):
        return False
    on_floor = squares.raised(grid, landing.squares, -landing.row)
    if landing.kind is not Kind.MISSHAPEN:
        return True
    # Fewer squares than it should have may be the right piece, partly inside something.
    for row in range(1 - move.shape.height, grid.height):
        if squares.without(squares.raised(grid, move.bits, row), before) == landing.squares:
            return False
    is_whole = squares.count(landing.squares) >= len(move.shape.squares) or not landing.row
    return is_whole and landing_row(grid, before, on_floor) == landing.row


def _not_always(game: Game, landing: Landing, moves: Sequence[Move]) -> Finding:
    """For a piece that has been seen right before, so that its drawing is not at fault."""
    move, is_turned = landing.move, landing.kind is Kind.TURNED
    if landing.kind is Kind.SHIFTED:
        what = f"lands {sideways(landing.column - move.column)}"
    else:
        what = f"lands as {rotation_seen(game, landing)}" if is_turned else "loses its shape"
    name = f"{move.piece} at {rotation_name(game, rotation_of(game, move))}"
    summary = f"{name} is right at first, but at drop {len(moves)}, `{move.text}`, it {what}."
    finding = found(Pattern.TURN_LINGERS if is_turned else Pattern.AT_SOME_COLUMNS, summary, moves)
    return finding._replace(drawn=() if landing.kind is Kind.SHIFTED else (landing.drawn(game),))


def _slip(game: Game, before: Well, after: Well, moves: Sequence[Move], was_right: bool) -> Finding:
    move, grid = moves[-1], game.grid
    slip = slip_in(game, before, move, after)
    is_hidden = slip.pattern in (Pattern.LANDS_WRONG, Pattern.TURN_LINGERS, Pattern.SHIFTED)
    is_sunk = not before & squares.raised(grid, move.bits, -1) and slip.pattern is Pattern.TUNNELS
    if (is_hidden and not was_right) or (is_sunk and not landing_row(grid, before, move.bits)):
        summary = f"Drop {len(moves)} is wrong, and this output alone does not show why."
        return Finding(Pattern.UNEXPLAINED, Stage.FALLING, summary, moves)
    return found(*slip, moves)


def _as_seen(game: Game, finding: Finding, landings: dict[tuple[str, int], Landing]) -> Finding:
    """Claims nothing about the pieces and rotations that the file does not use."""
    if len(landings) == sum(map(len, game.pieces.values())):
        return finding
    drawn = finding.drawn or [
        each.drawn(game) for each in landings.values() if each.kind is not Kind.RIGHT
    ]
    seen = finding._replace(
        pieces=tuple(sorted({each.piece for each in drawn})) if len(game.pieces) > 1 else (),
        rotations=tuple(sorted({each.rotation for each in drawn})),
    )
    return seen._replace(
        summary=finding.summary.replace(subject(game, finding), subject(game, seen), 1)
    )


def from_last_well(verdict: Verdict, budget: Budget) -> Finding | None:
    """One piece drawn wrongly, if just one such drawing gives exactly this well, beyond chance."""
    game, moves = verdict.game, verdict.moves
    matches: dict[tuple[int, ...], list[Move]] = {}
    for piece in dict.fromkeys(move.piece for move in moves):
        for shapes in _redrawn(game, piece, {m.shape for m in moves if m.piece == piece}):
            if not budget.allows(len(moves) + 20):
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
    if any(landing.kind is Kind.SHIFTED for landing in landings.values()):
        return None
    finding = _as_seen(game, next(piece_findings(game, list(landings.values()))), landings)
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
    """Empty if a piece would then cross the wall."""
    changed = {}
    for move in set(moves):
        if move.piece == piece and (shape := shapes.get(move.shape)):
            if move.column + shape.width > game.grid.width:
                return []
            changed[move] = move._replace(
                shape=shape, bits=to_bits(game.grid, shape.at(move.column, 0))
            )
    return [changed.get(move, move) for move in moves]
