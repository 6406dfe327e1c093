// A round on the workbench: Run sends the program, and the result takes the place of the last one.
import { find, request } from "./page.js";
import { cancelSearch } from "./search.js";
import { editor, kept } from "./source-pane.js";
import { inThisTab, keep, recall } from "./storage.js";
import { leaveSteps } from "./workbench-steps.js";

const [bench, form, pane, result] = ["#workbench", "#program", ".result-pane", "#result"].map(find);
const keptName = `last-result:${location.pathname}:${form.game.value}`;
const isOwnInput = () => form.input.value === "own";
const whatIsSent = () => JSON.stringify([editor.text, isOwnInput() && form.moves.value]);
let rounds = 0;
let wasSent; // what the result is about
let rowsAskedAt; // the number of steps that were done when the rows were last asked for

async function run(step) {
  const round = ++rounds;
  if (step) form.input.value = "case";
  const [sent, version] = [whatIsSent(), { source: editor.text, others: form.others.value }];
  const before = result.firstElementChild;
  leaveSteps();
  cancelSearch();
  pane.classList.add("running");
  await request("POST", pane.dataset.action, { source: result, target: result, values: step ? { step } : {} });
  if (round !== rounds) return;
  pane.classList.remove("running");
  if (result.firstElementChild === before) return;

  wasSent = sent;
  if (form.done?.dataset.finished) kept.noteFinished(form.done.dataset.finished, version);
  if (step) find(`#work-steps [value=${step}]`)?.focus();
  showResult();
  find("#announcement").textContent = find("#verdict")?.textContent ?? "";
  sayOnceHowRowsCount();
  if (getComputedStyle(pane).overflowY === "visible") pane.scrollIntoView(); // It is below the source.
  if (await rowsHaveChanged(round)) run(step);
}

/** Finding the program's own row numbers is slow, so it is done after the result, once for each step. */
async function rowsHaveChanged(round) {
  if (!form.rows?.matches("[data-may-differ]") || rowsAskedAt === form.done.value) return false;
  rowsAskedAt = form.done.value;
  const rows = await fetch(pane.dataset.rows, { method: "POST", body: new FormData(form) }).then((answer) => answer.json()).catch(() => []);
  const isStillWanted = round === rounds && wasSent === whatIsSent() && !bench.matches(".stepping, .recording");
  if (!isStillWanted || !rows.length || rows.join(" ") === form.rows.value) return false;
  form.rows.value = rows.join(" ");
  return true;
}

function sayOnceHowRowsCount() {
  const [note, name] = [find("#rows-note"), `told-of-rows:${form.game.value}`];
  if (!note || recall(name)) return;
  note.hidden = false;
  keep(name, "yes");
}

function showWhetherEdited() {
  bench.classList.toggle("edited", wasSent !== whatIsSent());
}

function showResult() {
  showWhetherEdited();
  if (wasSent === whatIsSent()) {
    const marks = [...result.querySelectorAll("[data-mark]")];
    editor.mark("result", marks.map(({ dataset, textContent }) => [Number(dataset.sourceLine), { class: dataset.mark, title: textContent }]));
  }
  // A search that is going on ends with this page, so what is kept has its button.
  if (!find("#result .searching")) inThisTab(keptName, JSON.stringify([wasSent, form.input.value, result.innerHTML]));
}

/** The server keeps no results, so this tab does, for Back and reloads. */
function restore() {
  const [sent, input, html] = JSON.parse(inThisTab(keptName)) ?? [];
  if (sent === undefined || find("#refused")) return;
  [wasSent, form.input.value, result.innerHTML] = [sent, input, html];
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run(event.submitter?.name === "step" ? event.submitter.value : undefined);
});
for (const box of [form.source, form.moves]) box.addEventListener("input", showWhetherEdited);
form.addEventListener("change", ({ target }) => target.name === "input" && find("#run") && run());
result.addEventListener("searched", showResult);
result.addEventListener("click", (event) => {
  const address = event.target.dataset.pasteInstead;
  const hasOwnMoves = isOwnInput() || form.moves.value !== form.moves.defaultValue;
  if (!address || !hasOwnMoves) return;
  event.preventDefault();
  request("POST", address, { source: "#anywhere", values: { moves: form.moves.value, game: form.game.value, then: "check" } });
});
bench.addEventListener("htmx:configRequest", ({ detail: { elt, parameters } }) => {
  if (elt.id === "steps" && !isOwnInput() && find("#case-input")) parameters.moves = JSON.parse(find("#case-input").dataset.moves);
});
bench.addEventListener("htmx:afterRequest", ({ detail }) => detail.elt.id === "agree" && detail.successful && setTimeout(run)); // once htmx has let go of the pane
// A refusal, a question and a full queue are shown where the answer would have been.
bench.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 200 || !detail.xhr.responseText.includes("refusal-card")) return;
  Object.assign(detail, { shouldSwap: true, isError: false, swapOverride: "innerHTML" });
  if (detail.target.id === "steps") detail.target = result;
});
restore();
addEventListener("DOMContentLoaded", () => wasSent && showResult()); // By then, the own moves have been brought back.
