// Opens the stepper in place of a report. The address holds which one, for Back and reloads.
import { find, request } from "./page.js";
import { openStepper } from "./stepper.js";

const [page, holder] = [find("main.report"), find("#steps")];
const ADDRESS_MILLISECONDS = 150; // browsers limit how often it may change
let opened, addressTimer;

const wanted = () => location.hash.match(/^#(steps-[\w-]+)(?:@(\d+))?$/)?.slice(1) ?? [];

function showReport() {
  holder.replaceChildren();
  [holder.hidden, page.hidden] = [true, false];
  if (opened) document.getElementById(opened)?.focus();
  opened = undefined;
}

export function followAddress() {
  const [id] = wanted();
  const button = id && document.getElementById(id);
  clearTimeout(addressTimer);
  if (!button) return showReport();
  if (id === opened) return;
  opened = id;
  button.setAttribute("aria-busy", true);
  const values = { ...JSON.parse(button.dataset.steps), ...JSON.parse(find("#sent-program").value) };
  request("POST", holder.dataset.action, { source: holder, target: holder, values }).then(() => {
    button.removeAttribute("aria-busy");
    if (wanted()[0] !== id) return;
    if (!holder.firstElementChild) return leave();
    [holder.hidden, page.hidden] = [false, true];
    scrollTo(0, 0);
    if (find("#stepper-view")) openStepper(Number(wanted()[1] ?? NaN));
  });
}

/** Takes the stepper out of the address, with no new entry in the history. */
export function leave() {
  history.replaceState(null, "", location.pathname + location.search);
  followAddress();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-steps]");
  if (button) {
    history.pushState({ isFromReport: true }, "", `#${button.id}`);
    followAddress();
  } else if (target.closest("#leave-steps")) {
    history.state?.isFromReport ? history.back() : leave();
  }
});
document.addEventListener("step", ({ detail: step }) => {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(history.state, "", `#${opened}@${step}`), ADDRESS_MILLISECONDS);
});
addEventListener("popstate", followAddress);
