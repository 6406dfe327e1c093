"""The server's memory as it sees more and more different links."""

import re
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.figures import Figure, ratio
from benchmarks.subjects import largest_run, long_game, serving
from game.builtin import built_in_game
from game.replay.links import link_to_moves


def measure() -> Iterator[Figure]:
    subjects = {
        "200-move runs": (built_in_game("pentominoes"), long_game(200), 10_000),
        "5,000-move runs of the largest game": (*largest_run(5_000), 40),
    }
    for name, (game, moves, count) in subjects.items():
        with serving() as (port, pid):
            connection, peaks = HTTPConnection("127.0.0.1", port), []
            for number in range(1, count + 1):
                link = link_to_moves(game, moves, name=str(number))
                query = f"step={number % len(moves)}"
                connection.request("GET", f"/runs/{link}?{query}")
                response = connection.getresponse()
                assert response.read()
                assert response.status == 200
                if number in (count // 2, count):
                    peaks.append(_peak_megabytes(pid))
        measure = f"The server's peak memory after {count:,} different {name}, against half as many"
        yield ratio(measure, peaks[1], peaks[0], 1.2, "MB")


def _peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1_024
