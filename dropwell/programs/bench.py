"""A place where one student's program is built and run, confined where that is possible."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from dropwell.programs import sandbox
from game import limits
from game.errors import InputError

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MEMORY_BYTES = 512 * 1024 * 1024
_LIMITS = {"RLIMIT_CORE": 0, "RLIMIT_FSIZE": 16 * limits.UPLOAD_BYTES}
_STRICT_LIMITS = {**_LIMITS, "RLIMIT_NPROC": 16, "RLIMIT_NOFILE": 64}
_LONGEST_ANSWER = 8 * limits.UPLOAD_BYTES


class Job(NamedTuple):
    command: Sequence[str]
    files: Mapping[str, bytes]  # for its folder, which is new
    seconds: float
    keyboard: bytes = b""
    environment: Mapping[str, str] = {}
    keeps_folder: bool = False
    is_sanitized: bool = False  # then it reserves terabytes, and can tell where it was stopped


class Result(NamedTuple):
    output: bytes
    errors: str
    status: int  # negative for a signal
    limit_passed: str = ""  # "time", "output", "memory" or "disk"
    seconds: float = 0
    files_read: Sequence[bool] | None = None
    read_keyboard: bool = False
    folder: str = ""


class NoSandboxError(InputError):
    def __init__(self) -> None:
        super().__init__(f"There is no sandbox here. {sandbox.HOW_TO_GET_ONE}")


class Bench:
    """One attendant serves every run, since starting a sandbox costs as much as five runs."""

    def __init__(self, launcher: Sequence[str] = (), user: int = 0) -> None:
        """With a `launcher` from `sandbox.confining` it is confined. Root can name a `user`."""
        self.is_confined, self._user = bool(launcher), user
        source = Path(__file__).with_name("attendant.py").read_text("utf-8")
        folder = "/tmp" if launcher else tempfile.gettempdir()
        # The limit on processes does not hold for root.
        drops_root = launcher and os.geteuid() == 0
        self._attendant = subprocess.Popen(
            [*(launcher or [sys.executable]), "-I", "-S", "-c", source, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
            user=sandbox.NOBODY if drops_root else None,
            group=sandbox.NOBODY if drops_root else None,
            extra_groups=[] if drops_root else None,
        )
        greeting = self._answer()
        if not greeting:
            self.close()
            raise NoSandboxError if launcher else InputError(f"No program can be run in {folder}.")
        self._sees_reads = greeting["sees_reads"]

    def run(self, job: Job) -> Result:
        is_strict = self.is_confined or self._user
        caps = dict(_STRICT_LIMITS if is_strict else _LIMITS)
        if is_strict and not job.is_sanitized:
            caps["RLIMIT_AS"] = 2 * MEMORY_BYTES
        request = {
            "command": list(job.command),
            "files": {name: content.decode("latin-1") for name, content in job.files.items()},
            "input": job.keyboard.decode("latin-1"),
            "environment": dict(job.environment),
            "seconds": job.seconds,
            "memory": MEMORY_BYTES if is_strict else 0,
            "limits": caps,
            "keep": job.keeps_folder,
            "trace": job.is_sanitized,
            "user": self._user,
        }
        assert self._attendant.stdin
        with suppress(BrokenPipeError, ValueError):
            self._attendant.stdin.write(json.dumps(request).encode() + b"\n")
            self._attendant.stdin.flush()
        answer = self._answer()
        if not answer:
            return Result(b"", "", 0, "disk")  # only a program that wrecks its folder does this
        return Result(
            answer["output"].encode("latin-1"),
            answer["errors"].encode("latin-1").decode(errors="replace"),
            answer["status"],
            answer["passed"],
            answer["seconds"],
            answer["read"] if self._sees_reads else None,
            answer["read_input"],
            answer["folder"],
        )

    def close(self) -> None:
        assert self._attendant.stdin
        assert self._attendant.stdout
        with suppress(BrokenPipeError):
            self._attendant.stdin.close()
        self._attendant.wait()
        self._attendant.stdout.close()

    def _answer(self) -> dict[str, Any]:
        assert self._attendant.stdout
        try:
            return dict(json.loads(self._attendant.stdout.readline(_LONGEST_ANSWER)))
        except ValueError:
            return {}


class PlainBench(Bench):
    """For Windows, which has no `fork`. It limits the time, and nothing else."""

    def __init__(self) -> None:
        self.is_confined = False
        self._home = tempfile.TemporaryDirectory(prefix="dropwell-", ignore_cleanup_errors=True)

    def run(self, job: Job) -> Result:
        folder = Path(tempfile.mkdtemp(dir=self._home.name))
        for name, content in job.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        # Files, not pipes: a child that outlives the program would keep a pipe open.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            status, passed, start = 0, "", time.monotonic()
            try:
                status = subprocess.run(
                    job.command, cwd=folder, input=job.keyboard, stdout=output, stderr=errors,
                    timeout=job.seconds,
                ).returncode  # fmt: skip
            except subprocess.TimeoutExpired:
                passed = "time"
            except OSError:
                status = 127
            passed = "output" if output.tell() > limits.UPLOAD_BYTES else passed
            output.seek(0)
            errors.seek(0)
            # C's text mode adds the carriage returns, not the student.
            printed = output.read(limits.UPLOAD_BYTES).replace(b"\r\n", b"\n")
            messages = errors.read(limits.UPLOAD_BYTES).decode(errors="replace")
        return Result(
            printed, messages, status, passed, time.monotonic() - start, folder=str(folder)
        )

    def close(self) -> None:
        self._home.cleanup()


class Confinement(Enum):
    REQUIRED = auto()
    IF_POSSIBLE = auto()
    NONE = auto()


def open_bench(confinement: Confinement, compiler: str = "", user: int = 0) -> Bench:
    if confinement is not Confinement.NONE and (launcher := sandbox.confining(compiler)):
        with suppress(NoSandboxError, PermissionError):
            return Bench(launcher)
    if confinement is Confinement.REQUIRED:
        raise NoSandboxError
    return PlainBench() if sys.platform == "win32" else Bench(user=user)
