"""What a check is, and what it gives."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from game.assessment.faults import Fault
from game.assessment.inputs.saved import Files
from game.assessment.stage import Stage
from game.assessment.stages.examination import Examination
from game.assessment.steps import Step
from game.observing.observer import Observation


class Judgement(Enum):
    RIGHT = auto()
    WRONG = auto()
    HIDDEN = auto()  # Another fault is in the way.


class Result(NamedTuple):
    judgement: Judgement
    fault: Fault | None = None  # All the results that one fault accounts for have the same one.
    seen: Sequence[Observation] = ()  # These inputs tried this stage alone.


HIDDEN = Result(Judgement.HIDDEN)


class Check(NamedTuple):
    stage: Stage
    name: str
    files: Files  # Each of its inputs is a test case.
    # It is called only for a program that has failed some case.
    examine: Callable[[Examination, Files], Result]
    # It waits for this step, even if an earlier one could play its inputs.
    earliest_step: Step = Step.PLACE
    step: Step = Step.FINISH  # It is made at this step.


def result_of(fault: Fault | None, seen: Sequence[Observation] = ()) -> Result:
    return Result(Judgement.WRONG if fault else Judgement.RIGHT, fault, seen)
