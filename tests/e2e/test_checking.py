import zipfile

import pytest
from playwright.sync_api import expect

from game import expected_output
from tests import naive, programs
from tests.e2e.pages import (
    box,
    choose,
    follow,
    prepare_for_routes,
    press,
    squares,
)
from tests.support import (
    CASES,
    CYCLE,
    T_SAMPLE,
    T_SAMPLE_OUTPUT,
    TWO_ROWS,
)

EXPECTED, YOURS = (f"#difference figure:nth-child({n}) tbody.well tr" for n in (1, 2))


def paste(page, output):
    page.get_by_role("textbox").fill(output)
    with page.expect_response("**/check*"):
        page.get_by_role("button", name="Check my output").click()
    expect(page.locator("form.htmx-request")).to_have_count(0)


def test_from_a_run_to_the_first_wrong_drop_and_back(page, link_to):
    moves = "0 2\n1 1\n2 1\n5 1\n"
    page.goto(link_to(moves))
    page.get_by_role("link", name="Check").click()
    paste(page, programs.build("t-blocks", "tunnels")(moves))

    expect(page.locator("#verdict")).to_have_text("The board after drop 2 is wrong.")
    assert squares(page, rows=EXPECTED) == naive.wells(naive.T_BLOCKS, moves.splitlines())[2]
    assert squares(page, "extra", YOURS)[-2:] == ["..#.....", ".###...."]
    assert "".join(squares(page, "missing", YOURS)).count("#") == 4
    expect(page.get_by_role("cell", name="+ filled, extra")).to_have_count(4)
    press(page, "ArrowLeft")
    assert squares(page, rows=YOURS) == naive.wells(naive.T_BLOCKS, moves.splitlines())[1]
    expect(page.locator(".mistake")).to_have_attribute("data-mistake", "tunnels")
    page.get_by_role("link", name="Watch drop 2").click()
    expect(page.locator(".move")).to_have_text("1 1")


def test_an_upload_with_a_tie_and_its_smallest_file(page, link_to):
    case = CASES / "wrong-outputs/full-row-stays"
    page.goto(link_to(case.with_suffix(".in").read_text()) + "/check")
    page.set_input_files("input[type=file]", case.with_suffix(".out"))
    expect(page.locator(".finding")).to_have_count(2)
    expect(box(page)).to_have_value(case.with_suffix(".out").read_text())
    lines = page.locator(".mistake pre").first.inner_text().split("\n")
    page.get_by_role("link", name="Open this file").first.click()
    expect(page.locator("#moves")).to_contain_text("clears 2 rows")
    assert squares(page) == naive.wells(naive.PENTOMINOES, lines)[-1]


def test_a_format_fault_and_then_a_right_output(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/check")
    paste(page, "\n" + T_SAMPLE_OUTPUT.replace(":\n", ": \n"))
    expect(page.locator("#verdict")).to_contain_text("Every board is right")
    expect(page.locator("#faults")).to_contain_text("rotation·1:·¶")
    paste(page, f"$ ./tetris\n{T_SAMPLE_OUTPUT}Program finished.\n")
    expect(page.locator("#verdict")).to_have_text("Every board is right.")
    expect(page.locator("#other-lines")).to_contain_text("Program finished.")
    paste(page, T_SAMPLE_OUTPUT)
    expect(page.locator("#verdict")).to_have_text("Your output is right.")


def halve(page, program):
    while page.get_by_role("link", name="Try the first").count():
        follow(page, "Try the first")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        page.get_by_role("textbox").fill(program(download.value.path().read_text()))
        page.get_by_role("button", name="Check my output").click()
        page.wait_for_selector("#halving")


@pytest.mark.parametrize("start", ["", "# Watch the right wall.\n"])
def test_halving_ends_on_the_first_wrong_drop_with_both_wells(page, link_to, start):
    program = programs.build("pentominoes", "refuses-right-wall")
    lines = CYCLE.splitlines()[:11]
    moves = start + "\n".join([*lines, ""])
    page.goto(link_to(moves) + "/check")
    paste(page, program(moves))
    expect(page.get_by_role("link", name="Watch drop")).to_have_count(0)
    halve(page, program)
    assert lines[3] == "G r2 c8"  # the first to touch the right wall
    page.reload()
    expect(page.locator("#verdict")).to_have_text("Your program goes wrong at drop 4.")
    assert squares(page, rows=EXPECTED) == naive.wells(naive.PENTOMINOES, lines[:4])[-1]
    assert page.locator("#difference .first-wrong").count() == 1

    paste(page, naive.output(lines))
    expect(page.locator("#verdict")).to_have_text("Your output is right.")


def test_a_program_that_only_a_comment_stops_is_blamed_for_no_drop(page, link_to):
    program, moves = programs.build("pentominoes"), f"# Two rows.\n{TWO_ROWS}"
    page.goto(link_to(moves) + "/check")
    paste(page, program(moves))
    halve(page, program)
    expect(page.locator("#verdict")).to_contain_text("No drop is wrong")


def test_a_program_that_crashes_can_be_halved(page, link_to):
    def program(moves):
        return naive.output(moves.splitlines()) if "N" not in moves else "Segmentation fault"

    page.goto(link_to(CYCLE) + "/check")
    paste(page, program(CYCLE))
    halve(page, program)
    expect(page.locator("#verdict")).to_have_text("Your program goes wrong at drop 6.")
    expect(page.locator(".no-well")).to_be_visible()


def test_a_lecturer_sees_what_the_handouts_sample_misses(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/check")
    page.get_by_role("link", name="would not catch").click()
    expect(page.locator("#missed code")).to_have_text(["tunnels"])
    expect(page.locator("#caught [data-mistake=t-rotation-order]")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download test cases").click()
    assert any("overhang.in" in name for name in zipfile.ZipFile(download.value.path()).namelist())


def check(page, output):
    page.get_by_role("textbox").fill(output)
    with page.expect_response(lambda answer: answer.request.method == "POST"):
        page.get_by_role("button", name="Check my output").click()
    expect(page.locator("#verdict, #problems")).to_be_visible()


def test_a_second_search_does_not_use_the_first_ones_outputs(page, link_to):
    wrong = expected_output("N r0 c3")
    page.goto(link_to(CYCLE) + "/check")
    for _ in range(2):
        check(page, wrong)
        page.locator("#result a[href*='wrong=']:not([download])").first.click()
        page.wait_for_url("**wrong=*")
        page.wait_for_load_state("networkidle")
        expect(box(page)).to_be_empty()
        expect(page.locator("#verdict")).to_have_count(0)
        check(page, wrong)
        page.reload()
        expect(page.locator("#verdict")).to_be_visible()
        follow(page, "Check")


def test_a_kept_output_that_cannot_be_sent_again_gets_a_warning(page, link_to):
    prepare_for_routes(page)
    page.goto(link_to(CYCLE) + "/check")
    check(page, expected_output("N r0 c3"))
    page.route(
        "**/check*",
        lambda route: route.abort() if route.request.method == "POST" else route.continue_(),
    )
    page.reload()
    expect(page.locator("#alert")).to_contain_text("cannot be reached")
    expect(box(page)).not_to_be_empty()


@pytest.mark.parametrize(
    ("text", "words"), [(" \n", "no output here"), ("#include <a.h>", "C source")]
)
def test_what_is_no_output_gets_a_plain_word(page, link_to, text, words):
    page.goto(link_to(CYCLE) + "/check")
    check(page, text)
    expect(page.locator("#problems")).to_contain_text(words)


def test_a_verdict_does_not_outlive_a_refusal(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/check")
    paste(page, T_SAMPLE_OUTPUT)
    expect(page.locator("#verdict.right")).to_be_visible()
    paste(page, " ")
    expect(page.locator(".upload .refusal")).to_contain_text("There is no output here")
    expect(page.locator("#verdict")).to_have_count(0)
    page.reload(wait_until="networkidle")
    expect(page.locator("#verdict")).to_have_count(0)


def test_a_window_that_shows_the_source_is_an_output(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/check")
    paste(page, (CASES / "outputs/t-right-after-its-source.txt").read_text())
    expect(page.locator("#verdict")).to_have_text("Every board is right.")


def test_a_visitor_whose_program_is_not_run_keeps_the_moves(page, link_to):
    page.goto(link_to(T_SAMPLE) + "/check")
    choose(page, "#include <stdio.h>\nint main(void) { }\n", "tetris.c")
    expect(page.locator("#refused")).to_be_visible()
    page.wait_for_load_state("networkidle")
    follow(page, "Paste its output instead")
    paste(page, T_SAMPLE_OUTPUT)
    expect(page.locator("#verdict.right")).to_be_visible()
