"""Examining a program step by step. Only the steps that are not done are searched for faults."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from game.assessment.cases import Case
from game.assessment.leftovers import pause_fault, paused_cases, unaccounted_for
from game.assessment.patterns import Pattern
from game.assessment.progress import StepCount, cases_for
from game.assessment.stages.checks import SEARCHES, STACKS, needing
from game.assessment.stages.examination import Examination
from game.assessment.stages.games import check_of_files
from game.assessment.stages.results import HIDDEN, Check, Judgement, Result, result_of
from game.assessment.steps import Step
from game.checking.output_format import OutputFormat
from game.engine.rules import Game
from game.formats.movefile import as_written
from game.observing.calibration import calibrate
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.observing.runs import Runs
from game.observing.workarounds import Feed
from game.replay.playback import answer_to


class Exercise(NamedTuple):
    """The game, and the checks and cases that a program is tried on."""

    game: Game
    checks: Sequence[Check]
    cases: Sequence[Case]
    file_names: Sequence[str] = ()  # The program's source mentions these.


def examine_steps(
    exercise: Exercise, runs: Runs, counts: Sequence[StepCount]
) -> tuple[Examination, list[Result]]:
    """Look for the faults of each counted step that is not done.

    Return what was found, and the result of each check. The checks of the steps that were not
    counted are hidden.
    """
    game, checks = exercise.game, exercise.checks
    exam = Examination(Observer(game, runs, OutputFormat.of(game)))
    results, is_calibrated = [HIDDEN] * len(checks), False
    for count in counts:
        own = {number: check for number, check in enumerate(checks) if check.step is count.step}
        if count.is_done:
            for number in own:
                results[number] = result_of(None)
            continue

        if not is_calibrated:
            exam, is_calibrated = _calibrated(exam, exercise, runs, count), True
        runs.allow_stops(0 if _has_an_endless_run(exam) else _stops_allowed(runs))
        exam = _after_searches(_at_step(exam, exercise, runs, count))
        for number, check in own.items():
            results[number] = _result(exam, runs, check)
            exam = exam.knowing([results[number].fault])
        exam = _with_leftovers(exam, exercise, runs, count)

    paused = {case.text for case in paused_cases(runs, exercise.cases)}
    if pause := next((fault for fault in exam.faults if fault.pattern is Pattern.PAUSES), None):
        for number, check in enumerate(checks):
            if paused & set(map(as_written, check.files)):
                results[number] = result_of(pause)
    return exam, results


def _calibrated(exam: Examination, exercise: Exercise, runs: Runs, count: StepCount) -> Examination:
    """Return an examination that works around the program's faults in printing and reading.

    `count` is that of the first step that is not done.
    """
    runs.allow_stops(1 + _stops_allowed(runs))
    places_one_piece = count.step.order > Step.PLACE.order
    with suppress(OutOfTimeError):
        return Examination(calibrate(exam.game, runs, exercise.file_names, places_one_piece))
    return exam


def _stops_allowed(runs: Runs) -> int:
    """Return how many more runs may be stopped: one, or none if no run has ever ended."""
    return 0 if all(each.was_stopped for each in runs.outcomes) else 1


def _has_an_endless_run(exam: Examination) -> bool:
    """Return whether some moves are known not to end, so that more runs would only take time."""
    hangs = (each for each in exam.faults if each.symptom is Symptom.HANG)
    return any(each.moves or each.spoils_most_files for each in hangs)


def _at_step(exam: Examination, exercise: Exercise, runs: Runs, count: StepCount) -> Examination:
    outcomes = ((case, runs.so_far(Feed(case.text))) for case in count.wrong)
    return replace(
        exam,
        step=count.step,
        files=[case.moves for case in cases_for(count.step, exercise.cases)],
        failed=[case.moves for case, outcome in outcomes if outcome and not outcome.symptom],
    )


def _after_searches(exam: Examination) -> Examination:
    for search in SEARCHES:
        with suppress(OutOfTimeError):
            if exam.step in search.steps and all(need(exam) for need in search.needs):
                exam = exam.knowing(search.find(exam))
    return exam


def _result(exam: Examination, runs: Runs, check: Check) -> Result:
    """Make one check, and return its result.

    If there is no time left for that, the check is right if its cases passed, and hidden otherwise.
    """
    if check.step is Step.TURN and exam.idle_turning:
        return Result(Judgement.HIDDEN, exam.idle_turning)
    with suppress(OutOfTimeError):
        return check.examine(exam, check.files)
    for moves in check.files:
        outcome = runs.so_far(Feed(as_written(moves)))
        if not outcome or outcome.failure(answer_to(exam.game, moves)):
            return HIDDEN
    return result_of(None)


def _with_leftovers(
    exam: Examination, exercise: Exercise, runs: Runs, count: StepCount
) -> Examination:
    """Add a fault for wrong cases that no check accounts for."""
    exam = exam.knowing([pause_fault(runs, count)])
    if not exam.faults and (files := [case.moves for case in count.wrong if case.moves]):
        with suppress(OutOfTimeError):
            exam = exam.knowing([needing(STACKS, check_of_files(files)).examine(exam, files).fault])
    so_far = [case for case in exercise.cases if case.step.order <= count.step.order]
    fault = unaccounted_for(exam, runs, so_far, count.wrong)
    return exam.knowing([fault and replace(fault, step=count.step)])
