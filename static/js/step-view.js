// Shows one recorded step. The program's own text only ever becomes text.
import { find } from "./page.js";

const ZERO = "∅"; // as in board.py
const NAMES_TOLD = 3;
const SMALLEST_TYPE = 0.55; // of the usual size
const OUTPUT_SHOWN = 2000; // bytes

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function setText(selector, text) {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

function grid(rows, labels) {
  const table = element("table", "");
  const marks = new Set(rows.flat().filter((text) => !/^[0. ?]?$/.test(text)));
  const isPicture = rows.length > 1 && !labels.length && marks.size === 1; // and no table of numbers
  rows.forEach((cells, index) => {
    const label = labels.length ? [element("th", "", labels[index])] : [];
    const squares = cells.map((text) => element("td", isPicture && marks.has(text) ? "on" : "", text));
    squares.forEach((square, column) => (square.dataset.element = `${index} ${column}`));
    table.append(element("tr", "", ...label, ...squares));
  });
  return table;
}

export class StepView {
  constructor(recording, editor) {
    this.recording = recording;
    this.editor = editor;
    this.squares = [...document.querySelectorAll("#board [data-square]")];
    this.typeSize = 1;
    this.made = new Map(); // the element of each value
  }

  show(number) {
    const { recording } = this;
    const [step, dropIndex] = [recording.at(number), recording.dropAt(number)];
    const drop = recording.drops[dropIndex];
    const isWrong = number === recording.wrong;
    this.editor.showLine(step.line); // first, since it reads the layout
    this.editor.mark("step", [[step.line, { "aria-current": "step" }]]);
    this.drawBoard(step, drop?.landing ?? []);
    this.listVariables(step, number);
    setText("#step-drop", drop?.move ? `Drop ${dropIndex + 1} of ${recording.moves}: ${drop.move}` : "");
    setText("#step-calls", step.calls.join(" › "));
    find("#wrong-sentence")?.toggleAttribute("hidden", !isWrong);
    find("#step-sentence").hidden = isWrong;
    find("#step-sentence").replaceChildren(...this.sentence(step));
    const bytes = recording.output.slice(Math.max(0, step.printed - OUTPUT_SHOWN), step.printed);
    const output = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
    if (find("#printed").textContent !== output) find("#printed").replaceChildren(element("span", "", output));
    find("#step-slider").value = number;
    find("#stepper-view").dataset.step = number;
    this.fitVariables();
  }

  /** In place of the step's own sentence. */
  tell(text) {
    find("#wrong-sentence")?.setAttribute("hidden", "");
    Object.assign(find("#step-sentence"), { hidden: false, textContent: text });
  }

  sentence({ line, start, calls, reads, writes, test, scan }) {
    if (start === "enter") return [element("code", "", calls.at(-1)), " begins."];
    const parts = [`Line ${line}`];
    for (const [verb, squares] of [["reads", reads], ["writes", writes]]) {
      const names = [...new Set(squares)].map((square) => element("code", "", this.recording.squares[square]));
      if (!names.length) continue;
      parts.push(`${parts.length > 1 ? ", and" : ""} ${verb} `);
      parts.push(...(names.length > NAMES_TOLD ? [`${names.length} squares`] : names.flatMap((name) => [", ", name]).slice(1)));
    }
    if (test >= 0) parts.push(`${parts.length > 1 ? ". Its" : ": its"} test is `, element("strong", "", test ? "true" : "false"));
    else if (start === "leave" && parts.length === 1) parts.push(": the call has returned");
    if (scan) parts.push(". ", element("code", "", scan[0]), " returned ", element("strong", "", scan[1] < 0 ? "EOF" : String(scan[1])));
    return [...parts, "."];
  }

  /** The type only ever gets smaller, so that it does not jump from step to step. */
  fitVariables() {
    const list = find("#variables");
    const overflows = () => list.scrollHeight > list.clientHeight + 1 || list.scrollWidth > list.clientWidth + 1;
    while (overflows() && this.typeSize > SMALLEST_TYPE) list.style.fontSize = `${(this.typeSize -= 0.05)}em`;
  }

  drawBoard({ picture, reads, writes }, landing) {
    this.squares.forEach((cell, square) => {
      const mark = (picture[square] ?? "").trim();
      const states = { filled: !["", "?", ZERO].includes(mark), read: reads.includes(square), written: writes.includes(square), ghost: landing.includes(square) };
      for (const [state, isOn] of Object.entries(states)) cell.classList.toggle(state, isOn);
      const text = mark === ZERO ? "\\0" : mark;
      if (cell.textContent !== text) cell.textContent = text;
    });
  }

  listVariables({ values, calls }, number) {
    const before = this.recording.at(Math.max(number - 1, 0));
    const items = values.map((value) => this.item(value));
    values.forEach((value, index) => items[index].classList.toggle("changed", before.calls === calls && !before.values.includes(value)));
    const list = find("#variables");
    if (items.length !== list.children.length) return list.replaceChildren(...items);
    if (items.some((item, index) => item !== list.children[index] && item.parentNode)) return list.replaceChildren(...items);
    items.forEach((item, index) => item !== list.children[index] && list.children[index].replaceWith(item));
  }

  item(number) {
    if (!this.made.has(number)) {
      const [name, value, labels] = this.recording.values[number];
      const isGrid = Array.isArray(value);
      const kind = `${isGrid ? "grid" : ""} ${this.recording.unchanging.includes(name) ? "unchanging" : ""}`;
      this.made.set(number, element("div", kind, element("dt", "", name), element("dd", "", isGrid ? grid(value, labels) : value)));
      this.made.get(number).dataset.value = number;
    }
    return this.made.get(number);
  }
}
