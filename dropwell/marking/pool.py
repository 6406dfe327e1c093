"""Grading every submission that has not been graded yet, on all cores."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import islice
from typing import NamedTuple

from dropwell.marking.folder import Folder
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.records import Record, Task, record_of
from dropwell.marking.sources import write_sources
from dropwell.processes import new_pool
from dropwell.programs.archives import read_contents
from dropwell.programs.machine import require_working_machine
from dropwell.programs.sandbox.errors import MachineError
from dropwell.programs.sources import Source, UnmarkableError
from dropwell.programs.submission import choose_source
from game.builtin import game_named
from game.engine.rules import Game
from game.errors import InputError
from game.wording import printable

_log = logging.getLogger(__name__)


class Tried(NamedTuple):
    """A submission that has been tried. Its record, if it has one, is stored in the folder."""

    submission: Submission
    flags: list[str]
    fingerprint: str = ""
    code_digest: str = ""  # Line ends do not change it.
    has_wrong_name: bool = False
    is_unmarkable: bool = False  # Then the fault is not the student's.


def try_all(
    submissions: Sequence[Submission],
    task_for: Callable[[Source], Task],
    game: Game,
    folder: Folder,
    workers: int,
    show: Callable[[float], None],
) -> tuple[list[Tried], int]:
    """Grade every submission, and return what became of each and how many had to be run."""
    tried: list[Tried] = []
    started: set[str] = set()

    def tasks() -> Iterator[Task]:
        """Yield a task for each program that must be run.

        Each is read only when a worker is free, so a large class needs no more memory.
        """
        for submission in submissions:
            each, source = _prepare(submission, game, folder)
            task = task_for(source) if source else None
            tried.append(each._replace(fingerprint=task.fingerprint) if task else each)
            if task and task.fingerprint not in started and not _is_settled(folder, task):
                started.add(task.fingerprint)
                yield task

    failures = {}
    for done, (task, record) in enumerate(_records(tasks(), workers), 1):
        if isinstance(record, Record):
            folder.remember(task.fingerprint, record)
        else:
            cause = str(record) if isinstance(record, MachineError) else printable(repr(record))
            failures[task.fingerprint] = (
                f"It has no mark, since Dropwell failed on it twice: {cause}"
            )
        show((len(tried) - len(started) + done) / len(submissions))
    return [_failed(each, failures.get(each.fingerprint)) for each in tried], len(started)


def _failed(tried: Tried, failure: str | None) -> Tried:
    """Return the submission as one that cannot be marked, if Dropwell has failed on it."""
    if not failure:
        return tried
    flags = [*tried.flags, failure]
    return Tried(tried.submission, flags, code_digest=tried.code_digest, is_unmarkable=True)


def _is_settled(folder: Folder, task: Task) -> bool:
    """Return whether a stored record can stand for this task.

    A program that only the clock has stopped may do better on a quieter machine.
    """
    record = folder.recall(task.fingerprint)
    return record is not None and not record.standing.met_the_clock


def _prepare(submission: Submission, game: Game, folder: Folder) -> tuple[Tried, Source | None]:
    """Pick the program out of a submission's latest attempt that has one."""
    refusals: list[InputError] = []
    for entries in (submission.entries, *submission.earlier):
        contents = read_contents(entries)
        write_sources(folder, submission, contents.files)
        try:
            source, flags = choose_source(contents, [game])
            break
        except UnmarkableError as error:
            return Tried(submission, [*submission.flags, str(error)], is_unmarkable=True), None
        except InputError as error:
            refusals.append(error)
    else:
        return Tried(submission, [*submission.flags, str(refusals[0])]), None
    if refusals:
        flags.insert(
            0, f"An earlier attempt was marked, since the latest has no program. {refusals[0]}"
        )
    code = "\n".join(line.rstrip() for line in source.lines).strip()
    digest = hashlib.sha256(repr((code, sorted(source.headers.values()))).encode()).hexdigest()
    return Tried(
        submission, [*submission.flags, *flags], "", digest, source.is_misnamed_for(game)
    ), source


def _records(tasks: Iterator[Task], workers: int) -> Iterator[tuple[Task, Record | BaseException]]:
    """Yield each task with its record, and try a task that fails once more, by itself.

    Raise MachineError if a known program then fails too.
    """
    for task, record in _attempts(tasks, workers):
        if isinstance(record, BaseException):
            _log.info("trying %s again", task.source.name, exc_info=record)
            [(task, record)] = _attempts(iter([task]), workers=1)
        if isinstance(record, BaseException):
            require_working_machine(task.confinement, task.compiler, game_named(task.game_text))
        yield task, record


def _attempts(tasks: Iterator[Task], workers: int) -> Iterator[tuple[Task, Record | BaseException]]:
    """Run the tasks on the workers, and yield each with its record or its exception.

    The death of a worker fails the tasks that are under way, and the rest go on.
    """
    running: dict[Future[Record], Task] = {}
    pool = new_pool(workers)
    try:
        while True:
            for task in islice(tasks, workers - len(running)):
                try:
                    future = pool.submit(record_of, task)
                except BrokenExecutor:
                    pool = new_pool(workers)
                    future = pool.submit(record_of, task)
                running[future] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.exception() or future.result()
    finally:
        pool.shutdown(kill_workers=bool(running))  # Nobody wants to wait for an endless loop.
