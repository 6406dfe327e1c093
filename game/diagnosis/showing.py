"""Running a program on ever more of a file, to see its well after each drop."""

from collections.abc import Sequence
from contextlib import suppress

from game.checking.pairs import MOST_DROPS_SHOWN, Comparison, Pair, around
from game.diagnosis.observing import Observer, OutOfTimeError
from game.engine.rules import Move
from game.replay.playback import wells_after


def show(observer: Observer, moves: Sequence[Move]) -> Comparison | None:
    """The program is run on the first line, the first two, and so on."""
    right = wells_after(observer.game, moves)

    def after(drop: int) -> Pair:
        sight = observer.see_plainly(moves[:drop])
        return Pair(drop, right[drop - 1], sight.well, sight.outcome.cause)

    with suppress(OutOfTimeError):
        is_right, wrong = 0, len(moves)
        if len(moves) > MOST_DROPS_SHOWN and after(wrong).theirs != right[-1]:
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
        return Comparison(moves, pairs)
    return None
