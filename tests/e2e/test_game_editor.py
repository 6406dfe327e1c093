"""A game of one's own, from its editor to every view."""

from playwright.sync_api import expect

from tests.e2e.pages import (
    box,
    expect_well,
    follow,
    squares,
)
from tests.support import DOMINOES, L_BLOCKS


def test_a_game_of_ones_own_from_editor_to_every_view(page):
    page.goto("/games/t-blocks/edit")
    editor = box(page)
    editor.fill(L_BLOCKS.replace("width = 4", "width = 400"))
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#problems")).to_contain_text("width must be")
    editor.fill(editor.input_value().replace("400", "4"))
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("heading", name="L blocks")).to_be_visible()
    assert squares(page, rows="[aria-label='L rotation 2'] tr") == ["..#", "###"]

    page.get_by_role("button", name="Play it").click()
    page.wait_for_url(lambda url: not url.endswith("/edit"))
    page.get_by_role("textbox").fill("1 2\n0 1")
    page.get_by_role("button", name="Run", exact=True).click()
    page.wait_for_url("**/runs/*")
    link = page.url
    for view in ("present", "embed", "predict", "build"):
        page.goto(f"{link}?step=2&view={view}")
        expect_well(page, ["#...", "#...", "##.#", ".###"])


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
