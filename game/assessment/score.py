"""How much of a program works: each stage's checks, counted."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from game.assessment.checks import clearing, falling, pieces, printing, reading
from game.assessment.checks.candidate import Candidate, Check, Loss
from game.assessment.order import Stage, scored_as, stages_of
from game.engine.rules import Game, Move
from game.formats.movefile import as_written
from game.observing.observer import Observer, OutOfTimeError, as_read


class LostCheck(NamedTuple):
    name: str
    reason: str
    input: str  # a moves file's text
    is_untried: bool = False  # another fault was in the way


class StageScore(NamedTuple):
    checks: int
    lost: Sequence[LostCheck] = ()

    @property
    def passed(self) -> int:
        return self.checks - len(self.lost)


Score = dict[Stage, StageScore]


@lru_cache(4)
def checks_of(game: Game, seed: int) -> list[Check]:
    """Their stages and names depend only on the game and the seed."""
    return [
        check._replace(stage=scored_as(check.stage, stages_of(game)))
        for group in (printing, reading, pieces, falling, clearing)
        for check in group.checks(game, seed)
    ]


def full_score(game: Game, seed: int) -> Score:
    """That of a program that passes every test case, on which the checks are not run."""
    stages = [check.stage for check in checks_of(game, seed)]
    return {stage: StageScore(stages.count(stage)) for stage in stages_of(game)}


def score(observer: Observer, seed: int) -> Score:
    """Runs every check. `calibrate` gives the observer."""
    game, candidate = observer.game, Candidate(observer, seed)
    lost: dict[Stage, list[LostCheck]] = {stage: [] for stage in stages_of(game)}
    for stage, name, run in checks_of(game, seed):
        try:
            loss = run(candidate)
        except OutOfTimeError:
            loss = Loss("the program had used up its time", [], is_untried=True)
        if loss:
            text = as_written(_legal(game, loss.moves))
            lost[stage].append(LostCheck(name, loss.reason, text, loss.is_untried))
    return {
        stage: StageScore(full.checks, tuple(lost[stage]))
        for stage, full in full_score(game, seed).items()
    }


def _legal(game: Game, moves: Sequence[Move]) -> Sequence[Move]:
    """The moves, less any that a right program would refuse: those suit only a faulty one."""
    if as_read(game, moves):
        return moves
    kept: list[Move] = []
    for move in moves:
        kept += [move] * bool(as_read(game, [*kept, move]))
    return kept
