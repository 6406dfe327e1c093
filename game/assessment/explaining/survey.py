"""What is wrong with pieces that are dropped alone, in each rotation and column."""

from collections.abc import Callable, Iterator, Sequence

from game.assessment.explaining.pieces import piece_findings
from game.assessment.findings import Finding, aborted, found, scoped, subject
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.well import Grid, Well, landing_row, remove_row, stack_height
from game.observing.landings import Landed, Landing
from game.observing.observer import Observer
from game.observing.shapes import sideways
from game.wording import counted, numbered

_NEAR = 3  # rows: how close to the top a trail starts, and how far a piece may have sunk
_MOST_TYPOS = 2  # rotations; more, if also a third of all, have one cause
_COLUMNS_LISTED = 3
_FALSE_FULL_COUNTS = range(2, 6)  # one piece puts no more squares than these in a row


def survey_faults(observer: Observer, rotations: Sequence[Sequence[Landing]]) -> list[Finding]:
    game = observer.game
    findings, explained = _of_later_stages(
        observer, [each for across in rotations for each in across]
    )
    if any(finding.stage is Stage.FALLING for finding in findings):
        return findings  # whatever else these landings show may come from the same fall
    seen = [[each for each in across if each not in explained] for across in rotations]
    seen = list(filter(None, seen))
    typical = list(map(_typical, seen))
    findings += _aborted(observer, typical)
    findings += piece_findings(game, [each for each in typical if each.kind is not Landed.ABORTED])
    odd = [
        each
        for across, usual in zip(seen, typical, strict=True)
        for each in across
        if usual.kind is Landed.RIGHT and each.kind is not Landed.RIGHT
        if not is_suspect(game, each.move, findings)
    ]
    if odd and not any(finding.stage is Stage.POSITION for finding in findings):
        findings.append(_at_some_columns(observer, odd, typical))
    return findings


def _typical(across: Sequence[Landing]) -> Landing:
    """The landing that stands for a rotation: its usual wrong shape, or else a right one."""
    first = across[0]
    is_usual = 2 * sum(each.shape == first.shape for each in across) > len(across)
    if first.kind is Landed.MISSHAPEN and is_usual:
        return first
    return next((each for each in across if each.kind is Landed.RIGHT), first)


def _of_later_stages(
    observer: Observer, every: Sequence[Landing]
) -> tuple[list[Finding], set[Landing]]:
    """A trail, a sunk piece or a false clear, which look like wrong shapes, and its landings."""
    game, grid = observer.game, observer.game.grid
    wrong = [each for each in every if each.kind not in (Landed.RIGHT, Landed.ABORTED)]

    def finding(
        pattern: Pattern, claim: str, hit: list[Landing]
    ) -> tuple[list[Finding], set[Landing]]:
        first = next((each for each in hit if each.squares), hit[0])
        return [found(pattern, claim, [first.move])._replace(hit=tuple(e.move for e in hit))], set(
            hit
        )

    def is_common(hit: list[Landing]) -> bool:
        return len({each.move[:2] for each in hit}) > max(
            _MOST_TYPOS, len({e.move[:2] for e in every}) // 3
        )

    trails = [
        each
        for each in wrong
        if stack_height(grid, each.squares) > grid.height - _NEAR > each.move.shape.height
        and squares.count(each.squares) > 2 * len(each.move.shape.squares)
    ]
    if is_common(trails):
        return finding(
            Pattern.ERASES, "A falling piece leaves a trail of squares behind it.", trails
        )
    for words, is_full in _false_tests_for_full(grid) if game.clears_rows else ():
        hit = [e for e in every if _cleared(grid, e.move.bits, is_full) != e.move.bits]
        is_exact = all(e.squares == _cleared(grid, e.move.bits, is_full) for e in hit)
        if is_exact and len({e.move[:2] for e in hit if e.squares}) > 1:
            return finding(Pattern.CLEARS_TOO_MUCH, f"A row vanishes when {words}.", hit)
    sunk = [
        each
        for each in wrong
        if each.squares
        and any(each.squares == squares.raised(grid, each.move.bits, -1 - n) for n in range(_NEAR))
    ]
    if is_common(sunk):
        claim = "Some pieces lose their lowest squares, as if they had sunk through the floor."
        return finding(Pattern.FLOOR, claim, sunk)
    bases = [each.move for each in every if each.kind is Landed.RIGHT]
    if sunk and _is_whole_on_another(observer, sunk[0].move, bases):
        claim = "A piece loses its lowest squares, as if it had sunk through the floor."
        return finding(Pattern.FLOOR, f"{claim} Higher up, it is whole.", sunk)
    return [], set()


def _is_whole_on_another(observer: Observer, move: Move, bases: Sequence[Move]) -> bool:
    """Whether a piece lands rightly where another holds it, and its lowest squares hang free."""
    grid = observer.game.grid
    lowest = squares.below(grid, move.bits, 1)
    for base in bases:
        row = landing_row(grid, base.bits, move.bits)
        hangs_free = row and not base.bits & squares.raised(grid, lowest, row - 1)
        if hangs_free and row + move.shape.height <= grid.height:
            return observer.is_right([base, move])
    return False


def _false_tests_for_full(grid: Grid) -> Iterator[tuple[str, Callable[[Well], bool]]]:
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


def _aborted(observer: Observer, typical: Sequence[Landing]) -> Iterator[Finding]:
    game = observer.game
    if wrong := [each.move for each in typical if each.kind is Landed.ABORTED]:
        finding = aborted(Stage.SHAPE, "", observer.see(wrong[:1]))
        finding = scoped(game, finding, wrong, (each.move for each in typical))
        is_of_turning = finding.rotations and len({move.piece for move in wrong}) > 1
        yield finding._replace(
            stage=Stage.ROTATION if is_of_turning else Stage.SHAPE,
            claim=f"With {_lower(subject(game, finding))}{finding.claim}",
        )


def _at_some_columns(
    observer: Observer, odd: Sequence[Landing], typical: Sequence[Landing]
) -> Finding:
    game, first = observer.game, odd[0]
    moves = [each.move for each in odd]
    if all(move.column + move.shape.width == game.grid.width for move in moves):
        where = "against the right wall"
    elif len(columns := sorted({move.column for move in moves})) <= _COLUMNS_LISTED:
        where = "against the left wall" if columns == [0] else f"in {numbered('column', columns)}"
    else:
        where = "in some columns"
    finding = found(Pattern.AT_SOME_COLUMNS, "", moves[:1])
    finding = scoped(game, finding, moves, (e.move for e in typical if e.kind is Landed.RIGHT))
    seen = observer.see(moves[:1])
    if first.kind is Landed.ABORTED:
        when = f"With {_lower(subject(game, finding))} {where}"
        crash = aborted(Stage.POSITION, when, seen)
        return crash._replace(pieces=finding.pieces, rotations=finding.rotations, hit=finding.hit)
    what = {
        Landed.MISSING: "never lands",
        Landed.SHIFTED: f"lands {sideways(first.column - first.move.column)}",
        Landed.FLOATS: "stops above the floor",
    }.get(first.kind, "does not keep its shape")
    claim = (
        f"{subject(game, finding)} is right elsewhere, but not {where}: `{first.move.text}` {what}."
    )
    is_stuck = {(each.kind, each.column) for each in odd} == {(Landed.SHIFTED, first.column)}
    if is_stuck and len({move.column for move in moves}) > _COLUMNS_LISTED:
        claim = f"{subject(game, finding)} lands in column {first.column}, whatever its move says."
        finding = finding._replace(pattern=Pattern.SHIFTED)
    if all(each.kind is Landed.FLOATS for each in odd):
        finding = finding._replace(pattern=Pattern.FLOOR, stage=Stage.FALLING)
    return finding._replace(claim=claim, quote=seen.quote)


def _lower(words: str) -> str:
    return words.replace("Every", "every").replace("Each of", "each of")


def is_suspect(game: Game, move: Move, faults: Sequence[Finding]) -> bool:
    """Whether a fault is about this move's piece or turn, so that it may go wrong later too."""
    is_turned = move.rotation != game.notation.first_rotation
    return any(
        (fault.pattern in (Pattern.SHAPE, Pattern.MIXED_UP) and move.piece in fault.pieces)
        or (fault.pattern in (Pattern.BROKEN_BY_TURN, Pattern.TURN_LINGERS) and is_turned)
        for fault in faults
    )
