import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import box, expect_address, expect_well, press, squares
from tests.support import CYCLE, L_BLOCKS, T_SAMPLE, TWO_ROWS

RECORD_FRAMES = """() => {
  window.frames_seen = [];
  document.addEventListener("frame", () =>
    frames_seen.push(Number(document.getElementById("frame").dataset.frame)));
}"""


def test_a_drop_row_by_row_with_a_link_for_each_frame(page, link_to):
    page.goto(link_to(T_SAMPLE))
    press(page, "ArrowDown")
    expect_address(page, "?step=0&frame=1")
    assert squares(page, "falling", "#board .sky tr") == ["........", ".#......", "###....."]
    press(page, "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")
    expect_address(page, "?step=0&frame=3")
    page.reload()
    expect_well(page, [".#......", "###.....", *["........"] * 6], "falling")


@pytest.mark.parametrize(
    ("motion", "frames"), [("no-preference", [*range(1, 9), 0]), ("reduce", [1, 0])]
)
def test_play_runs_through_the_frames_unless_motion_is_reduced(page, link_to, motion, frames):
    page.emulate_media(reduced_motion=motion)
    page.goto(link_to("0 1"))
    page.evaluate(RECORD_FRAMES)
    press(page, "Space")
    expect_well(page, [".#......", "###....."])
    assert page.evaluate("frames_seen") == frames


def test_a_clicker_walks_through_appear_land_and_clear(page, link_to):
    page.goto(link_to(TWO_ROWS) + "?step=4&view=present")
    sentence = page.locator("#sentence")
    for words in ("G appears", "G stops here", "are full"):
        press(page, "PageDown")
        expect(sentence).to_contain_text(words)
    expect_well(page, ["#" * 10] * 2, "clearing")
    press(page, "PageDown")
    expect_well(page, [".....#....", "....##....", "....##...."])
    press(page, "PageUp", "PageUp", "PageUp")
    expect(sentence).to_contain_text("G appears")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
@pytest.mark.parametrize("moves", [T_SAMPLE, CYCLE], ids=["t-blocks", "pentominoes"])
def test_the_presented_board_fills_the_screen(page, link_to, moves, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(link_to(moves) + "?step=6&view=present")
    assert page.locator("#board").bounding_box()["height"] >= 0.9 * height
    assert page.evaluate("document.documentElement.scrollHeight") == height


def test_full_screen_the_qr_code_and_leaving(page, link_to):
    page.goto(link_to(T_SAMPLE))
    press(page, "End")
    expect_address(page, "?step=6")
    page.get_by_role("link", name="Present").click()
    page.wait_for_url("**view=present")
    for count in (1, 0):
        press(page, "f")
        expect(page.locator(":fullscreen")).to_have_count(count)
    press(page, "q")
    expect(page.get_by_role("dialog")).to_contain_text("--host 0.0.0.0")
    press(page, "Escape", "ArrowLeft")
    expect_address(page, "?step=5&view=present")
    press(page, "Escape")
    expect_address(page, "?step=5")


def test_the_worksheet_is_blank_and_its_key_is_right(page, link_to):
    page.goto(link_to(CYCLE) + "/share")
    page.get_by_role("link", name="Worksheet").click()
    page.wait_for_url("**/worksheet?*")
    assert squares(page, rows=".questions .well tr") == ["." * 10] * 12 * 12
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 2
    page.get_by_role("link", name="Answer key").click()
    page.wait_for_url("**answers=1")
    wells = naive.wells(naive.PENTOMINOES, CYCLE.splitlines())[1:]
    assert squares(page, rows=".questions .well tr") == [row for well in wells for row in well]


def test_the_snippet_works_in_another_sites_page(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/share?step=1")
    snippet = page.locator("#snippet").text_content()

    class CoursePage(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + snippet.encode()
            )

    with HTTPServer(("127.0.0.1", 0), CoursePage) as course:
        threading.Thread(target=course.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{course.server_port}/")
        course.shutdown()
    embedded = page.frames[1]
    embedded.get_by_role("button", name="Next drop").click()
    expect_well(embedded, [".#....#.", "###..###"])


def test_a_pasted_link_opens_here(page, link_to):
    page.goto("/")
    page.get_by_role("textbox").fill(f"https://cs.example/dropwell{link_to(T_SAMPLE)}?step=2")
    page.get_by_role("button", name="Run").click()
    expect_well(page, [".#....#.", "###..###"])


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
