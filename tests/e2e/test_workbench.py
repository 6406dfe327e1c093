import io
import json
import zipfile

from playwright.sync_api import expect

from game import expected_output
from game.builtin import built_in_game
from tests import naive
from tests.e2e.pages import (
    box,
    choose,
    drop_file,
    follow,
    go_back,
    prepare_for_routes,
    press,
    serving,
    squares,
)
from tests.e2e.workbench import send, settle, type_in, write
from tests.programs import changed, changed_code
from tests.programs.beginner import PARTS, beginner
from tests.support import CYCLE, T_SAMPLE, dropwell, without_sandbox

WRONG_G = "{1, 1, 0, 0}, {1, 1, 0, 0}, {1, 0, 0, 0}", "{1, 1, 0, 0}, {1, 1, 0, 0}, {0, 1, 0, 0}"
NO_CLEARING = "        clear_rows();", ""
RIGHT, YOURS = (f"[open] .pair figure:nth-child({n}) tbody.well tr" for n in (1, 2))
OWN_RIGHT, OWN_YOURS = (f"#output .comparison > :nth-child({n}) tbody.well tr" for n in (1, 2))


def stages(page):
    return page.locator("[data-stage]").evaluate_all("all => all.map(each => each.dataset.stage)")


def wells_of_the_moves(page, rules=naive.PENTOMINOES):
    """Those that the last click on "Use these moves" chose."""
    return naive.wells(rules, page.used_moves.splitlines())


def use_the_moves(page):
    button, own = page.locator("[open] [data-use-moves]").first, box(page).input_value()
    page.used_moves = json.loads(button.get_attribute("data-use-moves"))
    with page.expect_response("**/programs/output"):
        button.click()
    settle(page)
    expect(box(page)).to_have_value(own)


def test_from_the_starter_to_a_right_program_on_one_page(owner):
    page, game = owner, built_in_game("pentominoes")
    follow(page, "Write your program")
    page.get_by_role("button", name="Run").click()
    settle(page)
    for written, next_step in (
        (1, "print an empty well"),
        (3, "show one piece"),
        (4, "place every piece"),
        (5, "make pieces fall"),
        (6, "turn pieces"),
        (7, "clear full rows"),
    ):
        expect(page.locator("#verdict")).to_contain_text(f"Next: {next_step}.")
        expect(page.locator("#stages .failed, [open] [data-show-where]")).to_have_count(0)
        goal = squares(page, rows="[open] .goal tbody.well tr")
        use_the_moves(page)
        write(page, beginner(game, *PARTS[:written]))
        assert goal == squares(page, rows=OWN_RIGHT) == wells_of_the_moves(page)[-1]
        if written != 3:  # there, any one piece will do
            assert squares(page, rows=OWN_YOURS) == goal

    write(page, beginner(game, *PARTS))
    expect(page.locator("#verdict.right")).to_contain_text("passes")
    with page.expect_response("**/programs/output"):
        page.get_by_role("button", name="Back to your own moves").click()
    settle(page)
    moves = box(page).input_value()
    assert page.locator("#own-output").text_content() == expected_output(moves)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "pentominoes.c"
    assert download.value.path().read_text() == beginner(game, *PARTS)


def test_from_the_start_page_through_two_versions_to_a_right_one(owner):
    page = owner
    send(page, "boxes", *WRONG_G, *NO_CLEARING)
    assert stages(page) == ["shape", "clearing"]
    expect(page.locator("[open] .gallery li")).to_have_count(4)
    expect(page.locator("#stages .failed")).to_have_text(["shape failed", "clearing failed"])

    send(page, "boxes", *NO_CLEARING, by=drop_file)
    expect(page.locator("#verdict")).to_contain_text("Shape passes now. Next: fix clearing.")
    use_the_moves(page)
    wells = wells_of_the_moves(page)
    assert squares(page, rows=RIGHT) == squares(page, rows=OWN_RIGHT) == wells[-1]
    assert squares(page, rows=YOURS)[-1] == "#" * 10
    press(page, "Home", "ArrowRight")
    assert squares(page, rows=RIGHT) == squares(page, rows=YOURS) == wells[2]

    follow(page, "Open in Watch")
    assert squares(page) == wells[-1]
    go_back(page)
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("Shape passes now")
    send(page, "boxes")
    expect(page.locator("#verdict.right")).to_be_visible()


def test_the_handouts_zip_on_any_page_shows_the_line_of_a_crash_and_can_be_undone(owner, link_to):
    owner.goto("/programs?game=t-blocks")
    type_in(owner, "/* mine */")
    name, code = changed_code("table", "top++;", "top += *(int *) 0;")
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(f"HW2/{name}", code)
    owner.goto(link_to(CYCLE))
    choose(owner, zipped.getvalue(), "HW2_Ada.zip")
    owner.wait_for_selector("[data-symptom=crash]")
    owner.get_by_role("button", name="Go to line").first.click()
    expect(owner.locator(".shown-on")).to_contain_text("top += *(int *) 0;")
    owner.reload()
    owner.get_by_role("button", name="Undo").click()
    expect(owner.locator("#source")).to_have_value("/* mine */")


def test_on_a_runs_own_moves_the_first_wrong_drop_is_found(owner, link_to):
    owner.goto(link_to(f"# a comment\n{CYCLE}") + "/check")
    send(owner, "boxes", *WRONG_G)
    expect(owner.locator("#output .pair-count")).to_contain_text("Drop 2 of 12")
    assert squares(owner, rows=OWN_RIGHT) == naive.wells(naive.PENTOMINOES, CYCLE.splitlines())[2]


def test_the_compilers_message_is_marked_in_the_source(owner):
    owner.goto("/programs")
    write(owner, "int main(void)\n{\n    return nothing;\n}\n")
    expect(owner.locator(".cm-line.error")).to_have_text("return nothing;")
    expect(owner.locator("#report")).to_be_hidden()
    write(owner, "int main(void)\n{\n    return 0;\n}\n")
    expect(owner.locator(".cm-line.error")).to_have_count(0)


def test_rows_are_numbered_as_in_the_programs_own_array(owner):
    send(owner, "boxes", "row + i >= 12", "row + i >= 13")
    expect(owner.locator("#report")).to_contain_text("uses row 12")
    for rows in (RIGHT, OWN_YOURS):
        expect(owner.locator(f"{rows} th")).to_have_text([str(row) for row in range(12)])


def test_the_editor_does_not_trap_the_keyboard(owner):
    owner.goto("/programs")
    editor = owner.locator(".source-pane .cm-content")
    editor.focus()
    press(owner, "Tab")
    expect(editor).not_to_be_focused()
    type_in(owner, "x")
    press(owner, "Tab")
    expect(owner.locator("#source")).to_have_value("    x")
    press(owner, "Escape", "Tab")
    expect(editor).not_to_be_focused()


def test_a_stranger_is_told_before_typing_and_led_to_pasting(page):
    page.goto("/")
    follow(page, "Write your program")
    expect(page.get_by_role("button", name="Run")).to_have_count(0)
    follow(page, "Paste its output instead")
    page.get_by_role("textbox").fill(T_SAMPLE)
    follow(page, "Next", "button")
    expect(page.get_by_role("button", name="Check my output")).to_be_visible()


def test_a_busy_server_can_be_asked_again(owner):
    busy = '<p class="refusal-card"><button>Send it again</button></p>'
    prepare_for_routes(owner)
    owner.goto("/programs?game=t-blocks")
    owner.route("**/output", lambda route: route.fulfill(status=503, body=busy), times=1)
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
    owner.get_by_text("G has a wrong shape").click()
    inspect()


def test_with_no_sandbox_the_page_asks_once_for_each_start(page, public_folder):
    leaves = "top++;", f'{{ fopen("{public_folder}/ran", "w"); top++; }}'
    page.set_default_timeout(60_000)
    for _ in range(2):
        with serving(env=without_sandbox(public_folder)) as (_, server):
            page.goto(server.own_address)
            choose(page, *reversed(changed_code("table", *leaves)))
            expect(page.locator("#no-sandbox")).to_contain_text("Nothing has been run yet")
            assert not (public_folder / "ran").exists()
            page.get_by_role("button", name="Yes, run my programs").click()
            expect(page.locator("#verdict")).to_contain_text("stage passes", timeout=60_000)
            page.reload()
            send(page, "table", "rotation - 1", "0 * rotation")
            assert stages(page) == ["rotation"]
        (public_folder / "ran").unlink()
