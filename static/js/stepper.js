// The keys and clicks of the page that steps through a program.
import { find, onKey } from "./page.js";
import { isPresenting } from "./presenting.js";
import { Recording } from "./recording.js";
import { StepView } from "./step-view.js";

const KEYS = {
  ArrowRight: "next", ArrowLeft: "previous", ArrowDown: "down", ArrowUp: "up", PageDown: "forward", PageUp: "back",
  Home: "first", End: "last", w: "wrong", W: "wrong", t: "test", T: "test",
};
const PLAY_MILLISECONDS = 500;
let recording, view, shown, playTimer;

const isOpen = () => Boolean(find("#stepper-view"));

/** Starts on the stepper that is in the page, at a step or else where it was meant to open. */
export function openStepper(editor, step) {
  recording = new Recording(JSON.parse(find("#recording").textContent));
  view = new StepView(recording, editor);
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

function goToLastWrite(square) {
  const step = recording.lastWriteOf(square, shown);
  if (step === undefined) view.tell(`No line has written ${recording.squares[square]} yet.`);
  else goTo(step);
}

function goToLastChange(value, element) {
  const step = recording.lastChangeOf(value, element, shown);
  if (step === shown) view.tell(`${recording.values[value][0]} got this value here, on line ${recording.at(step).line}.`);
  else goTo(step);
}

onKey((key) => {
  if (!isOpen()) return false;
  if (key in KEYS) goTo(recording.after(KEYS[key], shown));
  else if (key === " ") playTimer ? goTo(shown) : play();
  else if (key === "Escape" && !isPresenting()) find("#leave-steps")?.click();
  else return false;
  return true;
});

document.addEventListener("click", ({ target }) => {
  const [command, square, value, element] = ["go", "square", "value", "element"].map((name) => target.closest(`#stepper-view [data-${name}]`)?.dataset[name]);
  if (command) goTo(recording.after(command, shown));
  else if (square) goToLastWrite(Number(square));
  else if (value) goToLastChange(Number(value), element?.split(" "));
});
document.addEventListener("line-number", (event) => {
  if (!isOpen()) return;
  event.preventDefault();
  const step = recording.nextOnLine(event.detail, shown);
  if (step === undefined) view.tell(`Line ${event.detail} has no step in this run.`);
  else goTo(step);
  find("#stepper-view").focus({ preventScroll: true });
});
document.addEventListener("input", ({ target }) => target.id === "step-slider" && goTo(target.valueAsNumber));
addEventListener("resize", () => isOpen() && view.show(shown));
