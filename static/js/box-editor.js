// The editor of a page's text box, and links to bad lines that follow the text as it changes.
import { Editor } from "./editor.js";
import { find } from "./page.js";

const box = find("textarea[data-draft]");
let reported = find(".fix > .problems") ? box.defaultValue : box.value; // the text that the problems are about
let lines = reported.split("\n");

/** The number that a line has after a change, or 0 if it is gone. */
function numberAfter(number, before, after) {
  let [start, oldEnd, newEnd] = [0, before.length, after.length];
  while (start < oldEnd && start < newEnd && before[start] === after[start]) start++;
  while (oldEnd > start && newEnd > start && before[oldEnd - 1] === after[newEnd - 1]) [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  if (number <= start) return number;
  if (number > oldEnd) return number + newEnd - oldEnd;
  if (oldEnd === newEnd) return number;
  const same = after.slice(start, newEnd).indexOf(before[number - 1]);
  if (same >= 0) return start + same + 1;
  return newEnd > oldEnd ? number : 0;
}

function followText() {
  const now = box.value.split("\n");
  for (const link of document.querySelectorAll("button[data-line]")) {
    link.dataset.reported ??= link.dataset.line;
    const number = box.value === reported ? Number(link.dataset.reported) : numberAfter(Number(link.dataset.line), lines, now);
    link.dataset.line = number;
    link.disabled = !number;
    link.textContent = number ? `Line ${number}` : "Deleted";
  }
  lines = now;
}

/** Returns the numbers of the lines that it has marked. The marks then follow the text by themselves. */
function markBadLines() {
  const numbers = [...document.querySelectorAll("button[data-line]")].map((link) => Number(link.dataset.line)).filter(Boolean);
  editor.mark("problems", numbers.map((number) => [number, { class: "error" }]));
  return numbers;
}

function startAfresh() {
  // A refusal is about the text as it was sent. The run's own problems stay about the run's.
  if (!find(".fix > .problems") || box.value === box.defaultValue) reported = box.value;
  lines = box.value.split("\n");
}

const editor = new Editor(box);
followText();
const [firstBadLine] = markBadLines();
if (firstBadLine) editor.showLine(firstBadLine);
box.addEventListener("loaded", startAfresh);
for (const name of ["input", "change"]) box.addEventListener(name, followText);
box.addEventListener("loaded", () => markBadLines().slice(0, 1).forEach((line) => editor.showLine(line)));
