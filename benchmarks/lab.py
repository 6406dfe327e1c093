"""Sixty students who each press Run every half minute, and one more who steps through a run."""

import os
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

from benchmarks.figures import Figure, milliseconds
from benchmarks.rounds import ENDLESS, WEEK, send_round
from benchmarks.subjects import DROPWELL, address, fetch, long_game, serving
from dropwell.programs.sources import Source

STUDENTS, IN_ENDLESS_LOOPS, ROUNDS, ROUND_SECONDS = 60, 3, 4, 30
_LARGE_CLASS, _MOST_LOAD = 200, 0.7


def measure() -> Iterator[Figure]:
    command = [DROPWELL, "serve", "--port", "0", "--run-programs"]
    chance = random.Random(0)
    # Each student goes through some versions of the week, apart from the one that never ends.
    growing = [source for name, source in WEEK.items() if name != "11-no-ampersand"]
    starts = [
        chance.randrange(len(growing) - ROUNDS + 1) for _ in range(STUDENTS - IN_ENDLESS_LOOPS)
    ]
    work = [[ENDLESS] * ROUNDS] * IN_ENDLESS_LOOPS + [growing[n : n + ROUNDS] for n in starts]
    with serving(command) as (port, _), ThreadPoolExecutor(STUDENTS) as pool:
        run, steps = address(long_game(200)), list[float]()
        fetch(port, run)
        busy_before = _busy_seconds()
        students = [
            pool.submit(_student, port, number, sources, chance.uniform(0, ROUND_SECONDS))
            for number, sources in enumerate(work)
        ]
        while not all(each.done() for each in students):
            steps.append(milliseconds(fetch, port, f"{run}?step={len(steps) % 200}"))
            time.sleep(0.25)
        each_round = (_busy_seconds() - busy_before) / (STUDENTS * ROUNDS)

    waits = [wait for student in students for wait in student.result()]
    others = waits[IN_ENDLESS_LOOPS * ROUNDS :]
    in_time = sum(wait <= 3 for wait in waits)
    yield Figure(
        f"A lab of {STUDENTS} who each press Run every {ROUND_SECONDS} s, {IN_ENDLESS_LOOPS} of "
        "them on an endless loop: results within 3 s",
        f"{in_time} of {len(waits)}",
        "19 in 20",
        20 * in_time >= 19 * len(waits),
    )
    result = f"a median of {median(others):.2f} s; 19 in 20 in {quantiles(others, n=20)[-1]:.2f} s"
    yield Figure("The results of programs that end", result)
    yield Figure("Those of the endless ones", f"a median of {median(waits[: -len(others)]):.1f} s")
    cores = _LARGE_CLASS * each_round / ROUND_SECONDS / _MOST_LOAD
    yield Figure(
        f"The processor time of a round, and the cores for {_LARGE_CLASS} at {_MOST_LOAD:.0%} load",
        f"{each_round:.2f} s; {cores:.1f} cores",
    )
    worst = max(steps)
    yield Figure("The worst step meanwhile", f"{worst:.0f} ms", "under 250 ms", worst < 250)


def _student(port: int, number: int, sources: Sequence[Source], delay: float) -> list[float]:
    """Return the wait for each result. One is given up at the next Run, as on the page."""
    first, waits = time.perf_counter() + delay, []
    for count, source in enumerate(sources):
        start = first + count * ROUND_SECONDS
        time.sleep(max(0, start - time.perf_counter()))
        status = send_round(port, source, f"student-{number}", ROUND_SECONDS)
        waits.append(time.perf_counter() - start if status == 200 else ROUND_SECONDS)
    return waits


def _busy_seconds() -> float:
    """Return the processor time that the whole machine has used."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")
