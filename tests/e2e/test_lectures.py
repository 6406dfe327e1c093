"""The lectures, on a server."""

import pytest
from playwright.sync_api import expect

from tests.e2e.pages import follow, press

IS_CLIPPED = """() => [...document.querySelectorAll(
  "#board, #pseudocode, #sentence, .arrays table, .comparison")]
  .map((part) => part.getBoundingClientRect())
  .some((box) => box.top < 0 || box.bottom > innerHeight || box.right > innerWidth)"""


@pytest.mark.parametrize("name", ["Pentominoes", "T blocks"])
def test_a_lecture_by_clicker_alone_with_nothing_clipped(page, name):
    page.goto("/")
    follow(page, "Teach")
    follow(page, f"Lecture: {name}")
    titles = []
    for step in range(1, int(page.locator("#stepper input[type=range]").get_attribute("max")) + 1):
        press(page, "PageDown")
        expect(page.locator("#frame")).to_have_attribute("data-step", str(step))
        assert not page.evaluate(IS_CLIPPED), step
        titles.append(page.inner_text("h1"))
    expect(page.locator("#slide header")).to_contain_text("The end")
    assert {"The well is an array", "The collision test", "Your turn"} <= {*titles}
    expect(page.locator(".first-wrong")).to_have_count(1)


def test_a_stepping_key_hides_the_panel_under_a_resting_mouse(page):
    page.goto("/lectures/t-blocks")
    page.hover(".presenter-tools")
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "1")
    press(page, "PageDown")
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "0", timeout=1_000)
