import io
import zipfile

from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import choose, drop_file, follow, prepare_for_routes, press, serving, squares
from tests.programs import changed, changed_code
from tests.support import CYCLE, T_SAMPLE, dropwell, without_sandbox

WRONG_G = "{1, 1, 0, 0}, {1, 1, 0, 0}, {1, 0, 0, 0}", "{1, 1, 0, 0}, {1, 1, 0, 0}, {0, 1, 0, 0}"
NO_CLEARING = "        clear_rows();", ""
RIGHT, YOURS = (f"[open] .pair figure:nth-child({n}) tbody.well tr" for n in (1, 2))


def send(page, style, *changes, by=choose):
    name, code = changed_code(style, *changes)
    with page.expect_response(lambda answer: answer.request.method == "POST"):
        by(page, code, name)
    expect(page.locator("#working")).to_be_hidden()


def stages(page):
    return page.locator("[data-stage]").evaluate_all("all => all.map(each => each.dataset.stage)")


def test_from_the_start_page_through_two_versions_to_a_right_one(owner):
    page = owner
    send(page, "boxes", *WRONG_G, *NO_CLEARING)
    assert stages(page) == ["shape", "clearing"]
    expect(page.locator("[open] .gallery li")).to_have_count(4)
    expect(page.locator("#stages .failed")).to_have_text(["shape failed", "clearing failed"])
    expect(page.locator("#build")).to_contain_text("accepts")

    send(page, "boxes", *NO_CLEARING, by=drop_file)
    expect(page.locator("#verdict")).to_contain_text("Shapes are right now; next is clearing.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    lines = download.value.path().read_text().splitlines()
    wells = naive.wells(naive.PENTOMINOES, lines)
    assert squares(page, rows=RIGHT) == wells[-1]
    assert squares(page, rows=YOURS)[-1] == "#" * 10
    expect(page.locator(".first-wrong")).to_have_count(1)
    press(page, "Home", "ArrowRight")
    assert squares(page, rows=RIGHT) == squares(page, rows=YOURS) == wells[2]

    follow(page, "Open in Watch")
    assert squares(page) == wells[-1]
    page.go_back()
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("Shapes are right now")
    send(page, "boxes")
    expect(page.locator("#verdict")).to_contain_text("Clearing is right now; every stage passes.")


def test_the_handouts_zip_dropped_on_any_page_shows_the_line_of_a_crash(owner, link_to):
    name, code = changed_code(
        "table", '"tetris1.txt"', '"tetris1.txt"', "top++;", "top += *(int *) 0;"
    )
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(f"HW2/{name}", code)
    owner.goto(link_to(CYCLE))
    choose(owner, zipped.getvalue(), "HW2_Ada.zip")
    owner.wait_for_selector("[data-symptom=crash]")
    expect(owner.locator(".shown-on")).to_contain_text("top += *(int *) 0;")


def test_on_a_runs_own_moves_the_first_wrong_drop_is_found(owner, link_to):
    owner.goto(link_to(f"# a comment\n{CYCLE}") + "/check")
    send(owner, "boxes", *WRONG_G)
    expect(owner.locator("#own-moves h3")).to_contain_text("the first wrong drop is drop 2")
    follow(owner, "drop 2")
    expect(owner.locator(".move")).to_have_text(CYCLE.splitlines()[1])


def test_a_stranger_is_led_to_pasting(page):
    page.goto("/")
    send(page, "table")
    follow(page, "Paste its output instead")
    page.get_by_role("textbox").fill(T_SAMPLE)
    follow(page, "Next", "button")
    expect(page.get_by_role("button", name="Check my output")).to_be_visible()


def test_a_busy_server_keeps_the_file_ready(owner):
    busy = '<p id="problem"><button data-send-again>Send it again</button></p>'
    prepare_for_routes(owner)
    owner.goto("/programs")
    owner.route("**/programs", lambda route: route.fulfill(status=503, body=busy), times=1)
    send(owner, "table")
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
            send(page, "table", *leaves)
            expect(page.locator("#no-sandbox")).to_contain_text("Nothing has been run yet")
            assert not (public_folder / "ran").exists()
            page.get_by_role("button", name="Yes, run my programs").click()
            expect(page.locator("#verdict")).to_contain_text("stage passes", timeout=60_000)
            page.reload()
            send(page, "table", "rotation - 1", "0 * rotation")
            assert stages(page) == ["rotation"]
        (public_folder / "ran").unlink()
