"""Working out a program's mark from its standing, with a reason for each point that is lost."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from dropwell.marking.rubric import Rubric
from dropwell.programs.standing import Standing
from game.assessment.score import StageScore
from game.assessment.stage import Stage

_MOST_WITH_A_FAILED_CASE = 99


class Cause(StrEnum):
    """The reasons why a mark differs from the sum of its stages. Each is a column of marks.csv."""

    MEMORY = "memory_cost"
    FAILED_CASE = "failed_case_cost"
    WRONG_NAME = "wrong_name_cost"
    BUILD = "build_cost"
    LATE = "late_cost"
    DECISION = "adjustment"


class Correction(NamedTuple):
    """Something that is added to the stages' points, or more often taken from them."""

    cause: Cause
    reason: str
    points: float


class Mark(NamedTuple):
    by_stage: Mapping[Stage, float]
    changes: Sequence[Correction] = ()
    # It would have had this mark, if the handout's command had built it.
    if_built: float | None = None

    @property
    def total(self) -> float:
        points = sum(self.by_stage.values()) + sum(change.points for change in self.changes)
        return round(points, 1) + 0  # Adding 0 turns -0 into 0.

    def plus(self, cause: Cause, reason: str, points: float) -> "Mark":
        """Return the mark with these points added, as far as it stays within 0 to 100."""
        return self.set_to(cause, reason, min(max(self.total + points, 0), 100))

    def set_to(self, cause: Cause, reason: str, total: float) -> "Mark":
        if not (points := round(total - self.total, 1)):
            return self
        return self._replace(changes=(*self.changes, Correction(cause, reason, points)))


def mark_of(rubric: Rubric, standing: Standing, has_wrong_name: bool) -> Mark:
    """Return a program's mark: the points that its stages earn, less what its faults cost."""

    def earned(score: StageScore | None) -> float:
        return score.share if score and (rubric.partial_credit or score.share == 1) else 0

    mark = Mark({s: weight * earned(standing.score.get(s)) for s, weight in rubric.weights.items()})
    if standing.memory_fault:
        reason = "A memory fault: a bad index, or a variable with no value"
        mark = mark.plus(Cause.MEMORY, reason, -rubric.memory_cost)
    if not standing.passes_every_case and mark.total > _MOST_WITH_A_FAILED_CASE:
        reason = f"A program that fails a test case gets at most {_MOST_WITH_A_FAILED_CASE}"
        mark = mark.set_to(Cause.FAILED_CASE, reason, _MOST_WITH_A_FAILED_CASE)
    if has_wrong_name:
        mark = mark.plus(Cause.WRONG_NAME, "The source has the wrong name", -rubric.wrong_name_cost)
    if standing.builds:
        return mark
    mark = mark._replace(if_built=mark.total)
    if standing.has_only_warnings:
        reason = "Warnings stop the handout's command from building it"
        return mark.plus(Cause.BUILD, reason, -rubric.warning_cost)
    return mark.set_to(Cause.BUILD, "The handout's command does not build it", 0)


def flags_of(standing: Standing, mark: Mark) -> Iterator[str]:
    """Yield what a person may want to look at. None of it makes the mark wait."""
    if standing.has_only_warnings and mark.if_built and not mark.total:
        yield f"Warnings alone make this a zero. Without them it would get {mark.if_built:g}."
    elif not standing.builds and not mark.total:
        milder = (
            f" Built with milder flags, it would get {mark.if_built:g}." if mark.if_built else ""
        )
        yield f"It is a zero because the handout's command does not build it.{milder}"
    if standing.has_fixed_well:
        yield "It prints the same, fixed well whatever the input is."
    if standing.passes_every_case and standing.memory_fault:
        yield "It passes every case, but has a memory fault that they do not show."
