"""Asking "what if?": the first moves of a run, others added by hand, and a piece held above."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from game import limits
from game.engine.rules import Game, Move, drop, make_move, overflows, shape_of
from game.errors import IllegalMoveError, InputError
from game.replay.frames import Frame, draw, falling_board, frame_at
from game.replay.narration import rows_vanish
from game.replay.runs import Run
from game.wording import counted

_ADDED_MOVE = r"([A-Z])([0-9])\.([0-9]{1,2})"


class Hand(NamedTuple):
    piece: str
    rotation: int
    column: int


class WhatIf(NamedTuple):
    kept: int  # So many of the run's own moves are kept.
    added: tuple[Move, ...]

    def moves(self, origin: Run) -> list[Move]:
        return [*origin.moves[: self.kept], *self.added]

    def undone(self, origin: Run) -> "tuple[WhatIf, Hand | None]":
        """Return the what-if without its last move, and that move's piece to hold again."""
        if self.added:
            return self._replace(added=self.added[:-1]), hand_for(self.added[-1])
        if self.kept:
            return self._replace(kept=self.kept - 1), hand_for(origin.drops[self.kept - 1].move)
        return self, None


def hand_for(move: Move) -> Hand:
    return Hand(move.piece, move.rotation, move.column)


def first_hand(origin: Run, kept: int) -> Hand:
    """Return the piece that the run itself plays next, if there is one."""
    game = origin.game
    if kept < len(origin.drops):
        return hand_for(origin.drops[kept].move)
    return Hand(next(iter(game.pieces)), game.notation.first_rotation, (game.grid.width - 1) // 3)


def read_added(game: Game, text: str) -> tuple[Move, ...]:
    """Read the moves that a link adds. Each is its piece, rotation and column, as in `H1.6D0.0`."""
    if not re.fullmatch(f"(?:{_ADDED_MOVE})*", text):
        raise InputError("The added moves in this link are damaged.")
    found = re.findall(_ADDED_MOVE, text)
    return tuple(make_move(game, piece, int(turns), int(left)) for piece, turns, left in found)


def write_added(moves: Iterable[Move]) -> str:
    return "".join(f"{move.piece}{move.rotation}.{move.column}" for move in moves)


def adjust(game: Game, hand: Hand, action: str, pointed_column: int) -> Hand:
    """Return the hand after an action, kept between the walls. A letter picks a piece."""
    piece, rotation, column = hand
    first = game.notation.first_rotation
    if action in game.pieces:
        piece, rotation = action, first
    shape_of(game, piece, rotation)  # This refuses a piece or a rotation that does not exist.
    rotation = first + (rotation - first + (action == "turn")) % len(game.pieces[piece])
    columns = {
        "left": column - 1,
        "right": column + 1,
        "point": pointed_column,
        "pick": pointed_column,
    }
    last_column = game.grid.width - shape_of(game, piece, rotation).width
    return Hand(piece, rotation, max(0, min(columns.get(action, column), last_column)))


def next_move(run: Run, hand: Hand) -> Move:
    """Return the move that the hand would make, or raise IllegalMoveError if it does not fit."""
    if len(run.drops) >= limits.BROWSER_MOVES:
        raise IllegalMoveError(f"a run in the browser can have {limits.BROWSER_MOVES:,} moves.")
    move = make_move(run.game, *hand)
    well, _, _ = drop(run.game, run.well_after(len(run.drops)), move)
    if overflows(run.game, well):
        raise IllegalMoveError(
            f"in column {move.column}, {move.piece} would stick out above the well."
        )
    return move


def hand_frame(
    run: Run, hand: Hand, just_dropped: bool = False, tells_clear: bool = False
) -> Frame:
    """Draw the held piece above the well, and its ghost where it would land.

    With `tells_clear`, the sentence still starts with the rows that the last drop cleared.
    """
    game, step = run.game, len(run.drops)
    try:
        move = make_move(game, *hand)
    except IllegalMoveError as error:
        return Frame(step, 0, step, None, draw(run, run.stacks[-1]), f"It does not fit: {error}")

    well, row, cleared = drop(game, run.well_after(step), move)
    ghost = dict.fromkeys(move.shape.at(move.column, row), "ghost")
    sentence = f"{move.piece} would land in row {run.row_number(row)}"
    if overflows(game, well):
        sentence += ", sticking out above the well"
    elif cleared:
        sentence += f" and clear {counted(len(cleared), 'row')}"
    sentence = frame_at(run, step, by_line=False).sentence if just_dropped else f"{sentence}."
    if tells_clear and not just_dropped and run.drops and run.drops[-1].cleared:
        sentence = f"{rows_vanish(run, run.drops[-1])} {sentence}"
    board = falling_board(run, step, move, game.grid.height, ghost)
    return Frame(step, 0, step, None, board, sentence)
