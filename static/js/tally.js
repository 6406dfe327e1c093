// Predict's tally stays in this browser, so that it outlives a change of tab at any length.
import { find, onFrame } from "./page.js";
import { forget, keep, recall } from "./storage.js";

const key = find("#tally")?.dataset.key;
let unstored = {}; // the answers, where the browser stores nothing

function count() {
  const tally = find("#tally");
  // For each step, whether its first answer was right. Another tab may have changed what is stored.
  const answers = { ...JSON.parse(tally.dataset.answers), ...unstored, ...JSON.parse(recall(key) ?? "{}") };
  const marks = Object.values(answers);
  if (marks.length && !keep(key, JSON.stringify(answers))) unstored = answers;
  tally.querySelector("strong").textContent = `${marks.filter(Boolean).length} of ${marks.length}`;
}

if (key) {
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.parameters.do !== "restart") return;
    unstored = {};
    forget(key);
  });
  onFrame(count);
  count();
}
