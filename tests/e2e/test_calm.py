"""Nothing is lost between two views, and nothing acts out of sight."""

import pytest
from playwright.sync_api import expect

from game.builtin import built_in_game
from game.engine.searching import Searcher
from game.formats.movefile import as_written
from game.replay.links import link_to_moves
from tests.e2e.pages import choose, follow, press
from tests.support import CYCLE, T_SAMPLE, TWO_ROWS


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


def test_a_reload_of_a_lecture_in_one_file_keeps_the_slide(page, tmp_path):
    (tmp_path / "a.html").write_bytes(page.request.get("/lectures/t-blocks/offline.html").body())
    page.goto((tmp_path / "a.html").as_uri())
    press(page, *["PageDown"] * 5)
    expect(page.locator("#frame")).to_have_attribute("data-step", "5")
    page.reload()
    expect(page.locator("#frame")).to_have_attribute("data-step", "5")


def test_a_game_chosen_for_typed_moves_is_not_forced_on_a_later_file(page):
    page.goto("/")
    page.get_by_role("textbox").fill(T_SAMPLE)
    page.select_option("select[name=game]", "t-blocks")
    follow(page, "Run", "button")
    page.goto("/")
    with page.expect_navigation():
        choose(page, TWO_ROWS)
    expect(page.locator("h1")).to_contain_text("Pentominoes")


def test_the_list_numbers_drops_and_names_lines_where_they_differ(page, link_to):
    page.goto(f"{link_to(f'# A comment{chr(10)}{T_SAMPLE}')}?step=4")
    expect(page.locator("#moves [aria-current]")).to_have_text("4 6 3 line 5")
    assert page.locator(".controls :is(button, input, select):visible").count() == 6


def test_a_stepping_key_hides_the_panel_under_a_resting_mouse(page):
    page.goto("/lectures/t-blocks")
    page.hover(".presenter-tools")
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "1")
    press(page, "PageDown")
    expect(page.locator(".presenter-tools")).to_have_css("opacity", "0", timeout=1_000)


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


def test_share_offers_one_file_only_up_to_the_limit_that_it_states(page):
    game = built_in_game("tetrominoes")
    moves = Searcher(game, 0).long_game(201)
    assert len(as_written(moves).splitlines()) == 201
    page.goto(f"/runs/{link_to_moves(game, moves[:200])}/share")
    expect(page.locator("main")).to_contain_text("up to 200 moves")
    address = page.get_by_role("link", name="Download HTML").get_attribute("href")
    assert page.request.get(address).ok
    page.goto(f"/runs/{link_to_moves(game, moves)}/share")
    expect(page.get_by_role("link", name="Download HTML")).to_have_count(0)
