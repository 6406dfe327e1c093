// Sending a file by picker or by drag and drop.
import { carry, isProgram } from "./carrying.js";
import { find, request, warn } from "./page.js";

function isSmallEnough(file, form) {
  const fits = file.size <= Number(form.dataset.limit);
  if (!fits) warn(`${file.name} is larger than the limit of 1 MB.`);
  return fits;
}

function carryProgram(file, form) {
  carry(file, { game: form.game?.value ?? "", likely: find("#anywhere").likely?.value ?? "" });
}

/** Returns false if the file is for the form that it came by to send. */
function divert(file, form) {
  if (!isSmallEnough(file, form)) return true;
  if (form.id === "program" && !/\.toml$/i.test(file.name)) {
    form.dispatchEvent(new CustomEvent("program", { detail: file }));
  } else if (isProgram(file)) {
    carryProgram(file, form);
  } else if (!form.matches(".upload")) {
    request("POST", find("#anywhere").getAttribute("hx-post"), { source: "#anywhere", values: { file } });
  } else {
    return false;
  }
  return true;
}

function sendChosen(picker) {
  if (divert(picker.files[0], picker.form)) picker.value = "";
  else picker.form.requestSubmit();
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("input[type=file]") && target.files.length) sendChosen(target);
});

// C that is pasted in place of moves or an output goes to the workbench.
document.addEventListener("htmx:confirm", (event) => {
  const form = event.target;
  const text = form.matches(".upload") && !form.file.files.length ? form.querySelector("textarea").value : "";
  const endsAsC = /(}|\*\/|\/\/.*)\s*$/.test(text.slice(-500)); // A window that shows the source goes on after it.
  if (!endsAsC || !/^\s*#\s*include\b[^]*\bmain\s*\(/m.test(text) || !event.detail.triggeringEvent) return;
  event.preventDefault();
  carryProgram(new File([text], "pasted.c"), form);
});

// Otherwise the file would go again with the next typed text, and choosing it again do nothing.
function forgetFile() {
  for (const picker of document.querySelectorAll("input[type=file]")) picker.value = "";
}
document.addEventListener("htmx:beforeSend", ({ target }) => target.matches(".upload") && forgetFile());
addEventListener("pageshow", ({ persisted }) => persisted && forgetFile());

document.addEventListener("htmx:afterRequest", ({ target, detail: { xhr } }) => {
  if (!target.matches(".upload, #anywhere")) return;
  target.classList.remove("htmx-request"); // htmx leaves it on after a redirect, even to a download
  const refusal = target.querySelector(".refusal");
  if (xhr.status === 200) refusal.replaceChildren();
  if (xhr.status !== 422) return;
  if (target.hidden) warn(refusal.textContent.trim());
  target.closest("details")?.setAttribute("open", "");
  refusal.scrollIntoView({ block: "nearest" });
});

const bringsFile = (event) => event.dataTransfer.types.includes("Files");

document.addEventListener("dragover", (event) => {
  if (!bringsFile(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});

document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));

document.addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!bringsFile(event)) return;
  event.preventDefault();
  const { files } = event.dataTransfer;
  const [picker, form] = [find("input[type=file]"), find("#anywhere")];
  if (files.length !== 1) return warn("Drop one file at a time.");
  if (picker) {
    picker.files = files;
    sendChosen(picker);
  } else {
    divert(files[0], form);
  }
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest(".field")?.closest("form") ?? find("#program");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) form?.requestSubmit();
});
