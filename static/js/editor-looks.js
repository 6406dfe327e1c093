// The editor's styles. They are here so that a page without an editor does not load them.
import { EditorView, HighlightStyle, syntaxHighlighting, tags } from "../vendor/codemirror.js";

const syntax = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName, tags.processingInstruction], color: "var(--keyword)" },
  { tag: [tags.string, tags.character, tags.escape], color: "var(--good)" },
  { tag: [tags.number, tags.null], color: "var(--number)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const theme = EditorView.theme({
  "&": { flex: "1 1 auto", height: "var(--box-height)", minHeight: 0, overflow: "hidden", border: "1px solid var(--line-strong)", borderRadius: "7px", background: "var(--card)", fontSize: "0.925em" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-scroller": { overflow: "auto", font: "1em/1.4 var(--mono)" },
  ".cm-content": { padding: "0.4em 0", outline: 0, caretColor: "var(--text) !important" },
  ".cm-gutters": { border: "0 !important", background: "var(--sunken) !important", color: "var(--muted) !important" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-line:is(.shown-on, .warning)": { background: "var(--note-soft)", boxShadow: "inset 3px 0 var(--line-strong)" },
  ".cm-line:is(.to-fix, .error)": { background: "var(--bad-soft)", boxShadow: "inset 3px 0 var(--bad)" },
  ".cm-line.cm-line[aria-current]": { background: "var(--accent)", color: "var(--on-accent)" },
  ".cm-line[aria-current] span": { color: "inherit" },
  ".cm-specialChar": { borderRadius: "2px", outline: "1px solid var(--bad)", background: "var(--bad-soft)", color: "var(--bad) !important" },
  ".cm-panels": { borderColor: "var(--line) !important", background: "var(--sunken) !important", color: "inherit !important" },
  ".cm-panels :is(.cm-button, .cm-textfield)": { border: "1px solid var(--line-strong)", borderRadius: "4px", background: "var(--card)", color: "inherit", fontSize: "0.85em" },
  ".cm-panels [name=close]": { color: "inherit" },
});

export const looks = [theme, syntaxHighlighting(syntax)];
