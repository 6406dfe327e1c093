// Stepping and playing. Presses wait in a queue only for what they need, so none is ever lost.
import { COMMANDS, lastStep } from "./commands.js";
import { fetchFrame, frameAt, outlines } from "./timeline.js";
import { lookAhead, wantsOnlyStops } from "./lookahead.js";
import { markCurrentMove } from "./movelist.js";
import { announceFrame, find, onKey, warn } from "./page.js";
import { patchById } from "./patch.js";

const PASSING_MILLISECONDS = find("[data-slow]") ? 350 : 90;
const REST_MILLISECONDS = find("[data-slow]") ? 1500 : 750;
const KEYS = {
  ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous",
  ArrowDown: "down", ArrowUp: "up", Home: "first", End: "last", " ": "play",
  ...(find("[data-clicker]") && { PageDown: "forward", PageUp: "back" }),
};
const USED_COMMANDS = Object.values(KEYS).filter((command) => command in COMMANDS);
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const slider = find("#stepper").step;
const shown = () => [Number(find("#frame").dataset.step), Number(find("#frame").dataset.frame)];
let wanted = shown();
let waiting = []; // commands whose step's outline has yet to come
let lastCommand = find("[data-clicker]") ? "forward" : "next";
let isFetching = false;
let playing = false;
let playTimer;

function proceed() {
  while (waiting.length) {
    const next = COMMANDS[waiting[0]](wanted);
    if (!Array.isArray(next)) return waitFor([next, 0]);
    [wanted, lastCommand] = [next, waiting.shift()];
  }
  slider.value = wanted[0];
  if (String(wanted) !== String(shown())) {
    const frame = frameAt(wanted);
    if (!frame) return waitFor(wanted);
    patchById(frame);
    markCurrentMove();
    announceFrame();
  }
  lookAhead(wanted, lastCommand, USED_COMMANDS);
  if (playing) keepPlaying();
}

async function waitFor(position) {
  if (isFetching) return;
  isFetching = true;
  try {
    await fetchFrame(position, wantsOnlyStops(lastCommand) && outlines.get(position[0])?.stops.includes(position[1]));
    isFetching = false;
    proceed();
  } catch (failure) {
    [isFetching, waiting, wanted] = [false, [], shown()];
    slider.value = wanted[0];
    setPlaying(false);
    warn(failure);
  }
}

function queue(command) {
  waiting.push(command);
  proceed();
}

function perform(command) {
  if (command === "play") return setPlaying(!playing);
  setPlaying(false);
  queue(command);
}

export function goTo(step, tick = 0) {
  setPlaying(false);
  [waiting, wanted] = [[], [Number(step), tick]];
  proceed();
}

/** The drop on a line, or else the last one before it. */
function dropOnLine(line, shifts) {
  const [drop, itsLine] = shifts.findLast((shift) => shift[1] <= line) ?? [0, 0];
  const [following] = shifts.find((shift) => shift[1] > line) ?? [Infinity];
  return Math.min(drop + line - itsLine, following - 1, lastStep);
}

export function setPlaying(play) {
  clearTimeout(playTimer);
  if (play === playing || !lastStep) return;
  playing = play;
  find("#play").setAttribute("aria-label", play ? "Pause" : "Play");
  // A sentence for every row would drown a screen reader.
  find("#narration").parentNode.setAttribute("aria-busy", play);
  if (play) wanted[0] === lastStep ? queue("first") : advance();
}

function advance() {
  queue(reducedMotion.matches ? "forward" : "down");
}

function keepPlaying() {
  clearTimeout(playTimer);
  const [step, tick] = wanted;
  if (step === lastStep) return setPlaying(false);
  const isPassing = tick && !outlines.get(step)?.stops.includes(tick);
  playTimer = setTimeout(advance, (isPassing ? PASSING_MILLISECONDS : REST_MILLISECONDS) / find("#speed").value);
}

slider.addEventListener("input", () => goTo(slider.value));
find("#go-to").addEventListener("submit", (event) => {
  event.preventDefault();
  const { step, by } = event.target.elements;
  goTo(by?.value === "line" ? dropOnLine(step.valueAsNumber, JSON.parse(by.dataset.shifts)) : step.valueAsNumber);
  step.value = "";
  step.blur();
});
find("#go-to").elements.by?.addEventListener("change", ({ target }) => {
  target.form.step.max = target.value === "line" ? target.dataset.lastLine : lastStep;
  target.form.step.focus();
});
find("#speed").addEventListener("change", ({ target }) => target.matches(":hover") && target.blur());

onKey((key) => {
  if (KEYS[key]) perform(KEYS[key]);
  return key in KEYS;
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-transport] button, button[data-command]");
  if (!button) return;
  event.preventDefault();
  if (button.dataset.command) perform(button.dataset.command);
  else goTo(button.value);
});

markCurrentMove();
lookAhead(wanted, lastCommand, USED_COMMANDS, 0);
