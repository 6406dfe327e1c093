// Copying and printing.
import { warn } from "./page.js";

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
  if (target.id === "print") print();
  if (target.dataset.copy) copy(target, document.getElementById(target.dataset.copy));
});
