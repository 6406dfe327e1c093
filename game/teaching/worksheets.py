"""A run as an exercise on paper. A very long run is split into parts."""

from typing import NamedTuple

from game.engine.rules import Drop
from game.replay.boards import Board
from game.replay.frames import settled_board
from game.replay.runs import Run

_MOST_DROPS = 500
_MOST_SQUARES = 60_000


class Worksheet(NamedTuple):
    start: int  # So many drops were made before this part.
    size: int  # A whole part has so many drops.
    total: int
    start_board: Board
    blank: Board
    answers: list[tuple[Drop, Board]]


def worksheet(run: Run, start: int) -> Worksheet:
    grid, drops = run.game.grid, run.legal_drops
    size = min(_MOST_DROPS, _MOST_SQUARES // (grid.width * grid.height))

    start = min(start, len(drops))
    answers = [
        (drop, settled_board(run, number, number))
        for number, drop in enumerate(drops[start : start + size], start + 1)
    ]
    return Worksheet(
        start, size, len(drops), settled_board(run, start), settled_board(run, 0), answers
    )
