"""Running a program on moves files as the exercise says, with little time for endless runs."""

import os
import re
import shutil
import signal
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from dropwell.programs.allowance import Allowance
from dropwell.programs.forking import run_forked
from dropwell.programs.sandbox.bubblewrap import DISK_BYTES
from dropwell.programs.sandbox.client import (
    FILE_BYTES,
    MEMORY_BYTES,
    Process,
    ProcessResult,
    Sandbox,
)
from dropwell.programs.sandbox.errors import MachineError
from game.engine.rules import Game
from game.errors import InputError
from game.observing.observer import Outcome, OutOfTimeError, Symptom
from game.observing.workarounds import Feed
from game.wording import quoted

# After one timeout, a run gets this share of the limit, or this many times the slowest that ended.
_HURRIED_SHARE, _SHARE_FOR_MANY_TURNS, _SLOWEST_TIMES = 1 / 125, 1 / 8, 6
_LINES_PER_SHARE = 300
# Once one move has filled the memory, a run is stopped here: filling it again takes half a second.
_HURRIED_BYTES = MEMORY_BYTES // 16
_SHORT_FILE_LINES = 30
_FEWEST_FORKED = 4  # runs; fewer save nothing
_KEPT_OF_A_HANG, _KEPT_OF_ERRORS = 2_000, 4_000  # characters
_KILLED = 9
_ENTER = b"\n"
_FATAL_SIGNALS = (4, 6, 7, 8, 11)  # which a shell passes on as 128 + N
# Windows gives a crash as a status: 0xC..., or that of an abort or a trap. -1 is 0xFFFFFFFF.
_WINDOWS_ERROR, _WINDOWS_EXCEPTIONS = 0xC, (0x40000015, 0x80000001, 0x80000002, 0x80000003)
_UNCAUGHT = re.compile(
    r"^(Traceback \(most recent|Exception in thread|panic: |\w*Error\b)|panicked at", re.M
)


def process_for(game: Game, command: Sequence[str], feed: Feed, seconds: float) -> Process:
    """One run on one file. Unless the game fixes the file's name, that cannot be guessed."""
    content = feed.text.encode()
    name = game.build.input_file or f"m{zlib.crc32(content) % 10_000:04}.txt"
    arguments = [name] if feed.as_argument or not game.build.input_file else []
    files = dict.fromkeys(filter(None, (name, feed.file_name)), content)
    return Process(
        [*command, *arguments], files, seconds, content if feed.on_standard_input else _ENTER
    )


class Runner:
    """Remembers every outcome. Once one run has not ended, the others get far less time."""

    def __init__(
        self,
        sandbox: Sandbox,
        allowance: Allowance,
        game: Game,
        command: Sequence[str],
        seconds: float,
        is_c: bool,
        environment: Mapping[str, str] = {},
    ) -> None:
        self._sandbox, self._game, self._command = sandbox, game, command
        self._seconds, self._is_c = seconds, is_c
        self.allowance, self._environment = allowance, environment
        self._outcomes: dict[Feed, Outcome] = {}
        self._hurried: set[Feed] = set()
        self._timeouts, self._memory = 0, MEMORY_BYTES
        self._slowest: float | None = 0.002 if is_c else None  # of the runs that ended
        self.on_run: Callable[[], None] = lambda: None

    def __call__(self, feed: Feed) -> Outcome:
        if feed not in self._outcomes:
            self._outcomes[feed] = self._run(feed, self._limit(feed))
        return self._outcomes[feed]

    def run_ahead(self, texts: Sequence[str], library: bytes) -> None:
        """Forks the runs on these moves files, and remembers their outcomes.

        One that does not end properly is left to be run by itself, and so are those after it.
        """
        new = [text for text in dict.fromkeys(texts) if Feed(text) not in self._outcomes]
        if len(new) < _FEWEST_FORKED or self._timeouts or not (library and self._slowest):
            return
        first = self._process(Feed(new[0]), min(self._seconds, self._slowest * len(new)))
        results = run_forked(partial(self.allowance.run, self._sandbox), first, new, library)
        for text, result in zip(new, results, strict=False):
            self._outcomes[Feed(text)] = self._outcome(result, first)
            self.on_run()

    def again(self, feed: Feed) -> Outcome:
        """A new run, whose outcome is not remembered."""
        return self._run(feed, self._seconds)

    def confirms(self, feed: Feed) -> bool:
        """Whether a run that was hurried still does not end when it is given proper time."""
        with suppress(OutOfTimeError):
            if feed in self._hurried:
                self._outcomes[feed] = self._run(feed, self._seconds / 2)
            return self(feed).symptom is Symptom.HANG
        return False

    def _limit(self, feed: Feed) -> float:
        if not self._timeouts:
            return self._seconds
        if self._slowest is None:  # nothing has ended yet, so there is no telling how long is long
            return self._seconds if self._timeouts == 1 else self._seconds * _HURRIED_SHARE / 2
        share = _SHARE_FOR_MANY_TURNS if re.search(r"\d{5}", feed.text) else _HURRIED_SHARE
        usual = max(self._seconds * share, _SLOWEST_TIMES * self._slowest)
        return min(self._seconds, usual * (1 + feed.text.count("\n") / _LINES_PER_SHARE))

    def _process(self, feed: Feed, seconds: float) -> Process:
        process = process_for(self._game, self._command, feed, seconds)
        return process._replace(environment=self._environment, memory=self._memory)

    def _run(self, feed: Feed, seconds: float) -> Outcome:
        process = self._process(feed, seconds)
        result = self.allowance.run(self._sandbox, process)
        self.on_run()
        if result.limit_passed == "memory" and self._is_c and feed.text.count("\n") == 1:
            self._memory = _HURRIED_BYTES
        if result.limit_passed == "time":
            self._timeouts += seconds == self._seconds
            if seconds < self._seconds / 2:
                self._hurried.add(feed)
        elif not result.limit_passed and feed.text.count("\n") < _SHORT_FILE_LINES:
            self._slowest = max(self._slowest or 0, result.seconds)
        return self._outcome(result, process)

    def _outcome(self, result: ProcessResult, process: Process) -> Outcome:
        symptom, cause = self._ending(result, process)
        read_file = None if result.files_read is None else any(result.files_read)
        output = result.output[:_KEPT_OF_A_HANG] if symptom is Symptom.HANG else result.output
        return Outcome(
            output,
            result.errors[-_KEPT_OF_ERRORS:],
            symptom,
            cause,
            result.status,
            read_file,
            result.read_keyboard,
        )

    def _ending(self, result: ProcessResult, process: Process) -> tuple[Symptom | None, str]:
        """How a run went wrong, if it did. An exit status alone does not count."""
        number, seconds = -result.status, process.seconds
        if result.limit_passed:
            return {
                "time": (
                    Symptom.HANG,
                    f"does not end within {seconds:g} s"
                    if seconds == self._seconds
                    else "does not end",
                ),
                "output": (Symptom.HANG, "prints more than the limit of 1 MB"),
                "memory": (Symptom.MEMORY, _memory_cause(process.memory)),
                "disk": (
                    Symptom.CRASH,
                    f"writes more than the limit of {DISK_BYTES >> 20} MB to disk",
                ),
                "file size": (
                    Symptom.CRASH,
                    f"makes a file larger than the limit of {FILE_BYTES >> 20} MB",
                ),
            }[result.limit_passed]
        if not self._is_c and not result.output and result.status - 128 in _FATAL_SIGNALS:
            number = result.status - 128
        if self._is_c and number == _KILLED:
            raise MachineError(
                "The program was killed from outside, as by a machine with no memory."
            )
        if number > 0:
            return Symptom.CRASH, f"crashes ({signal.strsignal(number) or f'signal {number}'})"
        if result.status in _WINDOWS_EXCEPTIONS or result.status >> 28 == _WINDOWS_ERROR:
            return Symptom.CRASH, f"crashes (status {result.status:#x})"
        if not self._is_c and result.status and _UNCAUGHT.search(result.errors):
            last = [
                line
                for line in result.errors.splitlines()
                if re.search("Error|Exception|panic", line)
            ]
            return Symptom.CRASH, f"crashes with {quoted(last[-1])}" if last else "crashes"
        return None, ""


def _memory_cause(stopped_at: int) -> str:
    """A run that was stopped early is not said to have passed the limit itself."""
    limit = f"the limit of {MEMORY_BYTES >> 20} MB"
    if stopped_at == MEMORY_BYTES:
        return f"uses more than {limit} of memory"
    return f"uses more than {stopped_at >> 20} MB of memory (on another input, more than {limit})"


def locate(game: Game, command: Sequence[str]) -> list[str]:
    """The command with its files named in full, since it will run in other folders."""
    program = shutil.which(command[0]) or shutil.which(os.path.join(".", command[0]))
    if not program:
        raise InputError(f"there is no program {quoted(command[0])} that can be run.")
    return [os.path.abspath(program)] + [
        os.path.abspath(word) if os.path.exists(word) and word != game.build.input_file else word
        for word in command[1:]
    ]
