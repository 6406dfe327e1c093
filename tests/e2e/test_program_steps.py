from playwright.sync_api import expect

from tests import naive
from tests.e2e.pages import expect_well, go_back, go_forward, press
from tests.e2e.workbench import send, write
from tests.programs import changed, changed_code
from tests.support import TWO_ROWS, dropwell

FLOATS = "row + i >= 12", "row + i >= 11"
CURRENT = ".cm-line[aria-current]"


def open_steps(page):
    page.get_by_role("button", name="Step through").last.click()
    expect(page.locator("#stepper-view")).to_be_visible(timeout=30_000)


def test_from_a_finding_to_its_steps_and_back_and_again_with_a_new_version(owner):
    page = owner
    send(page, "boxes", *FLOATS, "int n;", "int n; /* <img src=x> </script> */")
    open_steps(page)
    expect(page.locator("#wrong-sentence")).to_contain_text("It should be in row")
    expect(page.locator(CURRENT)).to_contain_text("well[row + i][col + j] = '#';")
    expect(page.locator("#workbench img")).to_have_count(0)
    expect(page.locator("#board .written")).to_have_count(1)
    expect(page.locator("#board .ghost")).to_have_count(5)
    press(page, "t")
    expect(page.locator(CURRENT)).to_contain_text(FLOATS[1])

    page.wait_for_url(f"**@{page.get_attribute('#stepper-view', 'data-step')}")
    page.reload()
    expect(page.locator(CURRENT)).to_contain_text(FLOATS[1], timeout=30_000)
    press(page, "End")
    page.locator("#board .filled").last.click()
    expect(page.locator("#board .filled").last).to_contain_class("written")

    go_back(page)
    expect(page.locator("#verdict")).to_be_visible()
    go_forward(page)
    expect(page.locator("#stepper-view")).to_be_visible(timeout=30_000)
    send(page, "boxes")
    open_steps(page)
    expect(page.locator("#wrong-sentence")).to_have_count(0)
    press(page, "Escape")
    expect(page.locator("#verdict.right")).to_be_visible()


def test_the_file_steps_by_drop_and_line_with_no_server(page, tmp_path, inspect):
    (tmp_path / "moves.txt").write_text(TWO_ROWS)
    file, wells = tmp_path / "steps.html", naive.wells(naive.PENTOMINOES, TWO_ROWS.splitlines())
    dropwell("trace", changed(tmp_path, "points"), tmp_path / "moves.txt", "--out", file)
    page.context.set_offline(True)
    page.goto(file.as_uri())
    press(page, *["PageDown"] * 5)
    expect(page.locator("#step-drop")).to_contain_text("Drop 2 of")
    expect_well(page, wells[1])
    press(page, "ArrowRight")
    expect_well(page, wells[2])
    press(page, "ArrowDown")
    expect(page.locator("#step-calls")).to_have_text("main › make_piece")  # noqa: RUF001
    press(page, "End")
    expect_well(page, wells[-1])
    expect(page.locator("#printed")).to_contain_text("+----------+")
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    inspect()


def test_a_piece_is_shaded_and_a_table_of_numbers_is_not(page, tmp_path):
    source, moves, file = (tmp_path / name for name in ("a.c", "moves.txt", "steps.html"))
    grids = "int piece[2][2] = {{1, 1}, {1, 0}}, sizes[2][2] = {{3, 2}, {1, 0}};"
    source.write_text(f"{grids}\nint main(void) {{ return 0; }}\n")
    moves.write_text(TWO_ROWS)
    dropwell("trace", source, moves, "--out", file)
    page.goto(file.as_uri())
    for name, shaded in (("piece", 3), ("sizes", 0)):
        grid = page.locator("#variables .grid", has_text=name)
        expect(grid.locator("td")).to_have_count(4)
        expect(grid.locator("td.on")).to_have_count(shaded)


def test_the_outline_of_unchanging_variables_is_explained_only_where_it_is_drawn(owner, inspect):
    # This loop soon passes the limit on output, where a silent one would wait for that on time.
    send(owner, "boxes", "t < turns % 4; t++)", 't < turns;) if (printf("%999d", t))')
    open_steps(owner)
    expect(owner.locator("#variables .unchanging dt")).to_have_text(["t"])
    expect(owner.locator("#unchanging-key")).to_be_in_viewport()
    inspect()
    send(owner, "boxes", *FLOATS)
    open_steps(owner)
    expect(owner.locator("#unchanging-key, #variables .unchanging")).to_have_count(0)


def test_every_key_that_the_stepper_lists_works_after_a_wrong_run(owner, inspect):
    send(owner, "boxes", "well[row + i][col + j] == '#'", "0")
    expect(owner.locator(".pairs template").first).to_be_attached()
    open_steps(owner)
    inspect()
    view, pressed = owner.locator("#stepper-view"), {"Click"}
    keys = {"↓": "ArrowDown", "↑": "ArrowUp", "→": "ArrowRight", "←": "ArrowLeft"}
    for key in ("Home", "→", "↓", "PageDown", "PageUp", "↑", "←", "End", "W", "T", "Space"):
        before = view.get_attribute("data-step")
        press(owner, keys.get(key, key))
        expect(view).not_to_have_attribute("data-step", before)
        pressed.add(key)
    press(owner, "Space", "F")
    expect(owner.locator("#workbench")).to_contain_class("presenting")
    press(owner, "?")
    listed = owner.locator("#stepper-view dialog[open] kbd").all_inner_texts()
    assert set(listed) == pressed | {"F", "?"}


def test_it_opens_at_its_sentence_on_a_phone_and_a_value_leads_to_the_line_that_set_it(owner):
    laptop = owner.viewport_size
    owner.set_viewport_size({"width": 390, "height": 664})
    send(owner, "boxes", *FLOATS)
    owner.mouse.wheel(0, 500)
    open_steps(owner)
    expect(owner.locator("#wrong-sentence")).to_be_in_viewport()
    owner.set_viewport_size(laptop)
    expect(owner.locator("#wrong-sentence")).to_contain_text("The fault first shows here.")
    owner.locator("#variables div", has=owner.get_by_text("row", exact=True)).click()
    expect(owner.locator(CURRENT)).to_contain_text("row++;")
    press(owner, "w")
    owner.locator("#variables td.on").first.click()
    expect(owner.locator(CURRENT)).to_contain_text("memcpy(piece")
    press(owner, "Home", "ArrowRight", "ArrowUp")
    expect(owner.locator("#step-sentence")).to_contain_text("fscanf returned 5")


def test_show_me_where_names_a_line_and_leads_to_it_in_the_stepper(owner):
    send(owner, "boxes", *FLOATS)
    for button in ("Show me where", "Cancel", "Show me where"):
        owner.get_by_role("button", name=button).click()
    owner.reload()
    expect(owner.locator(".searching")).to_have_count(0)
    owner.get_by_role("button", name="Show me where").click()
    expect(owner.locator(".searching progress")).to_be_visible()
    sentence = "A small change on line 47 is enough to fix this."
    expect(owner.locator(".fix-sentence")).to_contain_text(sentence, timeout=60_000)
    expect(owner.locator("#verdict")).to_have_attribute("data-stage", "falling")
    expect(owner.locator(".fix-sentence")).to_be_focused()
    owner.reload()
    owner.get_by_role("button", name="Go to line 47").click()
    expect(owner.locator(".to-fix")).to_contain_text(FLOATS[1])
    open_steps(owner)
    expect(owner.locator(CURRENT)).to_contain_text(FLOATS[1])


def test_a_lines_number_goes_to_its_next_run_and_an_edit_ends_the_steps(owner):
    send(owner, "boxes", *FLOATS)
    open_steps(owner)
    press(owner, "t")
    steps = []
    for _ in range(2):
        owner.locator(".source-pane .cm-gutterElement", has_text="56").click()
        expect(owner.locator(CURRENT)).to_contain_text("int row = -4")
        steps.append(owner.get_attribute("#stepper-view", "data-step"))
        press(owner, "Home", "t")
    assert steps[0] == steps[1]
    assert owner.evaluate("variables.scrollHeight <= variables.clientHeight + 1")
    owner.locator(CURRENT).click()
    press(owner, "x")
    expect(owner.locator(f"#stepper-view, {CURRENT}")).to_have_count(0)
    expect(owner.locator(".if-edited")).to_be_visible()


def test_a_lecturer_types_and_runs_in_present(owner):
    send(owner, "boxes", *FLOATS)
    usual = owner.locator("#wells table").first.bounding_box()["height"]
    owner.get_by_role("button", name="Present").click()
    assert owner.locator("#wells table").first.bounding_box()["height"] > 1.2 * usual
    write(owner, changed_code("boxes")[1])
    expect(owner.locator("#verdict.right")).to_be_in_viewport()
    size = owner.locator(".cm-line").first.evaluate("line => getComputedStyle(line).fontSize")
    assert float(size.removesuffix("px")) > 22
    send(owner, "boxes", *FLOATS)
    owner.get_by_role("button", name="Present").click()
    open_steps(owner)
    owner.get_by_role("button", name="Present").click()
    expect(owner.locator(CURRENT)).to_be_in_viewport()
    expect(owner.locator(".stepper-tools")).to_have_css("opacity", "1")
