import pytest

from tests.e2e.browser import QUIET_FLAGS, find_browser
from tests.e2e.pages import serving


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, browser_type):
    browser = find_browser(browser_type)
    if not browser:
        pytest.fail("No browser found. Install one: python -m playwright install chromium")
    return {**browser_type_launch_args, "executable_path": browser, "args": QUIET_FLAGS}


@pytest.fixture(scope="session")
def site():
    with serving() as (address, _):
        yield address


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
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    assert faults == []
