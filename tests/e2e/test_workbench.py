import io
import zipfile

import pytest
from playwright.sync_api import expect

from game import expected_output
from game.builtin import built_in_game
from tests import naive
from tests.e2e.pages import (
    box,
    choose,
    drop_file,
    follow,
    prepare_for_routes,
    press,
    serving,
    squares,
)
from tests.e2e.workbench import a_round, send, settle, type_in, write
from tests.programs import changed, changed_code
from tests.programs.beginner import PARTS, beginner
from tests.support import CYCLE, T_SAMPLE, dropwell, without_sandbox

WRONG_G = "{1, 1, 0, 0}, {1, 1, 0, 0}, {1, 0, 0, 0}", "{1, 1, 0, 0}, {1, 1, 0, 0}, {0, 1, 0, 0}"
NO_CLEARING = "        clear_rows();", ""
EXPECTED, YOURS = (f"#wells .pair figure:nth-child({n}) tbody.well tr" for n in (1, 2))


def stages(page):
    return page.locator("[data-stage]").evaluate_all("all => all.map(each => each.dataset.stage)")


def wells_on_show(page, rules=naive.PENTOMINOES):
    return naive.wells(rules, page.locator("#case-input").inner_text().splitlines())


def expect_step(page, step):
    expect(page.locator("#work-steps [aria-current]")).to_have_attribute("data-step", step)


def click_and_settle(page, target):
    with a_round(page):
        target.click()
    settle(page)


@pytest.mark.parametrize(
    ("name", "rules", "versions"),
    [
        (
            "pentominoes",
            naive.PENTOMINOES,
            {1: "place", 4: "fall", 5: "turn", 6: "clear", 7: "finish"},
        ),
        ("t-blocks", naive.T_BLOCKS, {2: "place", 4: "fall", 5: "turn"}),
    ],
    ids=["pentominoes", "t-blocks"],
)
def test_from_the_starter_to_a_right_program_on_one_screen(owner, name, rules, versions):
    page, game = owner, built_in_game(name)
    page.set_viewport_size({"width": 1366, "height": 650})
    page.goto(f"/programs?game={name}")
    click_and_settle(page, page.get_by_role("button", name="Run"))
    expect_step(page, "print")
    to_print = expected_output(page.inner_text("#case-input"), name)
    assert page.inner_text("#expected-text") == to_print.replace(" ", "·").replace("\n", "¶\n")

    for written, next_step in versions.items():
        write(page, beginner(game, *PARTS[:written]))
        expect_step(page, next_step)
        assert squares(page, rows=EXPECTED) in wells_on_show(page, rules)[1:]
        assert squares(page, rows=YOURS) != squares(page, rows=EXPECTED)
        for part in ("#work-steps", "#verdict", "#hint", "#wells", "#own-output"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        expect(page.locator("#broken")).to_have_count(0)

    write(page, beginner(game, *PARTS))
    expect(page.locator("#verdict.right")).to_have_text("Every step is done.")
    expect(page.locator("#hand-in")).to_contain_text(game.build.source_file)
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {game.build.source_file}").click()
    assert download.value.suggested_filename == game.build.source_file
    assert download.value.path().read_text() == beginner(game, *PARTS)


def test_a_later_step_is_tried_when_it_is_clicked_and_a_step_that_breaks_says_so(owner):
    page = owner
    send(page, "boxes", *WRONG_G, *NO_CLEARING)
    assert stages(page) == ["shape"]
    expect(page.locator("#work-steps .not-tried")).to_have_count(4)
    click_and_settle(page, page.locator("#work-steps [value=clear]"))
    expect(page.locator("#verdict")).to_have_text("Full rows do not clear yet.")

    send(page, "boxes", *NO_CLEARING, by=drop_file)
    wells = wells_on_show(page)
    assert squares(page, rows=EXPECTED) == wells[-1]
    assert squares(page, rows=YOURS)[-1] == "#" * 10
    press(page, "Home", "ArrowRight")
    assert squares(page, rows=EXPECTED) == squares(page, rows=YOURS) == wells[2]

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="See how it is done").click()
    expect(opened.value.locator("main")).to_contain_text("Drop 3 of 3")
    assert "view=algorithm" in opened.value.url
    opened.value.close()

    page.reload()
    expect_step(page, "clear")
    send(page, "boxes", *WRONG_G)
    expect_step(page, "place")
    expect(page.locator("#broken")).to_be_visible()


def test_own_moves_are_kept_apart_and_an_edit_to_them_makes_the_result_old(owner):
    send(owner, "boxes", *NO_CLEARING)
    click_and_settle(owner, owner.get_by_label("Mine"))
    moves = box(owner).input_value()
    expect(owner.locator("#verdict")).to_contain_text("On your moves, the output is right")
    expect(owner.locator("#work-steps .to-do")).to_contain_text("Clear")
    assert owner.locator("#own-output").text_content() == expected_output(moves)

    owner.get_by_role("textbox", name="Your moves").fill(CYCLE)
    expect(owner.locator(".if-edited")).to_be_visible()
    click_and_settle(owner, owner.get_by_role("button", name="Run"))
    expect(owner.locator("#verdict")).to_contain_text("On your moves, your well is wrong")
    owner.reload()
    expect(owner.locator(".if-edited")).to_be_hidden()
    click_and_settle(owner, owner.get_by_label("Case"))
    expect(owner.locator("#verdict")).to_have_text("Full rows do not clear yet.")
    expect(box(owner)).to_have_value(CYCLE)


def test_on_a_phone_run_brings_the_result_into_view(owner):
    owner.set_viewport_size({"width": 390, "height": 664})
    owner.goto("/programs")
    click_and_settle(owner, owner.get_by_role("button", name="Run"))
    for part in ("#verdict", "#expected-text"):
        expect(owner.locator(part)).to_be_in_viewport(ratio=1)


def test_the_shapes_stay_in_view_while_typing(owner):
    owner.get_by_role("button", name="Shapes").click()
    type_in(owner, "x")
    expect(owner.locator("#shapes figure")).to_have_count(24)
    expect(owner.locator("#shapes")).to_be_visible()
    expect(owner.get_by_role("link", name="Tetrominoes")).to_have_count(0)


def test_the_handouts_zip_on_any_page_shows_the_line_of_a_crash_and_can_be_undone(owner, link_to):
    owner.goto("/programs?game=t-blocks")
    type_in(owner, "/* mine */")
    name, code = changed_code("table", "top++;", "top += *(int *) 0;")
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(f"HW2/{name}", code)
    owner.goto(link_to(CYCLE))
    choose(owner, zipped.getvalue(), "HW2_Ada.zip")
    owner.wait_for_selector("#verdict:has-text('crashes')")
    owner.get_by_role("button", name="Go to line").first.click()
    expect(owner.locator(".shown-on")).to_contain_text("top += *(int *) 0;")
    owner.reload()
    owner.get_by_role("button", name="Undo").click()
    expect(owner.locator("#source")).to_have_value("/* mine */")


def test_on_a_runs_own_moves_the_first_wrong_drop_is_found(owner, link_to):
    owner.goto(link_to(f"# a comment\n{CYCLE}") + "/check")
    send(owner, "boxes", *WRONG_G)
    expect(owner.locator("#wells .pair > .pair-count")).to_contain_text("Drop 2 of 12")
    assert squares(owner, rows=EXPECTED) == naive.wells(naive.PENTOMINOES, CYCLE.splitlines())[2]


def test_the_compilers_message_is_marked_in_the_source(owner):
    write(owner, "int main(void)\n{\n    return nothing;\n}\n")
    expect(owner.locator(".cm-line.error")).to_have_text("return nothing;")
    expect(owner.locator("#first-message")).to_contain_text("The name is misspelt")
    write(owner, "int main(void)\n{\n    return 0;\n}\n")
    expect(owner.locator(".cm-line.error")).to_have_count(0)


def test_row_0_is_the_top_unless_the_programs_array_runs_the_other_way(owner):
    numbers = owner.locator(f"{YOURS} th")
    send(owner, "boxes", *NO_CLEARING)
    expect(numbers).to_have_text([str(row) for row in range(12)])

    send(owner, "points", "index = 1; break;", "index = 1;")
    expect(numbers).to_have_text([str(row) for row in range(11, -1, -1)])
    expect(owner.locator("#rows-note")).to_be_visible()
    click_and_settle(owner, owner.get_by_role("button", name="Run"))
    expect(numbers.first).to_have_text("11")
    expect(owner.locator("#rows-note")).to_be_hidden()


def test_a_stranger_is_told_before_typing_and_led_to_pasting(page):
    page.goto("/")
    expect(page.locator("main")).not_to_contain_text("Run it here")
    page.goto("/programs")
    expect(page.get_by_role("button", name="Run")).to_have_count(0)
    follow(page, "Paste its output instead")
    page.get_by_role("textbox").fill(T_SAMPLE)
    follow(page, "Next", "button")
    expect(page.get_by_role("button", name="Check my output")).to_be_visible()


def test_a_busy_server_can_be_asked_again(owner):
    busy = '<p class="refusal-card"><button>Send it again</button></p>'
    prepare_for_routes(owner)
    owner.goto("/programs?game=t-blocks")
    owner.route("**/programs", lambda route: route.fulfill(status=503, body=busy), times=1)
    choose(owner, *reversed(changed_code("table")))
    owner.get_by_role("button", name="Send it again").click()
    owner.wait_for_selector("#verdict.right")


def test_the_report_as_a_file_needs_no_server(page, tmp_path, inspect):
    report = tmp_path / "report.html"
    dropwell("grade", changed(tmp_path, "boxes", *NO_CLEARING), "--report", report)
    page.context.set_offline(True)
    page.goto(report.as_uri())
    assert stages(page) == ["clearing"]
    press(page, "Home")
    expect(page.locator(".pair-count")).to_contain_text("Drop 1 of")
    inspect()


def test_the_page_suits_everyone(owner, inspect):
    send(owner, "boxes", *WRONG_G, "int n;", "int n, spare;")
    inspect()
    send(owner, "boxes", *WRONG_G)
    inspect()


def test_with_no_sandbox_the_page_asks_once_for_each_start(page, public_folder):
    leaves = "top++;", f'{{ fopen("{public_folder}/ran", "w"); top++; }}'
    page.set_default_timeout(60_000)
    for is_first_start in (True, False):
        with serving(env=without_sandbox(public_folder)) as (_, server):
            page.goto(server.own_address)
            choose(page, *reversed(changed_code("table", *leaves)))
            expect(page.locator("#no-sandbox")).to_contain_text("Nothing has been run yet")
            assert not (public_folder / "ran").exists()
            if not is_first_start:
                break
            page.get_by_role("button", name="Yes, run my programs").click()
            expect(page.locator("#verdict")).to_contain_text("step is done", timeout=60_000)
            page.reload()
            send(page, "table", "rotation - 1", "0 * rotation")
            assert stages(page) == ["rotation"]
        (public_folder / "ran").unlink()
