"""A place where one student's program is built and run, confined where that is possible."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from dropwell.programs.sandbox import bubblewrap
from dropwell.programs.sandbox.errors import MachineError, NoSandboxError
from game import limits
from game.wording import printable

_log = logging.getLogger(__name__)

MEMORY_BYTES = 512 * 1024 * 1024
FILE_BYTES = 16 * limits.UPLOAD_BYTES
_LIMITS = {"RLIMIT_CORE": 0, "RLIMIT_FSIZE": FILE_BYTES}
PROCESSES = 16
_STRICT_LIMITS = {**_LIMITS, "RLIMIT_NPROC": PROCESSES, "RLIMIT_NOFILE": 64}
_NEARLY = 0.9  # On macOS the clock stops even an endless loop, just short of its limit.
_LONGEST_ANSWER = 64 * limits.UPLOAD_BYTES


class Process(NamedTuple):
    """A command to run, with all that it is given."""

    command: Sequence[str]
    files: Mapping[str, bytes]  # These are put in its folder, which is new.
    seconds: float
    keyboard: bytes = b""
    environment: Mapping[str, str] = {}
    makes: str = ""  # It builds a program of this name, which is kept for later runs.
    writes: Sequence[str] = ()  # It writes files of these names, which are read afterwards.
    is_sanitized: bool = False  # Such a program reserves terabytes of addresses.


class ProcessResult(NamedTuple):
    output: bytes
    errors: str
    status: int  # It is negative for a signal.
    # It can be "time", "output", "memory", "processes", "file size" or "disk".
    limit_passed: str = ""
    seconds: float = 0  # Time spent waiting for a core does not count.
    files_read: Sequence[bool] | None = None
    read_keyboard: bool = False
    program: str = ""  # What it has built can be run by this path.
    written: Sequence[bytes] = ()  # This has the start of each file in `writes`.
    met_the_clock: bool = False  # It was stopped with processor time to spare.


Execute = Callable[[Process], ProcessResult]


class Sandbox:
    """Runs processes through one supervisor, since starting a sandbox costs five runs' time."""

    def __init__(self, launcher: Sequence[str] = (), user: int = 0) -> None:
        """Start a supervisor, confined if there is a `launcher` from `bubblewrap.confining`.

        Root can name a `user` for the programs to run as.
        """
        self.is_confined, self._user = bool(launcher), user
        self._sleepers: set[str] = set()  # The clock has stopped these programs twice running.
        source = Path(__file__).with_name("supervisor.py").read_text("utf-8")
        guards = ["no-userns"] if launcher and "--disable-userns" not in launcher else []
        # The limit on processes does not hold for root.
        drops_root = launcher and os.geteuid() == 0
        try:
            folder = "/tmp" if launcher else tempfile.gettempdir()
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        except OSError as error:
            raise MachineError(f"The temporary folder cannot be used: {error.strerror}.") from None
        self._supervisor = subprocess.Popen(
            [*(launcher or [sys.executable]), "-I", "-S", "-c", source, folder, *guards],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd="/",
            start_new_session=True,
            user=bubblewrap.NOBODY if drops_root else None,
            group=bubblewrap.NOBODY if drops_root else None,
            extra_groups=[] if drops_root else None,
        )
        greeting = self._answer()
        if not greeting:
            cause = self._last_words()
            self.close()
            if launcher:
                said = f"bubblewrap is installed, but does not start: {printable(cause)}."
                raise NoSandboxError(f"{said} {bubblewrap.remedy(cause)}".strip())
            raise MachineError(f"No program can be run in {folder}: {printable(cause)}")
        self._sees_reads = greeting["sees_reads"]
        _OPEN_SANDBOXES.add(self)

    def run(self, process: Process) -> ProcessResult:
        """Run a process, and once more if only the clock stopped it.

        The machine may have stalled the first time. Raise MachineError if the process cannot be
        started, or gets no turn on a core.
        """
        result, program = self._run_once(process), process.command[0]
        if result.met_the_clock and program not in self._sleepers:
            result = self._run_once(process)
            if result.met_the_clock:
                self._sleepers.add(program)
        if result.met_the_clock and result.seconds < process.seconds:
            raise MachineError("This machine is too busy to run programs. Try again later.")
        return result

    def _run_once(self, process: Process) -> ProcessResult:
        """Send a process to the supervisor, and wait for its result."""
        is_strict = self.is_confined or self._user
        caps = dict(_STRICT_LIMITS if is_strict else _LIMITS)
        if is_strict and not process.is_sanitized:
            caps["RLIMIT_AS"] = 2 * MEMORY_BYTES
        request = {
            "command": list(process.command),
            "files": {name: content.decode("latin-1") for name, content in process.files.items()},
            "input": process.keyboard.decode("latin-1"),
            "environment": dict(process.environment),
            "seconds": process.seconds,
            "memory": MEMORY_BYTES if is_strict else 0,
            "limits": caps,
            "disk": bubblewrap.DISK_BYTES if self.is_confined else 0,
            "makes": process.makes,
            "writes": list(process.writes),
            "user": self._user,
        }
        assert self._supervisor.stdin
        with suppress(BrokenPipeError, ValueError):
            self._supervisor.stdin.write(json.dumps(request).encode() + b"\n")
            self._supervisor.stdin.flush()
        answer = self._answer()
        if not answer:
            raise MachineError(
                f"The sandbox stopped: {printable(self._last_words() or 'it was killed')}."
            )
        if answer["failure"]:
            raise MachineError(f"{printable(answer['failure'])}.")
        ending = answer["passed"] or f"status {answer['status']}"
        seconds = answer["worked"] + answer["slept"]
        _log.debug("%s: %s after %.3f s", " ".join(process.command), ending, seconds)
        return ProcessResult(
            answer["output"].encode("latin-1"),
            answer["errors"].encode("latin-1").decode(errors="replace"),
            answer["status"],
            answer["passed"],
            seconds,
            answer["read"] if self._sees_reads else None,
            answer["read_input"],
            answer["program"],
            [text.encode("latin-1") for text in answer["written"]],
            answer["passed"] == "time" and answer["worked"] < _NEARLY * process.seconds,
        )

    def stop(self) -> None:
        """End whatever is running. Any thread may call this, and each run then fails."""
        assert self._supervisor.stdin
        with suppress(BrokenPipeError):
            self._supervisor.stdin.close()

    def close(self) -> None:
        assert self._supervisor.stdout
        _OPEN_SANDBOXES.discard(self)
        self.stop()
        self._supervisor.wait()
        self._supervisor.stdout.close()
        self._errors.close()

    def _last_words(self) -> str:
        """Return the last line that bubblewrap or the supervisor wrote to standard error."""
        self._errors.seek(0)
        errors = self._errors.read(_LONGEST_ANSWER).decode(errors="replace").strip()
        _log.debug("the sandbox's errors: %s", errors)
        return errors.rpartition("\n")[2]

    def _answer(self) -> dict[str, Any]:
        assert self._supervisor.stdout
        try:
            return dict(json.loads(self._supervisor.stdout.readline(_LONGEST_ANSWER)))
        except ValueError:
            return {}


_OPEN_SANDBOXES: set[Sandbox] = set()


def stop_every_sandbox() -> None:
    for sandbox in _OPEN_SANDBOXES.copy():
        sandbox.stop()


class TimerOnly(Sandbox):
    """For Windows, which has no `fork`. It limits the time, and nothing else."""

    def __init__(self) -> None:
        self.is_confined, self._sleepers = False, set()
        self._home = tempfile.TemporaryDirectory(prefix="dropwell-", ignore_cleanup_errors=True)

    def _run_once(self, process: Process) -> ProcessResult:
        folder = Path(tempfile.mkdtemp(dir=self._home.name))
        for name, content in process.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        # Files, not pipes: a child that outlives the program would keep a pipe open.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            status, passed, start = 0, "", time.monotonic()
            try:
                status = subprocess.run(
                    process.command, cwd=folder, input=process.keyboard, stdout=output,
                    stderr=errors, timeout=process.seconds,
                ).returncode  # fmt: skip
            except subprocess.TimeoutExpired:
                passed = "time"
            except OSError as error:
                cause = f"{process.command[0]} cannot be started: {error.strerror}."
                raise MachineError(printable(cause)) from None
            if output.tell() > limits.UPLOAD_BYTES:
                passed = "output"
            output.seek(0)
            errors.seek(0)
            # C's text mode adds the carriage returns, not the student.
            printed = output.read(limits.UPLOAD_BYTES).replace(b"\r\n", b"\n")
            messages = errors.read(limits.UPLOAD_BYTES).decode(errors="replace")
        return ProcessResult(
            printed,
            messages,
            status,
            passed,
            time.monotonic() - start,
            program=str(folder / process.makes),
            written=[
                path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
                for path in map(folder.joinpath, process.writes)
            ],
            met_the_clock=passed == "time",
        )

    def close(self) -> None:
        self._home.cleanup()


class Confinement(Enum):
    REQUIRED = auto()
    NONE = auto()


def open_sandbox(confinement: Confinement, compiler: str = "", user: int = 0) -> Sandbox:
    """Start a sandbox, or raise NoSandboxError if one is required and there is none."""
    if confinement is Confinement.NONE:
        return TimerOnly() if sys.platform == "win32" else Sandbox(user=user)
    if not (launcher := bubblewrap.confining(compiler)):
        raise NoSandboxError(f"There is no sandbox here. {bubblewrap.HOW_TO_GET_ONE}")
    try:
        return Sandbox(launcher)
    except PermissionError as error:
        raise NoSandboxError(f"bubblewrap cannot be started: {error.strerror}.") from None
