"""Grading every submission that has not been graded yet, on all cores."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from dropwell.marking.folder import Folder
from dropwell.marking.results import Result, Task, carry_out
from dropwell.marking.submissions import Submission
from dropwell.programs.archives import read_contents
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.submission import choose_source
from game.engine.rules import Game
from game.errors import InputError
from game.scoring.cases import cases_of
from game.wording import printable


class Job(NamedTuple):
    game: Game
    seed: int
    confinement: Confinement
    workers: int


class Tried(NamedTuple):
    """A submission whose result, if it has one, is in the folder."""

    submission: Submission
    fingerprint: str
    doubts: list[str]
    has_wrong_name: bool = False


def try_all(
    job: Job, submissions: Sequence[Submission], folder: Folder, show: Callable[[float], None]
) -> tuple[list[Tried], int]:
    """Also gives how many programs had to be run."""
    tried: list[Tried] = []
    started: set[str] = set()

    def tasks() -> Iterator[Task]:
        """Read only as fast as the workers take them, so a large class needs no more memory."""
        for submission in submissions:
            each, task = _prepare(job, submission)
            tried.append(each)
            if task and each.fingerprint not in started and not folder.recall(each.fingerprint):
                started.add(each.fingerprint)
                yield task

    cases_of(job.game, job.seed)  # once, where the workers are forked from this process
    failures = {}
    with multiprocessing.Pool(job.workers, _leave_signals_to_the_parent) as pool:
        for done, (fingerprint, result) in enumerate(pool.imap_unordered(_attempt, tasks()), 1):
            if isinstance(result, Result):
                folder.remember(fingerprint, result)
            else:
                failures[fingerprint] = result
            show((len(tried) - len(started) + done) / len(submissions))
    for each in tried:
        if each.fingerprint in failures:
            each.doubts.append(f"Dropwell failed on this program: {failures[each.fingerprint]}")
    return tried, len(started)


def _prepare(job: Job, submission: Submission) -> tuple[Tried, Task | None]:
    try:
        source, doubts = choose_source(read_contents(submission.entries), [job.game])
    except InputError as error:
        return Tried(submission, "", [*submission.doubts, str(error)]), None
    task = Task(source, job.game.text, job.seed, job.confinement)
    doubts = [*submission.doubts, *doubts]
    return Tried(submission, task.fingerprint, doubts, source.is_misnamed_for(job.game)), task


def _leave_signals_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _attempt(task: Task) -> tuple[str, Result | str]:
    """One program must not stop the class, whatever it sets off."""
    try:
        return task.fingerprint, carry_out(task)
    except Exception as error:
        return task.fingerprint, printable(repr(error))
