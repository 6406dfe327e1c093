"""From the checks' results, and the causes of their faults, to findings and a score."""

from collections.abc import Sequence
from typing import NamedTuple

from game.assessment.explaining.comparison import compare_drops
from game.assessment.findings import Finding, Status, in_order
from game.assessment.patterns import Pattern
from game.assessment.score import Score, score_of
from game.assessment.stage import Stage, scored_as, stages_of
from game.assessment.stages.results import Check, Judgement, Result
from game.observing.observer import Observer, Symptom


class Assessment(NamedTuple):
    results: dict[tuple[Stage, str], Judgement]  # by each check's stage and name
    findings: list[Finding]  # the one to fix first comes first
    score: Score
    observer: Observer

    @property
    def stages(self) -> dict[Stage, Status]:
        failed = {finding.stage for finding in self.findings}
        return {
            stage: Status.FAILED
            if stage in failed
            else Status.PASSED
            if score.share == 1
            else Status.NOT_REACHED
            for stage, score in self.score.items()
        }


def concluded(
    observer: Observer,
    results: Sequence[tuple[Check, Result]],
    charged: Sequence[Finding],
    others: Sequence[Finding],
) -> Assessment:
    """Each result has its fault's cause. Only the `charged` causes cost their stage anything."""
    stages = stages_of(observer.game)
    staged = {(scored_as(check.stage, stages), check.name): result for check, result in results}
    by_stage = [
        (stage, _judged_again(stage, stages, result)) for (stage, _), result in staged.items()
    ]
    score = score_of(stages, by_stage, charged)
    hiders = {stage: _hider(stage, score, by_stage, charged) for stage in stages}
    findings = (
        cause._replace(
            stage=scored_as(cause.stage, stages),
            hides=tuple(stage for stage in stages if hiders[stage] is cause),
            wells=compare_drops(observer, cause.moves),
        )
        for cause in {id(each): each for each in (*charged, *others)}.values()
    )
    judgements = dict(zip(staged, (result.judgement for _, result in by_stage), strict=True))
    return Assessment(judgements, in_order(findings), score, observer)


def _judged_again(stage: Stage, stages: Sequence[Stage], result: Result) -> Result:
    """A check that fails by the fault of another stage is not wrong, but hidden."""
    cause = result.fault
    if not cause or (result.judgement is Judgement.NOT_WRITTEN and not cause.seen_at):
        return result
    is_own = scored_as(cause.stage, stages) is stage
    return result._replace(judgement=Judgement.WRONG if is_own else Judgement.HIDDEN)


def _hider(
    stage: Stage, score: Score, results: Sequence[tuple[Stage, Result]], causes: Sequence[Finding]
) -> Finding | None:
    """The fault of another stage by which this one loses marks, if there is one."""
    costly = {Judgement.NOT_WRITTEN}
    if score[stage].is_hidden:
        costly.add(Judgement.HIDDEN)
    lost = [
        result for its_stage, result in results if its_stage is stage and result.judgement in costly
    ]
    suspects = [result.fault for result in lost if result.fault]
    if lost and not suspects:
        suspects = sorted(causes, key=_obstructiveness, reverse=True)
    return next((each for each in suspects if scored_as(each.stage, score) is not stage), None)


def _obstructiveness(fault: Finding) -> tuple[int, ...]:
    """How likely a fault is to be what is in a check's way."""
    is_worked_around = fault.can_wait or fault.pattern is Pattern.FORMAT
    stops_the_file = fault.symptom is not Symptom.WRONG or fault.pattern is Pattern.LINES
    return not is_worked_around, stops_the_file, fault.stage is Stage.FALLING
