// The keys and buttons of the present view.
import { find, onKey } from "./page.js";

const BUTTONS = { f: "#full-screen", q: "#show-qr", escape: "#leave" };

onKey((key) => {
  const selector = BUTTONS[key.toLowerCase()];
  const button = selector && find(selector);
  button?.click();
  return Boolean(button);
});

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#full-screen")) return;
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
});
