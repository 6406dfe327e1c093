"""Predict: choosing where a piece lands, and the tally."""

from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import (
    expect_address,
    expect_well,
    follow,
    go_back,
    press,
    square,
)
from tests.support import CYCLE, OVERHANG


def test_predicting_by_keyboard_keeps_a_tally(page, link_to):
    page.goto(link_to(OVERHANG) + "?view=predict")
    press(page, *["ArrowDown"] * 8)
    expect_well(page, ["#.......", "##......", "#......."], "ghost")
    expect_well(page, ["." * 8])
    press(page, "Enter")
    expect(page.locator("#sentence")).to_have_text(
        "Right. T stops here: column 0 rests on the floor."
    )
    press(page, "Enter", "ArrowDown", "Enter")
    expect(page.locator("#sentence")).to_contain_text("Not row 7, but row 2.")
    expect(page.locator("#tally")).to_contain_text("1 of 2")

    press(page, "ArrowLeft", "ArrowRight", *["ArrowDown"] * 6, "Enter")
    expect(page.locator("#sentence")).to_contain_text("Right.")
    page.reload()
    expect(page.locator("#tally")).to_contain_text("1 of 2")  # only first answers count


def test_predicting_by_pointer(page, link_to):
    page.goto(link_to(OVERHANG) + "?step=2&view=predict")
    square(page, 3, 0).click()
    expect(page.locator("#sentence")).to_contain_text("column 2 rests on the T from line 2")
    expect_well(page, ["...#....", "..###..."], "ghost")
    expect_well(page, naive.wells(naive.T_BLOCKS, OVERHANG.splitlines())[3])


def test_nothing_gives_the_answer_away(page, link_to):
    page.goto(link_to(OVERHANG) + "?step=2&frame=4")
    page.get_by_role("link", name="Predict").click()
    page.wait_for_url("**view=predict*")
    for keys in ([], ["End", "ArrowLeft"], ["Home", "PageDown", "PageDown"]):
        press(page, *keys)
        if keys:
            expect_address(page, "?step=2&view=predict")
        expect_well(page, naive.wells(naive.T_BLOCKS, OVERHANG.splitlines())[2])
        expect(page.locator("#sentence")).to_contain_text("Where does T land?")
        expect(page.locator(".ghost, .blocking, .stops, .well .falling, #moves")).to_have_count(0)


def answer_a_prediction(page, link_to):
    page.goto(f"{link_to(CYCLE)}?step=2&view=predict")
    press(page, "ArrowDown", "Enter")
    expect(page.locator("#sentence:is(.right, .wrong)")).to_be_visible()
    return page.inner_text("#sentence")


def test_an_answered_prediction_outlives_present_and_what_if(page, link_to):
    answer = answer_a_prediction(page, link_to)
    for _ in range(2):
        follow(page, "Present")
        with page.expect_navigation():
            press(page, "Escape")
        expect(page.locator("#sentence")).to_have_text(answer)
        follow(page, "What if?")
        follow(page, "Back to")
        expect(page.locator("#sentence")).to_have_text(answer)
    follow(page, "Watch")
    follow(page, "What if?")
    follow(page, "Back to")
    expect(page.locator("#moves")).to_be_visible()


def test_starting_again_is_not_undone_by_a_second_tab(page, link_to):
    other = page.context.new_page()
    page.goto(link_to(CYCLE) + "?view=predict")
    press(page, "Enter")
    expect(page.locator("#sentence")).to_contain_text("Choose a row first")
    press(page, "ArrowDown", "Enter", "Enter")
    expect(page.locator("#tally")).to_contain_text("0 of 1")
    other.goto(link_to(CYCLE) + "?view=predict")
    page.get_by_role("button", name="Start again").click()
    expect(page.locator("#tally")).to_contain_text("0 of 0")
    press(other, "ArrowDown")
    expect(other.locator("#tally")).to_contain_text("0 of 0")


def test_escape_returns_to_predict(page, link_to):
    page.goto(link_to(CYCLE) + "?step=2&view=predict")
    follow(page, "Present")
    press(page, "ArrowRight")
    expect_address(page, "?step=3&view=present")
    with page.expect_navigation():
        press(page, "Escape")
    expect_address(page, "?step=3&view=predict")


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


def test_back_and_a_second_tab_show_the_tally_as_it_is_now(page, link_to):
    address = link_to(OVERHANG) + "?view=predict"
    page.goto(address)
    second = page.context.new_page()
    second.goto(address)
    page.goto(address + "&step=1")
    press(page, "ArrowDown", "Enter")
    expect(second.locator("#tally")).to_contain_text("0 of 1")
    go_back(page)
    expect(page.locator("#tally")).to_contain_text("0 of 1")


def test_escape_from_present_never_brings_an_old_guess_to_a_new_question(page, link_to):
    page.goto(link_to(OVERHANG) + "?view=predict")
    press(page, "ArrowDown", "Enter")
    expect(page.locator("#sentence")).to_contain_text("Not row")
    follow(page, "Present")
    press(page, "Escape")
    expect(page.locator("#sentence")).to_contain_text("Not row")
    go_back(page)
    press(page, "ArrowRight")
    expect_address(page, "?step=2&view=present")
    press(page, "Escape")
    expect(page.locator("#sentence")).to_contain_text("Where does T land?")
