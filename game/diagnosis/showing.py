"""A program's wells beside the right ones, drop by drop."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from game.diagnosis.observing import Observer, OutOfTimeError
from game.engine.rules import Move
from game.engine.well import Well
from game.replay.playback import wells_after

_MOST_DROPS_SHOWN = 40


class Pair(NamedTuple):
    drop: int
    right: Well
    theirs: Well | None  # None if the program printed no well for it
    cause: str = ""  # then why, if it crashed or did not end


class Showing(NamedTuple):
    moves: Sequence[Move]
    pairs: list[Pair]  # of a long file, only those around the first wrong drop

    @property
    def first_wrong(self) -> Pair | None:
        return next((pair for pair in self.pairs if pair.right != pair.theirs), None)


def around(length: int, drop: int) -> range:
    """The drops to show, out of `length`, so that `drop` and what led to it are among them."""
    first = max(1, min(drop - _MOST_DROPS_SHOWN * 3 // 4, length - _MOST_DROPS_SHOWN + 1))
    return range(first, min(length, first + _MOST_DROPS_SHOWN - 1) + 1)


def show(observer: Observer, moves: Sequence[Move]) -> Showing | None:
    """The program is run on the first line, the first two, and so on."""
    right = wells_after(observer.game, moves)

    def after(drop: int) -> Pair:
        sight = observer.see_plainly(moves[:drop])
        return Pair(drop, right[drop - 1], sight.well, sight.outcome.cause)

    with suppress(OutOfTimeError):
        is_right, wrong = 0, len(moves)
        if len(moves) > _MOST_DROPS_SHOWN and after(wrong).theirs != right[-1]:
            while wrong - is_right > 1:
                middle = (is_right + wrong) // 2
                if after(middle).theirs == right[middle - 1]:
                    is_right = middle
                else:
                    wrong = middle
        pairs = []
        for drop in around(len(moves), wrong):
            pairs.append(after(drop))
            if pairs[-1].cause:
                break
        return Showing(moves, pairs)
    return None
