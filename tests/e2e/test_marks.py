from playwright.sync_api import expect

from tests.dropwell.marking.classes import mark, zip_of
from tests.dropwell.marking.test_decisions import CLASS, EXPORT
from tests.e2e.pages import follow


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

    follow(page, "Slip, Sam")
    expect(page.locator("#source")).to_contain_text("0 * rotation")
    page.get_by_text("rotation: 0 of 3 checks").click()
    expect(page.locator(".lost pre")).to_have_count(3)
    inspect()
