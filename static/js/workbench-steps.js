// Opens the stepper beside the source. The address holds the step, for Back and reloads.
import { find, request } from "./page.js";
import { editor } from "./source-pane.js";
import { openStepper } from "./stepper.js";

const [bench, holder] = [find("#workbench"), find("#steps")];
const ADDRESS_MILLISECONDS = 150; // browsers limit how often it may change
let isWanted = false;
let addressTimer;

function close() {
  isWanted = false;
  clearTimeout(addressTimer);
  htmx.trigger(holder, "htmx:abort");
  if (holder.contains(document.activeElement)) queueMicrotask(() => find("[data-steps]")?.focus());
  holder.replaceChildren();
  holder.hidden = true;
  bench.classList.remove("stepping", "recording");
  editor.mark("step", []);
}

async function open(step, line = 0) {
  isWanted = true;
  bench.classList.add("recording");
  await request("POST", holder.dataset.action, { source: holder, target: holder, values: { line } });
  if (!isWanted) return;
  if (!find("#stepper-view")) return leaveSteps();
  holder.hidden = false;
  bench.classList.replace("recording", "stepping");
  scrollTo(0, 0);
  openStepper(editor, step);
}

function followAddress() {
  const wanted = location.hash.match(/^#steps(?:@(\d+))?$/);
  if (!wanted) close();
  else if (!isWanted) open(Number(wanted[1] ?? NaN));
}

export function leaveSteps() {
  if (!isWanted) return;
  close();
  if (history.state?.isFromWorkbench) history.back();
  else history.replaceState(null, "", location.pathname + location.search);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("#leave-steps")) leaveSteps();
  if (!target.matches("[data-steps]") || isWanted) return;
  const fix = bench.matches(".edited") ? null : find("#result [data-mark=to-fix]");
  history.pushState({ isFromWorkbench: true }, "", "#steps");
  open(NaN, fix?.dataset.sourceLine);
});
document.addEventListener("step", ({ detail: step }) => {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(history.state, "", `#steps@${step}`), ADDRESS_MILLISECONDS);
});
editor.box.addEventListener("input", leaveSteps); // the steps are of the source as it was
addEventListener("popstate", followAddress);
addEventListener("DOMContentLoaded", followAddress);
