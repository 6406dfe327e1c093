"""The source stays in the browser, whatever happens."""

from playwright.sync_api import expect

from tests.e2e.pages import follow, serving
from tests.e2e.workbench import type_in

FILL = """(key) => {
  for (let size = 2 ** 22, n = 0; size; )
    try { localStorage.setItem(key + n++, "x".repeat(size)); } catch { size >>= 1; }
}"""


def expect_source(page, text):
    expect(page.locator("#source")).to_have_value(text)


def test_a_reload_back_and_another_game_lose_nothing(owner):
    owner.goto("/programs?game=t-blocks")
    type_in(owner, "/* blocks */")
    follow(owner, "Pentominoes")
    type_in(owner, "/* pentominoes */")
    owner.go_back()
    expect_source(owner, "/* blocks */")
    owner.goto("/programs")
    owner.reload()
    expect_source(owner, "/* pentominoes */")
    assert "pentominoes */" not in owner.url


def test_two_tabs_keep_both_versions(owner):
    owner.goto("/programs")
    type_in(owner, "first")
    second = owner.context.new_page()
    second.goto("/programs")
    expect_source(second, "first")
    type_in(second, "second")
    type_in(owner, "first again")
    second.close()
    owner.reload()
    expect_source(owner, "first again")
    owner.get_by_role("button", name="Open it").click()
    expect_source(owner, "second")
    owner.get_by_role("button", name="Open it").click()
    expect_source(owner, "first again")


def test_no_draft_evicts_it_and_a_full_store_is_told_of(owner):
    owner.goto("/programs")
    type_in(owner, "kept")
    storage = owner.get_attribute("script[src$='/storage.js']", "src")
    owner.evaluate(
        """async (address) => {
          const { keep } = await import(address);
          for (let n = 0; n < 250; n++) keep(`draft ${n}`, "x".repeat(n < 9 ? 900_000 : 9));
        }""",
        storage,
    )
    other = owner.context.new_page()
    other.goto("/programs")
    expect_source(other, "kept")
    other.close()

    owner.evaluate("localStorage.clear()")
    owner.evaluate(FILL, "another site's")
    type_in(owner, "no room for this")
    expect(owner.locator("#alert")).to_contain_text("Download it")
    owner.on("dialog", lambda dialog: dialog.accept())
    owner.reload()
    expect_source(owner, "no room for this")


def test_a_stopped_server_loses_nothing(page):
    with serving() as (site, server):
        page.goto(server.own_address)
        page.goto(f"{site}/programs")
    type_in(page, "int main(void) {}")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#alert")).to_contain_text("cannot be reached")
    with serving("--port", site.rpartition(":")[2]):
        page.reload()
        expect_source(page, "int main(void) {}")


def test_watch_does_without_the_editor(page, link_to):
    fetched = []
    page.on("request", lambda sent: fetched.append(sent.url))
    page.goto(link_to("0 1"), wait_until="networkidle")
    assert fetched
    assert not [url for url in fetched if "codemirror" in url]
