"""Building a traced copy, and making sure that it does what the program does."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from dropwell.programs.compiler import SOURCE_NAME
from dropwell.programs.program import Program
from dropwell.programs.runner import outcome_of
from dropwell.programs.sandbox.client import Process
from dropwell.programs.sanitizers import Sanitized, report_in
from dropwell.source.errors import CannotFollowError
from dropwell.source.linking import build_copy
from dropwell.source.preprocessing import syntax_tree
from dropwell.source.syntax import why_no_copy
from dropwell.source.tracing.copy import TracedCopy
from dropwell.source.tracing.memory import MOST_STEPS, UNSET_BYTE, Stop
from game.assessment.explaining.evidence import BadAccess
from game.observing.observer import Outcome, Symptom

_STEPS_OF_A_HANG = 20_000  # These are enough to tell which loop does not end.
_SLOWDOWN = 3  # The copy may take this many times the program's limit.
# In most programs, these bytes mean empty or filled.
_NO_STAND_IN, _STAND_IN_BYTES = -1, (0, 1, ord(" "))
_BUILDS = 3  # Each build spares the lines that the compiler refused in the one before.


class Log(NamedTuple):
    text: str
    output: bytes
    is_endless: bool = False
    met_the_clock: bool = False  # The copy was stopped while it waited.
    has_crashed: bool = False  # The program itself has crashed, at or after the end of the log.
    parts_at: BadAccess | None = None  # After this, the program and the copy do different things.
    agreed: int = 0  # Until then, so many bytes of their output were the same.

    def ends_with(self, *stops: Stop) -> bool:
        return self.text.endswith(tuple(f"stop {each.value}\n" for each in stops))


class Recorder:
    """Builds and runs a copy of a program that logs its steps.

    It raises CannotFollowError if no true copy can be made.
    """

    def __init__(self, program: Program) -> None:
        if not program.built.program:
            raise CannotFollowError("This program does not build, so it has no steps yet.")
        self._program = program
        root = syntax_tree(program)
        spared: set[int] = set()
        here, flags = Path(__file__), program.built.quiet_flags
        header, runtime = here.with_suffix(".h").read_text("utf-8"), here.with_suffix(".c")
        header = f'#line 1 "recorder.h"\n{header}#line 1 "{SOURCE_NAME}"\n'
        for _ in range(_BUILDS):
            self.copy = TracedCopy(root, program.source.headers.values(), spared)
            self._path, refused = build_copy(program, root, header + self.copy.text, runtime, flags)
            if self._path:
                return
            spared |= refused
        raise CannotFollowError(why_no_copy(root))

    def record(self, process: Process) -> Log:
        """Run the recording copy with the process's arguments, and return its log.

        Raise CannotFollowError if it behaves unlike the program itself.
        """
        plain, logs = self._run_plain(process), []
        has_crashed = plain.symptom is Symptom.CRASH
        is_endless = bool(plain.symptom) and not has_crashed
        # A program that reads a variable with no value often finds 0 there.
        for filling in (UNSET_BYTE, 0):
            logs.append(log := self.run(process, filling, is_endless))
            if _is_the_same(plain, log):
                # Endless calls of `malloc` can end in a crash.
                is_hungry = has_crashed and log.ends_with(Stop.BLOCKS)
                return log._replace(is_endless=is_endless or is_hungry, has_crashed=has_crashed)
        for log in logs:
            if _is_the_same_until_a_stray(plain, log):
                return log
        if access := self.bad_access(process):
            agreed = bytes_in_common(plain.output, logs[0].output)
            return logs[0]._replace(parts_at=access, agreed=agreed)
        raise CannotFollowError(
            f"{self._why_different(process, plain, logs)}, so no steps are shown."
        )

    def bad_access(self, process: Process) -> BadAccess | None:
        """Return what the sanitizers report.

        They see into the C library, which the recorder cannot.
        """
        result = Sanitized(self._program, "pattern").run_as(process)
        return result and report_in(result, self._program)

    def _why_different(self, process: Process, plain: Outcome, logs: list[Log]) -> str:
        if self._run_plain(process).output != plain.output:
            return "Your program prints something else each time that it is run"
        if logs[0].output != logs[1].output:
            return "What your program prints depends on a variable that was never given a value"
        return "The copy that records the steps prints something else than your program does"

    def are_strays_harmless(self, process: Process) -> bool:
        """Return whether no bad index writes, and what they read never changes the output."""
        output = self._run_plain(process).output
        logs = (self.run(process, 0, stand_in=byte) for byte in _STAND_IN_BYTES)
        return all(log.output == output and log.ends_with(Stop.END) for log in logs)

    def run(
        self,
        process: Process,
        filling: int = UNSET_BYTE,
        is_endless: bool = False,
        stand_in: int = _NO_STAND_IN,
    ) -> Log:
        """Run only the recording copy.

        With a `stand_in`, a bad index leads to an element of those bytes.
        """
        steps = _STEPS_OF_A_HANG if is_endless else MOST_STEPS
        settings = f"{steps} {filling} {is_endless:d} {stand_in}"
        result = self._program.execute(
            process._replace(
                command=[self._path, *process.command],
                files={**process.files, "dropwell-settings": settings.encode()},
                seconds=process.seconds * _SLOWDOWN,
                writes=("dropwell-log", "dropwell-output"),
            )
        )
        log, output = result.written
        return Log(log.decode("latin-1"), output, is_endless, result.met_the_clock)

    def _run_plain(self, process: Process) -> Outcome:
        command = [self._program.path, *process.command]
        return outcome_of(self._program.execute(process._replace(command=command)), process.seconds)


def _is_the_same(plain: Outcome, log: Log) -> bool:
    """Return whether the recording copy did what the program itself did.

    What a program prints last is lost if it crashes or is stopped.
    """
    if plain.symptom is Symptom.CRASH and log.ends_with(Stop.END):
        return False
    # A copy that skips pauses can end although the program did not.
    if plain.symptom or not log.ends_with(*Stop):
        return _agree(plain.output, log.output) and bool(plain.symptom or log.output)
    if log.ends_with(Stop.CRASH, Stop.DIVISION):
        return False
    return plain.output == log.output


def _is_the_same_until_a_stray(plain: Outcome, log: Log) -> bool:
    """Return whether the copy printed the same up to its first bad index."""
    before, stray, _ = log.text.partition("\nstray ")
    return bool(stray) and _agree(plain.output, log.output[: printed_in(before + "\n")])


def printed_in(log: str) -> int:
    """Return how many bytes the program has printed by the end of a log."""
    found = re.match(r"\nprinted (\d{1,9})\n", log[log.rfind("\nprinted ") :])
    return int(found[1]) if found else 0


def bytes_in_common(one: bytes, other: bytes) -> int:
    """Return how many bytes are the same at the start of both."""
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071


def _agree(one: bytes, other: bytes) -> bool:
    return one.startswith(other) or other.startswith(one)
