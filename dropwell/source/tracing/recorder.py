"""Building a traced copy, and making sure that it does what the program does."""

import re
from pathlib import Path
from typing import NamedTuple

from dropwell.programs.program import Program
from dropwell.programs.sandbox.client import Process, ProcessResult
from dropwell.programs.sources import Source
from dropwell.source.tracing.copy import TracedCopy
from dropwell.source.tracing.memory import UNSET_BYTE, Stop
from game.errors import InputError

MOST_STEPS = 50_000
_STEPS_OF_A_HANG = 20_000  # enough to tell which loop does not end
_SLOWDOWN = 3  # the copy may take this many times the program's limit
_NO_STAND_IN, _STAND_IN_BYTES = -1, (0, 1, ord(" "))  # empty or filled, in most programs
_HEADER, _RUNTIME = "dropwell-recorder.h", "dropwell-recorder.c"


class UntraceableError(InputError):
    """No recording can be made that is sure to be true."""


class Log(NamedTuple):
    text: str
    output: bytes
    is_endless: bool = False

    @property
    def sites(self) -> set[int]:
        """Those at which a step begins."""
        return {*map(int, re.findall(r"^step (\d{1,9})$", self.text, re.M))}

    def ends_with(self, *stops: Stop) -> bool:
        return self.text.endswith(tuple(f"stop {each.value}\n" for each in stops))


class Recorder:
    """Raises UnparsableError or UntraceableError."""

    def __init__(self, program: Program) -> None:
        source, built = program.source, program.built
        if not built.program:
            raise UntraceableError("This program does not build, so it has no steps yet.")
        self._execute, self._plain, self.copy = program.execute, built.program, TracedCopy(source)
        here = Path(__file__)
        traced = Source(
            source.name,
            self.copy.text.encode(),
            {**source.headers, _HEADER: here.with_suffix(".h").read_bytes()},
            {**source.companions, _RUNTIME: here.with_suffix(".c").read_bytes()},
        )
        flags = [*built.quiet_flags, "-include", _HEADER]
        self._program, _ = program.compile(flags, traced)
        if not self._program:
            raise UntraceableError("Dropwell could not build a copy of this program that records.")

    def record(self, process: Process) -> Log:
        """Runs the copy, with the process's arguments. Raises UntraceableError if it differs."""
        plain = self._run_plain(process)
        is_endless = plain.limit_passed in ("time", "output", "memory")
        logs = []
        # A program that reads a variable with no value often finds 0 there.
        for filling in (UNSET_BYTE, 0):
            logs.append(self.run(process, filling, is_endless))
            if _is_the_same(plain, logs[-1]):
                # Endless calls of `malloc` can end in a crash.
                is_hungry = plain.status < 0 and logs[-1].ends_with(Stop.BLOCKS)
                return logs[-1]._replace(is_endless=is_endless or is_hungry)
        for log in logs:
            if _is_the_same_until_a_stray(plain, log):
                return log
        raise UntraceableError(
            "The copy that records the steps prints something else than your program does, so "
            "its steps are not shown. A variable with no value, or a random number, can cause this."
        )

    def are_strays_harmless(self, process: Process) -> bool:
        """Whether it prints the same whatever a bad index reads, and if none can write."""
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
        """Runs only the copy. With a `stand_in`, a bad index leads to an element of those bytes."""
        steps = _STEPS_OF_A_HANG if is_endless else MOST_STEPS
        settings = f"{steps} {filling} {is_endless:d} {stand_in}"
        result = self._execute(
            process._replace(
                command=[self._program, *process.command],
                files={**process.files, "dropwell-settings": settings.encode()},
                seconds=process.seconds * _SLOWDOWN,
                writes=("dropwell-log", "dropwell-output"),
            )
        )
        log, output = result.written
        return Log(log.decode("latin-1"), output, is_endless)

    def _run_plain(self, process: Process) -> ProcessResult:
        return self._execute(process._replace(command=[self._plain, *process.command]))


def _is_the_same(plain: ProcessResult, log: Log) -> bool:
    """What a program prints last is lost if it crashes, or is stopped."""
    has_crashed = log.ends_with(Stop.CRASH, Stop.DIVISION)
    if log.is_endless or plain.status < 0:
        return "\nstop end\n" not in log.text and _agree(plain.output, log.output)
    return plain.output == log.output and not has_crashed


def _is_the_same_until_a_stray(plain: ProcessResult, log: Log) -> bool:
    """After a bad index anything can happen, but the recording ends there."""
    before, stray, _ = log.text.partition("\nstray ")
    return bool(stray) and _agree(plain.output, log.output[: printed_in(before + "\n")])


def printed_in(log: str) -> int:
    """How many bytes the program has printed by the end of a log."""
    _, found, rest = log.rpartition("\nprinted ")
    return int(rest.partition("\n")[0]) if found and "\n" in rest else 0


def _agree(one: bytes, other: bytes) -> bool:
    return one.startswith(other) or other.startswith(one)
