"""A program's runs: each is made once, and they stop after a few have met a limit."""

from game.observing.observer import Outcome, OutOfTimeError, Run
from game.observing.workarounds import Feed

_MOST_STOPPED = 3  # each takes seconds


class Runs:
    def __init__(self, run: Run) -> None:
        self.again = run  # a new run, whose outcome is not remembered
        self._outcomes: dict[Feed, Outcome] = {}
        self._stops_left = _MOST_STOPPED

    def __call__(self, feed: Feed) -> Outcome:
        """Raises OutOfTimeError for a new run, once too many have been stopped."""
        if feed not in self._outcomes:
            if not self._stops_left:
                raise OutOfTimeError
            self._outcomes[feed] = outcome = self.again(feed)
            self._stops_left -= outcome.was_stopped
        return self._outcomes[feed]

    @property
    def outcomes(self) -> list[Outcome]:
        return list(self._outcomes.values())

    def so_far(self, feed: Feed) -> Outcome | None:
        return self._outcomes.get(feed)

    def go_on(self) -> None:
        """Allows new runs again, until one more is stopped."""
        self._stops_left = max(self._stops_left, 1)
