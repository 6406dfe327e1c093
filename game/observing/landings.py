"""How a program lands each piece, alone in the empty well."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from game.engine.rules import Game, Move, legal_moves
from game.engine.shapes import Shape
from game.engine.well import Well, to_places
from game.observing.observer import Observer
from game.observing.samples import by_rotation, middle

_MOST_MOVES_TRIED_IN_FULL = 260  # A larger game gets only the middle and the walls.
_ENOUGH_RIGHT = 1 / 3  # With a smaller share of all moves, a row can seldom be filled.


class Landed(Enum):
    RIGHT = auto()
    ABORTED = auto()  # The run crashed, or did not end.
    MISSING = auto()
    MISSHAPEN = auto()
    TURNED = auto()  # It has another of the piece's rotations.
    SHIFTED = auto()
    FLOATS = auto()


class Landing(NamedTuple):
    move: Move
    kind: Landed
    squares: Well = 0
    shape: Shape | None = None
    column: int = 0
    row: int = 0

    @classmethod
    def of(cls, game: Game, move: Move, squares: Well, right_row: int = 0) -> "Landing":
        if not squares:
            return cls(move, Landed.MISSING)
        places = to_places(game.grid, squares)
        shape = Shape.of(places)
        column = min(places)[0]
        row = min(y for _, y in places)
        if shape != move.shape:
            turns = {*game.pieces[move.piece], *(move.shape.turned(n) for n in range(4))}
            kind = Landed.TURNED if shape in turns else Landed.MISSHAPEN
        elif column != move.column:
            kind = Landed.SHIFTED
        else:
            kind = Landed.RIGHT if row == right_row else Landed.FLOATS
        return cls(move, kind, squares, shape, column, row)


def land(observer: Observer, move: Move) -> Landing:
    seen = observer.see([move])
    if seen.outcome.symptom:
        return Landing(move, Landed.ABORTED)
    return Landing.of(observer.game, move, seen.well or 0)


def survey(observer: Observer, moves: Sequence[Move]) -> list[tuple[Landing, ...]]:
    """Return the landings of each rotation that one of these moves has."""
    rotations = dict.fromkeys(move.orientation for move in moves)
    return [landings_across(observer, piece, rotation) for piece, rotation in rotations]


@lru_cache(512)
def landings_across(observer: Observer, piece: str, rotation: int) -> tuple[Landing, ...]:
    """Return how one rotation of a piece lands: in the middle, and then in other columns.

    One that is right in the middle and at both walls is tried nowhere else.
    """
    every_move = legal_moves(observer.game)
    moves = [move for move in every_move if move.orientation == (piece, rotation)]
    first, at_walls = land(observer, middle(moves)), (moves[0], moves[-1])
    is_quick = len(every_move) <= _MOST_MOVES_TRIED_IN_FULL and first.kind is not Landed.ABORTED
    is_right = all(land(observer, move).kind is Landed.RIGHT for move in (first.move, *at_walls))
    others = dict.fromkeys(moves if is_quick and not is_right else at_walls)
    return first, *(land(observer, move) for move in others if move != first.move)


def usable_moves(observer: Observer, candidates: Sequence[Move]) -> list[Move]:
    """Return the moves to try later stages with.

    They are the right ones or, if those are few, any that land whole. Each has the shape and the
    column that the program gives it.
    """
    game = observer.game
    landings = {each.move: each for rotation in survey(observer, candidates) for each in rotation}
    right: list[Move] = []
    whole: list[Move] = []
    for moves in by_rotation(candidates):
        tried = [landings[m] for m in moves if m in landings]
        usual = landings[middle(moves)]
        if all(each.kind is Landed.RIGHT for each in tried):
            right += moves
            whole += moves
            continue
        right += [each.move for each in tried if each.kind is Landed.RIGHT]
        # A program that shifts its pieces can reach the far wall only by a move past it.
        if usual.kind is Landed.SHIFTED and usual.column < usual.move.column:
            column = moves[-1].column + usual.move.column - usual.column
            text = game.notation.write(usual.move.piece, usual.move.rotation, column)
            tried.append(land(observer, moves[-1]._replace(text=text)))
        whole += [
            each.move._replace(column=each.column, shape=each.shape, bits=each.squares)
            for each in tried
            if each.shape and each.shape == usual.shape and not each.row
            if len(each.shape.squares) == len(each.move.shape.squares)
        ]
    return right if len(right) > _ENOUGH_RIGHT * len(candidates) else whole or right
