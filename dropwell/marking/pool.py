"""Grading every submission that has not been graded yet, on all cores."""

import logging
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from itertools import islice
from typing import NamedTuple

from dropwell.marking.folder import Folder
from dropwell.marking.lms.downloads import Submission
from dropwell.marking.records import Record, Task, record_of
from dropwell.processes import become_worker, is_verbose
from dropwell.programs.archives import read_contents
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.submission import choose_source
from game.engine.rules import Game
from game.errors import InputError
from game.scoring.cases import cases_of
from game.wording import printable

_log = logging.getLogger(__name__)


class MarkingRun(NamedTuple):
    game: Game
    seed: int
    confinement: Confinement
    workers: int


class Tried(NamedTuple):
    """A submission whose record, if it has one, is in the folder."""

    submission: Submission
    fingerprint: str
    flags: list[str]
    has_wrong_name: bool = False


def try_all(
    marking: MarkingRun,
    submissions: Sequence[Submission],
    folder: Folder,
    show: Callable[[float], None],
) -> tuple[list[Tried], int]:
    """What became of each submission, and how many programs had to be run."""
    tried: list[Tried] = []
    started: set[str] = set()

    def tasks() -> Iterator[Task]:
        """Read only as fast as the workers take them, so a large class needs no more memory."""
        for submission in submissions:
            each, task = _prepare(marking, submission)
            tried.append(each)
            if task and each.fingerprint not in started and not folder.recall(each.fingerprint):
                started.add(each.fingerprint)
                yield task

    cases_of(marking.game, marking.seed)  # once, where the workers are forked from this process
    failures = {}
    for done, (task, record) in enumerate(_records(tasks(), marking.workers), 1):
        if isinstance(record, Record):
            folder.remember(task.fingerprint, record)
        else:
            failures[task.fingerprint] = printable(repr(record))
        show((len(tried) - len(started) + done) / len(submissions))
    for each in tried:
        if each.fingerprint in failures:
            each.flags.append(f"Dropwell failed on this program: {failures[each.fingerprint]}")
    return tried, len(started)


def _prepare(marking: MarkingRun, submission: Submission) -> tuple[Tried, Task | None]:
    try:
        source, flags = choose_source(read_contents(submission.entries), [marking.game])
    except InputError as error:
        return Tried(submission, "", [*submission.flags, str(error)]), None
    task = Task(source, marking.game.text, marking.seed, marking.confinement)
    flags = [*submission.flags, *flags]
    return Tried(submission, task.fingerprint, flags, source.is_misnamed_for(marking.game)), task


def _records(tasks: Iterator[Task], workers: int) -> Iterator[tuple[Task, Record | BaseException]]:
    """Each task with its record. A task that fails is tried once more, by itself."""
    for task, record in _attempts(tasks, workers):
        if isinstance(record, BaseException):
            _log.info("trying %s again", task.source.name, exc_info=record)
            yield from _attempts(iter([task]), 1)
        else:
            yield task, record


def _attempts(tasks: Iterator[Task], workers: int) -> Iterator[tuple[Task, Record | BaseException]]:
    """Keeps each worker busy. The death of one fails all that are under way, and the rest go on."""
    running: dict[Future[Record], Task] = {}
    pool = _new_pool(workers)
    try:
        while True:
            for task in islice(tasks, workers - len(running)):
                try:
                    future = pool.submit(record_of, task)
                except BrokenExecutor:
                    pool = _new_pool(workers)
                    future = pool.submit(record_of, task)
                running[future] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.exception() or future.result()
    finally:
        if running:  # interrupted: nobody wants to wait for an endless loop
            for worker in multiprocessing.active_children():
                worker.terminate()
        pool.shutdown()


def _new_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(workers, initializer=become_worker, initargs=(is_verbose(),))
