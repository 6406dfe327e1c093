"""Making a failing moves file as short as it can be."""

from collections.abc import Callable, Sequence

from game.engine.rules import Game, Move
from game.observing.observer import OutOfTimeError
from game.replay.playback import wells_after

_MOST_TRIES = 150  # Each try may be a run of the program.


def is_legal(game: Game, moves: Sequence[Move]) -> bool:
    return len(wells_after(game, moves)) == len(moves)


def shrink(
    game: Game, moves: Sequence[Move], still_fails: Callable[[list[Move]], bool]
) -> list[Move]:
    """Take ever shorter stretches out of the moves while they still fail, down to one move."""
    moves, tries = list(moves), 0
    size = max(1, len(moves) // 2)
    while True:
        length = len(moves)
        # From the end, since what follows a removed move often stops being legal.
        for end in range(length, 0, -size):
            shorter = moves[: max(0, end - size)] + moves[end:]
            tries += 1
            try:
                if shorter and is_legal(game, shorter) and still_fails(shorter):
                    moves = shorter
            except OutOfTimeError:
                return moves
            if tries == _MOST_TRIES:
                return moves
        if size == 1 and len(moves) == length:
            return moves
        size = max(1, size // 2)
