// The parts of CodeMirror that static/js/ uses.
export { defaultKeymap, history, historyField, historyKeymap, indentLess, indentMore, isolateHistory, undo } from "@codemirror/commands";
export { cpp } from "@codemirror/lang-cpp";
export { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
export { search, searchKeymap } from "@codemirror/search";
export { EditorState, Prec, StateEffect, StateField, countColumn } from "@codemirror/state";
export { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
export { tags } from "@lezer/highlight";
