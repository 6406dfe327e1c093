// Text that the user typed or brought outlives reloads, Back and changes of tab.
import { find, warn } from "./page.js";
import { forget, keep, recall } from "./storage.js";

const box = find("textarea[data-draft]");
const form = box?.form;
const checkedKey = `checked:${box?.dataset.draft}`;
let wasSentAsFile = false;

function save() {
  form.querySelector(".kept-edits").hidden = true;
  if (box.value === box.defaultValue) forget(box.dataset.draft);
  else if (!keep(box.dataset.draft, box.value)) warn("This browser cannot store your text, so copy it before you leave.");
}

function restore() {
  const original = box.dataset.original ? recall(box.dataset.original) : null;
  if (original !== null) {
    box.defaultValue = original;
    form.querySelector(".abridged").remove();
  }
  const draft = recall(box.dataset.draft);
  if (box.value !== box.defaultValue) {
    save(); // typed before this script arrived
  } else if (draft !== null && draft !== box.value) {
    box.value = draft;
    form.querySelector(".kept-edits").hidden = !box.defaultValue;
    box.closest("details")?.setAttribute("open", "");
  }
  const checked = "resend" in form.dataset ? recall(checkedKey) : null;
  if (checked !== null) htmx.ajax("POST", form.action, { source: form, values: { [box.name]: checked } });
}

function takeAnswer({ detail: { xhr, requestConfig, target } }) {
  if (requestConfig.elt !== form) return;
  const fileText = target.querySelector("[data-file-text]")?.dataset.fileText;
  if (fileText) {
    box.value = JSON.parse(fileText);
    save();
  }
  if (xhr.status === 200) keep(checkedKey, fileText ? box.value : requestConfig.parameters[box.name]);
}

// An answer that leads to another page may bring text for that page.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  if (!xhr.getResponseHeader("HX-Redirect")) return;
  for (const [key, text] of Object.entries(JSON.parse(xhr.responseText))) keep(key, text);
  // Edits that have been run live on in the new run, so the old one gets its own text back.
  const wereRun = requestConfig.elt === form && form.id === "editor" && !wasSentAsFile;
  if (wereRun && requestConfig.parameters[box.name] === box.value) forget(box.dataset.draft);
});

if (box) {
  box.addEventListener("input", save);
  form.addEventListener("htmx:beforeRequest", () => (wasSentAsFile = form.file.files.length > 0));
  document.addEventListener("htmx:afterSwap", takeAnswer);
  form.querySelector("[data-discard]").addEventListener("click", () => {
    box.value = box.defaultValue;
    save();
  });
  addEventListener("DOMContentLoaded", restore);
}
