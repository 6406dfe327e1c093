"""A short pass of the main jobs. Playwright needs its own Firefox, so Marionette drives this."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import JavascriptException, NoSuchElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests import naive
from tests.e2e.pages import READ_ROWS
from tests.programs import changed
from tests.support import CASES, CYCLE, T_SAMPLE, T_SAMPLE_OUTPUT

FIREFOX = shutil.which("firefox-esr")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Debian's firefox-esr is not installed")
# Whatever Firefox would fetch for itself goes to a proxy that is not there.
OFFLINE = {"network.proxy.type": 1} | {
    f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")
}


class Firefox:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def open(self, path):
        self.driver.navigate(self.site + path)

    def until(self, is_so):
        while_loading = (JavascriptException, NoSuchElementException)
        return Wait(self.driver, timeout=60, ignored_exceptions=while_loading).until(
            lambda _: is_so()
        )

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def press(self, *keys):
        sequence = self.driver.actions.sequence("key", "keyboard")
        for key in keys:
            sequence.key_down(key).key_up(key)
        sequence.perform()

    def expect_text(self, selector, words):
        script = "return document.querySelector(arguments[0]).textContent"
        # A script that a new page cuts short gives None.
        self.until(lambda: words in (self.driver.execute_script(script, [selector]) or ""))

    def expect_well(self, rows):
        script, query = f"return ({READ_ROWS})(arguments)", ["#board tbody.well tr", "filled"]
        self.until(lambda: self.driver.execute_script(script, query) == rows)


@pytest.fixture(scope="module")
def firefox(site, tmp_path_factory):
    # Bound and never listening, so that it is this test's own, and refuses.
    with socket.socket() as no_proxy:
        no_proxy.bind(("127.0.0.1", 0))
        ports = {
            f"network.proxy.{kind}_port": no_proxy.getsockname()[1] for kind in ("http", "ssl")
        }
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        folder = tmp_path_factory.mktemp("firefox")
        driver = Marionette(
            bin=FIREFOX,
            port=port,
            headless=True,
            prefs=OFFLINE | ports,
            workspace=str(folder),
            gecko_log=str(folder / "log"),
        )
        try:
            driver.start_session()
            driver.set_window_rect(width=1280, height=800)
            yield Firefox(driver, site)
        finally:
            driver.cleanup()


def test_uploading_stepping_reloading_and_checking(firefox):
    wells = naive.wells(naive.T_BLOCKS, T_SAMPLE.splitlines())
    firefox.open("/")
    firefox.find("input[type=file]").send_keys(str(CASES / "exact/t-sample.in"))
    firefox.expect_well(wells[0])
    firefox.press(*[Keys.ARROW_RIGHT] * 4, Keys.ARROW_LEFT)
    firefox.expect_well(wells[3])
    firefox.driver.refresh()
    firefox.expect_well(wells[3])
    assert firefox.find("#board").rect["height"] > 500

    firefox.find("#tabs [href*=check]").click()
    firefox.find("textarea[name=output]").send_keys(T_SAMPLE_OUTPUT)
    firefox.find("form:has(textarea[name=output]) button.primary").click()
    firefox.expect_text("#verdict", "Your output is right.")
    firefox.driver.go_back()
    firefox.expect_well(wells[3])


def test_the_algorithm_predicting_and_a_lecture(firefox, link_to):
    firefox.open(f"{link_to(CYCLE)}?view=algorithm")
    firefox.press(Keys.PAGE_DOWN)
    firefox.expect_text("#pseudocode [aria-current]", "read name, turns, column")
    firefox.press(Keys.END, Keys.ARROW_LEFT)
    firefox.expect_well(naive.wells(naive.PENTOMINOES, CYCLE.splitlines())[-2])

    firefox.open(f"{link_to(T_SAMPLE)}?view=predict")
    firefox.press(*[Keys.ARROW_DOWN] * 8, Keys.ENTER)
    firefox.expect_text("#sentence", "Right.")

    firefox.open("/lectures/t-blocks")
    first = firefox.find("#slide h1").text
    firefox.press(Keys.END)
    firefox.until(lambda: firefox.find("#slide h1").text != first)


def test_a_program_is_diagnosed(firefox, served, tmp_path):
    firefox.driver.navigate(served[1].own_address)
    source = changed(tmp_path, "boxes", "        clear_rows();", "")
    firefox.find("input[type=file]").send_keys(str(source))
    firefox.expect_text("[data-stage=clearing]", "Full rows do not clear yet")
