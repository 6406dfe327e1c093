"""The stages of writing a program."""

from collections.abc import Collection
from enum import StrEnum

from game.engine.rules import Game


class Stage(StrEnum):
    """The stages, in the order in which a beginner writes them."""

    BUILDING = "building"
    PRINTING = "printing"
    READING = "reading"
    SHAPE = "shape"
    POSITION = "position"
    FALLING = "falling"
    ROTATION = "rotation"
    CLEARING = "clearing"


PIECE_STAGES = (Stage.SHAPE, Stage.ROTATION, Stage.POSITION)
"""Those that one piece shows, alone in the well."""


def stages_of(game: Game) -> list[Stage]:
    """Return the stages that a program for this game has to get through, once it is built."""
    stages = list(Stage)[1:]
    if all(len(set(shapes)) == 1 for shapes in game.pieces.values()):
        stages.remove(Stage.ROTATION)
    return stages if game.clears_rows else stages[:-1]


def scored_as(stage: Stage, stages: Collection[Stage]) -> Stage:
    """Return the stage itself, or its neighbour if the game has no rotation or no clearing."""
    stand_ins = {Stage.ROTATION: Stage.SHAPE, Stage.CLEARING: Stage.FALLING}
    return stage if stage in stages else stand_ins.get(stage, stage)
