import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.e2e.browser import QUIET_FLAGS, find_browser
from tests.e2e.pages import serving
from tests.support import HAS_SANDBOX

VIOLATIONS = """async (rules) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], ...rules });
  return violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
}"""
# A theme and a width change only colours and sizes, so the other rules are run once.
OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, browser_type):
    browser = find_browser(browser_type)
    if not browser:
        pytest.fail("No browser found. Install one: python -m playwright install chromium")
    return {
        **browser_type_launch_args,
        "executable_path": browser,
        "args": QUIET_FLAGS,
        "ignore_default_args": ["--disable-back-forward-cache"],  # Users' browsers have it.
    }


@pytest.fixture(scope="session")
def served():
    with serving() as address_and_server:
        yield address_and_server


@pytest.fixture(scope="session")
def site(served):
    return served[0]


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args, site):
    return {**browser_context_args, "base_url": site, "viewport": {"width": 1280, "height": 720}}


@pytest.fixture
def page(page):
    """Every test also fails on a script error, a policy violation or a request to another host."""
    faults = []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda note: "Security Policy" in note.text and faults.append(note.text))
    page.on(
        "request",
        lambda sent: re.match("http://127.0.0.1:|file:|data:", sent.url) or faults.append(sent.url),
    )
    yield page
    assert faults == []


@pytest.fixture
def owner(page, served):
    """Return the workbench, as the person who started the server sees it."""
    page.set_default_timeout(60_000)
    page.goto(served[1].own_address.replace("/?", "/programs?"))
    if not HAS_SANDBOX:
        page.request.post("/programs/no-sandbox")
    return page


@pytest.fixture
def inspect(page):
    """Return a function that checks the page with axe, light on a laptop and dark on a phone."""

    def check():
        if not page.evaluate("Boolean(window.axe)"):
            page.evaluate(Axe().axe_script)
            page.add_init_script(Axe().axe_script)  # Later pages then need not be sent it.
        for theme, width, height, rules in (
            ("light", 1280, 720, {}),
            ("dark", 390, 844, {"runOnly": OF_LOOKS}),
        ):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate("document.documentElement.scrollWidth") == width, page.url
            assert page.evaluate(VIOLATIONS, rules) == [], (theme, page.url)

    return check
