// The keys and buttons of the present view.
import { find, onKey } from "./page.js";
import { setPlaying } from "./player.js";

const BUTTONS = { f: "#full-screen", q: "#show-qr", escape: "#leave" };
const STEPPING_KEY = /^(Arrow|Page|Home|End| )/;
const TOOLS_SHOWN_MILLISECONDS = 2500;
let toolsTimer;

function showTools() {
  document.body.classList.add("reached-for");
  clearTimeout(toolsTimer);
  toolsTimer = setTimeout(() => document.body.classList.remove("reached-for"), TOOLS_SHOWN_MILLISECONDS);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

if (find(".presenter-tools")) {
  onKey((key) => {
    const selector = BUTTONS[key.toLowerCase()];
    if (selector) find(selector)?.click();
    return Boolean(selector);
  });
  for (const name of ["pointermove", "pointerdown"]) document.addEventListener(name, showTools);
  document.addEventListener("keydown", ({ key }) => STEPPING_KEY.test(key) && document.body.classList.remove("reached-for"));
  find("#full-screen").addEventListener("click", toggleFullScreen);
  find("#full-screen").hidden = !document.fullscreenEnabled; // as on an iPhone, or in most frames

  // The code must be for the frame on show: play stops, and an earlier code never stays.
  find("#show-qr")?.addEventListener("htmx:beforeRequest", () => {
    setPlaying(false);
    find("#qr-code").textContent = "Making the code…";
  });
  find("#show-qr")?.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.successful) find("#qr-code").textContent = "The server cannot be reached, so there is no code. Close this, and try again.";
  });
}
