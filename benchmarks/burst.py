"""Stepping while 30 students press Check, six download cases and four send programs."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

from benchmarks.figures import Figure, milliseconds
from benchmarks.grading import WRONG_PROGRAM
from benchmarks.subjects import (
    DROPWELL,
    PENTOMINOES,
    address,
    fetch,
    largest_run,
    long_game,
    send_program,
    serving,
    verdict_on,
)
from game.engine.squares import lowest, without
from game.formats.outputs import well_text
from game.replay.links import link_to_moves
from game.replay.playback import wells_after

CHECKS, DOWNLOADS, PROGRAMS = 30, 6, 4


def _nearly_right_well() -> str:
    """Return a well with one square out of place, which no known mistake explains."""
    well = wells_after(PENTOMINOES, long_game(5_000))[-1]
    return well_text(PENTOMINOES, without(well, lowest(well)) | PENTOMINOES.grid.ceiling >> 2)


def measure() -> Iterator[Figure]:
    command = [DROPWELL, "serve", "--port", "0", "--run-programs"]
    with serving(command) as (port, _), ThreadPoolExecutor(CHECKS + DOWNLOADS + PROGRAMS) as pool:
        run, game = address(long_game(5_000)), link_to_moves(largest_run(0)[0], [])
        check = partial(verdict_on, port, run, _nearly_right_well())
        idle = check()
        yield Figure(
            "Checking 5,000 moves when no mistake matches", f"{milliseconds(check):,.0f} ms"
        )
        fetch(port, run)

        checks = [pool.submit(check) for _ in range(CHECKS)]
        others = [pool.submit(fetch, port, f"/games/{game}/cases.zip") for _ in range(DOWNLOADS)]
        others += [pool.submit(send_program, port, WRONG_PROGRAM) for _ in range(PROGRAMS)]
        steps, numbers = [], count()
        while not all(each.done() for each in checks + others):
            steps.append(milliseconds(fetch, port, f"{run}?step={next(numbers)}"))
            time.sleep(0.1)
        assert all(each.result() for each in others)

    yield Figure(
        f"The worst step while {CHECKS} such checks, {DOWNLOADS} downloads of the largest game's "
        f"cases and {PROGRAMS} programs are under way",
        f"{max(steps):.0f} ms, of {len(steps)} steps",
        "under 250 ms",
        max(steps) < 250,
    )
    differing = sum(each.result() != idle for each in checks)
    name = "Their verdicts that differ from the idle server's"
    yield Figure(name, f"{differing} of {CHECKS}", "none", not differing)
