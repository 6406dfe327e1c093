// Stepping and playing. A command changes the wanted position at once, and htmx fetches the
// latest one, so no press is lost or reordered however slow the network is.
import { find, onFailure, onFrame, onKey } from "./page.js";

const ROW_MILLISECONDS = 90;
const REST_MILLISECONDS = 750;
const KEYS = {
  ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous",
  ArrowDown: "down", ArrowUp: "up", Home: "first", End: "last", " ": "play",
};
const CLICKER_KEYS = { ...KEYS, PageDown: "forward", PageUp: "back" };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const stepper = find("#stepper"); // the form that holds the wanted position
// For each drop, the frame in which it lands and the one that ends it.
const timings = stepper.dataset.timings.split(" ").filter(Boolean).map((pair) => {
  const [landing, end] = pair.split(",").map(Number);
  return { landing, end };
});
let playing = false;
let playTimer;

const wanted = () => [Number(stepper.step.value), Number(stepper.frame.value)];
const shown = () => [Number(find("#frame").dataset.step), Number(find("#frame").dataset.frame)];
const isFalling = ([step, frame]) => frame > 1 && frame < timings[step].landing;

const MOVES = {
  first: () => [0, 0],
  last: () => [timings.length, 0],
  next: ([step]) => [Math.min(step + 1, timings.length), 0],
  previous: ([step, frame]) => [frame ? step : Math.max(step - 1, 0), 0],
  down: ([step, frame]) => (frame + 1 < timings[step]?.end ? [step, frame + 1] : MOVES.next([step])),
  up([step, frame]) {
    if (frame) return [step, frame - 1];
    return step ? [step - 1, timings[step - 1].end - 1] : [0, 0];
  },
  forward: (position) => pastTheFall(MOVES.down, position),
  back: (position) => pastTheFall(MOVES.up, position),
};

function pastTheFall(move, position) {
  do position = move(position);
  while (isFalling(position));
  return position;
}

function want([step, frame]) {
  stepper.step.value = step;
  stepper.frame.value = frame;
}

function seek(position) {
  want(position);
  htmx.trigger(stepper, "seek");
}

function perform(command) {
  if (command === "play") return setPlaying(!playing);
  setPlaying(false);
  const position = MOVES[command](wanted());
  if (String(position) !== String(wanted())) seek(position);
}

export function setPlaying(play) {
  clearTimeout(playTimer);
  if (play === playing || !timings.length) return;
  playing = play;
  find("#play").setAttribute("aria-label", play ? "Pause" : "Play");
  // A sentence for every row would drown a screen reader.
  find("#narration").parentNode.setAttribute("aria-busy", play);
  if (play) wanted()[0] === timings.length ? seek([0, 0]) : advance();
}

function advance() {
  seek(MOVES[reducedMotion.matches ? "forward" : "down"](wanted()));
}

// Waiting for each frame to arrive keeps play from outrunning the network.
function keepPlaying() {
  clearTimeout(playTimer);
  if (wanted()[0] === timings.length) return setPlaying(false);
  const pause = isFalling(wanted()) ? ROW_MILLISECONDS : REST_MILLISECONDS;
  playTimer = setTimeout(advance, pause / find("#speed").value);
}

function markCurrentMove() {
  const list = find("#moves");
  if (!list) return;
  const number = Number(find("#frame").dataset.drop);
  const moves = list.querySelector("ol");
  const current = moves.children[number - moves.start];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.firstChild.setAttribute("aria-current", "step");
  // Not scrollIntoView: on a phone it would scroll the board off the screen.
  const top = current?.offsetTop ?? 0;
  const margin = 2 * (current?.offsetHeight ?? 0);
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + margin - list.clientHeight), top - margin / 2);
}

function goTo(step) {
  setPlaying(false);
  seek([step, 0]);
}

stepper.frame.disabled = false; // without a script, the slider must not send a stale frame
stepper.step.addEventListener("input", () => goTo(stepper.step.value));
find("#go-to").addEventListener("submit", (event) => {
  event.preventDefault();
  goTo(event.target.step.valueAsNumber);
  event.target.reset();
  event.target.step.blur();
});
markCurrentMove();

onFrame(() => {
  markCurrentMove();
  if (playing) keepPlaying();
});

onFailure(() => {
  setPlaying(false);
  want(shown());
});

onKey((key) => {
  const command = (find(".present") ? CLICKER_KEYS : KEYS)[key];
  if (command) perform(command);
  return Boolean(command);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-transport] button");
  if (!button) return;
  event.preventDefault();
  if (button.dataset.command) perform(button.dataset.command);
  else goTo(button.value);
});
