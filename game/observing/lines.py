"""Which lines of a file a program plays."""

from collections.abc import Sequence

from game.engine.rules import Move
from game.observing.observer import Observer
from game.replay.playback import last_well

_USUAL = ("100", "001", "110", "011", "101", "010", "112", "211", "222")


def times_played(observer: Observer, three: Sequence[Move]) -> tuple[int, ...]:
    """Count how often each of three lines is played, going by the well that they give."""
    game, seen = observer.game, observer.see(three)
    for plays in (tuple(map(int, digits)) for digits in _USUAL):
        played = [move for move, times in zip(three, plays, strict=True) for _ in range(times)]
        # With a board for each line, every line was read, and the well lost its pieces.
        has_each_board = game.output.every_drop and len(seen.wells) == len(three) != len(played)
        is_seen = seen.well == last_well(game, played) != last_well(game, three)
        if is_seen and not has_each_board:
            return plays
    return (1, 1, 1)
