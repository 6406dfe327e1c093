"""Choosing a few moves that are easy to follow."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from game.engine.rules import Game, Move, legal_moves, make_move, rotation_of
from game.engine.well import full_rows

_SAMPLE_SIZE = 6


def by_rotation(moves: Sequence[Move]) -> list[list[Move]]:
    """Group the moves by piece and rotation. Each group goes from left to right."""
    return [list(same) for _, same in groupby(moves, lambda move: move.orientation)]


def middle(moves: Sequence[Move]) -> Move:
    """Return a move that is clear of both walls, and whose column is not its rotation."""
    choices = moves[(len(moves) - 1) // 2 :]
    return next((move for move in choices if move.column != move.rotation), choices[0])


@lru_cache(256)
def first_rotation(game: Game, piece: str) -> int:
    """Return the piece's first rotation that fits the well."""
    return next(move.rotation for move in legal_moves(game) if move.piece == piece)


def is_turned(game: Game, move: Move) -> bool:
    return move.rotation != first_rotation(game, move.piece)


def unturned_moves(game: Game) -> list[Move]:
    return [move for move in legal_moves(game) if not is_turned(game, move)]


def without_its_turn(game: Game, move: Move) -> Move | None:
    """Return the same piece in the same column, unturned, or None if that does not fit."""
    same = (each for each in unturned_moves(game) if each.piece == move.piece)
    return next((each for each in same if each.column == move.column), None)


@lru_cache(4)
def sample_of(game: Game) -> Sequence[Move]:
    """Pick a few moves of different pieces, rotations and columns. The first is unturned."""
    rotations = by_rotation(legal_moves(game))
    stride = len(rotations) // _SAMPLE_SIZE + 1
    sample = []
    for index in range(_SAMPLE_SIZE):
        moves = rotations[index * stride % len(rotations)]
        inner = moves[1:-1] or moves
        sample.append((middle(moves), inner[0], inner[-1])[index % 3])
    return list(dict.fromkeys(sample))


def tidied(game: Game, moves: Sequence[Move]) -> list[Move]:
    """Return the same moves in the tidy spelling, without whole circles."""
    tidy = {m: make_move(game, m.piece, rotation_of(game, m), m.column) for m in set(moves)}
    return [tidy[move] for move in moves]


def side_by_side(game: Game, moves: Sequence[Move], count: int) -> list[Move]:
    """Return up to `count` moves in columns of their own, that fill no row."""
    chosen: list[Move] = []
    for move in sorted(moves, key=lambda move: move.column + move.shape.width):
        is_clear = not chosen or move.column >= chosen[-1].column + chosen[-1].shape.width
        together = sum(each.bits for each in [*chosen, move])
        if is_clear and len(chosen) < count and not full_rows(game.grid, together):
            chosen.append(move)
    return chosen


def three_lines(game: Game, moves: Sequence[Move]) -> list[Move]:
    """Return three moves side by side, in one rotation if possible, or none if three do not fit."""
    alike = [move for move in moves if move.rotation == moves[0].rotation]
    choices = (side_by_side(game, each, 3) for each in (alike, moves))
    return next((three for three in choices if len(three) == 3), [])
