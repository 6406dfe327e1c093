// Predict's tally stays in this browser, so that it outlives a change of tab at any length.
import { find, onFrame } from "./page.js";
import { forget, keep, recall } from "./storage.js";

const key = find("#tally")?.dataset.key;
let unstored = {}; // the answers, where the browser stores nothing

function count() {
  const tally = find("#tally");
  // For each step, whether its first answer was right. Another tab may have changed what is stored.
  const answers = { ...JSON.parse(tally.dataset.answers), ...unstored, ...JSON.parse(recall(key) ?? "{}") };
  if (Object.keys(answers).length && !keep(key, JSON.stringify(answers))) unstored = answers;
  show(answers);
}

function show(answers) {
  const marks = Object.values(answers);
  find("#tally strong").textContent = `${marks.filter(Boolean).length} of ${marks.length}`;
}

/** Another tab, or a later page of this one, may have added answers or started again. */
function catchUp() {
  find("#tally").dataset.answers = "{}";
  show({ ...unstored, ...JSON.parse(recall(key) ?? "{}") });
}

if (key) {
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.parameters.do !== "restart") return;
    unstored = {};
    forget(key);
  });
  onFrame(count);
  addEventListener("storage", catchUp);
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
  count();
}
