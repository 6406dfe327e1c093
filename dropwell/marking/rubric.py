"""What each stage is worth, and what a program's record earns."""

import tomllib
from collections.abc import Mapping
from typing import NamedTuple

from dropwell.programs.grader import Grade
from game.diagnosis.findings import Status
from game.engine.rules import Game
from game.errors import InputError
from game.scoring.stages import Stage, scored_as, stages_of
from game.wording import listed, quoted

WEIGHTS = {
    Stage.PRINTING: 10,
    Stage.READING: 15,
    Stage.SHAPE: 15,
    Stage.ROTATION: 15,
    Stage.POSITION: 10,
    Stage.FALLING: 20,
    Stage.CLEARING: 15,
}
_MOST_WITH_A_FAULT = 99


class Rubric(NamedTuple):
    weights: Mapping[Stage, float]  # of the game's own stages; they add up to 100
    warning_cost: float = 100  # where the game's flags make warnings errors
    wrong_name_cost: float = 0


class Standing(NamedTuple):
    """All that a mark depends on."""

    stages: Mapping[Stage, Status]
    passes_every_case: bool  # once it has been built, one way or another
    has_only_warnings: bool

    @classmethod
    def of(cls, grade: Grade) -> "Standing":
        return cls(grade.stages, grade.passes_once_built, grade.has_only_warnings)

    @property
    def builds(self) -> bool:
        return self.stages.get(Stage.BUILDING) != Status.FAILED


class Mark(NamedTuple):
    total: float
    by_stage: Mapping[Stage, float]
    if_built: float | None = None  # what it would have had, if the handout's command refuses it


def read_rubric(text: str, game: Game) -> Rubric:
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"this rubric is not TOML: {error}.") from None
    given = table.pop("weights", {})
    if not isinstance(given, dict):
        raise InputError("`weights` must be a table, with a line such as `falling = 30`.")
    _check(table, ["warning_cost", "wrong_name_cost"])
    _check(given, list(WEIGHTS))
    weights = {stage: given.get(stage, WEIGHTS[stage]) for stage in stages_of(game)}
    if not (total := sum(weights.values())):
        raise InputError("the weights of this game's stages are all 0.")
    return Rubric({stage: 100 * weight / total for stage, weight in weights.items()}, **table)


def _check(table: Mapping[str, object], names: list[str]) -> None:
    for name, value in table.items():
        if name not in names:
            raise InputError(f"there is no {quoted(name)} here; it can be {listed(names, 'or')}.")
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
            raise InputError(f"`{name}` must be a number from 0 to 100.")


def scored_stages(rubric: Rubric, stages: Mapping[Stage, Status]) -> dict[Stage, Status]:
    failed = (stage for stage, status in stages.items() if status == Status.FAILED)
    return {**stages, **{scored_as(stage, rubric.weights): Status.FAILED for stage in failed}}


def mark_of(rubric: Rubric, standing: Standing, has_wrong_name: bool) -> Mark:
    """A stage earns its whole weight if it was seen to pass, and otherwise nothing."""
    stages = scored_stages(rubric, standing.stages)
    by_stage = {
        stage: weight * (stages.get(stage) == Status.PASSED)
        for stage, weight in rubric.weights.items()
    }
    earned = min(sum(by_stage.values()), 100 if standing.passes_every_case else _MOST_WITH_A_FAULT)
    earned = round(max(0, earned - rubric.wrong_name_cost * has_wrong_name), 1)
    by_stage = {stage: round(points, 1) for stage, points in by_stage.items()}
    if standing.builds:
        return Mark(earned, by_stage)
    cost = rubric.warning_cost if standing.has_only_warnings else earned
    return Mark(round(max(0, earned - cost), 1), by_stage, earned)
