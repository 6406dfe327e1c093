from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import (
    expect_address,
    expect_well,
    follow,
    press,
    slow_down,
    square,
    squares,
)
from tests.support import CYCLE, T_SAMPLE, TWO_ROWS


def test_building_by_keyboard_loses_no_press_on_a_slow_network(page):
    page.goto("/games/pentominoes")
    page.get_by_role("link", name="Build a run by hand").click()
    page.wait_for_url("**view=build")
    slow_down(page, 60)
    press(page, "d", "ArrowUp", *["ArrowLeft"] * 4, "Enter", "n", "Enter", "Backspace")
    press(page, "g", "ArrowRight", "Space")
    expect_well(page, naive.wells(naive.PENTOMINOES, ["D r1 c0", "G r0 c1"])[2])
    with page.expect_download() as download:
        page.get_by_role("link", name="Moves file").click()
    assert download.value.path().read_text() == "D r1 c0\nG r0 c1\n"
    page.get_by_role("link", name="Watch").click()
    expect(page.locator("#moves li")).to_have_text(["1 D r1 c0", "2 G r0 c1"])


def test_building_by_mouse_from_the_middle_of_a_run(page, link_to):
    page.goto(link_to(T_SAMPLE) + "?step=2")
    page.get_by_role("link", name="What if?").click()
    page.wait_for_url("**view=build*")
    expect(page.locator(".move")).to_have_text("5 1")
    square(page, 3, 6).hover()
    expect(page.locator(".move")).to_have_text("3 1")
    square(page, 5, 6).hover()
    expect_well(page, ["......#.", ".....###"], "ghost")
    square(page, 5, 6).click()
    expect_well(page, [".#....#.", "###..###"])
    page.get_by_role("button", name="Undo").click()
    expect_well(page, [".#......", "###....."])


def test_building_by_touch(new_context, link_to):
    page = new_context(has_touch=True).new_page()
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(link_to("", game="t-blocks") + "?view=build")
    page.get_by_role("button", name="Turn").tap()
    expect(page.locator(".move")).to_have_text("2 2")
    square(page, 6, 4).tap()
    expect_well(page, ["......#.", "......##", "......#."], "ghost")
    assert squares(page) == ["." * 8] * 8
    square(page, 6, 4).tap()
    expect_well(page, ["......#.", "......##", "......#."])


def test_a_drop_that_does_not_fit_changes_nothing(page, link_to):
    link = link_to("0 2\n0 2\n")
    page.goto(f"{link}?step=2&view=build&rotation=2&left=0")
    before = squares(page)
    press(page, "Enter")
    expect(page.locator("#sentence")).to_contain_text("Nothing was dropped: in column 0")
    assert squares(page) == before
    assert link in page.url


def test_a_button_keeps_the_keyboards_focus(page, link_to):
    page.goto(link_to("", game="t-blocks") + "?view=build")
    page.get_by_role("button", name="Right").focus()
    press(page, "Enter", "Enter")
    expect(page.locator(".move")).to_have_text("4 1")
    expect(page.get_by_role("button", name="Right")).to_be_focused()


WELLS = naive.wells(naive.PENTOMINOES, CYCLE.splitlines())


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
    expect_address(page, "added=G1.6&piece=G&rotation=1&left=6")
    what_if = page.url
    follow(page, "Present")
    with page.expect_navigation():
        press(page, "Escape")
    assert page.url == what_if
    follow(page, "Watch")
    follow(page, "Back to your moves, drop 5")
    assert page.url.endswith(run + "?step=5")
