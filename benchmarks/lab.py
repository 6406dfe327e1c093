"""Sixty students who each press Run every half minute, and one more who steps through a run."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection
from statistics import median, quantiles
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.figures import Figure, milliseconds
from benchmarks.mutants import Mutant
from benchmarks.slips import SLIPS
from benchmarks.subjects import DROPWELL, address, fetch, long_game, serving
from game.formats.movefile import as_written
from game.observing.samples import sample_of

STUDENTS, ROUNDS, ROUND_SECONDS = 60, 4, 30
_HEADERS = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}


class Round(NamedTuple):
    output_seconds: float
    report_seconds: float | None  # None if the next Run came first
    is_refused: bool


def measure() -> Iterator[Figure]:
    command = [DROPWELL, "serve", "--port", "0", "--run-programs"]
    programs = [slip.mutant() for slip in random.Random(0).sample(SLIPS, STUDENTS)]
    with serving(command) as (port, _), ThreadPoolExecutor(STUDENTS) as pool:
        run, steps = address(long_game(200)), list[float]()
        fetch(port, run)
        students = [pool.submit(_student, port, program) for program in programs]
        while not all(each.done() for each in students):
            steps.append(milliseconds(fetch, port, f"{run}?step={len(steps) % 200}"))
            time.sleep(0.25)
    rounds = [each for student in students for each in student.result()]
    refused = sum(each.is_refused for each in rounds)
    slow = quantiles([each.output_seconds for each in rounds], n=20)[-1]
    reports = [each.report_seconds for each in rounds if each.report_seconds]
    yield Figure(
        f"A lab of {STUDENTS} who each press Run every {ROUND_SECONDS} s: their own output",
        f"{refused} of {len(rounds)} refused; 19 in 20 within {slow:.2f} s",
        "none; 2 s",
        not refused and slow <= 2,
    )
    result = f"{len(reports)} of {len(rounds)}, after a median of {median(reports):.1f} s"
    yield Figure("Their reports that come before the next Run", result)
    worst = max(steps)
    yield Figure("The worst step meanwhile", f"{worst:.0f} ms", "under 250 ms", worst < 250)


def _student(port: int, program: Mutant) -> list[Round]:
    """Sends what the workbench sends, and gives a report up at the next Run, as that does."""
    moves = as_written(sample_of(program.game)[:3])
    form = urlencode({"source": program.source.text, "game": program.game.slug, "moves": moves})
    post, rounds = partial(_status, port, form), []
    first = time.perf_counter() + random.uniform(0, ROUND_SECONDS)
    for start in (first + number * ROUND_SECONDS for number in range(ROUNDS)):
        time.sleep(max(0, start - time.perf_counter()))
        output = post("/programs/output", start + ROUND_SECONDS)
        seconds = time.perf_counter() - start
        report = post("/programs", start + ROUND_SECONDS)
        report_seconds = time.perf_counter() - start if report == 200 else None
        rounds.append(Round(seconds, report_seconds, output != 200 or report not in (200, None)))
    return rounds


def _status(port: int, form: str, path: str, until: float) -> int | None:
    patience = max(0.01, until - time.perf_counter())
    with closing(HTTPConnection("127.0.0.1", port, patience)) as connection, suppress(TimeoutError):
        connection.request("POST", path, form, _HEADERS)
        return connection.getresponse().status
    return None
