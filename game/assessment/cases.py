"""The test cases: the checks' inputs, in the order of work, each with its exact answer."""

import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from game.assessment.stage import Stage, scored_as, stages_of
from game.assessment.stages.alone import is_turned
from game.assessment.stages.checks import checks_of
from game.assessment.stages.results import Check
from game.engine.rules import Game, Move
from game.formats.movefile import as_written
from game.replay.playback import answer_to, play_moves


class Case(NamedTuple):
    name: str
    stage: Stage
    moves: Sequence[Move]
    text: str
    answer: str
    can_wait: bool = False  # it belongs to the last step of the work


@lru_cache(8)
def cases_of(game: Game, seed: int = 0) -> list[Case]:
    """Numbered so that they sort in that order. One that several checks share is the first's."""
    inputs = [(check, moves) for check in checks_of(game, seed) for moves in check.files]
    inputs.sort(key=lambda each: _step_of(game, *each))
    by_text: dict[str, tuple[Check, Sequence[Move]]] = {}
    for check, moves in inputs:
        by_text.setdefault(as_written(moves), (check, moves))

    cases, seen, digits = [], Counter[str](), len(str(len(by_text)))
    for number, (text, (check, moves)) in enumerate(by_text.items(), 1):
        clears = check.stage is Stage.FALLING and any(
            drop.cleared for drop in play_moves(game, moves)
        )
        stage = scored_as(Stage.CLEARING if clears else check.stage, stages_of(game))
        name = re.sub(r"\W+", "-", f"{stage} {check.name}")
        seen[name] += 1
        name = f"{number:0{digits}}-{name}" + (f"-{seen[name]}" if seen[name] > 1 else "")
        cases.append(Case(name, stage, moves, text, answer_to(game, moves), check.can_wait))
    return cases


def _step_of(game: Game, check: Check, moves: Sequence[Move]) -> tuple[int, ...]:
    """An early case needs nothing from a later one."""
    stages = list(Stage)
    if check.can_wait:
        return (len(stages),)
    step = stages.index(check.stage)
    if step < stages.index(Stage.ROTATION) and any(is_turned(game, move) for move in moves):
        return stages.index(Stage.ROTATION), len(moves) > 1, 1, step
    if check.stage is Stage.READING:
        return stages.index(Stage.POSITION), 1  # which line is played shows by the columns
    return step, 0, 0


def secret_seed() -> int:
    """Pick one of so many seeds that nobody can try them all."""
    return 1 + secrets.randbelow(10**15)


def case_files(cases: Iterable[Case]) -> Iterator[tuple[str, bytes]]:
    for case in cases:
        yield f"{case.name}.in", case.text.encode()
        yield f"{case.name}.ans", case.answer.encode()
