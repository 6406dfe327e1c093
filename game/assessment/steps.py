"""The steps in which a program is written. Pages, the terminal and the kit all show this list."""

from collections.abc import Sequence
from enum import StrEnum

from game.assessment.stage import Stage, stages_of
from game.engine.rules import Game, Move, rotation_name
from game.engine.well import full_rows
from game.observing.samples import is_turned, side_by_side, tidied, unturned_moves
from game.replay.playback import play_moves


class Step(StrEnum):
    PRINT = "print"
    PLACE = "place"
    FALL = "fall"
    TURN = "turn"
    CLEAR = "clear"
    FINISH = "finish"

    @property
    def order(self) -> int:
        return list(Step).index(self)

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    Step.PRINT: "Print an empty well",
    Step.PLACE: "Place one piece",
    Step.FALL: "Make pieces fall",
    Step.TURN: "Turn pieces",
    Step.CLEAR: "Clear full rows",
    Step.FINISH: "Finish",
}


def steps_of(game: Game) -> list[Step]:
    """Return the steps that this game has: it may have no turning, or no clearing."""
    needs = {Step.TURN: Stage.ROTATION, Step.CLEAR: Stage.CLEARING}
    stages = stages_of(game)
    return [step for step in Step if step not in needs or needs[step] in stages]


def step_needed_for(game: Game, moves: Sequence[Move]) -> Step:
    """Return the first step after which a program can play these moves."""
    drops = list(play_moves(game, moves))
    keeps_a_full_row = any(full_rows(game.grid, drop.well) for drop in drops)
    if keeps_a_full_row or list(moves) != tidied(game, moves):
        return Step.FINISH
    if any(drop.cleared for drop in drops):
        return Step.CLEAR
    if any(is_turned(game, move) for move in moves):
        return Step.TURN if Step.TURN in steps_of(game) else Step.FINISH
    return Step.FALL if len(moves) > 1 else Step.PLACE


def moves_to_print(game: Game) -> list[Move]:
    """Return the first step's input: an empty file, or two moves where each move has a well."""
    return side_by_side(game, unturned_moves(game), 2) if game.output.every_drop else []


def task_of(game: Game, step: Step) -> str:
    """Say what to write for this step. It is homework, so this never gives code."""
    has_letters = game.notation.counts_turns
    match step:
        case Step.PRINT if game.output.every_drop:
            return (
                "Keep the well in an array, with every square empty. Read the moves in a loop, "
                "and for each one print its header and then the well."
            )
        case Step.PRINT:
            return (
                "Keep the well in an array, with every square empty. Print it row by row, from "
                "the top, with all that goes around it."
            )
        case Step.PLACE:
            picking = "Store each piece's shape, and let the letter pick one. "
            unturned = rotation_name(game, game.notation.first_rotation)
            return (
                f"{picking if len(game.pieces) > 1 else ''}Put the piece into the array in "
                f"{unturned}, on the floor, with its leftmost square in the move's column."
            )
        case Step.FALL:
            return (
                "Play every line. Start each piece above the well, and move it down one row at a "
                "time, until one of its squares would meet the floor or a filled square."
            )
        case Step.TURN if game.turns_its_pieces:
            return "Before the piece falls, turn it clockwise as many times as the move says."
        case Step.TURN:
            return "Store the picture of each rotation, and let the move pick one."
        case Step.CLEAR:
            return (
                "After each piece has landed, find every full row. Take it out, and move the rows "
                "above it down."
            )
    spelling = "Accept small letters, any spacing and large counts of turns. "
    return (
        f"{spelling if has_letters else ''}Try a long file, and take out anything that you print "
        "for debugging."
    )
