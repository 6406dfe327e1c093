"""Running a program on ever more of a file, to compare its well after each drop."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from game.checking.pairs import MOST_DROPS_SHOWN, Comparison, Pair, around
from game.engine.rules import Move
from game.engine.well import EMPTY_WELL
from game.observing.observer import Observer, OutOfTimeError
from game.replay.playback import wells_after


def compare_drops(observer: Observer, moves: Sequence[Move]) -> Comparison | None:
    """Return the program's wells beside the right ones, or None if it has run out of time."""
    observer = replace(observer.plain, counts_boards=False)
    right = wells_after(observer.game, moves)
    with suppress(OutOfTimeError):
        if not moves:
            seen = observer.see(moves)
            return Comparison(moves, [Pair(0, EMPTY_WELL, seen.well, seen.outcome.cause)])
        is_searched = len(moves) > MOST_DROPS_SHOWN and not observer.is_right(moves)
        wrong = observer.first_wrong_drop(moves) if is_searched else len(moves)
        pairs = []
        for drop in around(len(moves), wrong):
            seen = observer.see(moves[:drop])
            pairs.append(Pair(drop, right[drop - 1], seen.well, seen.outcome.cause))
            if seen.outcome.symptom:
                break
        return Comparison(moves, pairs)
    return None
