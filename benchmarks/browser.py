"""From a key press to the painted board, in Chromium, on loopback and on a slow link."""

import random
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import mean

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.figures import Figure, milliseconds, ratio, within_a_frame
from benchmarks.subjects import address, long_game, serving

PRESSES = 100
SLOW_MILLISECONDS = 150
STEPPING = {
    "drops": ("", "ArrowRight", "ArrowLeft"),
    "rows": ("", "ArrowDown", "ArrowUp"),
    "the algorithm's lines": ("algorithm", "ArrowDown", "ArrowUp"),
}
# A message posted from an animation frame arrives once that frame has been painted.
WATCH_NEXT_PRESS = """(shown) => { window.painted = new Promise((resolve) => {
  let start;
  addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
  document.addEventListener(shown, () => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now() - start);
    channel.port2.postMessage(null);
  }), { once: true });
}) }"""


def measure() -> Iterator[Figure]:
    with serving() as (port, _), chromium() as browser:
        site = f"http://127.0.0.1:{port}"
        yield from _on_loopback(browser, site)
        yield from _on_a_slow_link(browser, site)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


def _on_loopback(browser: Browser, site: str) -> Iterator[Figure]:
    for length in (200, 5_000):
        url = f"{site}{address(long_game(5_000)[:length])}?step={length - PRESSES - 10}"
        times = []
        for _ in range(3):
            with _opened(browser, url) as page:
                times.append(mean_press(page, "ArrowRight"))
        yield within_a_frame(f"Key press to painted board, {length:,} moves", mean(times))


def _on_a_slow_link(browser: Browser, site: str) -> Iterator[Figure]:
    link = f"on a {SLOW_MILLISECONDS} ms link, against loopback"
    for name, (view, *keys) in STEPPING.items():
        url = f"{site}{address(long_game(300))}?step=150&view={view}"
        for way, key in zip(("forward", "back"), keys, strict=True):
            times = []
            for latency in (SLOW_MILLISECONDS, 0) * 2:
                with _opened(browser, url, latency) as page:
                    times.append(mean_press(page, key))
            slow, quick = mean(times[::2]), mean(times[1::2])
            yield ratio(f"Key press to painted board {link}: {name}, {way}", slow, quick, 1.2)

    times = []
    for latency in (SLOW_MILLISECONDS, 0):
        with _opened(browser, site + address(long_game(200)[:10]), latency) as page:
            times.append(milliseconds(_play_to_the_end, page) / 1_000)
    yield ratio(f"Playing ten drops {link}", times[0], times[1], 1.1, "s")


@contextmanager
def _opened(browser: Browser, url: str, latency: int = 0) -> Iterator[Page]:
    """Open a page with an empty cache, and yield it a second after it has loaded."""
    with browser.new_context() as context:
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        devtools.send("Network.emulateNetworkConditions", {**unlimited, "latency": latency})
        page.goto(url)
        page.wait_for_timeout(1_000)
        yield page


def mean_press(page: Page, key: str, event: str = "frame") -> float:
    """Return the mean milliseconds that a key press takes to show.

    Frames come every 17 ms, so a median would jump between them.
    """
    times = []
    for _ in range(PRESSES):
        page.evaluate(WATCH_NEXT_PRESS, event)
        page.wait_for_timeout(random.uniform(40, 57))  # at any moment within a frame
        page.keyboard.press(key)
        times.append(float(page.evaluate("window.painted")))
    return mean(times)


def _play_to_the_end(page: Page) -> None:
    page.keyboard.press(" ")
    page.wait_for_selector('#frame[data-step="10"]', timeout=120_000)
