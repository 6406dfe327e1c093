"""A program's wells beside the right ones, drop by drop."""

from collections.abc import Sequence
from typing import NamedTuple

from game.engine.rules import Move
from game.engine.well import Well

MOST_DROPS_SHOWN = 40


class Pair(NamedTuple):
    drop: int
    right: Well
    theirs: Well | None  # It is None if the program printed no well for this drop.
    cause: str = ""  # This says why, if it crashed or did not end.


class Comparison(NamedTuple):
    moves: Sequence[Move]
    pairs: list[Pair]  # Of a long file, only the drops around the first wrong one are here.

    @property
    def first_wrong(self) -> Pair | None:
        return next((pair for pair in self.pairs if pair.right != pair.theirs), None)


def around(length: int, drop: int) -> range:
    """Return the drops to show, out of `length`, including `drop` and what led to it."""
    first = max(1, min(drop - MOST_DROPS_SHOWN * 3 // 4, length - MOST_DROPS_SHOWN + 1))
    return range(first, min(length, first + MOST_DROPS_SHOWN - 1) + 1)
