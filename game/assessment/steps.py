"""The order of work, in words: for the handout, the starter, `selfcheck` and the report."""

from typing import NamedTuple

from game.assessment.stage import Stage, stages_of
from game.engine.rules import Game, rotation_name


class WorkStep(NamedTuple):
    stage: Stage | None  # None for the last step, which takes all that could wait
    title: str
    task: str  # never code: it is homework


def steps_of(game: Game) -> list[WorkStep]:
    stages = (*stages_of(game), None)
    return [step for step in _every_step(game) if step.stage in stages]


def step_for(game: Game, stage: Stage | None) -> WorkStep:
    """Shape and position are one step."""
    stage = Stage.SHAPE if stage is Stage.POSITION else stage
    return next(step for step in _every_step(game) if step.stage is stage)


def _every_step(game: Game) -> list[WorkStep]:
    unturned = rotation_name(game, game.notation.first_rotation)
    has_letters, has_one_piece = game.notation.counts_turns, len(game.pieces) == 1
    return [
        WorkStep(
            Stage.PRINTING,
            "Print an empty well",
            "Keep the well in an array, with every square empty. "
            + (
                "Read the moves in a loop, and for each one print its header and then the well."
                if game.output.every_drop
                else "Print it row by row, from the top, with all that goes around it."
            ),
        ),
        WorkStep(
            Stage.READING,
            "Show one piece",
            "Go through the file line by line. For each move, put one piece into the array, "
            f"on the floor and in {unturned}."
            + ("" if has_one_piece else " Any one piece will do for now."),
        ),
        WorkStep(
            Stage.SHAPE,
            "Put it in its column" if has_one_piece else "Place every piece",
            ("" if has_one_piece else "Store each piece's shape, and let the letter pick one. ")
            + "Put the piece's leftmost square in the move's column.",
        ),
        WorkStep(
            Stage.FALLING,
            "Make pieces fall",
            "Start the piece above the well, and move it down one row at a time. Stop when any of "
            "its squares would meet the floor or a filled square.",
        ),
        WorkStep(
            Stage.ROTATION,
            "Turn pieces",
            "Before the piece falls, turn it clockwise as many times as the move says."
            if has_letters and game.turns_clockwise
            else "Store the picture of each rotation, and let the move pick one.",
        ),
        WorkStep(
            Stage.CLEARING,
            "Clear full rows",
            "After each piece has landed, find every full row. Take it out, and move the rows "
            "above it down.",
        ),
        WorkStep(
            None,
            "Finish",
            ("Accept small letters, any spacing and large counts of turns. " if has_letters else "")
            + "Try a long file, and take out anything that you print for debugging.",
        ),
    ]
