"""Running a program within a time and a size limit. This is no sandbox."""

import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from game import limits

_MARKER = "DROPWELL_CASE"
_POLL_SECONDS = 0.002
_FILE_BYTES = 64 * limits.UPLOAD_BYTES


class Outcome(NamedTuple):
    output: bytes
    errors: bytes
    status: int
    failure: str  # why the run did not end properly, or empty


def run_limited(command: Sequence[str], folder: Path, seconds: float) -> Outcome:
    """Afterwards nothing that the command started is still running."""
    marker = uuid.uuid4().hex
    # Files, not pipes: a child that outlives the program would keep a pipe open.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, _MARKER: marker},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
        try:
            _limit_files(process.pid)
            failure = _watch(process, (output, errors), seconds)
        finally:
            _end(process, marker)
        return Outcome(_start_of(output), _start_of(errors), process.returncode, failure)


def _watch(process: subprocess.Popen[bytes], files: Sequence[BinaryIO], seconds: float) -> str:
    end = time.monotonic() + seconds
    while True:
        status = process.poll()
        if any(os.fstat(file.fileno()).st_size > limits.UPLOAD_BYTES for file in files):
            return "It printed more than the limit of 1 MB."
        if status is not None:
            return _crash(status)
        if time.monotonic() > end:
            return f"It did not end within {seconds:g} s."
        time.sleep(_POLL_SECONDS)


def _crash(status: int) -> str:
    """Other statuses pass: the exercises mark the output, and `void main` returns anything."""
    number = -status if status < 0 else status - 128  # a shell passes a signal on as 128 + N
    if 0 < number < signal.NSIG:
        return f"It crashed: {signal.strsignal(number) or f'signal {number}'}."
    return f"It crashed with status {status:#x}." if status > 255 else ""


def _limit_files(pid: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):  # it may have ended, or have a lower limit
            resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (_FILE_BYTES, _FILE_BYTES))


def _end(process: subprocess.Popen[bytes], marker: str) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        # A child can leave the process group, but it keeps its environment.
        while strays := _marked(marker):
            for pid in strays:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
    process.wait()


def _marked(marker: str) -> list[int]:
    """The running processes that have this marker. Only Linux can tell."""
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"{_MARKER}={marker}".encode() in (path / "environ").read_bytes():
                found.append(int(path.name))
    return found


def _start_of(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(limits.UPLOAD_BYTES)
