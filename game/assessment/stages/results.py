"""What a check is, and what it gives."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from game.assessment.findings import Finding
from game.assessment.inputs.saved import Files
from game.assessment.stage import Stage
from game.assessment.stages.examination import Subject
from game.observing.observer import Observation


class Judgement(Enum):
    RIGHT = auto()
    WRONG = auto()
    NOT_WRITTEN = auto()
    HIDDEN = auto()  # by another fault


class Result(NamedTuple):
    judgement: Judgement
    fault: Finding | None = None  # the same one for all the results that it accounts for
    seen: Sequence[Observation] = ()  # inputs that tried this stage alone, and their wells


HIDDEN = Result(Judgement.HIDDEN)


class Check(NamedTuple):
    stage: Stage
    name: str
    files: Files  # its inputs, each of which is a test case
    examine: Callable[[Subject, Files], Result]  # a program that has failed some case
    can_wait: bool = False  # it belongs to the last step of the work


def judged(fault: Finding | None, seen: Sequence[Observation] = ()) -> Result:
    return Result(Judgement.WRONG if fault else Judgement.RIGHT, fault, seen)
