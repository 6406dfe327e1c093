"""Server time for a step, the weight of a page, and the length of a link."""

import re
import sys
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from statistics import median

from flask import Flask
from werkzeug.test import EnvironBuilder

from benchmarks.figures import Figure, milliseconds, ratio
from benchmarks.subjects import address, largest_run, long_game, serving
from dropwell.app import create_app
from game.builtin import built_in_game
from game.replay.links import link_to_moves

STEP_HEADERS = {"HX-Request": "true", "Accept-Encoding": "gzip"}
Timer = Callable[[str], float]


def empty_app() -> Flask:
    app = Flask(__name__)
    app.get("/")(lambda: "")
    return app


def measure() -> Iterator[Figure]:
    run = address(long_game(5_000))
    serve_empty = (
        "from benchmarks import pages; from dropwell.web.server import serve_forever as serve; "
    )
    with (
        serving() as (port, _),
        serving(
            [sys.executable, "-c", f"{serve_empty}serve(pages.empty_app(), '127.0.0.1', 0)"]
        ) as (
            empty_port,
            _,
        ),
    ):
        ways = {
            "through waitress": (_over_http(port), _over_http(empty_port)),
            "in the WSGI call alone": (_in_process(create_app()), _in_process(empty_app())),
        }
        for way, (step, empty) in ways.items():
            step(run)
            pairs = [(step(_step(run, n)), empty("/")) for n in range(1_000, 3_000)]
            ours, baseline = map(median, zip(*pairs, strict=True))
            yield ratio(f"A step not seen before, against an empty route, {way}", ours, baseline, 3)

    step = ways["in the WSGI call alone"][0]
    pairs = [(step(_step(run, 5_000 - n)), step(_step(run, 100 + n))) for n in range(400)]
    late, early = map(median, zip(*pairs, strict=True))
    yield ratio("The last steps of a 5,000-move run, against early ones", late, early, 1.2)

    fresh = [address(long_game(5_000)[:-n]) for n in range(1, 6)]
    yield Figure("Opening a 5,000-move link", f"{median(map(step, fresh)):.0f} ms")
    game, moves = largest_run(5_000)
    largest = address(moves, game)
    opening, later = step(largest), median(step(_step(largest, n)) for n in range(4_900, 5_000))
    yield Figure(
        "The largest game with 5,000 moves", f"{opening:.0f} ms to open, {later:.1f} a step"
    )

    yield from (_weight(length) for length in (200, 5_000))
    for slug in ("pentominoes", "tetrominoes"):
        length = len(link_to_moves(built_in_game(slug), long_game(5_000, slug=slug)))
        name = f"The link of 5,000 {slug} that do not repeat"
        yield Figure(name, f"{length:,} characters", "under 8,000", length < 8_000)


def _step(run: str, number: int) -> str:
    return f"{run}?step={number}&frame=0&listed={(number - 1) // 500 * 500}"


def _in_process(app: Flask) -> Timer:
    def serve(environ: dict[str, object]) -> None:
        statuses = []
        b"".join(app(environ, lambda status, *_: statuses.append(status)))  # type: ignore[arg-type]
        assert statuses == ["200 OK"]

    return lambda path: milliseconds(
        serve, EnvironBuilder(path, headers=STEP_HEADERS.items()).get_environ()
    )


def _over_http(port: int) -> Timer:
    connection = HTTPConnection("127.0.0.1", port)

    def fetch(path: str) -> None:
        connection.request("GET", path, headers=STEP_HEADERS)
        response = connection.getresponse()
        response.read()
        assert response.status == 200

    return lambda path: milliseconds(fetch, path)


def _weight(length: int) -> Figure:
    client, page = create_app().test_client(), f"{address(long_game(5_000)[:length])}?step={length}"
    files = [page, *set(re.findall(r'"(/static/[^"]+)"', client.get(page).text))]
    size = sum(len(client.get(file, headers={"Accept-Encoding": "gzip"}).data) for file in files)
    name = f"A {length:,}-move run's page and its files, compressed"
    return Figure(name, f"{size / 1_000:.1f} kB", "under 60 kB", size < 60_000)
