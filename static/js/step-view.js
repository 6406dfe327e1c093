// Shows one recorded step. The program's own text only ever becomes text.
import { find } from "./page.js";

const NAMES_TOLD = 3;
const OUTPUT_SHOWN = 2000; // characters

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
    table.append(element("tr", "", ...label, ...squares));
  });
  return table;
}

export class StepView {
  constructor(recording) {
    this.recording = recording;
    this.lines = find("#source").children;
    this.squares = [...document.querySelectorAll("#board [data-square]")];
    this.made = new Map(); // the element of each value
  }

  show(number) {
    const { recording } = this;
    const [step, dropIndex] = [recording.at(number), recording.dropAt(number)];
    const drop = recording.drops[dropIndex];
    const isWrong = number === recording.wrong;
    this.markLine(step.line, isWrong); // first, since it reads the layout
    this.drawBoard(step, drop?.landing ?? []);
    this.listVariables(step, number);
    setText("#step-drop", drop?.move ? `Drop ${dropIndex + 1} of ${recording.moves}: ${drop.move}` : "");
    setText("#step-calls", step.calls.slice(-5).join(" › "));
    find("#wrong-sentence")?.toggleAttribute("hidden", !isWrong);
    find("#step-sentence").hidden = isWrong;
    this.say(this.sentence(step));
    const output = recording.output.slice(Math.max(0, step.printed - OUTPUT_SHOWN), step.printed);
    if (find("#printed").textContent !== output) find("#printed").replaceChildren(element("span", "", output));
    find("#step-slider").value = number;
    find("#stepper-view").dataset.step = number;
  }

  say(parts) {
    find("#step-sentence").replaceChildren(...parts);
  }

  sentence({ line, start, calls, reads, writes, test }) {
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
    return [...parts, "."];
  }

  markLine(number, isWrong) {
    const [source, line] = [find("#source"), this.lines[number - 1]];
    const top = line.offsetTop - source.scrollTop;
    if (top < line.offsetHeight || top > source.clientHeight - 2 * line.offsetHeight) {
      source.scrollTop = line.offsetTop - source.clientHeight / 2;
    }
    if (this.marked !== line) this.marked?.removeAttribute("aria-current");
    line.setAttribute("aria-current", "step");
    line.classList.toggle("fails", isWrong);
    this.marked = line;
  }

  drawBoard({ picture, reads, writes }, landing) {
    this.squares.forEach((cell, square) => {
      const mark = (picture[square] ?? "").trim();
      const states = { filled: mark !== "" && mark !== "?", read: reads.includes(square), written: writes.includes(square), ghost: landing.includes(square) };
      for (const [state, isOn] of Object.entries(states)) cell.classList.toggle(state, isOn);
      if (cell.textContent !== mark) cell.textContent = mark;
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
    }
    return this.made.get(number);
  }
}
