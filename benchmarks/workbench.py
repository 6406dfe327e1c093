"""A round on the workbench, and typing there."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import chromium, mean_press
from benchmarks.figures import Figure, milliseconds, ratio, within_a_frame
from benchmarks.grading import RIGHT_PROGRAM
from benchmarks.subjects import DROPWELL, PENTOMINOES, serving
from dropwell.programs.compiler import command_of

ROUNDS = 9
_WATCH_NEXT_ROUND = """() => { window.shown = new Promise((resolve) => {
  let start;
  addEventListener("submit", () => (start = performance.now()), { once: true, capture: true });
  result.addEventListener("htmx:afterSwap", () => resolve(performance.now() - start));
}) }"""


def measure() -> Iterator[Figure]:
    command = [DROPWELL, "serve", "--port", "0", "--run-programs"]
    with serving(command) as (port, _), chromium() as browser:
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{port}/programs")
        page.get_by_label("Mine").check()
        page.wait_for_selector("#verdict")
        on_the_page = min(_round(page, number) for number in range(ROUNDS))
        name = "From Ctrl-Enter to a right program's result on the own moves, against a shell"
        yield ratio(name, on_the_page, _in_a_shell(page.input_value("#box-moves")), 10)

        _type(page, "\n".join((RIGHT_PROGRAM.lines * 10)[:1_000]))
        yield within_a_frame("Typing, in 1,000 lines", mean_press(page, "x", "input"))


def _type(page: Page, source: str) -> None:
    page.click(".source-pane .cm-content")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def _round(page: Page, number: int) -> float:
    _type(page, f"{RIGHT_PROGRAM.text}/* {number} */\n")
    page.evaluate(_WATCH_NEXT_ROUND)
    page.keyboard.press("Control+Enter")
    taken = float(page.evaluate("window.shown"))
    page.wait_for_selector("#workbench:not(.edited)")
    return taken


def _in_a_shell(moves: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, RIGHT_PROGRAM.name).write_bytes(RIGHT_PROGRAM.code)
        Path(folder, "moves").write_text(moves)
        line = f"{command_of(PENTOMINOES)} -o program && ./program moves"
        run = partial(
            subprocess.run, ["sh", "-c", line], cwd=folder, capture_output=True, check=True
        )
        return min(milliseconds(run) for _ in range(ROUNDS))
