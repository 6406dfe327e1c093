"""Turning the checks' results, and the evidence on their faults, into findings and a score."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from game.assessment.examining import Exercise
from game.assessment.explaining.causes import causes_of
from game.assessment.explaining.comparison import compare_drops
from game.assessment.explaining.evidence import Evidence
from game.assessment.explaining.naming import known_mistakes_behind
from game.assessment.faults import Fault
from game.assessment.findings import Finding, finding_of, in_order
from game.assessment.known.matcher import Explanation
from game.assessment.patterns import Pattern
from game.assessment.progress import StepCount
from game.assessment.score import Score, score_of
from game.assessment.stage import Stage, scored_as, stages_of
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import Judgement, Result
from game.assessment.steps import Step
from game.observing.observer import Observer, Symptom


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_REACHED = "not reached"


class Assessment(NamedTuple):
    counts: Sequence[StepCount]
    results: dict[tuple[Stage, str], Judgement]  # The keys are each check's stage and name.
    findings: list[Finding]  # The one to fix first comes first.
    score: Score
    observer: Observer

    @property
    def stages(self) -> dict[Stage, Status]:
        statuses = {
            stage: Status.PASSED if score.share == 1 else Status.NOT_REACHED
            for stage, score in self.score.items()
        }
        return statuses | {finding.stage: Status.FAILED for finding in self.findings}


def concluded(
    exercise: Exercise,
    counts: Sequence[StepCount],
    exam: Examination,
    results: Sequence[Result],
    others: Sequence[Fault],
    evidence: Evidence,
) -> Assessment:
    """Find the cause of each fault, score the stages, and make the findings.

    The `others` are faults that no check found, and that cost their stage nothing.
    """
    game, observer, stages = exercise.game, exam.observer, stages_of(exercise.game)
    faults = [*exam.faults, *others]
    causes = [
        replace(cause, stage=scored_as(cause.stage, stages))
        for cause in causes_of(observer, faults, evidence)
    ]
    charged = causes[: len(exam.faults)]

    by_stage = []
    for check, result in zip(exercise.checks, results, strict=True):
        stage = scored_as(check.stage, stages)
        known = result.fault and exam.fault_like(result.fault)
        cause = causes[faults.index(known)] if known else None
        by_stage.append((stage, _by_its_cause(stage, result, cause)))
    score = score_of(stages, by_stage, charged)

    # What a fault hides, and the name of its mistake, are known only once every step is tried.
    hiders: dict[Stage, Fault | None] = {}
    mistakes: Sequence[Sequence[Explanation]] = [()] * len(faults)
    if counts[-1].step is Step.FINISH:
        hiders = {stage: _hider(stage, score, by_stage, charged) for stage in stages}
        seen = [
            (check.stage, each.seen) for check, each in zip(exercise.checks, results, strict=True)
        ]
        mistakes = known_mistakes_behind(observer, faults, seen)

    findings = []
    for number, cause in enumerate(causes):
        is_told = cause in causes[:number] or _is_part_of_another(cause, causes)
        if not is_told:
            hides = [stage for stage, hider in hiders.items() if hider == cause]
            wells = compare_drops(observer, cause.moves)
            named = () if cause.seen_at else mistakes[number]
            findings.append(finding_of(game, cause, hides, wells, named))
    judgements = {
        (stage, check.name): result.judgement
        for check, (stage, result) in zip(exercise.checks, by_stage, strict=True)
    }
    return Assessment(counts, judgements, in_order(findings), score, observer)


def _is_part_of_another(cause: Fault, causes: Sequence[Fault]) -> bool:
    """Return whether this is a harmless bad index on a line that another fault names."""
    others = (each for each in causes if each.pattern is not Pattern.MEMORY)
    return cause.pattern is Pattern.MEMORY and any(each.line == cause.line for each in others)


def _by_its_cause(stage: Stage, result: Result, cause: Fault | None) -> Result:
    """Judge a failed check again. One that fails by the fault of another stage is only hidden.

    A check that needs a piece which the program lacks stays wrong: missing work earns nothing.
    """
    if not cause:
        return result
    is_missing = cause.pattern in (Pattern.PIECE_MISSING, Pattern.LOOKUP)
    is_wrong = cause.stage is stage or (is_missing and result.judgement is Judgement.WRONG)
    return Result(Judgement.WRONG if is_wrong else Judgement.HIDDEN, cause, result.seen)


def _hider(
    stage: Stage, score: Score, results: Sequence[tuple[Stage, Result]], causes: Sequence[Fault]
) -> Fault | None:
    """Return the fault of another stage that costs this stage marks, if there is one."""
    costly = {Judgement.WRONG, Judgement.HIDDEN} if score[stage].is_hidden else {Judgement.WRONG}
    lost = [each for its_stage, each in results if its_stage is stage and each.judgement in costly]
    suspects = [each.fault for each in lost if each.fault]
    if any(not each.fault for each in lost):
        suspects += sorted(causes, key=_obstructiveness, reverse=True)
    return next((each for each in suspects if each.stage is not stage), None)


def _obstructiveness(fault: Fault) -> tuple[int, ...]:
    """Rank a fault by how likely it is to be in a check's way."""
    is_worked_around = fault.can_wait or fault.pattern is Pattern.FORMAT
    stops_the_file = fault.symptom is not Symptom.WRONG or fault.pattern is Pattern.LINES
    return not is_worked_around, stops_the_file, fault.stage is Stage.FALLING
