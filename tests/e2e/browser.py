"""Finds a Chromium or Chrome. Run as a module, it exits with 1 if there is none."""

import os
import shutil
import sys

from playwright.sync_api import sync_playwright

INSTALLED = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_browser(chromium):
    candidates = [os.environ.get("CHROME_PATH", ""), *INSTALLED, chromium.executable_path]
    return next(filter(None, map(shutil.which, candidates)), None)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        found = find_browser(playwright.chromium)
    sys.exit(0 if found else 1)
