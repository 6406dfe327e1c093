"""Each piece dropped alone into the empty well, in each rotation and column."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from game.diagnosis import probes
from game.diagnosis.findings import Finding, found, scoped, subject
from game.diagnosis.landings import Kind, Landing, sideways
from game.diagnosis.observing import Observer, trouble
from game.diagnosis.patterns import Pattern, Stage
from game.diagnosis.pieces import piece_findings
from game.engine import squares
from game.engine.rules import Game, Move, legal_moves
from game.engine.well import Grid, Well, remove_row, stack_height
from game.wording import counted, numbered

_MOST_MOVES_TRIED_IN_FULL = 260


class Alone(NamedTuple):
    findings: list[Finding]
    usable: list[Move]  # for later stages; each has the squares that the program gives it
    is_right: bool
    seen: list[Landing]


def drop_alone(observer: Observer) -> Alone:
    game, moves = observer.game, legal_moves(observer.game)
    rotations = probes.by_rotation(moves)
    seen = [_across(observer, each, len(moves) <= _MOST_MOVES_TRIED_IN_FULL) for each in rotations]
    every = [landing for across in seen for landing in across]
    if all(landing.kind is Kind.RIGHT for landing in every):
        return Alone([], moves, True, every)

    findings, explained = _not_the_pieces_fault(game, every)
    if any(finding.stage is Stage.FALLING for finding in findings):
        # Whatever else these landings show may come from the same fall.
        return Alone(findings, _usable(observer, rotations, every), False, every)
    seen = [[each for each in across if each not in explained] for across in seen]
    seen = list(filter(None, seen))
    typical = list(map(_typical, seen))
    odd = [
        each
        for across, usual in zip(seen, typical, strict=True)
        for each in across
        if usual.kind is Kind.RIGHT and each.kind is not Kind.RIGHT
    ]
    findings += _troubles(observer, typical)
    findings += piece_findings(game, [each for each in typical if each.kind is not Kind.TROUBLE])
    odd = [each for each in odd if not _is_suspect(game, each.move, findings)]
    if odd and not any(finding.stage is Stage.POSITION for finding in findings):
        findings.append(_at_some_columns(observer, odd, typical))
    trusted = [each for each in rotations if not _is_suspect(game, each[0], findings)]
    return Alone(findings, _usable(observer, trusted or rotations, every), False, every)


def _typical(across: Sequence[Landing]) -> Landing:
    """A piece that is right in some column has its shape, unless a wall hides a stray square."""
    first = across[0]
    is_usual = 2 * sum(each.shape == first.shape for each in across) > len(across)
    if first.kind is Kind.MISSHAPEN and is_usual:
        return first
    return next((each for each in across if each.kind is Kind.RIGHT), first)


def _is_suspect(game: Game, move: Move, findings: Sequence[Finding]) -> bool:
    """It may look right alone and still have a square outside the well, which shows later."""
    is_turned = move.rotation != game.notation.first_rotation
    return any(
        (finding.pattern is Pattern.SHAPE and move.piece in finding.pieces)
        or (finding.pattern is Pattern.BROKEN_BY_TURN and is_turned)
        for finding in findings
    )


def _land(observer: Observer, move: Move) -> Landing:
    sight = observer.see([move])
    if sight.outcome.symptom:
        return Landing(move, Kind.TROUBLE)
    return Landing.of(observer.game, move, sight.well or 0)


def _across(observer: Observer, moves: Sequence[Move], in_full: bool) -> list[Landing]:
    """The middle column first. Runs that do not end are slow, so they get only the walls."""
    first = _land(observer, probes.middle(moves))
    others = moves if in_full and first.kind is not Kind.TROUBLE else (moves[0], moves[-1])
    return [first, *(_land(observer, move) for move in dict.fromkeys(others) if move != first.move)]


def _not_the_pieces_fault(
    game: Game, every: Sequence[Landing]
) -> tuple[list[Finding], set[Landing]]:
    """A trail, a fall through the floor and a false clear all look like wrong shapes."""
    grid = game.grid
    wrong = [each for each in every if each.kind not in (Kind.RIGHT, Kind.TROUBLE)]

    def finding(
        pattern: Pattern, summary: str, hit: list[Landing]
    ) -> tuple[list[Finding], set[Landing]]:
        first = next((each for each in hit if each.squares), hit[0])
        return [found(pattern, summary, [first.move])], set(hit)

    def is_common(hit: list[Landing]) -> bool:
        return len({each.move[:2] for each in hit}) > max(2, len({e.move[:2] for e in every}) // 3)

    trails = [
        each
        for each in wrong
        if stack_height(grid, each.squares) > grid.height - 3 > each.move.shape.height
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
        and any(each.squares == squares.raised(grid, each.move.bits, -rows) for rows in (1, 2, 3))
    ]
    if is_common(sunk):
        summary = "Some pieces lose their lowest squares, as if they had sunk through the floor."
        return finding(Pattern.FLOOR, summary, sunk)
    return [], set()


def _false_tests_for_full(grid: Grid) -> Iterator[tuple[str, Callable[[Well], bool]]]:
    def holding(column: int) -> Callable[[Well], bool]:
        return lambda row: bool(row & squares.whole_column(grid, column))

    def counting(least: int) -> Callable[[Well], bool]:
        return lambda row: squares.count(row) >= least

    for column in (0, grid.width - 1):
        yield f"its square in column {column} is filled", holding(column)
    for least in range(2, min(6, grid.width)):
        yield f"it has {counted(least, 'square')}", counting(least)


def _cleared(grid: Grid, well: Well, is_full: Callable[[Well], bool]) -> Well:
    for row in reversed(range(stack_height(grid, well))):
        if is_full(well & squares.whole_row(grid, row)):
            well = remove_row(grid, well, row)
    return well


def _troubles(observer: Observer, typical: Sequence[Landing]) -> Iterator[Finding]:
    game = observer.game
    if wrong := [each.move for each in typical if each.kind is Kind.TROUBLE]:
        finding = trouble(Stage.SHAPE, "", wrong[:1], observer.see(wrong[:1]).outcome)
        finding = scoped(game, finding, wrong, (each.move for each in typical))
        is_of_turning = finding.rotations and len({move.piece for move in wrong}) > 1
        yield finding._replace(
            stage=Stage.ROTATION if is_of_turning else Stage.SHAPE,
            summary=f"With {_lower(subject(game, finding))}{finding.summary}",
        )


def _at_some_columns(
    observer: Observer, odd: Sequence[Landing], typical: Sequence[Landing]
) -> Finding:
    game, first = observer.game, odd[0]
    moves = [each.move for each in odd]
    if all(move.column + move.shape.width == game.grid.width for move in moves):
        where = "against the right wall"
    elif len(columns := sorted({move.column for move in moves})) <= 3:
        where = "against the left wall" if columns == [0] else f"in {numbered('column', columns)}"
    else:
        where = "in some columns"
    finding = found(Pattern.AT_SOME_COLUMNS, "", moves[:1])
    finding = scoped(game, finding, moves, (e.move for e in typical if e.kind is Kind.RIGHT))
    sight = observer.see(moves[:1])
    if first.kind is Kind.TROUBLE:
        when = f"With {_lower(subject(game, finding))} {where}"
        crash = trouble(Stage.POSITION, when, moves[:1], sight.outcome)
        return crash._replace(pieces=finding.pieces, rotations=finding.rotations)
    what = {
        Kind.MISSING: "never lands",
        Kind.SHIFTED: f"lands {sideways(first.column - first.move.column)}",
        Kind.FLOATS: "stops above the floor",
    }.get(first.kind, "does not keep its shape")
    summary = (
        f"{subject(game, finding)} is right elsewhere, but not {where}: `{first.move.text}` {what}."
    )
    if all(each.kind is Kind.FLOATS for each in odd):
        finding = finding._replace(pattern=Pattern.FLOOR, stage=Stage.FALLING)
    return finding._replace(summary=summary + ("" if sight.wells else sight.words))


def _lower(words: str) -> str:
    return words.replace("Every", "every").replace("Each of", "each of")


def _usable(
    observer: Observer, rotations: Sequence[Sequence[Move]], every: Sequence[Landing]
) -> list[Move]:
    """The right moves if they are plenty, and otherwise any that land whole, as they land."""
    game = observer.game
    right: list[Move] = []
    whole: list[Move] = []
    landings = {each.move: each for each in every}
    for moves in rotations:
        tried = [landings[move] for move in moves if move in landings]
        if all(each.kind is Kind.RIGHT for each in tried):
            right += moves
            tried = [Landing.of(game, move, move.bits) for move in moves]
        else:
            right += [each.move for each in tried if each.kind is Kind.RIGHT]
            usual = landings[probes.middle(moves)]
            # A program that shifts its pieces can reach the far wall only by a move past it.
            if usual.kind is Kind.SHIFTED and usual.column < usual.move.column:
                column = moves[-1].column + usual.move.column - usual.column
                text = game.notation.write(usual.move.piece, usual.move.rotation, column)
                tried.append(_land(observer, moves[-1]._replace(text=text)))
        usual_shape = next((e.shape for e in tried if e.move == probes.middle(moves)), None)
        whole += [
            each.move._replace(column=each.column, shape=each.shape, bits=each.squares)
            for each in tried
            if each.shape and each.shape == usual_shape and not each.row
            if len(each.shape.squares) == len(each.move.shape.squares)
        ]
    return right if 3 * len(right) > sum(map(len, rotations)) else whole or right
