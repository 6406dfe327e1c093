"""Full rows, and then long games, which need every stage."""

from collections.abc import Iterator, Sequence

from game.diagnosis.findings import Finding
from game.diagnosis.hints import Pattern
from game.diagnosis.stages.context import Context, ProbeResult
from game.diagnosis.stages.drops import LONG_FILE, files_to_try, fills_a_row, refined, wrong_drop
from game.engine import squares
from game.engine.rules import Move, legal_moves
from game.engine.searching import DropTest, Searcher
from game.engine.well import EMPTY_WELL
from game.replay.playback import play_moves, wells_after
from game.scoring import probes
from game.scoring.contacts import contact_of, contacts, drops_like
from game.scoring.stages import Stage

_LOW_ROWS = ([0], [1], [2], [0, 1], [1, 2])


def probe_rows(context: Context) -> ProbeResult:
    observer, game = context.observer, context.game
    falls_right = _reliable_drops(context)

    def is_sure(finding: Finding) -> bool:
        """Whether a faulty fall cannot be what spoils the drop that should clear."""
        before = [EMPTY_WELL, *wells_after(game, finding.moves[:-1])][-1]
        is_plain = finding.pattern in (Pattern.ROW_STAYS, Pattern.CLEARS_UNASKED)
        if is_plain or not context.has_failed(Stage.FALLING):
            return True
        last = finding.moves[-1]
        return (
            falls_right(before, last)
            if falls_right
            else contact_of(game.grid, before, last).is_clear
        )

    findings: dict[Stage, Finding] = {}
    evidence = []
    for moves in _files(context, falls_right):
        if len(moves) > LONG_FILE or not _is_in_view(context, moves):
            continue
        finding = wrong_drop(observer, moves)
        if finding and finding.stage is Stage.CLEARING and not is_sure(finding):
            continue
        judged = finding.moves if finding else moves
        if fills_a_row(game, judged) and (not finding or finding.stage is Stage.CLEARING):
            evidence.append(observer.see(judged))
        if finding and finding.stage not in findings and not context.has_failed(finding.stage):
            finding = refined(context, finding, is_sure)
            findings.setdefault(finding.stage, finding)
    if Stage.FALLING in findings:  # so pieces fall wrongly without a clear too
        findings = {s: f for s, f in findings.items() if f.pattern is not Pattern.AFTER_A_CLEAR}
    return ProbeResult([f for f in findings.values() if not context.has_failed(f.stage)], evidence)


def probe_long_games(context: Context) -> ProbeResult:
    if context.has_failed(Stage.FALLING, Stage.CLEARING):
        return ProbeResult()
    searcher = Searcher(context.game, 0, context.usable)
    for moves in files_to_try(context, probes.long_games(searcher, probes.LONG_GAMES[:1])):
        if len(moves) > LONG_FILE and _is_in_view(context, moves):
            finding = wrong_drop(context.observer, moves)
            if finding and not context.has_failed(finding.stage):
                finding = refined(context, finding)
                return ProbeResult([] if context.has_failed(finding.stage) else [finding])
    return ProbeResult()


def _reliable_drops(context: Context) -> DropTest | None:
    """Tells the drops that the program should get right, if it gets some pairs of pieces wrong."""
    if not context.has_failed(Stage.FALLING):
        return None
    pairs = contacts(Searcher(context.game, 0, context.usable)).values()
    right = list(filter(context.observer.is_right, pairs))
    return drops_like(context.game.grid, right) if len(right) < len(pairs) else None


def _files(context: Context, falls_right: DropTest | None) -> Iterator[Sequence[Move]]:
    """Low rows first if the program is limited in what it can do, since those are easiest."""
    game, usable = context.game, context.usable
    if context.has_failed(Stage.FALLING) or usable != legal_moves(game):
        yield from filter(None, map(Searcher(game, 0, usable, falls_right).filling, _LOW_ROWS))
    yield from files_to_try(context, probes.full_rows(Searcher(game, 0, usable)))


def _is_in_view(context: Context, moves: Sequence[Move]) -> bool:
    """Whether the rows that matter are shown. A distorted picture leaves some out."""
    grid, hidden = context.game.grid, context.observer.distortion.hidden
    shown = [y for y in range(grid.height) if squares.without(squares.whole_row(grid, y), hidden)]
    # Where pieces stop above the floor, the well also holds fewer rows.
    top = shown[-1] + 1 if context.has_failed(Stage.FALLING) else grid.height
    return all(
        {*drop.cleared} <= {*shown} and drop.row + drop.move.shape.height <= top
        for drop in play_moves(context.game, moves)
    )
