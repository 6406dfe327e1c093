"""Results for programs that are not finished: alone, and beside an impatient student."""

import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from threading import Event
from urllib.parse import urlencode

from benchmarks.figures import Figure, milliseconds, ratio
from benchmarks.subjects import DROPWELL, PENTOMINOES, serving
from dropwell.programs.compiler import command_of
from dropwell.programs.sources import Source, read_source
from dropwell.web.workers import BROWSER_COOKIE

_WEEK_FOLDER = Path(__file__).parent.parent / "tests/cases/week"
WEEK = {path.stem: read_source(path) for path in sorted(_WEEK_FOLDER.glob("[0-9]*.c"))}
ENDLESS = WEEK["29-falls"]._replace(
    code=WEEK["29-falls"].code.replace(
        b"    fclose(moves);", b"    for (;;) {}\n    fclose(moves);"
    )
)


def measure() -> Iterator[Figure]:
    with serving([DROPWELL, "serve", "--port", "0", "--run-programs"]) as (port, _):
        send_round(port, WEEK["40-clears"])
        on_the_page = [
            min(milliseconds(send_round, port, source) for _ in range(2))
            for source in WEEK.values()
        ]
        in_a_shell = median(map(_in_a_shell, WEEK.values()))
        name = f"The median result for {len(WEEK)} versions of a growing program, against a shell"
        yield ratio(name, median(on_the_page), in_a_shell, 10)

        usual = partial(milliseconds, send_round, port, WEEK["29-falls"])
        alone, is_over = median(usual() for _ in range(9)), Event()
        with ThreadPoolExecutor(1) as pool:
            pool.submit(_press_again_and_again, port, is_over)
            beside = median(usual() for _ in range(25))
            is_over.set()
        name = "A result while someone runs an endless loop three times a second, against alone"
        yield ratio(name, beside, alone, 2)


def send_round(port: int, source: Source, browser: str = "one", patience: float = 60) -> int | None:
    """Send what the workbench sends. Return the status, or None if the answer takes too long."""
    form = urlencode({"source": source.text, "game": "pentominoes", "input": "case"})
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "HX-Request": "true",
        "Cookie": f"{BROWSER_COOKIE}={browser}",
    }
    with closing(HTTPConnection("127.0.0.1", port, patience)) as connection, suppress(TimeoutError):
        connection.request("POST", "/programs", form, headers)
        return connection.getresponse().status
    return None


def _press_again_and_again(port: int, is_over: Event) -> None:
    while not is_over.is_set():
        send_round(port, ENDLESS, "impatient", 1 / 3)


def _in_a_shell(source: Source) -> float:
    """Time building a source and running it on one move. It may not build, or may not end."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pentominoes.c").write_bytes(source.code)
        Path(folder, "moves").write_text("G r0 c0\n")
        line = f"{command_of(PENTOMINOES)} -o program && timeout 2 ./program moves"
        run = partial(subprocess.run, ["sh", "-c", line], cwd=folder, capture_output=True)
        return min(milliseconds(run) for _ in range(3))
