"""Every check and every search for faults, each with what it needs of a program."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from game.assessment.faults import Fault
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.stage import Stage
from game.assessment.stages import (
    clearing,
    falling,
    games,
    position,
    printing,
    reading,
    rotation,
    shape,
    spelling,
)
from game.assessment.stages.alone import opening_faults, piece_faults, shows_one_move
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import HIDDEN, Check, Result
from game.assessment.steps import Step, step_needed_for
from game.engine.rules import Game, Move

Need = Callable[[Examination], object]

_MAKING = Lock()

_ONE_MOVE: tuple[Need, ...] = (shows_one_move,)
_WHOLE_PIECES: tuple[Need, ...] = (*_ONE_MOVE, lambda exam: exam.usable)
_SEVERAL_LINES: tuple[Need, ...] = (*_WHOLE_PIECES, reading.plays_several_lines)
STACKS: tuple[Need, ...] = (*_SEVERAL_LINES, falling.stacks_as_seen)

_CHECKS: tuple[tuple[Callable[[Inputs], Iterator[Check]], tuple[Need, ...]], ...] = (
    (printing.checks, ()),
    (shape.checks, _ONE_MOVE),
    (reading.checks, ()),
    (rotation.checks, _ONE_MOVE),
    (position.checks, _ONE_MOVE),
    (reading.checks_of_lines, _WHOLE_PIECES),
    (shape.checks_of_repeats, _SEVERAL_LINES),
    (falling.checks, _ONE_MOVE),
    (falling.checks_of_piles, STACKS),
    (clearing.checks, STACKS),
    (spelling.checks, _SEVERAL_LINES),
    (games.checks, STACKS),
)


class Search(NamedTuple):
    """A search for faults that many checks would meet. It comes before a step's checks."""

    steps: Sequence[Step]
    needs: tuple[Need, ...]
    find: Callable[[Examination], Iterable[Fault | None]]


_FROM_PLACE, _FROM_FALL, _FROM_TURN = (
    list(Step)[step.order :] for step in (Step.PLACE, Step.FALL, Step.TURN)
)
SEARCHES = (
    Search([Step.PRINT], (), printing.faults_in_the_first_case),
    Search(_FROM_PLACE, (), opening_faults),
    Search(_FROM_PLACE, (), printing.faults_of_format),
    Search(_FROM_TURN, _ONE_MOVE, rotation.idle_turning),
    Search(_FROM_PLACE, _ONE_MOVE, piece_faults),
    Search(_FROM_PLACE, _WHOLE_PIECES, reading.faults_of_lines),
    Search(_FROM_FALL, _SEVERAL_LINES, shape.faults_of_repeats),
    Search([Step.FALL, Step.TURN], STACKS, falling.faults_of_pairs),
    Search([Step.CLEAR], STACKS, clearing.idle_clearing),
)


def checks_of(game: Game, seed: int = 0) -> list[Check]:
    """Return the game's checks. They are made once, however many threads ask."""
    with _MAKING:
        return _remembered(game, seed)


@lru_cache(8)
def _remembered(game: Game, seed: int) -> list[Check]:
    return make_checks(Inputs(game, seed))


def make_checks(inputs: Inputs) -> list[Check]:
    checks = [needing(needs, check) for make, needs in _CHECKS for check in make(inputs)]
    return [_at_its_step(inputs.game, check) for check in checks if check.files]


def step_of_input(game: Game, check: Check, moves: Sequence[Move]) -> Step:
    """Return the step that has this input of a check among its cases."""
    if check.stage is Stage.PRINTING:
        return Step.PRINT
    return _latest([check.earliest_step, step_needed_for(game, moves)])


def _at_its_step(game: Game, check: Check) -> Check:
    steps = [step_of_input(game, check, moves) for moves in check.files]
    return check._replace(step=_latest([check.earliest_step, *steps]))


def _latest(steps: Iterable[Step]) -> Step:
    return max(steps, key=lambda step: step.order)


def needing(needs: tuple[Need, ...], check: Check) -> Check:
    """Return the check, made to be hidden in a program that lacks one of these."""

    def examine(exam: Examination, files: Files) -> Result:
        return check.examine(exam, files) if all(need(exam) for need in needs) else HIDDEN

    return check._replace(examine=examine)
