from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import expect_address, expect_well, follow, press
from tests.support import TWO_ROWS

WELLS = naive.wells(naive.PENTOMINOES, TWO_ROWS.splitlines())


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
