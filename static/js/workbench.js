// A round on the workbench: first the output for the own moves, and then the report.
import { find, request } from "./page.js";
import { cancelSearch } from "./search.js";
import { editor, kept } from "./source-pane.js";
import { inThisTab } from "./storage.js";
import { leaveSteps } from "./workbench-steps.js";

const [bench, form, output, report] = ["#workbench", "#program", "#output", "#report"].map(find);
const keptName = `last-run:${location.pathname}:${form.game.value}`;
const rowNumbers = () => form.rows?.value ?? "";
let rounds = 0;
let borrowedMoves = null; // a finding's input, which is run in place of the student's own moves
let sourceRun; // the text that the results are about

const ask = (pane) => request("POST", pane.dataset.action, { source: pane, target: pane });

async function run() {
  const round = ++rounds;
  const [source, rows] = [editor.text, rowNumbers()];
  leaveSteps();
  cancelSearch();
  htmx.trigger(report, "htmx:abort");
  if (!(await succeeds(output)) || round !== rounds) return;
  report.hidden = !output.querySelector("#own-output");
  if (!report.hidden) {
    if (!(await succeeds(report)) || round !== rounds) return;
    if (rowNumbers() !== rows && source === editor.text) await ask(output);
  }
  const step = !report.hidden && report.querySelector("[data-finished]")?.dataset.finished;
  if (step) kept.noteFinished(step, { source, others: form.others.value });
  sourceRun = source;
  showResults();
}

function borrow(moves) {
  borrowedMoves = moves;
  find("#borrowed").hidden = moves === null;
}

async function succeeds(pane) {
  const before = pane.firstElementChild;
  await ask(pane);
  return pane.firstElementChild !== before;
}

function markSource(pane) {
  const marks = pane.hidden ? [] : [...pane.querySelectorAll("[data-mark]")];
  editor.mark(pane.id, marks.map(({ dataset, textContent }) => [Number(dataset.sourceLine), { class: dataset.mark, title: textContent }]));
}

function showResults() {
  const isCurrent = sourceRun === editor.text;
  bench.classList.toggle("edited", !isCurrent);
  if (isCurrent) [output, report].forEach(markSource);
  inThisTab(keptName, JSON.stringify([sourceRun, borrowedMoves, output.innerHTML, report.hidden ? null : report.innerHTML]));
}

/** The server keeps no results, so this tab does, for Back and reloads. */
function restore() {
  const [source, moves, ...panes] = JSON.parse(inThisTab(keptName)) ?? [];
  if (source === undefined || find("#refused")) return;
  sourceRun = source;
  borrow(moves);
  [output.innerHTML, report.innerHTML, report.hidden] = [...panes, panes[1] === null];
  showResults();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
form.source.addEventListener("input", () => bench.classList.toggle("edited", sourceRun !== editor.text));
report.addEventListener("searched", showResults);
report.addEventListener("click", ({ target }) => {
  if (!target.dataset.useMoves) return;
  borrow(JSON.parse(target.dataset.useMoves));
  find(".result-pane").scrollTo(0, 0);
  ask(output).then(showResults);
});
form.moves.addEventListener("input", () => borrow(null));
find("#borrowed button").addEventListener("click", () => {
  borrow(null);
  run();
});
bench.addEventListener("htmx:configRequest", ({ detail: { elt, parameters } }) => {
  if (borrowedMoves !== null && ["output", "steps"].includes(elt.id)) parameters.moves = borrowedMoves;
});
bench.addEventListener("htmx:afterRequest", ({ detail }) => detail.elt.id === "agree" && detail.successful && setTimeout(run)); // once htmx has let go of the pane
// A refusal, a question and a full queue are shown where the answer would have been.
bench.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 200 || !detail.xhr.responseText.includes("refusal-card")) return;
  Object.assign(detail, { shouldSwap: true, isError: false, swapOverride: "innerHTML" });
  if (detail.target.id === "steps") detail.target = output;
});
restore();
