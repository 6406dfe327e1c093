"""Pieces beside and on other pieces, tried with the moves that the program gets right alone."""

from collections import Counter
from itertools import groupby

from game.assessment import probes
from game.assessment.findings import Finding, scoped
from game.assessment.hints import Pattern
from game.assessment.order import Stage
from game.assessment.stages.context import Context, ProbeResult
from game.assessment.stages.drops import LONG_FILE, files_to_try, fills_a_row, refined, wrong_drop
from game.engine import squares
from game.engine.searching import Searcher
from game.engine.well import landing_row
from game.observing.observer import as_read
from game.observing.samples import by_rotation, side_by_side

_MOST_HANGS = 4  # each endless run takes a while


def stacks_as_seen(context: Context) -> bool:
    """False if a fault that has been found would pass for a wrong fall, too."""
    lingers = any(finding.pattern is Pattern.SQUARES_LINGER for finding in context.findings)
    return not lingers and not _is_tested_elsewhere(context)


def _is_tested_elsewhere(context: Context) -> bool:
    """Whether pieces fall as their moves say, and only then are put in other squares."""
    observer, grid, is_seen = context.observer, context.game.grid, False
    for base, move in context.pairs:
        meant = as_read(context.game, [move])
        if meant and meant[0].bits != move.bits and not observer.is_right([base, move]):
            put = squares.raised(grid, move.bits, landing_row(grid, base.bits, meant[0].bits))
            if observer.see([base, move]).well != base.bits | put:
                return False
            is_seen = True
    return is_seen


def probe_repeats(context: Context) -> ProbeResult:
    """Drops each piece twice, side by side, in case one move leaves something for the next."""
    pairs = []
    for _, its_moves in groupby(context.usable, lambda move: move.piece):
        rotations = by_rotation(list(its_moves))
        turned = rotations[1 % len(rotations)]
        pairs += [side_by_side(context.game, [turned[0], each[-1]], 2) for each in rotations[:2]]
    context.observer.expect(pairs)
    findings = filter(None, (wrong_drop(context.observer, pair) for pair in pairs))
    wrong = [finding for finding in findings if finding.stage is not Stage.FALLING]
    if not wrong or context.has_failed(wrong[0].stage):
        return ProbeResult()
    hit, tried = (finding.moves[-1] for finding in wrong), (pair[-1] for pair in pairs)
    return ProbeResult([scoped(context.game, wrong[0], hit, tried)._replace(rotations=())])


def probe_pairs(context: Context) -> ProbeResult:
    """Drops each rotation of each piece on another, in every way in which they can meet."""
    observer, evidence = context.observer, []
    pairs = dict.fromkeys(context.pairs)
    wrong: list[Finding] = []
    observer.expect(pairs)
    for pair in pairs:
        finding = wrong_drop(observer, pair)
        if not finding or finding.stage is Stage.FALLING:
            evidence.append(observer.see(pair))
            wrong += [finding] if finding else []
        if sum(each.pattern is Pattern.HANG for each in wrong) == _MOST_HANGS:
            return ProbeResult(wrong[:1] * (not context.has_failed(Stage.FALLING)), evidence)
    if not wrong or context.has_failed(Stage.FALLING):
        return ProbeResult([], evidence)
    ((commonest, _),) = Counter(finding.pattern for finding in wrong).most_common(1)
    usual = next(finding for finding in wrong if finding.pattern is commonest)
    hit, tried = (finding.moves[-1] for finding in wrong), (pair[-1] for pair in pairs)
    return ProbeResult([scoped(context.game, usual, hit, tried)], evidence)


def probe_piles(context: Context) -> ProbeResult:
    """Piles pieces up to the top, without filling a row."""
    if context.has_failed(Stage.FALLING):
        return ProbeResult()
    piles = probes.piles(Searcher(context.game, 0, context.usable))
    for moves in files_to_try(context, (probe.moves for probe in piles)):
        if len(moves) <= LONG_FILE and not fills_a_row(context.game, moves):
            finding = wrong_drop(context.observer, moves)
            if finding and not context.has_failed(finding.stage):
                return ProbeResult([refined(context, finding)])
    return ProbeResult()
