import pytest
from playwright.sync_api import expect

from tests.e2e.pages import press
from tests.support import CASES, CYCLE, TWO_ROWS

PAGES = {
    "without a run": [
        "/",
        "/nowhere",
        "/check",
        "/programs",
        "/teach",
        "/games/t-blocks",
        "/games/pentominoes/edit",
        "/games/pentominoes/handout",
    ],
    "teaching": [
        "/lectures/t-blocks?step=14",
        "/lectures/t-blocks?step=39",
        "{run}?step=1&at=5&view=algorithm",
        "{run}?step=1&frame=4&view=algorithm&as=present",
        "{run}?step=1&frame=4&view=algorithm&as=embed",
        "{clears}/worksheet?answers=too",
    ],
    "views": [
        "{clears}?step=4&frame=14",
        "{run}?step=7&frame=3&view=present",
        "{run}?view=present",
        "{run}?step=7&view=embed",
        "{run}?step=7&view=predict&guess=0",
        "{run}?step=7&view=predict&guess=0&answered=1",
        "{run}?step=12&view=build",
    ],
    "about a run": [
        "{run}/check?wrong=9",
        "{run}/ending?right=2&wrong=3&seen=7",
        "{run}/coverage",
        "{run}/output",
        "{run}/share?step=7",
    ],
}


@pytest.mark.parametrize("group", PAGES)
def test_no_violation_and_no_sideways_scrolling(page, link_to, inspect, group):
    for address in PAGES[group]:
        page.goto(address.format(run=link_to(f"Title\n{CYCLE}"), clears=link_to(TWO_ROWS)))
        inspect()


def test_problems_the_editor_and_help(page, link_to, inspect):
    page.goto(link_to(f"Title\n{CYCLE}") + "?step=7")
    page.get_by_text("Edit the moves").click()
    inspect()
    page.get_by_role("textbox").fill("0 2\n0 2\n0 2\n" + "x" * 200)
    page.get_by_role("button", name="Run again").click()
    expect(page.locator("#problems")).to_be_visible()
    inspect()
    press(page, "?")
    inspect()


@pytest.mark.parametrize("name", ["sinks", "squares-fall"])
def test_a_verdict(page, link_to, inspect, name):
    moves = (CASES / "wrong-outputs/squares-fall.in").read_text()
    output = (CASES / f"wrong-outputs/{name}.out").read_text()
    page.goto(link_to(moves) + "/check")
    page.get_by_role("textbox").fill("x" * 200 + "\n" + output.replace("|\n", "| \n"))
    page.get_by_role("button", name="Check my output").click()
    expect(page.locator("#faults")).to_be_visible()
    inspect()


def test_a_screen_reader_hears_the_sentence_and_can_read_the_board(page, link_to):
    page.goto(link_to("D r0 c6\nH r1 c6"))
    status = page.get_by_role("status").element_handle()
    press(page, "End")
    expect(page.get_by_role("cell", name="H filled, newest")).to_have_count(5)
    expect(page.get_by_role("cell", name="D filled, blocking")).to_have_text("D")
    assert "rests on the D from line 1" in status.inner_text()  # the same element, changed
