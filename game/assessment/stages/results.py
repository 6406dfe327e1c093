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
    HIDDEN = auto()  # by another fault


class Result(NamedTuple):
    judgement: Judgement
    fault: Fault | None = None  # the same one for all the results that it accounts for
    seen: Sequence[Observation] = ()  # inputs that tried this stage alone, and their wells


HIDDEN = Result(Judgement.HIDDEN)


class Check(NamedTuple):
    stage: Stage
    name: str
    files: Files  # its inputs, each of which is a test case
    examine: Callable[[Examination, Files], Result]  # a program that has failed some case
    earliest_step: Step = Step.PLACE  # even if an earlier one could play its inputs
    step: Step = Step.FINISH  # at which it is made


def result_of(fault: Fault | None, seen: Sequence[Observation] = ()) -> Result:
    return Result(Judgement.WRONG if fault else Judgement.RIGHT, fault, seen)
