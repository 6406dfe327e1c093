"""Students on open loopback connections to one server, two steps a second each."""

import asyncio
import html
import random
import re
import time
import zlib
from collections.abc import Iterator
from statistics import quantiles

from benchmarks.figures import Figure
from benchmarks.subjects import PENTOMINOES, find_game, serving
from dropwell.web.player.batches import SIZE
from dropwell.web.server.serving import allow_many_connections
from game.replay.links import link_to_moves

MOVES = 200
STEP_SECONDS = 0.5
ARRIVAL_SECONDS = 80
LECTURE_SECONDS = 95
PATIENCE_SECONDS = 5  # an answer later than this is an error, which also bounds the test
STEPS_AHEAD = 14  # as in lookahead.js


def measure() -> Iterator[Figure]:
    allow_many_connections()
    games = [game for seed in range(40) if len(game := find_game(MOVES, seed)) == MOVES]
    links = [link_to_moves(PENTOMINOES, games[n % len(games)], name=str(n)) for n in range(1_000)]
    for name, chosen in (("one run", links[:1] * 3_000), ("a run of their own", links)):
        with serving() as (port, _):
            times, errors = asyncio.run(_lecture(port, chosen))
        percentiles = quantiles(times, n=100)
        yield Figure(
            f"{len(chosen):,} students, two steps a second, each on {name}",
            f"{errors} errors in {len(times):,} requests; "
            f"p50 {percentiles[49]:.0f} ms, p95 {percentiles[94]:.0f} ms",
            "no errors, p95 under 100 ms",
            not errors and percentiles[94] < 100,
        )


async def _lecture(port: int, links: list[str]) -> tuple[list[float], int]:
    """Return the milliseconds that each request took, and how many students an error stopped."""
    times: list[float] = []
    students = (_student(port, link, times) for link in links)
    endings = await asyncio.gather(*students, return_exceptions=True)
    return times, sum(ending is not None for ending in endings)


async def _student(port: int, link: str, times: list[float]) -> None:
    """Send the requests that one student's player sends during a lecture."""

    async def fetch(path: str, due: float, headers: str = "HX-Request: true\r\n") -> bytes:
        request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n{headers}"
        writer.write(f"{request}\r\n".encode())
        async with asyncio.timeout(due + PATIENCE_SECONDS - time.perf_counter()):
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.findall(rb"(?i)Content-Length: (\d+)", head)[0]))
        assert head.startswith(b"HTTP/1.1 200")
        # From when it was due, so that a server that falls behind cannot hide it.
        times.append((time.perf_counter() - due) * 1_000)
        return body

    end = time.perf_counter() + LECTURE_SECONDS
    await asyncio.sleep(random.uniform(0, ARRIVAL_SECONDS))
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        page = zlib.decompress(await fetch(f"/runs/{link}", time.perf_counter(), ""), 31).decode()
        frames, due = html.unescape(re.findall('data-frames="(.*?)"', page)[0]), time.perf_counter()
        for query in ("steps=0", f"steps={MOVES - MOVES % SIZE}", "step=0&ticks=0"):
            await fetch(f"{frames}&{query}", due)
        for first in range(SIZE, MOVES, SIZE):
            wanted = due + (first - STEPS_AHEAD) * STEP_SECONDS
            if wanted < end:
                await asyncio.sleep(wanted - time.perf_counter())
                await fetch(f"{frames}&steps={first}", wanted)
    finally:
        writer.close()
