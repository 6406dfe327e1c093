"""What must still be right the second time, in a second tab, or on a phone."""

import random

import pytest
from playwright.sync_api import expect

from game import expected_output
from tests.e2e.pages import (
    box,
    choose,
    drop_file,
    expect_address,
    follow,
    prepare_for_routes,
    press,
    unfold,
)
from tests.support import CYCLE, DOMINOES, TWO_ROWS, long_game

EIGHT = "name = 'Eight'\nwidth = 9\nheight = 9\nclears_rows = true\n[pieces]\nL = [{}]".format(
    ", ".join(['"#.\\n#.\\n#.\\n##"', '"...#\\n####"'] * 4)
)


def is_in_view(page, locator):
    box, size = locator.bounding_box(), page.viewport_size
    is_across = box["x"] >= 0 and box["x"] + box["width"] <= size["width"] + 1
    return is_across and box["y"] >= 0 and box["y"] + box["height"] <= size["height"] + 1


def check(page, output):
    page.get_by_role("textbox").fill(output)
    with page.expect_response(lambda answer: answer.request.method == "POST"):
        page.get_by_role("button", name="Check my output").click()
    expect(page.locator("#verdict, #problems")).to_be_visible()


def test_a_second_search_does_not_use_the_first_ones_outputs(page, link_to):
    wrong = expected_output("N r0 c3")
    page.goto(link_to(CYCLE) + "/check")
    for _ in range(2):
        check(page, wrong)
        page.locator("#result a[href*='wrong=']:not([download])").first.click()
        page.wait_for_url("**wrong=*")
        page.wait_for_load_state("networkidle")
        expect(box(page)).to_be_empty()
        expect(page.locator("#verdict")).to_have_count(0)
        check(page, wrong)
        page.reload()
        expect(page.locator("#verdict")).to_be_visible()
        follow(page, "Check")


def test_a_kept_output_that_cannot_be_sent_again_gets_a_warning(page, link_to):
    prepare_for_routes(page)
    page.goto(link_to(CYCLE) + "/check")
    check(page, expected_output("N r0 c3"))
    page.route(
        "**/check*",
        lambda route: route.abort() if route.request.method == "POST" else route.continue_(),
    )
    page.reload()
    expect(page.locator("#alert")).to_contain_text("cannot be reached")
    expect(box(page)).not_to_be_empty()


def test_a_dropped_file_that_cannot_be_sent_gets_a_warning(page, link_to):
    prepare_for_routes(page)
    page.goto(link_to(CYCLE) + "/share")
    page.route("**/*", lambda route: route.abort())
    drop_file(page, CYCLE)
    expect(page.locator("#alert")).to_contain_text("cannot be reached")


@pytest.mark.parametrize(
    ("text", "words"), [(" \n", "no output here"), ("#include <a.h>", "C source")]
)
def test_what_is_no_output_gets_a_plain_word(page, link_to, text, words):
    page.goto(link_to(CYCLE) + "/check")
    check(page, text)
    expect(page.locator("#problems")).to_contain_text(words)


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


def test_each_start_page_keeps_its_own_moves_and_game(page):
    other = page.context.new_page()
    for tab, moves in ((page, "I r0 c0"), (other, "0 1")):
        tab.goto("/")
        tab.get_by_role("textbox").fill(moves)
    page.get_by_label("Game", exact=True).select_option("tetrominoes")
    other.get_by_role("textbox").fill("5 1")
    page.reload()
    expect(box(page)).to_have_value("I r0 c0")
    expect(page.get_by_label("Game", exact=True)).to_have_value("tetrominoes")
    page.goto("/check")
    expect(box(page)).to_be_empty()


def test_starting_from_a_game_shows_that_game_and_loses_no_edit(page):
    page.goto("/games/pentominoes/edit")
    original = box(page).input_value()
    page.get_by_role("textbox").fill(DOMINOES)
    with page.expect_navigation():
        page.locator(".lead").get_by_role("link", name="Pentominoes").click()
    expect(page.locator(".earlier-edits")).to_be_visible()
    expect(box(page)).to_have_value(original)
    page.get_by_role("button", name="Bring those edits back").click()
    page.reload()
    expect(box(page)).to_have_value(DOMINOES)


def test_typed_moves_outlive_a_change_to_ones_own_game(page):
    for width in "45":
        page.goto("/games/pentominoes/edit")
        page.get_by_role("textbox").fill(DOMINOES.replace("width = 4", f"width = {width}"))
        follow(page, "Play it", "button")
        if width == "4":
            page.get_by_role("textbox").fill("I r0 c1")
    expect(box(page)).to_have_value("I r0 c1")


def test_a_second_refused_file_replaces_the_first_but_never_what_was_typed(page):
    page.goto("/")
    for text in ("1 2 3 4 5", "6 7 8 9 0"):
        choose(page, text)
        expect(box(page)).to_have_value(text)
    page.get_by_role("textbox").fill("mine")
    choose(page, "1 1 1 1 1", "third.txt")
    expect(page.locator("#problems")).to_contain_text("third.txt")
    expect(box(page)).to_have_value("mine")


def test_links_to_bad_lines_follow_the_text(page):
    page.goto("/")
    choose(page, "0 1\n9 1\n3 1\n9 9\n5 1\n")
    page.get_by_role("button", name="Line 2").click()
    press(page, "Delete", "Delete")
    expect(page.locator("#problems button")).to_have_text(["Deleted", "Line 3"])
    expect(page.locator(".cm-gutterElement:visible")).to_have_text([*"12345"])
    for _ in range(2):
        page.get_by_role("button", name="Line 3").click()
        assert page.evaluate("getSelection().toString()") == "9 9"
        page.reload()


def test_a_long_file_with_a_bad_line_keeps_every_move_when_storage_is_full(page):
    noise = random.Random(1)
    lines = [f"{line} # {noise.random()}" for line in long_game(1_681).splitlines()]
    lines.insert(801, "D r1 c9")
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto("/")
    choose(page, "\n".join(lines))
    expect(page.locator("#alert")).to_contain_text("could not store")
    assert len(box(page).input_value().split("\n")) == 1_683


def test_from_what_if_there_is_always_a_way_back(page, link_to):
    run = link_to(TWO_ROWS)
    page.goto(run + "?step=5&view=build&kept=4")
    press(page, "Enter")
    expect(page.locator("#sentence")).to_contain_text("Rows 0 and 1 vanish")
    page.locator("#board td").nth(42).hover()
    expect(page.locator("#sentence")).to_contain_text("would land")
    expect(page.locator("#sentence")).to_contain_text("Rows 0 and 1 vanish")
    page.mouse.move(0, 0)
    press(page, "Backspace", "ArrowLeft", "Enter")
    expect(page.locator(".count")).to_contain_text("5 drops")
    expect_address(page, "left=6")
    what_if = page.url
    follow(page, "Present")
    with page.expect_navigation():
        press(page, "Escape")
    assert page.url == what_if
    follow(page, "Watch")
    follow(page, "Back to your moves, drop 5")
    assert page.url.endswith(run + "?step=5")


def test_escape_returns_to_predict(page, link_to):
    page.goto(link_to(CYCLE) + "?step=2&view=predict")
    follow(page, "Present")
    press(page, "ArrowRight")
    expect_address(page, "?step=3&view=present")
    with page.expect_navigation():
        press(page, "Escape")
    expect_address(page, "?step=3&view=predict")


def test_go_to_takes_a_drop_or_a_line_and_the_speed_menu_keeps_its_arrows(page, link_to):
    page.goto(link_to("#-----\n" + CYCLE.replace("\n", "\n\n")))
    expect(page.locator(".caption")).to_have_count(0)
    unfold(page)
    for way, number, drop in (("drop", 8, 8), ("line", 8, 4), ("line", 23, 11)):
        page.get_by_label("Go to a drop or a line").select_option(way)
        page.get_by_role("spinbutton").fill(str(number))
        press(page, "Enter")
        expect_address(page, f"?step={drop}")
    page.get_by_label("Speed").focus()
    press(page, "ArrowDown")
    expect(page.get_by_label("Speed")).to_have_value("2")
    expect(page.locator("#frame")).to_have_attribute("data-frame", "0")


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


def test_present_shows_all_eight_rotations(page, client, link_to):
    key = client.post("/games", data={"text": EIGHT}).location.split("/")[2]
    page.goto(link_to("L r7 c0", game=key) + "?view=algorithm&as=present&at=2")
    figures = page.locator(".arrays figure")
    expect(figures).to_have_count(8)
    assert all(is_in_view(page, each) for each in figures.all())
