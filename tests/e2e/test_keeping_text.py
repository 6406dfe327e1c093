"""The user's text, across reloads, Back and changes of tab."""

import random

import pytest
from playwright.sync_api import expect

from tests.e2e.pages import (
    box,
    choose,
    drop_file,
    expect_address,
    follow,
    go_back,
    go_forward,
)
from tests.support import (
    L_BLOCKS,
    T_SAMPLE,
    T_SAMPLE_OUTPUT,
    long_game,
)


def commented(moves):
    noise = random.Random(moves)
    return [f"{line} # {noise.random()}" for line in long_game(moves).splitlines()]


def load(page, text):
    page.goto("/")
    with page.expect_navigation():
        choose(page, text)


@pytest.mark.parametrize(("moves", "bad"), [(200, 120), (1_600, 750)])
def test_comments_and_a_bad_line_outlive_reloading_and_mending(page, new_context, moves, bad):
    lines = commented(moves)
    broken = "\n".join([*lines[: bad - 1], "D r1 c9", *lines[bad:]])
    load(page, broken)
    page.reload()
    expect(page.locator("textarea")).to_have_value(broken)

    elsewhere = new_context().new_page()
    elsewhere.goto(page.url)
    expect(elsewhere.locator("#problems")).to_contain_text(f"Line {bad}: D r1 c9")

    lines[bad - 1] += " just typed"
    page.get_by_role("button", name=f"Line {bad}").click()
    page.keyboard.insert_text(lines[bad - 1])
    follow(page, "Run again", "button")
    expect(page.locator(".count")).to_have_text(f"Drop {bad} of {moves} line {bad}")
    follow(page, "Share")
    follow(page, "Watch")
    expect(page.locator("textarea")).to_have_value("\n".join(lines))
    for _ in range(3):
        go_back(page)
    expect(page.locator("textarea")).to_have_value(broken)


def test_typed_moves_outlive_everything(page, link_to):
    page.goto(link_to(T_SAMPLE) + "?step=3")
    page.get_by_text("Edit the moves").click()
    page.get_by_role("textbox").fill("0 1 # mine")
    page.reload()
    follow(page, "Predict")
    go_back(page)
    choose(page, "#include <stdio.h>\n", "notes.txt")
    expect(page.locator(".upload .refusal")).to_contain_text("notes.txt, line 1")
    expect(box(page)).to_have_value("0 1 # mine")
    expect(page.locator(".count")).to_contain_text("Drop 3 of 6")
    page.get_by_role("button", name="Discard them").click()
    page.reload()
    expect(page.locator("textarea")).to_have_value(T_SAMPLE)


def test_running_again_lands_on_the_change_or_stays(page, link_to):
    page.goto(link_to(T_SAMPLE) + "?step=2")
    for text, step in ((T_SAMPLE + "# a remark", 2), (T_SAMPLE.replace("1 4", "2 4"), 5)):
        page.get_by_text("Edit the moves").click()
        page.get_by_role("textbox").fill(text)
        follow(page, "Run again", "button")
        expect_address(page, f"?step={step}")


def test_a_refused_file_fills_an_empty_editor(page):
    page.goto("/")
    choose(page, "just some words")
    expect(box(page)).to_have_value("just some words")
    page.get_by_role("textbox").fill("5 1")
    follow(page, "Run", "button")
    go_back(page)
    go_forward(page)
    expect(page.locator("#board")).to_be_visible()


def test_a_refusal_on_a_page_with_no_form_is_shown(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/share")
    drop_file(page, "")
    expect(page.locator("#alert")).to_contain_text("empty")


@pytest.mark.parametrize("is_uploaded", [False, True])
def test_an_output_and_its_verdict_come_back(page, link_to, is_uploaded):
    output = T_SAMPLE_OUTPUT.replace("XXX..XXX", "XXX.XXXX")
    page.goto(link_to(T_SAMPLE) + "/check")
    if is_uploaded:
        choose(page, output)
    else:
        page.get_by_role("textbox").fill(output)
        page.get_by_role("button", name="Check my output").click()
    follow(page, "Watch drop 2")
    go_back(page)
    expect(page.locator("#verdict")).to_have_text("The board after drop 2 is wrong.")
    expect(box(page)).to_have_value(output)


def test_the_game_editors_buttons_take_unapplied_edits(page):
    page.goto("/games/t-blocks/edit")
    page.get_by_role("textbox").fill(L_BLOCKS)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "l-blocks.toml"
    assert download.value.path().read_text() == L_BLOCKS
    follow(page, "Play it", "button")
    expect(page.get_by_role("heading", level=1)).to_have_text("L blocks")
    go_back(page)
    expect(box(page)).to_have_value(L_BLOCKS)


def test_an_error_on_line_1_does_not_pin_the_game(page):
    load(page, "9 1")
    with page.expect_navigation():
        choose(page, "H r1 c6")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Pentominoes")
    expect(page.locator("#problems")).to_have_count(0)


PASTE = """(box, length) => {
    box.parentNode.hidden = true; // laying out so long a line takes seconds
    box.value = "x".repeat(length);
    box.dispatchEvent(new Event("input"));
}"""
FILL_STORAGE = """() => {
    for (let size = 1 << 22; size > 500; size >>= 1)
        try { localStorage.setItem(`another app ${size}`, "x".repeat(size)); } catch {}
}"""


@pytest.mark.parametrize(("length", "is_nearly_full"), [(6_000_000, False), (900_000, True)])
def test_a_paste_that_cannot_be_stored_costs_no_other_draft(page, length, is_nearly_full):
    page.goto("/games/t-blocks/edit")
    page.get_by_role("textbox").fill(L_BLOCKS)
    if is_nearly_full:
        page.evaluate(FILL_STORAGE)
    page.goto("/")
    page.locator("textarea").evaluate(PASTE, length)
    expect(page.locator("#alert")).to_contain_text("cannot store your text")
    another_tab = page.context.new_page()
    another_tab.goto("/games/t-blocks/edit")
    expect(box(another_tab)).to_have_value(L_BLOCKS)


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


def test_a_long_file_with_a_bad_line_keeps_every_move_when_storage_is_full(page):
    noise = random.Random(1)
    lines = [f"{line} # {noise.random()}" for line in long_game(1_681).splitlines()]
    lines.insert(801, "D r1 c9")
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto("/")
    choose(page, "\n".join(lines))
    expect(page.locator("#alert")).to_contain_text("could not store")
    assert len(box(page).input_value().split("\n")) == 1_683


def test_the_browser_of_these_tests_has_the_back_forward_cache(page):
    page.goto("/")
    page.evaluate("window.isTheSamePage = true")
    follow(page, "Teach")
    go_back(page)
    assert page.evaluate("window.isTheSamePage")
