// The workbench on the full screen, in type for the back row.
import { find, onKey } from "./page.js";

export const isPresenting = () => find("#workbench").classList.contains("presenting");

function present(isOn) {
  find("#workbench").classList.toggle("presenting", isOn);
  find("#present").setAttribute("aria-pressed", isOn);
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  dispatchEvent(new Event("resize"));
}

onKey((key) => {
  const isUsed = key.toLowerCase() === "f" || (key === "Escape" && isPresenting());
  if (isUsed) present(!isPresenting());
  return isUsed;
});
document.addEventListener("click", ({ target }) => target.id === "present" && present(!isPresenting()));
document.addEventListener("fullscreenchange", () => !document.fullscreenElement && present(false));
