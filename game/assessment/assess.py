"""Assessing a program: count its steps, examine those that are not done, and explain the faults."""

from collections.abc import Sequence
from dataclasses import replace

from game.assessment.cases import Case, cases_of
from game.assessment.conclusions import Assessment, concluded
from game.assessment.examining import Exercise, examine_steps
from game.assessment.explaining.causes import misused_string, needs_evidence
from game.assessment.explaining.evidence import Evidence
from game.assessment.faults import Fault
from game.assessment.inputs.saved import Files
from game.assessment.leftovers import lookup_of_the_kit, waiting_fault
from game.assessment.progress import StepCount, count_steps
from game.assessment.stage import Stage
from game.assessment.stages.checks import checks_of
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import result_of
from game.assessment.steps import Step
from game.checking.output_format import OutputFormat
from game.engine.rules import Game
from game.observing.observer import Observer
from game.observing.runs import Runs


def assess(
    game: Game,
    seed: int,
    runs: Runs,
    evidence: Evidence,
    file_names: Sequence[str] = (),
    through: Step = Step.FINISH,
) -> Assessment:
    """Run a program on its cases, and return its counts, findings and score.

    The steps are tried in order, up to `through` and then on to the first that is not done.
    `file_names` are the files that its source mentions.
    """
    exercise = Exercise(game, checks_of(game, seed), cases_of(game, seed), file_names)
    counts = count_steps(game, exercise.cases, runs, through)
    is_whole = counts[-1].step is Step.FINISH
    lookup = None
    if seed and is_whole:
        lookup = lookup_of_the_kit(game, runs, exercise.cases, counts[-1].wrong)
    if lookup:
        exam = Examination(Observer(game, runs, OutputFormat.of(game)), faults=(lookup,))
        results = [
            result_of(None if c.stage is Stage.PRINTING else lookup) for c in exercise.checks
        ]
        return concluded(exercise, counts, exam, results, [], evidence)

    exam, results = examine_steps(exercise, runs, counts)
    unset = _unset_variable(exercise, counts, exam.faults, evidence)
    if unset and (zeroed := evidence.zeroed_runs()):
        # Whatever was left in memory would make every other finding a matter of chance.
        zeroed_counts = count_steps(game, exercise.cases, zeroed, counts[-1].step)
        runs = zeroed
        exam, results = examine_steps(exercise, runs, zeroed_counts[: len(counts)])

    runs.allow_stops(1)
    others = [unset, *(misused_string(fault, evidence) for fault in exam.faults[:1])]
    if is_whole:
        others.append(waiting_fault(runs, exercise.cases, exam.faults))
    if is_whole and not unset:
        others.append(evidence.stray_access(exam.observer, _telling(exercise.cases)))
    return concluded(exercise, counts, exam, results, list(filter(None, others)), evidence)


def _unset_variable(
    exercise: Exercise, counts: Sequence[StepCount], faults: Sequence[Fault], evidence: Evidence
) -> Fault | None:
    """Return the fault for a variable with no value, if an output depends on one.

    The inputs that have shown other faults are tried. At the last step, a few that use the whole
    program are tried too.
    """
    for count in counts:
        own = [fault for fault in faults if fault.step is count.step and needs_evidence(fault)]
        files = [fault.moves for fault in own]
        if own:
            files += [case.moves for case in count.wrong[:1]]
        if count.step is Step.FINISH:
            files += _telling(exercise.cases)
        if files and (unset := evidence.unset_variable(files)):
            return replace(unset, step=count.step)
    return None


def _telling(cases: Sequence[Case]) -> Files:
    """Pick a few inputs that between them do everything, since a sanitized run is slow to start."""
    cases = [case for case in cases if case.moves]
    largest = {case.stage: case for case in sorted(cases, key=lambda case: len(case.moves))}
    smallest = {case.stage: case for case in reversed(cases)}
    most_turns = max(cases, key=lambda case: max(move.rotation for move in case.moves))
    chosen = [*largest.values(), *smallest.values(), most_turns]
    chosen += [case for case in cases if case.name.endswith("the-top-row")]
    return [case.moves for case in cases if case in chosen]
