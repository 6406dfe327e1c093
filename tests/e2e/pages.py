"""What a user does and sees, for the browser tests."""

import re
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support import DROPWELL

READ_ROWS = """([selector, state]) => [...document.querySelectorAll(selector)].map((row) =>
  [...row.querySelectorAll("td")].map((td) => (td.classList.contains(state) ? "#" : ".")).join(""))
"""
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll("main *")]
  .filter((each) => each.checkVisibility() && !each.closest(".unseen, .presenter-tools"))
  .filter((each) => [...each.childNodes].some((node) => node.data?.trim()))
  .map((each) => parseFloat(getComputedStyle(each).fontSize)).filter(Boolean))"""
FILE_IN_HAND = """([text, name]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], name));
  return transfer;
}"""


@contextmanager
def serving(*flags, **options):
    """Start a server, and yield its address and its process, whose `own_address` has the key."""
    command = [DROPWELL, "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            server.own_address = re.search(r"http\S+", server.stdout.readline())[0]
            yield address, server
        finally:
            server.terminate()


def squares(page, state="filled", rows="table#board tbody.well tr"):
    """Rows from the top, with `#` where a square has the class `state`."""
    return page.evaluate(READ_ROWS, [rows, state])


def expect_well(page, expected, state="filled"):
    """Wait for the well to show `expected`, which may leave out empty rows at the top."""
    deadline = time.monotonic() + 10
    while True:
        found = squares(page, state)
        padded = ["." * len(expected[0])] * (len(found) - len(expected)) + expected
        if found == padded or time.monotonic() > deadline:
            break
        page.wait_for_timeout(20)
    assert found == padded


def expect_address(page, query):
    expect(page).to_have_url(re.compile(re.escape(query) + "$"), timeout=15_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def upload(page, path):
    page.goto("/")
    page.set_input_files("input[type=file]", path)
    expect(page.locator("#board")).to_be_visible()


def drop_file(page, text, name="tetris1.txt"):
    transfer = page.evaluate_handle(FILE_IN_HAND, [text, name])
    page.dispatch_event("h1", "drop", {"dataTransfer": transfer})


def choose(page, text, name="moves.txt"):
    data = text.encode() if isinstance(text, str) else text
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "a/b", "buffer": data})


def follow(page, name, role="link"):
    """Click something that leads to another page, and wait for that page."""
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def go_back(page):
    """Go back, and wait in a way that suits a cached page too, which has no `load` event."""
    page.go_back(wait_until="commit")
    page.wait_for_function("() => document.readyState === 'complete'")


def go_forward(page):
    page.go_forward(wait_until="commit")
    page.wait_for_function("() => document.readyState === 'complete'")


def slow_down(page, milliseconds):
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools.send("Network.emulateNetworkConditions", {**conditions, "latency": milliseconds})


def prepare_for_routes(page):
    """Call before `goto` in a test that adds a route to the loaded page.

    Chromium starts intercepting only when the page finds time, and a request can get past first.
    """
    page.route("**/never-requested", lambda route: route.abort())


def box(page):
    """Return the textarea, which has the same text as the editor that may lie over it."""
    return page.locator("textarea[data-draft]")


def unfold(page):
    """Show the player's further controls."""
    page.locator("#more:not([open]) summary").click()


def square(page, column, row):
    return page.locator("#board .well tr").nth(-1 - row).locator("td").nth(column)


def is_in_view(page, locator):
    box, size = locator.bounding_box(), page.viewport_size
    is_across = box["x"] >= 0 and box["x"] + box["width"] <= size["width"] + 1
    return is_across and box["y"] >= 0 and box["y"] + box["height"] <= size["height"] + 1
