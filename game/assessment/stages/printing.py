"""A program's format, apart from its boards."""

from collections.abc import Sequence

from game.assessment.classify.picture import format_finding
from game.assessment.shrinking import shrink
from game.assessment.stages.context import Context, ProbeResult
from game.engine.rules import Move
from game.observing.calibration import obstacle
from game.observing.distortions import Distorted
from game.observing.samples import sample_of


def probe(context: Context) -> ProbeResult:
    """Finds the faults of format that every output has, or else one that only some inputs bring."""
    observer = context.observer
    evidence = [observer.see([move]) for move in sample_of(context.game)]
    evidence = [seen for seen in evidence if seen.well is not None]
    faults = [observer.format_faults(seen.moves) for seen in evidence]
    kinds = [{fault.kind for fault in each} for each in faults]
    is_as_shown = not observer.distortion.part
    # A message that comes only with a wrong board belongs to that fault, not to the format.
    if usual := [fault for fault in faults[0] if all(fault.kind in each for each in kinds)]:
        is_right = is_as_shown and all(observer.is_right(seen.moves) for seen in evidence)
        return ProbeResult([format_finding(usual, evidence[0].moves, is_right)], evidence)

    def shows(moves: Sequence[Move]) -> bool:
        return observer.is_right(moves) and bool(observer.format_faults(moves))

    if not obstacle(observer) and observer.distortion.part is not Distorted.FLOOR:
        failed = (c.moves for c in context.cases if not observer.gives(c.text, c.answer))
        if failing := next(filter(shows, failed), None):
            moves = shrink(context.game, failing, shows)
            finding = format_finding(observer.format_faults(moves), moves, is_as_shown)
            return ProbeResult([finding], evidence)
    return ProbeResult([], evidence)


def prints_a_well(context: Context) -> bool:
    return any(context.observer.see([move]).well is not None for move in sample_of(context.game))
