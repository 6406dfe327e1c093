from playwright.sync_api import expect

from tests.dropwell.marking.classes import mark, zip_of
from tests.dropwell.marking.test_decisions import CLASS, EXPORT
from tests.e2e.pages import SMALLEST_TYPE, follow, press
from tests.programs import changed_code


def test_the_class_is_sorted_and_a_row_leads_to_its_source(page, tmp_path, inspect):
    (tmp_path / "class.zip").write_bytes(zip_of(CLASS))
    (tmp_path / "export.csv").write_text(EXPORT)
    mark(tmp_path, "--gradebook", "export.csv")
    page.goto((tmp_path / "out/index.html").as_uri())
    names = page.locator("#students tbody th")
    expect(names).to_have_text(["Right, Ada", "Slip, Sam"])
    page.get_by_role("button", name="mark").click()
    expect(names).to_have_text(["Slip, Sam", "Right, Ada"])
    inspect()

    follow(page, "Right, Ada")
    assert "Slip" not in page.content()
    page.get_by_role("link", name="Next student").click()
    expect(page.locator("#source")).to_contain_text("0 * rotation")
    expect(page.locator(".has-lost")).to_contain_text("rotation: 0 of 3 checks")
    expect(page.locator("[data-stage]")).to_have_count(1)
    inspect()


def test_the_projector_page_steps_to_each_fault(page, tmp_path, inspect):
    programs = {
        "a.c": ("boxes", "            r++;", ""),
        "b.c": ("boxes", "            r++;", "/* the same */"),
        "c.c": ("boxes", "int n;", "int n, spare;"),
    }
    (tmp_path / "class").mkdir()
    for name, change in programs.items():
        (tmp_path / "class" / name).write_text(changed_code(*change)[1])
    mark(tmp_path, submissions="class")
    page.goto((tmp_path / "out/projector.html").as_uri())
    expect(page.locator("li").first).to_contain_text("2 programs")
    press(page, *["PageDown"] * 6)
    expect(page.locator(".fault-slide:visible")).to_contain_text("are full")
    assert page.locator(".clearing:visible").count() >= 20
    assert page.evaluate(SMALLEST_TYPE) >= 24
    press(page, "Home")
    page.get_by_role("link").last.click()
    expect(page.locator(".message:visible")).to_contain_text("unused variable")
    inspect()
