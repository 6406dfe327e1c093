import pytest
from playwright.sync_api import expect

from tests.e2e.pages import (
    box,
    choose,
    drop_file,
    expect_address,
    expect_well,
    follow,
    prepare_for_routes,
    press,
    squares,
    upload,
)
from tests.support import (
    CASES,
    CYCLE,
    T_SAMPLE,
    T_SAMPLE_OUTPUT,
    TWO_ROWS,
)


@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/nowhere",
        "{}",
        "{}/check",
        "{}/share",
        "{}?view=present",
        "{}?view=predict",
        "/games/t-blocks/edit",
    ],
)
def test_a_file_dropped_on_any_page_loads(page, link_to, address):
    page.goto(address.format(link_to("H r1 c6")))
    with page.expect_navigation():
        drop_file(page, "5 4")
    expect(page.get_by_role("heading", level=1)).to_have_text("tetris1.txt T blocks")
    press(page, "End")
    expect_well(page, [".....###", "......#."])


def test_an_example_opens_in_one_click(page):
    page.goto("/")
    page.get_by_role("link", name="The handout's run").click()
    page.wait_for_url("**/runs/*")
    press(page, "ArrowRight")
    expect_well(page, [".#......", "###....."])


def test_a_bad_line_can_be_found_stepped_up_to_and_mended(page):
    upload(page, CASES / "refused/p-past-the-wall-line-3.txt")
    expect(page.locator("#problems")).to_contain_text("its column can be 0 to 6")
    expect_well(page, [".#........", "###.......", ".#........"])
    press(page, "Home")
    expect_well(page, ["." * 10])
    page.reload()

    page.get_by_role("button", name="Line 3").click()
    page.keyboard.type("D r1 c6")
    follow(page, "Run again", "button")
    expect(page.locator("#problems")).to_have_count(0)
    press(page, "End")
    expect_well(page, [".#........", "###...#...", ".#....####"])
    expect_address(page, "?step=2")


def test_an_overflow_shows_the_piece_sticking_out(page):
    upload(page, CASES / "refused/t-overflow-line-3.txt")
    assert squares(page, "overflow", "#board .sky tr") == ["........", "........", "#......."]
    expect(page.locator("#sentence")).to_contain_text("overflows")


def test_refused_files_keep_what_was_typed(page):
    page.goto("/")
    page.get_by_role("textbox").fill("5 1")
    for data, where, cause in [
        (b"\0\1\2", "#problems", "binary"),
        (b"x" * 2**21, "#alert", "1 MB"),
    ]:
        page.set_input_files("input[type=file]", {"name": "a", "mimeType": "a/b", "buffer": data})
        expect(page.locator(where)).to_contain_text(cause)
        expect(box(page)).to_have_value("5 1")


def test_the_output_can_be_seen_copied_and_downloaded(page, link_to):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(link_to(T_SAMPLE))
    follow(page, "Check")
    page.get_by_text("Expected output, and").click()
    page.get_by_role("button", name="Copy").first.click()
    assert page.evaluate("navigator.clipboard.readText()") == T_SAMPLE_OUTPUT
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    assert download.value.path().read_text() == T_SAMPLE_OUTPUT


def test_the_rules_show_every_rotation(page):
    page.goto("/games/t-blocks")
    drawn = [
        squares(page, rows=f"[aria-label='T rotation {number}'] tr") for number in (1, 2, 3, 4)
    ]
    assert drawn == [[".#.", "###"], ["#.", "##", "#."], [".#", "##", ".#"], ["###", ".#."]]
    page.goto("/games/pentominoes")
    expect(page.locator(".piece-list table")).to_have_count(24)
    assert squares(page, rows="[aria-label='H r1'] tr") == ["##..", ".###"]


def test_a_game_chosen_for_typed_moves_is_not_forced_on_a_later_file(page):
    page.goto("/")
    page.get_by_role("textbox").fill(T_SAMPLE)
    page.select_option("select[name=game]", "t-blocks")
    follow(page, "Run", "button")
    page.goto("/")
    with page.expect_navigation():
        choose(page, TWO_ROWS)
    expect(page.locator("h1")).to_contain_text("Pentominoes")


def test_a_dropped_file_that_cannot_be_sent_gets_a_warning(page, link_to):
    prepare_for_routes(page)
    page.goto(link_to(CYCLE) + "/share")
    page.route("**/*", lambda route: route.abort())
    drop_file(page, CYCLE)
    expect(page.locator("#alert")).to_contain_text("cannot be reached")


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


def test_a_pasted_link_opens_here(page, link_to):
    page.goto("/")
    page.get_by_role("textbox").fill(f"https://cs.example/dropwell{link_to(T_SAMPLE)}?step=2")
    follow(page, "Run", "button")
    expect_well(page, [".#....#.", "###..###"])


def test_the_editor_opens_at_the_bad_line_and_marks_it(page):
    moves = CYCLE * 9 + "D r1 c9\n"
    page.goto("/")
    choose(page, moves)
    expect(page.locator(".cm-line.error")).to_have_text("D r1 c9")
    expect(page.locator(".cm-line.error")).to_be_in_viewport()


def test_a_question_mark_lists_the_keys_on_pages_without_a_board(page, link_to):
    for address in ("/", "/teach", "/programs", "/check", f"{link_to(CYCLE)}/share"):
        page.goto(address)
        page.keyboard.press("?")
        expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
