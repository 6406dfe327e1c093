// Uploading by picker or by drag and drop, finding a bad line, copying and printing.
import { find, onFailure, warn } from "./page.js";

document.addEventListener("change", ({ target }) => {
  if (!target.matches("input[type=file]") || !target.files.length) return;
  if (target.files[0].size > Number(target.form.dataset.limit)) {
    warn(`${target.files[0].name} is larger than the limit of 1 MB.`);
    target.value = "";
  } else {
    target.form.requestSubmit();
  }
});

// Otherwise choosing the same file again would not be a change.
function forgetFile() {
  const picker = find("input[type=file]");
  if (picker) picker.value = "";
}
onFailure(forgetFile);
addEventListener("pageshow", forgetFile);

const bringsFile = (event) => event.dataTransfer.types.includes("Files") && find("input[type=file]");

document.addEventListener("dragover", (event) => {
  if (!bringsFile(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});

document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));

document.addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  const picker = bringsFile(event);
  if (!picker) return;
  event.preventDefault();
  if (event.dataTransfer.files.length > 1) return warn("Drop one file at a time.");
  picker.files = event.dataTransfer.files;
  picker.dispatchEvent(new Event("change", { bubbles: true }));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  }
});

function selectLine(editor, number) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  editor.focus();
  editor.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  editor.scrollTop = (editor.scrollHeight * (number - 1)) / lines.length - editor.clientHeight / 2;
}

async function copy(button, source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
  } catch {
    // There is no clipboard API over plain HTTP, which is how a class reaches a lecturer's laptop.
    const write = (event) => {
      event.clipboardData.setData("text/plain", source.textContent);
      event.preventDefault();
    };
    getSelection().selectAllChildren(source);
    document.addEventListener("copy", write, { once: true });
    if (!document.execCommand("copy")) return warn("The text is selected: copy it with Ctrl-C.");
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", ({ target }) => {
  const { line, copy: source } = target.dataset;
  if (target.id === "print") print();
  if (line) selectLine(find("textarea"), Number(line));
  if (source) copy(target, document.getElementById(source));
});
