"""Stepping through a program: whose well is found, and how quick the page is."""

import gzip
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import chromium, mean_press
from benchmarks.figures import Figure, milliseconds, ratio, within_a_frame
from benchmarks.grading import RIGHT_PROGRAM
from benchmarks.mutants import program
from benchmarks.subjects import DROPWELL, PENTOMINOES, fetch, serving
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.source.tracing.tracer import trace
from game.engine.well import row_pictures
from game.formats.movefile import as_written
from game.teaching.samples import sample_moves

FURTHER_PROGRAMS = sorted((Path(__file__).parent / "further").glob("*/*.c"))


def measure() -> Iterator[Figure]:
    yield from wells_found()
    with serving([DROPWELL, "serve", "--port", "0", "--run-programs"]) as (port, _):
        four = as_written(sample_moves(PENTOMINOES)[:4])
        form = {"game": "pentominoes", "moves": four, "source": RIGHT_PROGRAM.text}
        size = len(gzip.compress(fetch(port, "/programs/steps", **form))) / 1_000
        yield Figure(
            "A recording of four moves, compressed", f"{size:.0f} kB", "under 200 kB", size < 200
        )
        with chromium() as browser:
            yield from _on_the_page(browser.new_page(), port)


def wells_found() -> Iterator[Figure]:
    traces = [
        trace(Settings(game), source, find_compiler(), sample_moves(game))
        for _, source, game in map(program, FURTHER_PROGRAMS)
    ]
    found = sum(
        t.last_well == row_pictures(t.game.grid, t.drops[-1].well, "#", ".") for t in traces
    )
    wrong = sum(bool(each.wrong) for each in traces)
    measure, total = "Further right programs whose well is found", len(traces)
    yield Figure(measure, f"{found} of {total}", "15 in 16", found / total >= 15 / 16)
    yield Figure("Those with a wrong step", f"{wrong} of {total}", "none", not wrong)


def _on_the_page(page: Page, port: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, RIGHT_PROGRAM.name)
        path.write_bytes(RIGHT_PROGRAM.code)
        grade = partial(subprocess.run, [DROPWELL, "grade", path], capture_output=True)
        grading, opening = min(milliseconds(grade) for _ in range(5)), []
        for _ in range(5):
            page.goto(f"http://127.0.0.1:{port}/programs")
            page.evaluate("sessionStorage.clear()")
            page.reload()
            page.set_input_files("input[type=file]", path)
            page.wait_for_selector("#verdict")
            page.wait_for_selector(".htmx-request", state="detached")
            opening.append(milliseconds(_open_the_steps, page))
    measure = "From the click to a program's first step, against `dropwell grade`"
    yield ratio(measure, min(opening) / 1_000, grading / 1_000, 3, "s")
    for where, start, key in (("first", "Home", "ArrowDown"), ("last", "End", "ArrowUp")):
        page.keyboard.press(start)
        measure = f"Key press to painted board, in a program's {where} steps"
        yield within_a_frame(measure, mean_press(page, key, "step"))


def _open_the_steps(page: Page) -> None:
    page.get_by_role("button", name="Step through").first.click()
    page.wait_for_function("() => document.querySelector('#stepper-view[data-step]')")
