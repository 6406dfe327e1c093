"""Small screens."""

import pytest
from playwright.sync_api import expect

from tests.e2e.pages import (
    is_in_view,
    press,
)
from tests.support import CYCLE, T_SAMPLE


@pytest.mark.parametrize("view", ["", "algorithm"])
def test_on_a_phone_no_sentence_moves_the_buttons(page, link_to, view):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{link_to(CYCLE)}?view={view}")
    places = set()
    for step in range(1, 13):
        press(page, "ArrowRight")
        expect(page.locator("#frame")).to_have_attribute("data-step", str(step))
        places.add(page.locator("#play").bounding_box()["y"])
    assert len(places) == 1


def test_on_a_phone_the_editor_opens_in_sight(page, link_to):
    page.set_viewport_size({"width": 390, "height": 664})
    page.goto(link_to(CYCLE))
    page.get_by_text("Edit the moves").click()
    expect(page.get_by_role("button", name="Run again")).to_be_in_viewport()


def test_on_a_phone_what_is_needed_is_in_view(page, link_to):
    page.set_viewport_size({"width": 390, "height": 664})
    page.goto(link_to(CYCLE) + "?step=2&view=build")
    assert is_in_view(page, page.get_by_role("button", name="Drop"))
    page.goto("/games/pentominoes/edit")
    page.get_by_role("textbox").fill("width = 0")
    page.get_by_role("button", name="Play it").click()
    expect(page.locator("#problems")).to_be_in_viewport(ratio=0.9)
    page.set_viewport_size({"width": 374, "height": 440})
    page.goto(link_to(CYCLE) + "?step=2&view=embed")
    assert all(is_in_view(page, page.locator(each)) for each in ("#board", ".transport", "#exits"))
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(link_to(CYCLE) + "?step=2&view=algorithm")
    board = page.locator("#board").bounding_box()
    assert board["width"] > 300
    assert page.locator(".seeking").bounding_box()["y"] > board["y"] + board["height"]


@pytest.mark.parametrize("moves", [T_SAMPLE, CYCLE], ids=["t-blocks", "pentominoes"])
@pytest.mark.parametrize("size", [(390, 844), (844, 390), (667, 375), (1280, 600)], ids=str)
def test_the_board_is_large_readable_and_in_view(page, link_to, moves, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(link_to(moves))
    page.locator("#moves button").last.click()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
    box = page.locator("#board").bounding_box()
    assert max(box["width"] / size[0], box["height"] / size[1]) > 0.8
    number = page.locator("#board .well th").first
    assert number.evaluate("(th) => parseFloat(getComputedStyle(th).fontSize)") >= 11


@pytest.mark.parametrize("game", ["t-blocks", "pentominoes"])
def test_on_a_phone_the_tools_cover_neither_a_slides_well_nor_its_sentence(page, game):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"/lectures/{game}?step=4")
    tools = page.locator(".presenter-tools").bounding_box()
    for part in ("#board", "#sentence"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= tools["y"], part
