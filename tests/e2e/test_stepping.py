from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import (
    box,
    expect_address,
    expect_well,
    press,
    serving,
    slow_down,
    unfold,
    upload,
)
from tests.support import CASES, CYCLE, T_SAMPLE, T_SAMPLE_OUTPUT, long_game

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
    page.go_back()
    expect(page.get_by_text("No file yet?")).to_be_visible()
    page.go_forward()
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
