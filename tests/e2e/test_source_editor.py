"""Typing in the workbench's editor."""

import pytest
from playwright.sync_api import expect

from tests.e2e.pages import (
    press,
)
from tests.e2e.workbench import type_in, write


def test_the_editor_does_not_trap_the_keyboard(owner):
    editor = owner.locator(".source-pane .cm-content")
    editor.focus()
    press(owner, "Tab")
    expect(editor).not_to_be_focused()
    type_in(owner, "x")
    press(owner, "Tab")
    expect(owner.locator("#source")).to_have_value("x   ")
    press(owner, "Escape", "Tab")
    expect(editor).not_to_be_focused()


@pytest.mark.parametrize(
    ("game", "commented"), [("pentominoes", "/* x; */"), ("t-blocks", "// x;")]
)
def test_ctrl_slash_writes_a_comment_that_the_games_c_has(owner, game, commented):
    owner.goto(f"/programs?game={game}")
    type_in(owner, "x;")
    press(owner, "Control+/")
    expect(owner.locator("#source")).to_have_value(commented)


def test_a_backslash_that_is_typed_with_altgr_is_left_to_the_browser(owner):
    type_in(owner, "      x")
    key = {"key": "\\", "ctrlKey": True, "altKey": True, "bubbles": True, "cancelable": True}
    press_it = "(editor, key) => editor.dispatchEvent(new KeyboardEvent('keydown', key))"
    assert owner.locator(".source-pane .cm-content").evaluate(press_it, key)
    expect(owner.locator("#source")).to_have_value("      x")


def test_search_finds_what_is_past_the_screen(owner):
    type_in(owner, "needle\n" + "hay\n" * 500)
    press(owner, "Control+f")
    owner.keyboard.type("needle\n")
    expect(owner.locator(".cm-searchMatch-selected")).to_be_in_viewport()
    expect(owner.locator("#workbench")).not_to_contain_class("presenting")


def test_what_was_pasted_from_a_pdf_is_named_and_marked(owner):
    write(owner, "int\N{NO-BREAK SPACE}main(void) { return 0\N{FULLWIDTH SEMICOLON} }\n")
    expect(owner.locator("#first-message")).to_contain_text("no-break space")
    expect(owner.locator(".cm-specialChar")).to_have_count(2)


def test_at_400_percent_several_lines_show(owner):
    owner.set_viewport_size({"width": 342, "height": 163})
    owner.goto("/programs")
    assert owner.locator(".source-pane .cm-editor").bounding_box()["height"] > 120
