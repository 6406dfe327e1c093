"""The source stays in the browser, whatever happens."""

import json

import pytest
from playwright.sync_api import expect

from tests.e2e.pages import drop_file, follow, go_back, press, serving
from tests.e2e.workbench import send, type_in, write
from tests.support import CASES

FILL = """(key) => {
  for (let size = 2 ** 22, n = 0; size; )
    try { localStorage.setItem(key + n++, "x".repeat(size)); } catch { size >>= 1; }
}"""


def expect_source(page, text):
    expect(page.locator("#source")).to_have_value(text)


def bring_back(page, text):
    page.get_by_role("button", name="Versions").click()
    page.locator("#version-list li", has_text=text).get_by_role("button").click()
    expect_source(page, text)


def test_a_reload_back_and_another_game_lose_nothing(owner):
    owner.goto("/programs?game=t-blocks")
    type_in(owner, "/* blocks */")
    follow(owner, "Pentominoes")
    type_in(owner, "/* pentominoes */")
    go_back(owner)
    expect_source(owner, "/* blocks */")
    owner.goto("/programs")
    owner.reload()
    expect_source(owner, "/* pentominoes */")
    assert "pentominoes */" not in owner.url


def test_two_tabs_keep_both_versions(owner):
    type_in(owner, "first")
    second = owner.context.new_page()
    second.goto("/programs")
    expect_source(second, "first")
    type_in(second, "second")
    type_in(owner, "first again")
    second.close()
    owner.reload()
    expect_source(owner, "first again")
    bring_back(owner, "second")
    bring_back(owner, "first again")


@pytest.mark.parametrize(
    "replace",
    [
        lambda page: (page.click("#show-versions"), page.click("#start-again")),
        lambda page: type_in(page, "pasted over it"),
        lambda page: send(page, "table"),
        lambda page: (page.goto("/"), send(page, "table", by=drop_file)),
    ],
    ids=["starter", "paste", "open", "start page"],
)
def test_what_is_replaced_outlives_the_tab_and_any_typing(owner, replace):
    owner.goto("/programs?game=t-blocks")
    type_in(owner, "/* my only copy */")
    replace(owner)
    owner.click(".source-pane .cm-content")
    owner.keyboard.type("x" * 25)
    later = owner.context.new_page()
    owner.close()
    later.goto("/programs?game=t-blocks")
    bring_back(later, "/* my only copy */")


def test_a_tab_keeps_what_it_shows_while_another_goes_on(owner):
    type_in(owner, "shared")
    second = owner.context.new_page()
    second.goto("/programs")
    second.click(".source-pane .cm-content")
    press(second, "End", *["Backspace"] * 6)
    expect_source(owner, "shared")
    owner.close()
    bring_back(second, "shared")


def test_the_list_is_bounded_and_keeps_the_last_version_that_finished_a_step(owner):
    write(owner, falls := (CASES / "growing/5-falls.c").read_text())
    for number in range(25):
        type_in(owner, f"version {number}")
    owner.get_by_role("button", name="Versions").click()
    expect(owner.locator("#version-list li")).to_have_count(21)
    finished = owner.locator("#version-list li", has_text="Finished “Make pieces fall”")
    finished.get_by_role("button").click()
    expect_source(owner, falls)


def test_sources_that_release_e554e43_stored_are_all_there(owner):
    stored = [{"source": "older tab", "others": ""}, {"source": "last saved", "others": ""}]
    owner.evaluate(
        "(text) => localStorage.setItem('dropwell:31gwr28xwuako', text)", json.dumps(stored)
    )
    owner.goto("/programs?game=pentominoes")
    expect_source(owner, "last saved")
    bring_back(owner, "older tab")


def test_ctrl_s_downloads_and_the_browser_is_asked_to_keep_the_rest(owner):
    owner.add_init_script("navigator.storage.persist = () => (window.wasAsked = true)")
    owner.goto("/programs")
    type_in(owner, "safe")
    with owner.expect_download() as saved:
        owner.keyboard.press("Control+s")
    assert (saved.value.suggested_filename, saved.value.path().read_text()) == (
        "pentominoes.c",
        "safe",
    )
    assert owner.evaluate("window.wasAsked")


def test_no_draft_evicts_it_and_a_full_store_is_told_of(owner):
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
