"""What a user does on the workbench."""

import re

from playwright.sync_api import expect

from tests.e2e.pages import choose
from tests.programs import changed_code


def settle(page):
    """Wait for the result."""
    expect(page.locator("#workbench:not(.edited) #verdict")).to_be_attached(timeout=60_000)
    expect(page.locator(".running")).to_have_count(0, timeout=60_000)


def a_round(page):
    return page.expect_response(re.compile(r"/programs?$"), timeout=60_000)


def send(page, style, *changes, by=choose):
    name, code = changed_code(style, *changes)
    with a_round(page):
        by(page, code, name)
    settle(page)


def type_in(page, code):
    page.click(".source-pane .cm-content")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def write(page, code):
    type_in(page, code)
    with a_round(page):
        page.keyboard.press("Control+Enter")
    settle(page)
