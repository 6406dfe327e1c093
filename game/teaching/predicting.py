"""Asking where the next piece lands, and keeping the score."""

import base64
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from game import limits
from game.errors import InputError
from game.replay import narration
from game.replay.frames import Frame, draw, falling_board, landed_board
from game.replay.runs import Run

Tally = Mapping[int, bool]
"""For each step that was answered, whether the first answer was right."""

_MARKS = {True: "y", False: "n", None: "-"}
_DAMAGED = "The tally in this link is damaged."


class Quiz(NamedTuple):
    step: int  # So many drops have been made, and the question is about the next.
    row: int | None  # This is the guess for the bottom of the piece, once there is one.
    answered: bool
    tally: Tally
    lacks_a_guess: bool = False  # Check was pressed without a guess.


def read_tally(text: str, run: Run) -> Tally:
    """Read a written tally, or steps with `y` for right and `n` for wrong, as in `0y1n`."""
    if text.startswith("z"):
        try:
            deflated = base64.urlsafe_b64decode(text[1:] + "==")
            marks = zlib.decompressobj().decompress(deflated, limits.BROWSER_MOVES).decode()
        except (ValueError, zlib.error):
            raise InputError(_DAMAGED) from None
        text = "".join(f"{step}{mark}" for step, mark in enumerate(marks) if mark != "-")
    if not re.fullmatch(r"(?:[0-9]{1,4}[yn])*", text):
        raise InputError(_DAMAGED)
    answers = {int(step): mark == "y" for step, mark in re.findall(r"(\d+)([yn])", text)}
    return {step: right for step, right in answers.items() if step < len(run.drops)}


def write_tally(tally: Tally) -> str:
    """Write a mark for each step, deflated so that thousands of answers fit in an address."""
    if not tally:
        return ""
    marks = "".join(_MARKS[tally.get(step)] for step in range(max(tally) + 1))
    return "z" + base64.urlsafe_b64encode(zlib.compress(marks.encode(), 9)).decode().rstrip("=")


def act(run: Run, quiz: Quiz, action: str, pointed_row: int) -> Quiz:
    """Return the quiz after one action, such as moving the guess or checking it."""
    top, last = run.game.grid.height, len(run.drops)
    if action == "confirm":
        action = "next" if quiz.answered else "check"
    steps = {"first": 0, "previous": quiz.step - 1, "next": quiz.step + 1, "last": last}
    if action in steps:
        return Quiz(max(0, min(steps[action], last)), None, False, quiz.tally)
    if action == "restart":
        return Quiz(0, None, False, {})
    if quiz.answered or quiz.step == last:
        return quiz

    held = top if quiz.row is None else quiz.row
    rows = {"up": held + 1, "down": held - 1, "point": pointed_row, "pick": pointed_row}
    if action in rows:
        quiz = quiz._replace(row=max(0, min(rows[action], top)))
    if action in ("check", "pick") and quiz.row is not None:
        return quiz._replace(answered=True, tally={quiz.step: is_right(run, quiz), **quiz.tally})
    return quiz._replace(lacks_a_guess=action == "check")


def is_right(run: Run, quiz: Quiz) -> bool:
    return quiz.row == run.drops[quiz.step].row


def quiz_frame(run: Run, quiz: Quiz) -> Frame:
    """Return the board and the sentence that ask the quiz's question, or that answer it."""
    if quiz.step == len(run.drops):
        sentence = "There are no more drops to predict."
        return Frame(quiz.step, 0, quiz.step, None, draw(run, run.stacks[-1]), sentence)

    drop = run.drops[quiz.step]
    number = quiz.step + 1
    top = run.game.grid.height
    guessed = [] if quiz.row is None else drop.move.shape.at(drop.move.column, quiz.row)
    ghost = dict.fromkeys(guessed, "ghost")
    if quiz.answered:
        board = landed_board(run, number, {} if is_right(run, quiz) else ghost)
        sentence = _verdict(run, quiz)
    elif quiz.row is None:
        board = falling_board(run, quiz.step, drop.move, top)
        question = (
            "Choose a row first." if quiz.lacks_a_guess else f"Where does {drop.move.piece} land?"
        )
        sentence = f"{question} Click or tap the row for its lowest square."
    else:
        board = falling_board(run, quiz.step, drop.move, top, ghost)
        row = run.row_number(quiz.row)
        sentence = f"Your guess: the lowest square of {drop.move.piece} lands in row {row}."
    return Frame(quiz.step, 0, number, drop, board, sentence)


def _verdict(run: Run, quiz: Quiz) -> str:
    drop = run.drops[quiz.step]
    guess = run.row_number(quiz.row or 0)
    row = run.row_number(drop.row)
    verdict = "Right." if is_right(run, quiz) else f"Not row {guess}, but row {row}."
    clear = f" {narration.rows_vanish(run, drop)}" if drop.cleared else ""
    return f"{verdict} {narration.lands(run, quiz.step + 1)}{clear}"
