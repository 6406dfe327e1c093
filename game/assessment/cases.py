"""The test cases: the checks' inputs, in the order of work, each with its exact answer."""

import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from game.assessment.stage import Stage, scored_as, stages_of
from game.assessment.stages.checks import checks_of, step_of_input
from game.assessment.stages.results import Check
from game.assessment.steps import Step
from game.engine.rules import Game, Move
from game.formats.movefile import as_written
from game.replay.playback import answer_to, play_moves


class Case(NamedTuple):
    name: str
    step: Step
    stage: Stage
    moves: Sequence[Move]
    text: str
    answer: str


@lru_cache(8)
def cases_of(game: Game, seed: int = 0) -> list[Case]:
    """Return the cases, numbered step by step. An input that several checks share is one case."""
    inputs = [
        (step_of_input(game, check, moves), check, moves)
        for check in checks_of(game, seed)
        for moves in check.files
    ]
    inputs.sort(key=lambda each: (each[0].order, _is_among_others(*each)))
    by_text: dict[str, tuple[Step, Check, Sequence[Move]]] = {}
    for step, check, moves in inputs:
        by_text.setdefault(as_written(moves), (step, check, moves))

    cases = []
    seen: Counter[str] = Counter()
    digits = len(str(len(by_text)))
    for number, (text, (step, check, moves)) in enumerate(by_text.items(), 1):
        clears = check.stage is Stage.FALLING and any(
            drop.cleared for drop in play_moves(game, moves)
        )
        stage = scored_as(Stage.CLEARING if clears else check.stage, stages_of(game))
        name = re.sub(r"\W+", "-", f"{stage} {check.name}")
        seen[name] += 1
        name = f"{number:0{digits}}-{name}" + (f"-{seen[name]}" if seen[name] > 1 else "")
        cases.append(Case(name, step, stage, moves, text, answer_to(game, moves)))
    return cases


def _is_among_others(step: Step, check: Check, moves: Sequence[Move]) -> bool:
    """Return whether a case of turning has several moves, and so belongs after those with one."""
    return step is Step.TURN and len(moves) > 1


def secret_seed() -> int:
    """Pick one of so many seeds that nobody can try them all."""
    return 1 + secrets.randbelow(10**15)


def case_files(cases: Iterable[Case]) -> Iterator[tuple[str, bytes]]:
    for case in cases:
        yield f"{case.name}.in", case.text.encode()
        yield f"{case.name}.ans", case.answer.encode()
