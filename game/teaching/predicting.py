"""Asking where the next piece lands, and keeping the score."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from game.engine.shapes import Place
from game.errors import InputError
from game.replay import narration
from game.replay.frames import Frame, draw, falling_board, landed_board
from game.replay.runs import Run

Tally = Mapping[int, bool]
"""For each step that was answered, whether the first answer was right."""


class Quiz(NamedTuple):
    step: int  # the drops already made; the question is about the next
    row: int  # where the student holds the bottom of the piece
    answered: bool
    tally: Tally


def read_tally(text: str, run: Run) -> Tally:
    """Steps with `y` for right or `n` for wrong, as in `0y1n`."""
    if not re.fullmatch(r"(?:[0-9]{1,4}[yn])*", text):
        raise InputError("The tally in this link is damaged.")
    answers = {int(step): mark == "y" for step, mark in re.findall(r"(\d+)([yn])", text)}
    return {step: right for step, right in answers.items() if step < len(run.drops)}


def write_tally(tally: Tally) -> str:
    return "".join(f"{step}{'y' if right else 'n'}" for step, right in tally.items())


def act(run: Run, quiz: Quiz, action: str, pointed_row: int) -> Quiz:
    top, last = run.game.grid.height, len(run.drops)
    if action == "confirm":
        action = "next" if quiz.answered else "check"
    steps = {"first": 0, "previous": quiz.step - 1, "next": quiz.step + 1, "last": last}
    if action in steps:
        return Quiz(max(0, min(steps[action], last)), top, False, quiz.tally)
    if action == "restart":
        return Quiz(0, top, False, {})
    if quiz.answered or quiz.step == last:
        return quiz

    rows = {"up": quiz.row + 1, "down": quiz.row - 1, "point": pointed_row, "pick": pointed_row}
    quiz = quiz._replace(row=max(0, min(rows.get(action, quiz.row), top)))
    if action in ("check", "pick"):
        return quiz._replace(answered=True, tally={quiz.step: is_right(run, quiz), **quiz.tally})
    return quiz


def is_right(run: Run, quiz: Quiz) -> bool:
    return quiz.row == run.drops[quiz.step].row


def quiz_frame(run: Run, quiz: Quiz) -> Frame:
    if quiz.step == len(run.drops):
        sentence = "There are no more drops to predict."
        return Frame(quiz.step, 0, quiz.step, None, draw(run, run.stacks[-1]), sentence)

    drop, number, top = run.drops[quiz.step], quiz.step + 1, run.game.grid.height
    ghost: dict[Place, str] = dict.fromkeys(drop.move.shape.at(drop.move.column, quiz.row), "ghost")
    if quiz.answered:
        board = landed_board(run, number, {} if is_right(run, quiz) else ghost)
        sentence = _verdict(run, quiz)
    elif quiz.row == top:
        board = falling_board(run, quiz.step, drop.move, top)
        sentence = f"Where does {drop.move.piece} land? Point at the row for its lowest square."
    else:
        board = falling_board(run, quiz.step, drop.move, top, ghost)
        sentence = f"Your guess: the lowest square of {drop.move.piece} lands in row {quiz.row}."
    return Frame(quiz.step, 0, number, drop, board, sentence)


def _verdict(run: Run, quiz: Quiz) -> str:
    drop = run.drops[quiz.step]
    verdict = "Right." if is_right(run, quiz) else f"Not row {quiz.row}, but row {drop.row}."
    clear = f" {narration.rows_vanish(run.game, drop)}" if drop.cleared else ""
    return f"{verdict} {narration.lands(run, quiz.step + 1)}{clear}"
