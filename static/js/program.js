// The program's page. The server keeps no report, so this tab does, for Back and reloads.
import { carried, putDown } from "./carrying.js";
import { find, request } from "./page.js";
import { followAddress, leave } from "./report-steps.js";

const [form, report, working] = ["#program", "#report", "#working"].map(find);
const keptName = `dropwell:report:${location.pathname}`;
let latest = {}; // the file that was sent last, and the fields that name its game
let before = "";
let isSearching = false;

function send({ file, fields = latest.fields }) {
  leave();
  [latest, isSearching] = [{ file, fields }, false];
  before = find("[name=before]")?.value ?? before;
  working.querySelector("strong").textContent = file.name;
  const chosen = form.game?.value ? { game: form.game.value } : {};
  request("POST", form.action, { source: form, target: report, values: { file, before, ...fields, ...chosen } });
}

function sendAgain() {
  if (isSearching) location.reload();
  else send(latest);
}

function showWhere(button) {
  const values = { ...JSON.parse(find("#sent-program").value), lines: 1 };
  const { stage } = button.closest("[data-stage]").dataset;
  isSearching = true;
  request("POST", form.action, { source: form, target: report, values }).then(() => {
    const card = find(`[data-stage="${stage}"]:has(.fix-sentence)`) ?? find("[data-stage]:has(.fix-sentence)");
    card?.setAttribute("open", "");
    card?.querySelector(".fix-sentence").focus();
  });
}

function setWorking(isWorking) {
  working.hidden = !isWorking || isSearching;
  find("#searching").hidden = !(isWorking && isSearching);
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
report.addEventListener("htmx:afterRequest", ({ detail }) => detail.elt.id === "no-sandbox" && detail.successful && sendAgain());
report.addEventListener("click", ({ target }) => {
  if (target.matches("[data-send-again]")) sendAgain();
  if (target.matches("[data-show-where]")) showWhere(target);
});
form.addEventListener("htmx:beforeSend", () => setWorking(true));
form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  setWorking(false);
  if (xhr.status && xhr.status !== 503) putDown();
  if (xhr.status === 200) keptReport(xhr.responseText);
  find("#verdict")?.focus({ preventScroll: true });
});
// A refusal, a question and a full queue have pages of their own.
report.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isExplained = /id="(refused|no-sandbox|problem)"/.test(detail.xhr.responseText);
  if (isExplained) Object.assign(detail, { shouldSwap: true, isError: false });
});

addEventListener("DOMContentLoaded", () => {
  const [html, waiting] = [keptReport(), carried()];
  if (html && !report.children.length) htmx.swap(report, html, { swapStyle: "innerHTML" });
  if (waiting) send(waiting);
  else followAddress();
});
