"""How much of each stage a program earns: its results, counted."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from game.assessment.faults import Fault
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.results import Judgement, Result

_ENOUGH_TRIED = 1 / 5  # This share of a stage's checks can stand for the rest.


class Kept(IntEnum):
    """How many thirds of its points a stage keeps."""

    NOTHING = 0  # Its fault was followed through.
    WITH_MOST_FILES_SPOILT = 1
    WITH_A_FINDING = 2
    ALL = 3


class StageScore(NamedTuple):
    checks: int
    right: int
    hidden: int = 0  # The faults of other stages hide so many.
    kept: Kept = Kept.ALL

    @property
    def is_hidden(self) -> bool:
        return self.checks - self.hidden < _ENOUGH_TRIED * self.checks

    @property
    def counted(self) -> int:
        """Return the number of checks that the stage's share is taken of.

        A fault is charged once, so the checks that it hides cost nothing while enough are left.
        """
        return self.checks if self.is_hidden else self.checks - self.hidden

    @property
    def share(self) -> float:
        """Return the share of the stage's weight that is earned."""
        return self.kept / Kept.ALL * (self.right / self.counted if self.counted else 1)


Score = dict[Stage, StageScore]


def score_of(
    stages: Sequence[Stage], results: Sequence[tuple[Stage, Result]], faults: Sequence[Fault]
) -> Score:
    score = {}
    for stage in stages:
        own = [result for its_stage, result in results if its_stage is stage]
        judgements = [result.judgement for result in own if not _waits_for_turning(result)]
        kept = (
            Kept.WITH_MOST_FILES_SPOILT if fault.spoils_most_files else Kept.WITH_A_FINDING
            for fault in faults
            if fault.stage is stage
        )
        right, hidden = (judgements.count(each) for each in (Judgement.RIGHT, Judgement.HIDDEN))
        score[stage] = StageScore(len(judgements), right, hidden, min(kept, default=Kept.ALL))
    return score


def _waits_for_turning(result: Result) -> bool:
    """Return whether a check is hidden because pieces do not turn. Only rotation pays for that."""
    fault = result.fault
    is_idle_turning = bool(fault and fault.is_idle and fault.pattern is Pattern.TURN)
    return is_idle_turning and result.judgement is Judgement.HIDDEN
