"""One position in every view, and no action that the user did not take."""

import pytest
from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import expect_address, expect_well, follow, prepare_for_routes, press, unfold
from tests.e2e.test_hands_on import OVERHANG, square
from tests.support import CYCLE, T_SAMPLE

WELLS = naive.wells(naive.PENTOMINOES, CYCLE.splitlines())


def test_the_middle_of_a_drop_goes_through_every_view(page, link_to):
    page.goto(link_to(CYCLE) + "?step=4&view=present")
    press(page, "ArrowDown", "ArrowDown", "ArrowDown")
    expect_address(page, "?step=4&frame=3&view=present")
    with page.expect_navigation():
        press(page, "Escape")
    page.reload()
    follow(page, "Share")
    expect(page.locator("#shown")).to_contain_text("Drop 5 of 12")
    expect(page.locator("#snippet")).to_contain_text("step=4&amp;frame=3")
    for name in ("Worksheet", "Check", "Predict", "What if?", "Watch"):
        follow(page, name)
    expect_address(page, "?step=4&frame=3")


def test_a_what_if_starts_with_the_move_in_hand_and_leads_back(page, link_to):
    page.goto(link_to(CYCLE, name="cycle.in") + "?step=5")
    follow(page, "What if?")
    expect(page.locator(".move")).to_have_text("M r1 c0")
    expect_well(page, WELLS[4])
    press(page, "Enter", "n", "Enter", "Backspace", "Backspace", "Backspace")
    expect(page.locator(".move")).to_have_text("G r2 c8")
    page.reload()
    expect_well(page, WELLS[3])
    follow(page, "Back to cycle.in, drop 5")
    expect(page.locator(".count")).to_contain_text("Drop 5 of 12")


def test_a_double_click_or_a_selection_drops_no_extra_piece(page, link_to):
    page.goto(link_to("", game="pentominoes") + "?view=build")
    square(page, 0, 9).dblclick()
    page.get_by_role("button", name="Drop", exact=True).dblclick()
    expect(page.locator(".count")).to_contain_text("2 drops")
    page.locator("#sentence").hover()
    page.mouse.down()
    square(page, 6, 9).hover()
    page.mouse.up()
    page.get_by_role("button", name="Right").click()
    expect(page.locator(".move")).to_have_text("B r0 c1")  # the passing mouse did not move it
    expect(page.locator(".count")).to_contain_text("2 drops")


def test_predict_records_only_guesses_and_keeps_them_across_tabs(page, link_to):
    page.goto(link_to(OVERHANG) + "?view=predict")
    press(page, "Enter", "Enter", *["ArrowDown"] * 8)
    square(page, 7, 5).hover()
    page.get_by_role("button", name="Check").dblclick()
    expect(page.locator("#sentence")).to_contain_text("Right.")
    page.get_by_role("button", name="Next piece").dblclick()
    expect_address(page, "?step=1&view=predict")
    for name in ("Share", "Watch", "Predict"):
        follow(page, name)
    expect(page.locator("#tally")).to_contain_text("1 of 1")
    page.get_by_role("button", name="Start again").click()
    expect(page.locator("#tally")).to_contain_text("0 of 0")


def test_the_qr_code_stops_play_and_never_shows_an_old_answer(page, link_to):
    prepare_for_routes(page)
    page.goto(link_to(CYCLE) + "?view=present")
    press(page, "Space", "q")
    expect(page.get_by_role("dialog")).to_contain_text("--host")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    page.route("**/qr?*", lambda route: route.abort())
    press(page, "Escape", "q")
    expect(page.get_by_role("dialog")).to_contain_text("there is no code")


def test_keys_still_step_after_any_control(page, link_to):
    page.goto(link_to(CYCLE))
    unfold(page)
    page.get_by_role("spinbutton").fill("7")
    press(page, "Enter", "ArrowRight")
    expect_address(page, "?step=8")
    page.get_by_label("Speed").focus()
    press(page, "ArrowRight")
    expect_address(page, "?step=9")
    page.get_by_text("Edit the moves").click()
    page.get_by_role("button", name="Keys").click()
    press(page, "Escape", "Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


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


def test_the_presenters_tools_show_when_the_mouse_moves(page, link_to):
    page.goto(link_to(CYCLE) + "?step=6&view=present")
    expect(page.locator("#sentence")).to_contain_text("from drop")
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "0")
    page.mouse.move(100, 100)
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "1")
