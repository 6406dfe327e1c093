// Predict's tally stays in this browser, so that it outlives a change of tab at any length.
import { find, onFrame } from "./page.js";
import { forget, keep, recall } from "./storage.js";

const key = find("#tally")?.dataset.key;
let answers = {}; // for each step, whether its first answer was right

function count() {
  const tally = find("#tally");
  answers = { ...JSON.parse(tally.dataset.answers), ...answers, ...JSON.parse(recall(key) ?? "{}") };
  const marks = Object.values(answers);
  if (marks.length) keep(key, JSON.stringify(answers));
  tally.querySelector("strong").textContent = `${marks.filter(Boolean).length} of ${marks.length}`;
}

if (key) {
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.parameters.do !== "restart") return;
    answers = {};
    forget(key);
  });
  onFrame(count);
  count();
}
