"""Finds a Chromium or Chrome. Run as a module, it exits with 1 if there is none."""

import os
import shutil
import sys

from playwright.sync_api import sync_playwright

# The headless shell is the same Chromium without its window, which takes a fifth of a test's time.
INSTALLED = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
# Each window would build its address bar from web pages, which takes as long as most tests.
_ADDRESS_BAR = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI"]
# This flag replaces Playwright's own list, so what it needs from that is repeated.
_FEATURES_OFF = [*_ADDRESS_BAR, "PaintHolding", "RenderDocument", "Translate", "OptimizationHints"]
QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
    "--enable-bfcache",  # The headless shell has the back/forward cache only on request.
    f"--disable-features={','.join(_FEATURES_OFF)}",
]


def find_browser(chromium):
    candidates = [os.environ.get("CHROME_PATH", ""), *INSTALLED, chromium.executable_path]
    return next(filter(None, map(shutil.which, candidates)), None)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        found = find_browser(playwright.chromium)
    sys.exit(0 if found else 1)
