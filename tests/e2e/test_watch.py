import pytest
from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import (
    box,
    expect_address,
    expect_well,
    follow,
    go_back,
    go_forward,
    press,
    serving,
    slow_down,
    squares,
    unfold,
    upload,
)
from tests.support import (
    CASES,
    CYCLE,
    T_SAMPLE,
    T_SAMPLE_OUTPUT,
    long_game,
)

HANDOUT = [["." * 8] * 8] + [
    block.replace("X", "#").split("\n")[1:] for block in T_SAMPLE_OUTPUT.strip().split("\n\n")
]
CYCLE_WELLS = naive.wells(naive.PENTOMINOES, CYCLE.splitlines())


def test_every_step_of_a_pentomino_file(page):
    upload(page, CASES / "cycle.in")
    for well in CYCLE_WELLS:
        expect_well(page, well)
        page.get_by_role("button", name="Next drop").click()


def test_keys_buttons_slider_and_move_list(page, link_to):
    page.goto(link_to(T_SAMPLE))
    for key, step in [("End", 6), ("ArrowLeft", 5), ("PageUp", 4), ("Home", 0), ("PageDown", 1)]:
        press(page, key)
        expect_well(page, HANDOUT[step])
    unfold(page)
    for name, step in [("Last", 6), ("Previous drop", 5), ("First", 0), ("4 6 3", 4)]:
        page.get_by_role("button", name=name).click()
        expect_well(page, HANDOUT[step])
    page.get_by_role("slider").fill("2")
    expect_well(page, HANDOUT[2])
    expect(page.locator("#moves [aria-current]")).to_have_text("2 5 1")
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Play or pause")


def test_play_pauses_and_runs_to_the_end(page, link_to):
    page.clock.install(time=0)
    page.goto(link_to(T_SAMPLE))
    page.clock.pause_at(3_600)  # so that no frame passes between the two presses
    press(page, "Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator("#narration")).to_contain_text("Drop 1 of")
    press(page, "Space")
    page.clock.run_for(1_200)
    page.clock.resume()
    expect_address(page, "?step=0&frame=1")
    unfold(page)
    page.get_by_label("Speed").select_option("16")
    page.get_by_role("button", name="Play").click()
    expect_well(page, HANDOUT[6])
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_no_press_is_lost_on_a_slow_network(page, link_to):
    page.goto(link_to(long_game(48)))
    slow_down(page, 150)
    press(page, *["ArrowRight"] * 30, *["ArrowLeft"] * 7, "ArrowDown", "ArrowRight", "ArrowRight")
    expect_address(page, "?step=25")
    expect_well(page, CYCLE_WELLS[1])


def test_keys_leave_typing_alone(page, link_to):
    page.goto(link_to(T_SAMPLE) + "?step=3")
    page.get_by_text("Edit the moves").click()
    page.get_by_role("textbox").fill("")
    press(page, "1", "Space", "2", "?", "ArrowLeft", "Home", "End")
    expect(box(page)).to_have_value("1 2?")
    expect_address(page, "?step=3")


def test_the_address_survives_reload_back_and_another_install(page):
    upload(page, CASES / "exact/t-sample.in")
    press(page, "ArrowRight", "ArrowRight", "ArrowRight")
    expect_address(page, "?step=3")
    address = page.url
    page.reload()
    expect_well(page, HANDOUT[3])
    go_back(page)
    expect(page.get_by_text("No file yet?")).to_be_visible()
    go_forward(page)
    expect(page.locator("#board")).to_be_visible()
    expect_well(page, HANDOUT[3])
    with serving() as (other_site, _):
        page.goto(other_site + address[address.index("/runs") :])
        expect_well(page, HANDOUT[3])


def test_a_lost_server_is_reported(page, link_to):
    with serving() as (site, server):
        page.goto(site + link_to(long_game(200)) + "?step=2")
        server.terminate()
        server.wait()
        page.get_by_role("slider").fill("100")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_role("slider")).to_have_value("2")


def test_the_current_move_stays_in_view_in_a_long_run(page, link_to):
    page.goto(link_to(long_game(5_000)) + "?step=499")
    current = page.locator("#moves [aria-current]")
    for key, line in [("ArrowRight", 500), ("ArrowRight", 501), ("End", 5000), ("ArrowLeft", 4999)]:
        press(page, key)
        expect(current.locator("span")).to_have_text(str(line))
        expect(current).to_be_in_viewport(ratio=0.9)
    expect_well(page, CYCLE_WELLS[4_999 % 12])


def test_the_page_fits_the_window_and_the_board_is_largest(page, link_to):
    page.goto(link_to(long_game(200)))
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    areas = [
        box["width"] * box["height"]
        for box in (part.bounding_box() for part in page.locator("#board, .card").all())
    ]
    assert areas[0] == max(areas)


def test_uploading_and_stepping_without_javascript(new_context):
    page = new_context(java_script_enabled=False).new_page()
    page.goto("/")
    page.set_input_files("input[type=file]", CASES / "exact/t-sample.in")
    page.get_by_role("button", name="Run").click()
    for name, step in [("Next drop", 1), ("Last", 6), ("Previous drop", 5), ("2 5 1", 2)]:
        unfold(page)
        page.get_by_role("button", name=name).click()
        expect_address(page, f"?step={step}")
        page.wait_for_load_state()
        expect_well(page, HANDOUT[step])
    page.get_by_role("slider").fill("4")
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.locator("#narration")).to_contain_text("Drop 4 of 6")


def test_a_key_pressed_while_the_scripts_are_still_loading_counts(page, link_to):
    held = []
    page.route("**/htmx.min.js", lambda route: held.append(route))
    page.goto(link_to(T_SAMPLE), wait_until="commit")
    expect(page.locator("#board")).to_be_visible()
    press(page, "ArrowRight", "ArrowRight")
    held[0].continue_()
    expect_address(page, "?step=2")


def test_the_list_numbers_drops_and_names_lines_where_they_differ(page, link_to):
    page.goto(f"{link_to(f'# A comment{chr(10)}{T_SAMPLE}')}?step=4")
    expect(page.locator("#moves [aria-current]")).to_have_text("4 6 3 line 5")
    assert page.locator(".controls :is(button, input, select):visible").count() == 6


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


def test_keys_still_step_after_any_control(page, link_to):
    page.goto(link_to(CYCLE))
    unfold(page)
    page.get_by_role("spinbutton").fill("7")
    press(page, "Enter", "ArrowRight")
    expect_address(page, "?step=8")
    page.get_by_label("Speed").focus()
    press(page, "ArrowRight")
    expect_address(page, "?step=9")
    page.get_by_text("Edit the moves").click()
    page.get_by_role("button", name="Keys").click()
    press(page, "Escape", "Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_the_middle_of_a_drop_goes_through_every_view(page, link_to):
    page.goto(link_to(CYCLE) + "?step=4&view=present")
    press(page, "ArrowDown", "ArrowDown", "ArrowDown")
    expect_address(page, "?step=4&frame=3&view=present")
    with page.expect_navigation():
        press(page, "Escape")
    page.reload()
    follow(page, "Share")
    expect(page.locator("#shown")).to_contain_text("Drop 5 of 12")
    expect(page.locator("#snippet")).to_contain_text("step=4&amp;frame=3")
    for name in ("Worksheet", "Check", "Predict", "What if?", "Watch"):
        follow(page, name)
    expect_address(page, "?step=4&frame=3")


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
