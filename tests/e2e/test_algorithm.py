import pytest
from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import expect_address, expect_well, follow, press
from tests.support import TWO_ROWS

WELLS = naive.wells(naive.PENTOMINOES, TWO_ROWS.splitlines())
IS_CLIPPED = """() => [...document.querySelectorAll(
  "#board, #pseudocode, #sentence, .arrays table, .comparison")]
  .map((part) => part.getBoundingClientRect())
  .some((box) => box.top < 0 || box.bottom > innerHeight || box.right > innerWidth)"""


def test_over_loops_into_them_and_back_with_an_address_for_each(page, link_to):
    page.goto(link_to(TWO_ROWS) + "?step=1&rows=top")
    follow(page, "Algorithm")
    current = page.locator("#pseudocode [aria-current]")
    press(page, *["PageDown"] * 6)
    expect(page.locator("#sentence")).to_contain_text("well[11][2] is filled: the test fails")
    press(page, "ArrowUp")
    expect(current).to_contain_text("row ← row + 1")
    expect_address(page, "?step=1&at=82&view=algorithm")
    page.reload()
    follow(page, "Put row 0 at the bottom")
    expect(current).to_contain_text("row ← row - 1")
    follow(page, "Present")
    press(page, "ArrowDown")
    expect(page.locator("#sentence")).to_contain_text("well[0][2] is filled")
    press(page, *["PageUp"] * 6)
    expect_address(page, "?step=1&view=algorithm&rows=bottom&as=present")
    press(page, "ArrowRight", "ArrowRight")
    expect_well(page, WELLS[3])
    press(page, "Escape")
    expect_address(page, "?step=3&view=algorithm&rows=bottom")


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
