// Numbers beside the editor's lines, and links to bad lines that follow the text as it changes.
import { find } from "./page.js";

const box = find("textarea[data-draft]");
const links = () => [...document.querySelectorAll("button[data-line]")];
let reported; // the text that the problems are about
let lines;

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
  for (const link of links()) {
    link.dataset.reported ??= link.dataset.line;
    const number = box.value === reported ? Number(link.dataset.reported) : numberAfter(Number(link.dataset.line), lines, now);
    link.dataset.line = number;
    link.disabled = !number;
    link.textContent = number ? `Line ${number}` : "Deleted";
  }
  lines = now;
  drawNumbers();
}

function startAfresh() {
  // A refusal is about the text as it was sent. The run's own problems stay about the run's.
  if (reported === undefined || !find(".fix > .problems") || box.value === box.defaultValue) reported = box.value;
  lines = box.value.split("\n");
  drawNumbers();
}

/** Only the numbers in view, since a file may have 100,000 lines. */
function drawNumbers() {
  const gutter = box.previousElementSibling;
  const height = parseFloat(getComputedStyle(box).lineHeight);
  const first = Math.floor(box.scrollTop / height);
  const count = Math.min(lines.length - first, Math.ceil(box.clientHeight / height) + 1);
  gutter.dataset.numbers = Array.from({ length: count }, (_, index) => first + index + 1).join("\n");
  box.parentNode.style.setProperty("--digits", Math.max(2, String(lines.length).length));
  Object.assign(gutter.style, { top: `${box.offsetTop}px`, height: `${box.clientHeight}px` });
  gutter.style.setProperty("--scrolled", `${first * height - box.scrollTop}px`);
}

function selectLine(number) {
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  box.scrollTop = (box.scrollHeight * (number - 1)) / lines.length - box.clientHeight / 2;
}

if (box) {
  box.before(Object.assign(document.createElement("i"), { className: "gutter" }));
  box.previousElementSibling.setAttribute("aria-hidden", true);
  startAfresh();
  box.addEventListener("loaded", startAfresh);
  for (const name of ["input", "change"]) box.addEventListener(name, followText);
  box.addEventListener("scroll", drawNumbers);
  new ResizeObserver(drawNumbers).observe(box);
  document.addEventListener("click", ({ target }) => target.matches("button[data-line]") && selectLine(Number(target.dataset.line)));
}
