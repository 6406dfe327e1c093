"""What a user does on the workbench."""

from playwright.sync_api import expect

from tests.e2e.pages import choose
from tests.programs import changed_code


def settle(page):
    """Waits for the output and the report."""
    expect(page.locator("#workbench:not(.edited) #own-verdict")).to_be_attached(timeout=60_000)
    expect(page.locator(".htmx-request")).to_have_count(0, timeout=60_000)


def send(page, style, *changes, by=choose):
    name, code = changed_code(style, *changes)
    with page.expect_response("**/programs/output"):
        by(page, code, name)
    settle(page)


def type_in(page, code):
    page.click(".source-pane .cm-content")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def write(page, code):
    type_in(page, code)
    with page.expect_response("**/programs/output"):
        page.keyboard.press("Control+Enter")
    settle(page)
