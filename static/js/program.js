// The program's page. The server keeps no report, so this tab does, for Back and reloads.
import { carried, putDown } from "./carrying.js";
import { find } from "./page.js";
import { followAddress, leave } from "./report-steps.js";

const [form, report, working] = ["#program", "#report", "#working"].map(find);
const keptName = `dropwell:report:${location.pathname}`;
let latest = {}; // the file that was sent last, and the fields that name its game
let before = "";

function send({ file, fields = latest.fields }) {
  leave();
  latest = { file, fields };
  before = find("[name=before]")?.value ?? before;
  working.querySelector("strong").textContent = file.name;
  const chosen = form.game?.value ? { game: form.game.value } : {};
  // The listeners below tell the user of a failure.
  htmx.ajax("POST", form.action, { source: form, target: report, values: { file, before, ...fields, ...chosen } }).catch(() => {});
}

function setWorking(isWorking) {
  working.hidden = !isWorking;
  report.hidden = isWorking;
}

function keptReport(html) {
  try {
    return html ? sessionStorage.setItem(keptName, html) : sessionStorage.getItem(keptName);
  } catch {
    return null; // storage is full or switched off
  }
}

form.addEventListener("program", ({ detail: file }) => send({ file }));
form.game?.addEventListener("change", () => latest.file && send({ ...latest, fields: {} }));
report.addEventListener("click", ({ target }) => target.matches("[data-send-again]") && send(latest));
form.addEventListener("htmx:beforeSend", () => setWorking(true));
form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  setWorking(false);
  if (xhr.status && xhr.status !== 503) putDown();
  if (xhr.status === 200) keptReport(xhr.responseText);
  find("#verdict")?.focus({ preventScroll: true });
});
// A refusal and a full queue have pages of their own.
report.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isExplained = /id="(refused|problem)"/.test(detail.xhr.responseText);
  if (isExplained) Object.assign(detail, { shouldSwap: true, isError: false });
});

addEventListener("DOMContentLoaded", () => {
  const [html, waiting] = [keptReport(), carried()];
  if (html && !report.children.length) htmx.swap(report, html, { swapStyle: "innerHTML" });
  if (waiting) send(waiting);
  else followAddress();
});
