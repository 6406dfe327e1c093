"""Runs and lectures as single files, and slides for the back row."""

import pytest
from playwright.sync_api import expect

from game.builtin import built_in_game
from game.engine.searching import Searcher
from game.formats.movefile import as_written
from game.replay.links import link_to_moves
from tests import naive
from tests.e2e.pages import (
    SMALLEST_TYPE,
    expect_well,
    press,
    unfold,
)
from tests.support import long_game


def saved(page, name, path):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    download.value.save_as(path)
    page.context.set_offline(True)
    return path


def test_a_run_steps_in_a_frame_with_no_server(page, link_to, tmp_path, inspect):
    moves = long_game(30)
    wells = naive.wells(naive.PENTOMINOES, moves.splitlines())
    page.goto(link_to(moves) + "/share?step=3")
    file = saved(page, "Download HTML", tmp_path / "run.html")
    assert file.stat().st_size < 300_000
    page.goto(file.as_uri())
    expect_well(page, wells[3])
    press(page, "ArrowRight", "ArrowRight", "ArrowLeft")
    expect_well(page, wells[4])
    press(page, "ArrowDown")
    expect(page.locator("#board .falling")).to_have_count(5)
    inspect()

    (tmp_path / "course.html").write_text(
        '<iframe src="run.html" width="720" height="440"></iframe>'
    )
    page.goto((tmp_path / "course.html").as_uri())
    frame = page.frame_locator("iframe")
    unfold(frame)
    frame.get_by_role("button", name="Last").click()
    expect(frame.locator(".count")).to_contain_text("Drop 30 of 30")


def test_a_run_past_the_limit_is_refused_with_the_limit(client, link_to):
    response = client.get(link_to(long_game(201)) + "/offline.html")
    assert (response.status_code, "holds 200 moves" in response.text) == (400, True)


@pytest.mark.parametrize("game", ["t-blocks", "pentominoes"])
def test_a_lecture_as_a_file_has_nothing_under_24_px(page, tmp_path, game):
    page.goto(f"/lectures/{game}")
    page.mouse.move(600, 300)
    page.goto(saved(page, "As one file", tmp_path / "lecture.html").as_uri())
    for step in range(int(page.get_attribute("input[type=range]", "max")) + 1):
        expect(page.locator("#frame")).to_have_attribute("data-step", str(step))
        assert page.evaluate(SMALLEST_TYPE) >= 24, step
        assert page.evaluate("document.documentElement.scrollHeight") == 720
        press(page, "PageDown")
    expect(page.locator("#slide")).to_contain_text("The end")


@pytest.mark.parametrize(("allow", "is_offered"), [("*", True), ("'none'", False)])
def test_a_lecture_in_a_frame_offers_full_screen_only_if_it_may(
    page, client, tmp_path, allow, is_offered
):
    (tmp_path / "lecture.html").write_bytes(client.get("/lectures/t-blocks/offline.html").data)
    (tmp_path / "course.html").write_text(
        f'<iframe src="lecture.html" width="960" height="540" allow="fullscreen {allow}"></iframe>'
    )
    page.goto((tmp_path / "course.html").as_uri())
    frame = page.frame_locator("iframe")
    frame.locator("#frame").click()
    press(page, "f", "End")
    expect(frame.locator("#frame")).not_to_have_attribute("data-step", "0")
    expect(frame.locator("#full-screen")).to_be_visible(visible=is_offered)


def test_a_reload_of_a_lecture_in_one_file_keeps_the_slide(page, tmp_path):
    (tmp_path / "a.html").write_bytes(page.request.get("/lectures/t-blocks/offline.html").body())
    page.goto((tmp_path / "a.html").as_uri())
    press(page, *["PageDown"] * 5)
    expect(page.locator("#frame")).to_have_attribute("data-step", "5")
    page.reload()
    expect(page.locator("#frame")).to_have_attribute("data-step", "5")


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
