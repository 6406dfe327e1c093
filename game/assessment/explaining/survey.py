"""What is wrong with pieces that are dropped alone, in each rotation and column."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from game.assessment.explaining.pieces import piece_faults
from game.assessment.faults import Fault, aborted, found, idle, scope_of
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.engine import squares
from game.engine.rules import Game, Move, legal_moves
from game.engine.well import Grid, Well, landing_row, remove_row, stack_height
from game.observing.landings import Landed, Landing
from game.observing.observer import Observer, Symptom
from game.observing.samples import by_rotation, middle
from game.observing.shapes import sideways
from game.wording import counted, numbered

_NEAR = 3  # A trail starts within so many rows of the top, and a piece sinks by at most so many.
_MOST_TYPOS = 2  # If more rotations are wrong, and a third of all, they have one cause.
_COLUMNS_LISTED = 3
_FALSE_FULL_COUNTS = range(2, 6)  # One piece puts no more squares than these in a row.


def survey_faults(observer: Observer, rotations: Sequence[Sequence[Landing]]) -> list[Fault]:
    """Return the faults that account for how each rotation lands in each column."""
    game = observer.game
    faults, explained = _of_later_stages(
        observer, [each for across in rotations for each in across]
    )
    if any(fault.stage is Stage.FALLING for fault in faults):
        return faults  # Whatever else these landings show may come from the same fall.
    seen = [[each for each in across if each not in explained] for across in rotations]
    seen = list(filter(None, seen))
    typical = list(map(_typical, seen))
    faults += _aborted(observer, typical)
    faults += piece_faults(game, [each for each in typical if each.kind is not Landed.ABORTED])
    odd = [
        each
        for across, usual in zip(seen, typical, strict=True)
        for each in across
        if usual.kind is Landed.RIGHT and each.kind is not Landed.RIGHT
        if not is_suspect(game, each.move, faults)
    ]
    if _ignores_the_column(rotations):
        wrong = [each.move for across in rotations for each in across]
        shown = next(move for move in wrong if not observer.is_right([move]))
        fault = idle(Pattern.SHIFTED, "Pieces do not go to their columns yet.", [shown])
        others = [each for each in faults if each.stage is not Stage.POSITION]
        return [*others, replace(fault, hit=tuple(wrong))]
    if odd and not any(fault.stage is Stage.POSITION for fault in faults):
        faults.append(_at_some_columns(observer, odd, typical))
    return faults


def _ignores_the_column(rotations: Sequence[Sequence[Landing]]) -> bool:
    """Return whether each piece that shows fills the same squares, whatever its column."""
    showing = [across for across in rotations if across[0].squares and len(across) > 1]
    wells = ({each.squares for each in across} for across in showing)
    return bool(showing) and all(len(different) == 1 for different in wells)


def _typical(across: Sequence[Landing]) -> Landing:
    """Return the landing that stands for a rotation: its usual wrong shape, or else a right one."""
    first = across[0]
    is_usual = 2 * sum(each.shape == first.shape for each in across) > len(across)
    if first.kind is Landed.MISSHAPEN and is_usual:
        return first
    return next((each for each in across if each.kind is Landed.RIGHT), first)


def _of_later_stages(
    observer: Observer, every: Sequence[Landing]
) -> tuple[list[Fault], set[Landing]]:
    """Return the faults of later stages that look like wrong shapes, and the landings they explain.

    They are a trail, a sunk piece and a false clear.
    """
    game, grid = observer.game, observer.game.grid
    wrong = [each for each in every if each.kind not in (Landed.RIGHT, Landed.ABORTED)]

    def fault(pattern: Pattern, claim: str, hit: list[Landing]) -> tuple[list[Fault], set[Landing]]:
        first = next((each for each in hit if each.squares), hit[0])
        moves = tuple(each.move for each in hit)
        return [replace(found(pattern, claim, [first.move]), hit=moves)], set(hit)

    def is_common(hit: list[Landing]) -> bool:
        tried = len({each.move.orientation for each in every})
        return len({each.move.orientation for each in hit}) > max(_MOST_TYPOS, tried // 3)

    trails = [
        each
        for each in wrong
        if stack_height(grid, each.squares) > grid.height - _NEAR > each.move.shape.height
        and squares.count(each.squares) > 2 * len(each.move.shape.squares)
    ]
    if is_common(trails) or len(trails) == len(every):
        return fault(Pattern.ERASES, "A falling piece leaves a trail of squares behind it.", trails)
    if game.clears_rows:
        for words, is_full in _false_tests_for_full(grid):
            hit = [e for e in every if _cleared(grid, e.move.bits, is_full) != e.move.bits]
            is_exact = all(e.squares == _cleared(grid, e.move.bits, is_full) for e in hit)
            if is_exact and len({e.move.orientation for e in hit if e.squares}) > 1:
                return fault(Pattern.CLEARS_TOO_MUCH, f"A row vanishes when {words}.", hit)
    sunk = [
        each
        for each in wrong
        if each.squares
        and any(each.squares == squares.raised(grid, each.move.bits, -1 - n) for n in range(_NEAR))
    ]
    if is_common(sunk):
        claim = "Some pieces lose their lowest squares, as if they had sunk through the floor."
        return fault(Pattern.FLOOR, claim, sunk)
    bases = [each.move for each in every if each.kind is Landed.RIGHT]
    if sunk and _is_whole_on_another(observer, sunk[0].move, bases):
        claim = "A piece loses its lowest squares, as if it had sunk through the floor."
        return fault(Pattern.FLOOR, f"{claim} Higher up, it is whole.", sunk)
    return [], set()


def _is_whole_on_another(observer: Observer, move: Move, bases: Sequence[Move]) -> bool:
    """Return whether a piece lands rightly on another, with its lowest squares hanging free."""
    grid = observer.game.grid
    lowest = squares.below(grid, move.bits, 1)
    for base in bases:
        row = landing_row(grid, base.bits, move.bits)
        hangs_free = row and not base.bits & squares.raised(grid, lowest, row - 1)
        if hangs_free and row + move.shape.height <= grid.height:
            return observer.is_right([base, move])
    return False


def _false_tests_for_full(grid: Grid) -> Iterator[tuple[str, Callable[[Well], bool]]]:
    """Yield each wrong test for a full row that a single piece can set off, with words for it."""

    def holding(column: int) -> Callable[[Well], bool]:
        return lambda row: bool(row & squares.whole_column(grid, column))

    def counting(least: int) -> Callable[[Well], bool]:
        return lambda row: squares.count(row) >= least

    for column in (0, grid.width - 1):
        yield f"its square in column {column} is filled", holding(column)
    for least in (count for count in _FALSE_FULL_COUNTS if count < grid.width):
        yield f"it has {counted(least, 'square')}", counting(least)


def _cleared(grid: Grid, well: Well, is_full: Callable[[Well], bool]) -> Well:
    for row in reversed(range(stack_height(grid, well))):
        if is_full(well & squares.whole_row(grid, row)):
            well = remove_row(grid, well, row)
    return well


def _aborted(observer: Observer, typical: Sequence[Landing]) -> Iterator[Fault]:
    if wrong := [each.move for each in typical if each.kind is Landed.ABORTED]:
        game = observer.game
        tried = [each.move for each in typical]
        # If a piece does not crash once it is turned, the count of turns has a part in the fault.
        own = [move for move in legal_moves(game) if move.piece == wrong[0].piece]
        other = middle(by_rotation(own)[-1])
        if observer.outcome(wrong[:1]).symptom is Symptom.CRASH and observer.see([other]).wells:
            tried.append(other)
        scope = scope_of(game, wrong, tried)
        is_of_turning = scope.rotations and len({move.piece for move in wrong}) > 1
        stage = Stage.ROTATION if is_of_turning else Stage.SHAPE
        yield scope.given_to(aborted(stage, f"With {scope.words}", observer.see(wrong[:1])))


def _at_some_columns(
    observer: Observer, odd: Sequence[Landing], typical: Sequence[Landing]
) -> Fault:
    """Make the fault for pieces that are right in most columns, and wrong in the `odd` landings."""
    game, first = observer.game, odd[0]
    moves = [each.move for each in odd]
    columns = sorted({move.column for move in moves})
    if all(move.columns.stop == game.grid.width for move in moves):
        where = "against the right wall"
    elif len(columns) <= _COLUMNS_LISTED:
        where = "against the left wall" if columns == [0] else f"in {numbered('column', columns)}"
    else:
        where = "in some columns"
    scope = scope_of(game, moves, (each.move for each in typical if each.kind is Landed.RIGHT))
    seen = observer.see(moves[:1])
    if first.kind is Landed.ABORTED:
        return scope.given_to(aborted(Stage.POSITION, f"With {scope.words} {where}", seen))
    what = {
        Landed.MISSING: "does not show",
        Landed.SHIFTED: f"lands {sideways(first.column - first.move.column)}",
        Landed.FLOATS: "stops above the floor",
    }.get(first.kind, "does not keep its shape")
    pattern = Pattern.AT_SOME_COLUMNS
    claim = f"{scope.capitalised} is right elsewhere, but not {where}: `{first.move.text}` {what}."
    is_stuck = {(each.kind, each.column) for each in odd} == {(Landed.SHIFTED, first.column)}
    if is_stuck and len(columns) > _COLUMNS_LISTED:
        pattern = Pattern.SHIFTED
        claim = f"{scope.capitalised} lands in column {first.column}, whatever its move says."
    elif all(each.kind is Landed.FLOATS for each in odd):
        pattern = Pattern.FLOOR
    return scope.given_to(found(pattern, claim, moves[:1], seen.quote))


def is_suspect(game: Game, move: Move, faults: Sequence[Fault]) -> bool:
    """Return whether a fault is about this move's piece or turn, so it cannot be relied on."""
    is_turned = move.rotation != game.notation.first_rotation
    return any(
        (fault.pattern in (Pattern.SHAPE, Pattern.MIXED_UP) and move.piece in fault.pieces)
        or (fault.pattern in (Pattern.BROKEN_BY_TURN, Pattern.TURN_LINGERS) and is_turned)
        for fault in faults
    )
