"""Full rows, and then long games, which need every stage."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from game.assessment import probes
from game.assessment.contacts import contact_of
from game.assessment.findings import Finding
from game.assessment.hints import Pattern
from game.assessment.order import Stage
from game.assessment.probes import Filling
from game.assessment.repertoire import Repertoire, files_filling, long_game, reliable_drops
from game.assessment.stages.context import Context, ProbeResult
from game.assessment.stages.drops import LONG_FILE, files_to_try, fills_a_row, refined, wrong_drop
from game.engine import squares
from game.engine.rules import Move, legal_moves
from game.engine.well import EMPTY_WELL
from game.replay.playback import play_moves, wells_after

_LOW_ROWS = [Filling("", rows) for rows in ([0], [1], [2], [0, 1], [1, 2])]


def probe_rows(context: Context) -> ProbeResult:
    observer, game = context.observer, context.game
    repertoire = _repertoire(context)
    falls_right = reliable_drops(repertoire)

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
    for moves in _files(context, repertoire):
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
    lengths = probes.long_lengths(context.game)[:1]
    for moves in files_to_try(context, (long_game(context.repertoire, n, 0) for n in lengths)):
        if len(moves) > LONG_FILE and _is_in_view(context, moves):
            finding = wrong_drop(context.observer, moves)
            if finding and not context.has_failed(finding.stage):
                finding = refined(context, finding)
                return ProbeResult([] if context.has_failed(finding.stage) else [finding])
    return ProbeResult()


def _repertoire(context: Context) -> Repertoire:
    pairs = context.pairs if context.has_failed(Stage.FALLING) else []
    right = tuple(filter(context.observer.is_right, pairs))
    return context.repertoire._replace(right_pairs=right if len(right) < len(pairs) else None)


def _files(context: Context, repertoire: Repertoire) -> Iterator[Sequence[Move]]:
    """Low rows first if the program is limited in what it can do, since those are easiest."""

    def first_files(
        repertoire: Repertoire, fillings: Iterable[Filling]
    ) -> Iterator[Sequence[Move]]:
        for filling in fillings:
            yield from islice(files_filling(repertoire, filling, 0), 1)

    if context.has_failed(Stage.FALLING) or context.usable != legal_moves(context.game):
        yield from first_files(repertoire, _LOW_ROWS)
    yield from files_to_try(context, first_files(context.repertoire, probes.fillings(context.game)))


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
