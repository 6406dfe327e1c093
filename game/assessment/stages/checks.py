"""Every check, in the order in which they are made, with what each needs of a program."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from threading import Lock

from game.assessment.inputs.saved import Files, Inputs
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
from game.assessment.stages.alone import piece_faults, shows_one_move
from game.assessment.stages.examination import Subject
from game.assessment.stages.results import HIDDEN, Check, Result
from game.engine.rules import Game

Need = Callable[[Subject], object]

_MAKING = Lock()


def _whole_pieces(subject: Subject) -> bool:
    piece_faults(subject)  # which decide what is usable
    return bool(subject.usable)


_ONE_MOVE: tuple[Need, ...] = (shows_one_move,)
_WHOLE_PIECES = (*_ONE_MOVE, _whole_pieces)
_SEVERAL_LINES = (*_WHOLE_PIECES, reading.plays_several_lines)
STACKS = (*_SEVERAL_LINES, falling.stacks_as_seen)

_TABLE: tuple[tuple[Callable[[Inputs], Iterator[Check]], tuple[Need, ...]], ...] = (
    (printing.checks, ()),
    (reading.checks, ()),
    (shape.checks, _ONE_MOVE),
    (position.checks, _ONE_MOVE),
    (rotation.checks, _ONE_MOVE),
    (reading.checks_of_lines, _WHOLE_PIECES),
    (shape.checks_of_repeats, _SEVERAL_LINES),
    (falling.checks, _ONE_MOVE),
    (falling.checks_of_piles, STACKS),
    (clearing.checks, STACKS),
    (spelling.checks, _SEVERAL_LINES),
    (games.checks, STACKS),
)


def checks_of(game: Game, seed: int = 0) -> list[Check]:
    """They are made once, however many threads ask."""
    with _MAKING:
        return _remembered(game, seed)


@lru_cache(8)
def _remembered(game: Game, seed: int) -> list[Check]:
    return make_checks(Inputs(game, seed))


def make_checks(inputs: Inputs) -> list[Check]:
    return [
        needing(needs, check) for make, needs in _TABLE for check in make(inputs) if check.files
    ]


def needing(needs: tuple[Need, ...], check: Check) -> Check:
    """The check, hidden in a program that lacks one of these."""

    def examine(subject: Subject, files: Files) -> Result:
        return check.examine(subject, files) if all(need(subject) for need in needs) else HIDDEN

    return check._replace(examine=examine)
