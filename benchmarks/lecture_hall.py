"""300 students on open loopback connections to one server, two steps a second each."""

import asyncio
import random
import re
import time
from collections.abc import Iterator
from itertools import count, islice
from statistics import quantiles

from benchmarks.figures import Figure
from benchmarks.subjects import address, find_game, serving

STUDENTS = 300
STEPS = 40
STEP_SECONDS = 0.5
ARRIVAL_SECONDS = 5
PATIENCE_SECONDS = 5  # an answer later than this is an error, which also bounds the test


def measure() -> Iterator[Figure]:
    games = (find_game(200, seed) for seed in count())
    different = list(islice((address(moves) for moves in games if len(moves) == 200), STUDENTS))
    for name, runs in (("one run", different[:1] * STUDENTS), ("300 different runs", different)):
        with serving() as (port, _):
            times = asyncio.run(_lecture(port, runs))
        errors, percentiles = STUDENTS * STEPS - len(times), quantiles(times, n=100)
        yield Figure(
            f"300 students, two steps a second, on {name} of 200 moves",
            f"{errors} errors in {STUDENTS * STEPS:,} steps; "
            f"p50 {percentiles[49]:.1f} ms, p95 {percentiles[94]:.1f} ms",
            "no errors",
            errors == 0,
        )


async def _lecture(port: int, runs: list[str]) -> list[float]:
    """The milliseconds that each good step took. A student who meets an error stops."""
    times: list[float] = []
    await asyncio.gather(*(_student(port, run, times) for run in runs), return_exceptions=True)
    return times


async def _student(port: int, run: str, times: list[float]) -> None:
    async def fetch(path: str, due: float, headers: str = "") -> None:
        request = (
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n{headers}\r\n"
        )
        writer.write(request.encode())
        async with asyncio.timeout(due + PATIENCE_SECONDS - time.perf_counter()):
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"Content-Length: (\d+)", head)[0]))
        assert head.startswith(b"HTTP/1.1 200")

    await asyncio.sleep(random.uniform(0, ARRIVAL_SECONDS))
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        await fetch(run, time.perf_counter())
        due, first = time.perf_counter(), random.randrange(200 - STEPS)
        for step in range(first, first + STEPS):
            due += STEP_SECONDS
            await asyncio.sleep(due - time.perf_counter())
            await fetch(f"{run}?step={step}&frame=0&listed=0", due, "HX-Request: true\r\n")
            # From when it was due, so that a server that falls behind cannot hide it.
            times.append((time.perf_counter() - due) * 1_000)
    finally:
        writer.close()
