// A text box becomes an editor once it is in use. Until then, the page does without CodeMirror.
import { find } from "./page.js";

const box = find("textarea[data-draft]");

/** An editor over the textarea takes its selection, with the focus. */
export function selectLine(textarea, number) {
  const lines = textarea.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  textarea.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  textarea.focus();
}

function openIfInUse() {
  if (document.activeElement === box || (box.value && !box.closest("details:not([open])"))) import("./box-editor.js");
}

if (box) {
  for (const name of ["focus", "change", "loaded"]) box.addEventListener(name, openIfInUse);
  const fold = box.closest("details");
  fold?.addEventListener("toggle", openIfInUse);
  fold?.firstElementChild.addEventListener("click", () => requestAnimationFrame(() => fold.scrollIntoView({ block: "nearest" })));
  document.addEventListener("click", ({ target }) => target.dataset.line && selectLine(box, Number(target.dataset.line)));
  openIfInUse();
}
