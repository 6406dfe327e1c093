"""Server time for a step, the weight of a page, and the length of a link."""

import re
from collections.abc import Callable, Iterator
from statistics import median

from flask import Flask
from werkzeug.test import EnvironBuilder

from benchmarks.figures import Figure, milliseconds, ratio
from benchmarks.subjects import address, largest_run, long_game
from dropwell.app import create_app
from dropwell.rendering.files import release
from dropwell.web.player.batches import SIZE
from game.builtin import built_in_game
from game.replay.links import link_to_moves

STEP_HEADERS = {"Accept-Encoding": "gzip"}
Timer = Callable[[str], float]


def measure() -> Iterator[Figure]:
    run, step = address(long_game(5_000)), _in_process(create_app())
    step(run)
    pairs = [(step(_step(run, 5_000 - n)), step(_step(run, 100 + n))) for n in range(400)]
    late, early = map(median, zip(*pairs, strict=True))
    yield ratio("The last steps of a 5,000-move run, against early ones", late, early, 1.2)

    frames = f"{run}/frames?edition={release()}1&steps="
    batch = median(step(f"{frames}{first}") for first in range(0, 5_000, SIZE))
    yield Figure(f"A new batch of {SIZE} frames", f"{batch:.1f} ms", "2 ms", batch <= 2)

    fresh = [address(long_game(5_000)[:-n]) for n in range(1, 6)]
    yield Figure("Opening a 5,000-move link", f"{median(map(step, fresh)):.0f} ms")
    game, moves = largest_run(5_000)
    largest = address(moves, game)
    opening, later = step(largest), median(step(_step(largest, n)) for n in range(4_900, 5_000))
    yield Figure(
        "The largest game with 5,000 moves", f"{opening:.0f} ms to open, {later:.1f} a further page"
    )

    yield from (_weight(length) for length in (200, 5_000))
    for slug in ("pentominoes", "tetrominoes"):
        length = len(link_to_moves(built_in_game(slug), long_game(5_000, slug=slug)))
        name = f"The link of 5,000 {slug} that do not repeat"
        yield Figure(name, f"{length:,} characters", "under 8,000", length < 8_000)


def _step(run: str, number: int) -> str:
    return f"{run}?step={number}"


def _in_process(app: Flask) -> Timer:
    def serve(environ: dict[str, object]) -> None:
        statuses = []
        b"".join(app(environ, lambda status, *_: statuses.append(status)))  # type: ignore[arg-type]
        assert statuses == ["200 OK"]

    return lambda path: milliseconds(
        serve, EnvironBuilder(path, headers=STEP_HEADERS.items()).get_environ()
    )


def _weight(length: int) -> Figure:
    client, page = create_app().test_client(), f"{address(long_game(5_000)[:length])}?step={length}"
    files = [page, *set(re.findall(r'"(/static/[^"]+)"', client.get(page).text))]
    size = sum(len(client.get(file, headers={"Accept-Encoding": "gzip"}).data) for file in files)
    name = f"A {length:,}-move run's page and its files, compressed"
    return Figure(name, f"{size / 1_000:.1f} kB", "under 60 kB", size < 60_000)
