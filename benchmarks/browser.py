"""From a key press to the painted board, in Chromium."""

import random
import shutil
import sys
from collections.abc import Iterator
from statistics import mean

from flask import Flask, render_template_string
from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure, ratio
from benchmarks.subjects import address, long_game, serving
from dropwell.app import create_app
from dropwell.web.server import serve_forever

PRESSES = 150
BARE_PAGE = """<!doctype html>
<meta name="htmx-config" content='{"includeIndicatorStyles": false, "defaultSettleDelay": 0}'>
<script src="{{ url_for('static', filename='vendor/htmx.min.js') }}"></script>
<div hx-get="/empty" hx-trigger="keydown from:body"></div>
"""
# A message posted from an animation frame arrives once that frame has been painted.
WATCH_NEXT_PRESS = """() => { window.painted = new Promise((resolve) => {
  let start;
  addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
  document.addEventListener("htmx:afterSwap", () => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now() - start);
    channel.port2.postMessage(null);
  }), { once: true });
}) }"""


def app_with_bare_page() -> Flask:
    app = create_app()
    app.add_url_rule("/empty", "empty", lambda: "")
    app.add_url_rule("/bare", "bare", lambda: render_template_string(BARE_PAGE))
    return app


def measure() -> Iterator[Figure]:
    with serving([sys.executable, "-m", __name__]) as (port, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(base_url=f"http://127.0.0.1:{port}")
        for length in (200, 5_000):
            run = f"{address(long_game(5_000)[:length])}?step={length - PRESSES - 10}"
            times = [_mean_press(page, path) for path in (run, "/bare", run, "/bare")]
            name = f"Key press to painted board, {length:,} moves, against an empty htmx swap"
            yield ratio(name, mean(times[::2]), mean(times[1::2]), 1.5)


def _mean_press(page: Page, path: str) -> float:
    """The mean, since frames come every 17 ms and a median would jump between them."""
    page.goto(path)
    times = []
    for _ in range(PRESSES):
        page.evaluate(WATCH_NEXT_PRESS)
        page.wait_for_timeout(random.uniform(40, 57))  # at any moment within a frame
        page.keyboard.press("ArrowRight")
        times.append(float(page.evaluate("window.painted")))
    return mean(times)


if __name__ == "__main__":
    serve_forever(app_with_bare_page(), "127.0.0.1", 0)
