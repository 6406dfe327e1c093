from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import expect_address, expect_well, press, slow_down, squares
from tests.support import T_SAMPLE

OVERHANG = "0 2\n1 1\n2 1\n"


def square(page, column, row):
    return page.locator("#board .well tr").nth(-1 - row).locator("td").nth(column)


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
