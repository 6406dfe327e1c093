// The keys and clicks of the page that steps through a program.
import { find, onKey } from "./page.js";
import { Recording } from "./recording.js";
import { StepView } from "./step-view.js";

const KEYS = {
  ArrowRight: "next", ArrowLeft: "previous", ArrowDown: "down", ArrowUp: "up", PageDown: "forward", PageUp: "back",
  Home: "first", End: "last", w: "wrong", W: "wrong", t: "test", T: "test",
};
const PLAY_MILLISECONDS = 500;
let recording, view, shown, playTimer;

const isOpen = () => Boolean(find("#stepper-view"));
const isPresenting = () => find("#stepper-view").classList.contains("presenting");

/** Starts on the stepper that is in the page, at a step or else where it was meant to open. */
export function openStepper(step) {
  recording = new Recording(JSON.parse(find("#recording").textContent));
  view = new StepView(recording);
  goTo(step <= recording.last ? step : recording.start);
  find("#stepper-view").focus({ preventScroll: true });
}

function goTo(step) {
  clearTimeout(playTimer);
  playTimer = undefined;
  view.show((shown = step));
  document.dispatchEvent(new CustomEvent("step", { detail: step }));
}

function play() {
  if (!isOpen()) return;
  goTo(recording.after("down", shown));
  if (shown < recording.last) playTimer = setTimeout(play, PLAY_MILLISECONDS);
}

function present(isOn) {
  find("#stepper-view").classList.toggle("presenting", isOn);
  find("#present-steps").setAttribute("aria-pressed", isOn);
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  view.show(shown);
}

function goToLastWrite(square) {
  const step = recording.lastWriteOf(square, shown);
  if (step !== undefined) return goTo(step);
  find("#wrong-sentence")?.setAttribute("hidden", "");
  find("#step-sentence").hidden = false;
  view.say([`No line has written ${recording.squares[square]} yet.`]);
}

onKey((key) => {
  if (!isOpen()) return false;
  if (key in KEYS) goTo(recording.after(KEYS[key], shown));
  else if (key === " ") playTimer ? goTo(shown) : play();
  else if (key.toLowerCase() === "f") present(!isPresenting());
  else if (key === "Escape") isPresenting() ? present(false) : find("#leave-steps")?.click();
  else return false;
  return true;
});

document.addEventListener("click", ({ target }) => {
  const [command, square] = ["go", "square"].map((name) => target.closest(`#stepper-view [data-${name}]`)?.dataset[name]);
  if (command) goTo(recording.after(command, shown));
  else if (square) goToLastWrite(Number(square));
  else if (target.id === "present-steps") present(!isPresenting());
  else if (target.matches("#source li") && getSelection().isCollapsed) {
    goTo(recording.nextOnLine([...view.lines].indexOf(target) + 1, shown) ?? shown);
  }
});
document.addEventListener("input", ({ target }) => target.id === "step-slider" && goTo(target.valueAsNumber));
document.addEventListener("fullscreenchange", () => isOpen() && !document.fullscreenElement && present(false));
addEventListener("resize", () => isOpen() && view.show(shown));

if (isOpen()) openStepper();
