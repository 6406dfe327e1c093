"""A program's runs: each is made once, and only a few may be stopped at a limit."""

from game.observing.observer import Outcome, OutOfTimeError, Runner
from game.observing.workarounds import Feed


class Runs:
    def __init__(self, run: Runner) -> None:
        self.again = run  # This makes a new run, whose outcome is not remembered.
        self._outcomes: dict[Feed, Outcome] = {}
        self._stops_left = 1

    def __call__(self, feed: Feed) -> Outcome:
        """Return the outcome on this input.

        Raises OutOfTimeError if that needs a new run, and too many have been stopped.
        """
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
        """Return the outcome on this input if it has been run, without running it."""
        return self._outcomes.get(feed)

    def allow_stops(self, count: int) -> None:
        """Allow new runs until this many more have been stopped. Each of those takes seconds."""
        self._stops_left = count
