"""A program's progress, counted: how many of each step's cases it gets right."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from game.assessment.cases import Case
from game.assessment.criteria import is_right_for
from game.assessment.steps import Step, steps_of
from game.engine.rules import Game
from game.observing.observer import OutOfTimeError
from game.observing.runs import Runs
from game.observing.workarounds import Feed

MOST_STOPPED_STEPS = 3  # After so many steps with a run that does not end, no more are run.


class StepCount(NamedTuple):
    step: Step
    cases: int
    wrong: Sequence[Case]  # These include the cases that there was no time to run.

    @property
    def right(self) -> int:
        return self.cases - len(self.wrong)

    @property
    def is_done(self) -> bool:
        return not self.wrong


def cases_for(step: Step, cases: Sequence[Case]) -> list[Case]:
    """Return a step's cases. The last step has all of them."""
    return [case for case in cases if step in (case.step, Step.FINISH)]


def count_steps(
    game: Game, cases: Sequence[Case], runs: Runs, through: Step = Step.FINISH
) -> list[StepCount]:
    """Run each step's cases, and count those that are right.

    Every step up to `through` is counted. From there on, counting ends once any step is not done.
    """
    counts: list[StepCount] = []
    stopped_steps = 0
    for step in steps_of(game):
        own = [case for case in cases if case.step is step]
        if stopped_steps < MOST_STOPPED_STEPS and _run_until_one_is_stopped(runs, own):
            stopped_steps += 1
        counted = cases_for(step, cases)
        counts.append(StepCount(step, len(counted), list(_wrong_ones(game, step, counted, runs))))
        if step.order >= through.order and next_step(counts):
            break
    return counts


def count_without_a_program(cases: Sequence[Case], step: Step) -> StepCount:
    """Return a step's count for a source that does not build."""
    counted = cases_for(step, cases)
    return StepCount(step, len(counted), counted)


def next_step(counts: Sequence[StepCount]) -> Step | None:
    return next((count.step for count in counts if not count.is_done), None)


def _run_until_one_is_stopped(runs: Runs, cases: Sequence[Case]) -> bool:
    runs.allow_stops(1)
    with suppress(OutOfTimeError):
        return any(runs(Feed(case.text)).was_stopped for case in cases)
    return True


def _wrong_ones(game: Game, step: Step, cases: Sequence[Case], runs: Runs) -> Iterator[Case]:
    for case in cases:
        outcome = runs.so_far(Feed(case.text))
        if not (outcome and is_right_for(step, game, case.answer, outcome)):
            yield case
