"""Present: one run, large, for a clicker."""

import pytest
from playwright.sync_api import expect

from tests.e2e.pages import (
    expect_address,
    expect_well,
    is_in_view,
    prepare_for_routes,
    press,
)
from tests.support import CYCLE, T_SAMPLE, TWO_ROWS


def test_a_clicker_walks_through_appear_land_and_clear(page, link_to):
    page.goto(link_to(TWO_ROWS) + "?step=4&view=present")
    sentence = page.locator("#sentence")
    for words in ("G appears", "G stops here", "are full"):
        press(page, "PageDown")
        expect(sentence).to_contain_text(words)
    expect_well(page, ["#" * 10] * 2, "clearing")
    press(page, "PageDown")
    expect_well(page, [".....#....", "....##....", "....##...."])
    press(page, "PageUp", "PageUp", "PageUp")
    expect(sentence).to_contain_text("G appears")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
@pytest.mark.parametrize("moves", [T_SAMPLE, CYCLE], ids=["t-blocks", "pentominoes"])
def test_the_presented_board_fills_the_screen(page, link_to, moves, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(link_to(moves) + "?step=6&view=present")
    assert page.locator("#board").bounding_box()["height"] >= 0.9 * height
    assert page.evaluate("document.documentElement.scrollHeight") == height


def test_full_screen_the_qr_code_and_leaving(page, link_to):
    page.goto(link_to(T_SAMPLE))
    press(page, "End")
    expect_address(page, "?step=6")
    page.get_by_role("link", name="Present").click()
    page.wait_for_url("**view=present")
    for count in (1, 0):
        press(page, "f")
        expect(page.locator(":fullscreen")).to_have_count(count)
    press(page, "q")
    expect(page.get_by_role("dialog")).to_contain_text("--host 0.0.0.0")
    press(page, "Escape", "ArrowLeft")
    expect_address(page, "?step=5&view=present")
    press(page, "Escape")
    expect_address(page, "?step=5")


def test_the_qr_code_stops_play_and_never_shows_an_old_answer(page, link_to):
    prepare_for_routes(page)
    page.goto(link_to(CYCLE) + "?view=present")
    press(page, "Space", "q")
    expect(page.get_by_role("dialog")).to_contain_text("--host")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    page.route("**/qr?*", lambda route: route.abort())
    press(page, "Escape", "q")
    expect(page.get_by_role("dialog")).to_contain_text("there is no code")


def test_the_presenters_tools_show_when_the_mouse_moves(page, link_to):
    page.goto(link_to(CYCLE) + "?step=6&view=present")
    expect(page.locator("#sentence")).to_contain_text("from drop")
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "0")
    page.mouse.move(100, 100)
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "1")


EIGHT = "name = 'Eight'\nwidth = 9\nheight = 9\nclears_rows = true\n[pieces]\nL = [{}]".format(
    ", ".join(['"#.\\n#.\\n#.\\n##"', '"...#\\n####"'] * 4)
)


def test_present_shows_all_eight_rotations(page, client, link_to):
    key = client.post("/games", data={"text": EIGHT}).location.split("/")[2]
    page.goto(link_to("L r7 c0", game=key) + "?view=algorithm&as=present&at=2")
    figures = page.locator(".arrays figure")
    expect(figures).to_have_count(8)
    assert all(is_in_view(page, each) for each in figures.all())
