// A CodeMirror editor over a textarea, which keeps the same text and is what a form sends.
import * as cm from "../vendor/codemirror.js";
import { looks } from "./editor-looks.js";

const UNTIL_ANOTHER_KEY = 2 ** 30; // milliseconds

const setMarks = cm.StateEffect.define();
const marks = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(old, { changes, effects }) {
    const replace = (kept, { value: { group, add } }) => kept.update({ filter: (from, to, { spec }) => spec.group !== group, add, sort: true });
    return effects.filter((effect) => effect.is(setMarks)).reduce(replace, old.map(changes));
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

const INDENT = 4;
// These look like C's own spaces and signs, and come with code that is copied from a PDF or a chat.
const LOOK_ALIKES = /[\u00a0\u2000-\u2015\u2018\u2019\u201c\u201d\u202f\u2060\u2212\u3000-\u3002\uff01-\uff5e]/;
// Many keyboards type a backslash with AltGr, which browsers report as Ctrl and Alt.
const usualKeys = cm.defaultKeymap.filter(({ key }) => key !== "Mod-Alt-\\");
const onlyBlockComments = cm.Prec.high(cm.EditorState.languageData.of(() => [{ commentTokens: { block: { open: "/*", close: "*/" } } }]));

/** Types spaces, since gcc counts a tab as eight and may then call the indentation misleading. */
function tabAtCursor(view) {
  const { state } = view;
  const { empty, head } = state.selection.main;
  if (!empty) return cm.indentMore(view);
  const line = state.doc.lineAt(head);
  const column = cm.countColumn(line.text, state.tabSize, head - line.from);
  view.dispatch(state.replaceSelection(" ".repeat(INDENT - (column % INDENT))), { scrollIntoView: true, userEvent: "input" });
  return true;
}

function drawLookAlike(code) {
  const [character, title] = [String.fromCodePoint(code), `U+${code.toString(16).toUpperCase().padStart(4, "0")}, which is not C`];
  return Object.assign(document.createElement("span"), { className: "cm-specialChar", title, textContent: /[\s\p{C}]/u.test(character) ? "•" : character });
}

const forC = [
  cm.EditorView.lineWrapping, cm.cpp(), cm.indentUnit.of(" ".repeat(INDENT)), cm.indentOnInput(), cm.bracketMatching(),
  cm.highlightSpecialChars({ addSpecialChars: LOOK_ALIKES, render: drawLookAlike }),
  cm.search({ top: true }),
  cm.keymap.of([{ key: "Tab", run: tabAtCursor, shift: cm.indentLess }, ...cm.searchKeymap]),
  // Tab goes on through the page until the user has clicked or typed here. Later, Escape and Tab does.
  cm.EditorView.domEventObservers({
    focus: (event, view) => view.setTabFocusMode(UNTIL_ANOTHER_KEY),
    click: (event, view) => view.setTabFocusMode(false),
  }),
];

/** Left to itself, Chrome would add an inline style, which the page's policy forbids. */
function typeOverSelection({ inputType, data }, view) {
  if (inputType !== "insertText" || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

function removesMost(changes) {
  let removed = 0;
  changes.iterChangedRanges((from, to) => (removed += to - from));
  return removed > 1 && removed > changes.length / 2;
}

export class Editor {
  /** `saved` is what `toJSON` gave, for Undo to go on after a reload. */
  constructor(box, saved) {
    this.box = box;
    const [label] = box.labels;
    const extensions = [
      looks, marks, cm.history(), "c" in box.dataset ? forC : [], box.dataset.c === "old" ? onlyBlockComments : [],
      box.placeholder ? cm.placeholder(box.placeholder) : [],
      cm.lineNumbers({ domEventHandlers: { mousedown: (view, { from }) => this.tellOfClick(from) } }),
      cm.keymap.of([{ key: "Mod-Enter", run: () => true }, ...usualKeys, ...cm.historyKeymap]), // the page sends the form
      cm.EditorView.editable.of(!box.readOnly),
      cm.EditorView.cspNonce.of(box.dataset.nonce ?? ""),
      cm.EditorView.contentAttributes.of({ "aria-label": label.textContent, tabindex: 0 }),
      cm.EditorView.domEventHandlers({ beforeinput: typeOverSelection, drop: ({ dataTransfer }) => dataTransfer.files.length > 0 }), // the page takes a file
      cm.EditorView.updateListener.of((update) => update.docChanged && this.copyToBox(update)),
    ];
    const state = saved?.doc === box.value
      ? cm.EditorState.fromJSON(saved, { extensions }, { history: cm.historyField })
      : cm.EditorState.create({ doc: box.value, extensions });
    this.view = new cm.EditorView({ state });
    box.after(this.view.dom);
    if (document.activeElement === box) this.takeFocus();
    Object.assign(box, { tabIndex: -1, ariaHidden: true });
    label.removeAttribute("for");
    box.addEventListener("focus", () => this.takeFocus());
    for (const name of ["input", "change", "loaded"]) box.addEventListener(name, () => this.replace(box.value));
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** As one change that Undo takes back. */
  replace(text) {
    if (text === this.text) return;
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true, annotations: cm.isolateHistory.of("full") });
  }

  undo() {
    cm.undo(this.view);
  }

  toJSON() {
    return this.view.state.toJSON({ history: cm.historyField });
  }

  /** Replaces one group of marks. Each has a line's number, and attributes for that line. */
  mark(group, wanted) {
    const add = wanted.map(([number, attributes]) => cm.Decoration.line({ group, attributes }).range(this.line(number).from));
    this.view.dispatch({ effects: setMarks.of({ group, add }) });
  }

  showLine(number) {
    const yMargin = this.view.scrollDOM.clientHeight / 4;
    this.view.dispatch({ effects: cm.EditorView.scrollIntoView(this.line(number).from, { y: "nearest", yMargin }) });
  }

  line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  /** Returns whether a listener has used the click. */
  tellOfClick(position) {
    const detail = this.view.state.doc.lineAt(position).number;
    return !this.box.dispatchEvent(new CustomEvent("line-number", { detail, bubbles: true, cancelable: true }));
  }

  copyToBox({ changes }) {
    if (this.box.value === this.text) return;
    if (removesMost(changes)) this.box.dispatchEvent(new Event("replacing"));
    this.box.value = this.text;
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  takeFocus() {
    const { selectionStart: anchor, selectionEnd: head } = this.box;
    this.view.dispatch({ selection: { anchor, head }, effects: cm.EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }
}
