"""One run of a program on a moves file, as the exercise says, and how it ended."""

import os
import re
import shutil
import signal
import zlib
from collections.abc import Sequence

from dropwell.programs.sandbox.bubblewrap import DISK_BYTES
from dropwell.programs.sandbox.client import (
    FILE_BYTES,
    MEMORY_BYTES,
    PROCESSES,
    Process,
    ProcessResult,
)
from dropwell.programs.sandbox.errors import MachineError
from game.engine.rules import Game
from game.errors import InputError
from game.observing.observer import Outcome, Symptom
from game.observing.workarounds import Feed
from game.wording import quoted

_KEPT_OF_A_HANG, _KEPT_OF_ERRORS = 2_000, 4_000  # These count characters.
_KILLED = 9
_ENTER = b"\n"
_FATAL_SIGNALS = (4, 6, 7, 8, 11)  # A shell passes these on as 128 + N.
# Windows gives a crash as a status: 0xC..., or that of an abort or a trap. -1 is 0xFFFFFFFF.
_WINDOWS_ERROR, _WINDOWS_EXCEPTIONS = 0xC, (0x40000015, 0x80000001, 0x80000002, 0x80000003)
_PAUSED = re.compile(r"dropwell-paused (\d+\.\d+)\Z")  # pauses.c prints this.
_UNCAUGHT = re.compile(
    r"^(Traceback \(most recent|Exception in thread|panic: |\w*Error\b)|panicked at", re.M
)
_AT_A_LIMIT = {
    "time": (Symptom.HANG, "does not end within {seconds:g} s"),
    "output": (Symptom.HANG, "prints more than the limit of 1 MB"),
    "memory": (Symptom.MEMORY, f"uses more than the limit of {MEMORY_BYTES >> 20} MB of memory"),
    "processes": (Symptom.CRASH, f"reaches the limit of {PROCESSES} processes"),
    "disk": (Symptom.CRASH, f"writes more than the limit of {DISK_BYTES >> 20} MB to disk"),
    "file size": (Symptom.CRASH, f"makes a file larger than the limit of {FILE_BYTES >> 20} MB"),
}


def process_for(game: Game, command: Sequence[str], feed: Feed, seconds: float) -> Process:
    """Describe one run of a program on one moves file.

    Unless the game fixes the file's name, it gets one that a program cannot guess.
    """
    content = feed.text.encode()
    name = game.build.input_file or f"m{zlib.crc32(content) % 10_000:04}.txt"
    arguments = [name] if feed.as_argument or not game.build.input_file else []
    files = dict.fromkeys(filter(None, (name, feed.file_name)), content)
    return Process(
        [*command, *arguments], files, seconds, content if feed.on_standard_input else _ENTER
    )


def outcome_of(result: ProcessResult, seconds: float, is_c: bool = True) -> Outcome:
    """Return how a run went. `seconds` is the limit that it had."""
    symptom, cause = _ending(result, seconds, is_c)
    paused = _PAUSED.search(result.errors)
    return Outcome(
        result.output[:_KEPT_OF_A_HANG] if symptom is Symptom.HANG else result.output,
        _PAUSED.sub("", result.errors)[-_KEPT_OF_ERRORS:],
        symptom,
        cause,
        result.status,
        None if result.files_read is None else any(result.files_read),
        result.read_keyboard,
        was_stopped=result.limit_passed in ("time", "memory"),
        met_a_limit=result.limit_passed in ("processes", "disk", "file size"),
        has_paused=bool(paused and float(paused[1])),
        pauses_too_long=bool(paused and float(paused[1]) > seconds),
    )


def _ending(result: ProcessResult, seconds: float, is_c: bool) -> tuple[Symptom | None, str]:
    """Return how a run went wrong, if it did. An exit status alone does not count."""
    number = -result.status
    if result.limit_passed:
        symptom, cause = _AT_A_LIMIT[result.limit_passed]
        return symptom, cause.format(seconds=seconds)
    if not is_c and not result.output and result.status - 128 in _FATAL_SIGNALS:
        number = result.status - 128
    if is_c and number == _KILLED:
        raise MachineError("The program was killed from outside, as by a machine with no memory.")
    if number > 0:
        return Symptom.CRASH, f"crashes ({signal.strsignal(number) or f'signal {number}'})"
    if result.status in _WINDOWS_EXCEPTIONS or result.status >> 28 == _WINDOWS_ERROR:
        return Symptom.CRASH, f"crashes (status {result.status:#x})"
    if not is_c and result.status and _UNCAUGHT.search(result.errors):
        last = [
            line for line in result.errors.splitlines() if re.search("Error|Exception|panic", line)
        ]
        return Symptom.CRASH, f"crashes with {quoted(last[-1])}" if last else "crashes"
    return None, ""


def locate(game: Game, command: Sequence[str]) -> list[str]:
    """Return the command with its files named in full, since it will run in other folders."""
    program = shutil.which(command[0]) or shutil.which(os.path.join(".", command[0]))
    if not program:
        raise InputError(f"there is no program {quoted(command[0])} that can be run.")
    return [os.path.abspath(program)] + [
        os.path.abspath(word) if os.path.exists(word) and word != game.build.input_file else word
        for word in command[1:]
    ]
