"""A bound on the time that all of one program's runs take together."""

from dropwell.programs.sandbox.client import Process, ProcessResult, Sandbox
from game.observing.observer import OutOfTimeError


class Allowance:
    """As in each run's own limit, time spent waiting for a core does not count."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self.met_the_clock = False  # whether a run was stopped with processor time to spare

    def run(self, sandbox: Sandbox, process: Process) -> ProcessResult:
        """Raises OutOfTimeError once the time is spent."""
        if self._left <= 0:
            raise OutOfTimeError
        result = sandbox.run(process)
        self._left -= result.seconds
        self.met_the_clock |= result.met_the_clock
        return result
