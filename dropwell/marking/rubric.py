"""What each stage is worth, and what each fault costs."""

import tomllib
from collections.abc import Mapping
from typing import NamedTuple

from game.assessment.stage import Stage, stages_of
from game.engine.rules import Game
from game.errors import InputError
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


class Rubric(NamedTuple):
    weights: Mapping[Stage, float]  # The game's own stages add up to 100.
    warning_cost: float = 100  # It applies where the game's flags make warnings errors.
    wrong_name_cost: float = 0
    memory_cost: float = 10
    late_cost: float = 0
    partial_credit: bool = True


def read_rubric(text: str, game: Game) -> Rubric:
    """Read a rubric file, and scale the weights of this game's stages to add up to 100."""
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"this rubric is not TOML: {error}.") from None
    given = table.pop("weights", {})
    if not isinstance(given, dict):
        raise InputError("`weights` must be a table, with a line such as `falling = 30`.")
    _check(table, list(Rubric._fields[1:]))
    _check(given, list(WEIGHTS))
    weights = {
        stage: given.get(stage, WEIGHTS[stage]) for stage in WEIGHTS if stage in stages_of(game)
    }
    if not (total := sum(weights.values())):
        raise InputError("the weights of this game's stages are all 0.")
    return Rubric({stage: 100 * weight / total for stage, weight in weights.items()}, **table)


def _check(table: Mapping[str, object], names: list[str]) -> None:
    for name, value in table.items():
        if name not in names:
            raise InputError(f"there is no {quoted(name)} here; it can be {listed(names, 'or')}.")
        if name == "partial_credit":
            if not isinstance(value, bool):
                raise InputError(f"`{name}` must be `true` or `false`.")
        elif isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
            raise InputError(f"`{name}` must be a number from 0 to 100.")
