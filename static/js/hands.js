// Predict and build. Each action depends on the one before, so they are sent one at a time.
import { find, onFailure, onKey, request } from "./page.js";
import { patchById } from "./patch.js";

const KEYS = {
  predict: {
    ArrowDown: "down", ArrowUp: "up", Enter: "confirm", " ": "confirm", Home: "first", End: "last",
    ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous",
  },
  build: {
    ArrowLeft: "left", ArrowRight: "right", ArrowUp: "turn",
    ArrowDown: "drop", Enter: "drop", " ": "drop", Backspace: "undo", Delete: "undo",
  },
};

const form = find("#hands");
const isPredicting = form.dataset.view === "predict";
let waiting = [];
let sending = false;
let pointedAt; // the row or column last pointed at
let heldBefore; // the column that the piece had before the mouse came over the board
let lastPressed;
let isPressedOnBoard = false;

htmx.defineExtension("patch", {
  handleSwap(style, _target, answer) {
    if (style !== "patch") return false;
    patchById(answer);
    return true;
  },
});

async function send(action) {
  if (waiting.at(-1)?.do === "point" && action.do === "point") waiting.pop(); // the pointer has moved on
  waiting.push(action);
  if (sending) return;
  sending = true;
  while (waiting.length) {
    const { tally, ...state } = Object.fromEntries(new FormData(form)); // tally.js keeps that
    const values = { ...state, ...waiting.shift() };
    await request("GET", form.getAttribute("action"), { source: "#stage", target: "#stage", values });
  }
  sending = false;
}

function act(name, place = {}) {
  pointedAt = heldBefore = undefined;
  send({ do: name, ...place });
}

function placeUnder({ target }) {
  const square = target.closest?.("#board td");
  if (!square) return null;
  return { row: find("#board").rows.length - 2 - square.parentNode.rowIndex, column: square.cellIndex - 1 };
}

/** Returns whether this is another row or column than the one pointed at before. */
function pointAt(place) {
  const line = isPredicting ? place.row : place.column;
  if (line === pointedAt) return false;
  pointedAt = line;
  send({ do: "point", ...place });
  return true;
}

// A passing mouse changes nothing: it never makes a guess, and a piece goes back when it leaves.
document.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse" || isPredicting) return;
  const place = placeUnder(event);
  if (place) {
    heldBefore ??= form.elements.left.value;
    pointAt(place);
  } else if (heldBefore !== undefined) {
    act("point", { column: heldBefore });
  }
});

document.addEventListener("pointerdown", (event) => (isPressedOnBoard = Boolean(placeUnder(event))));

// A finger cannot hover, so its first tap points and its second picks.
document.addEventListener("pointerup", (event) => {
  const place = event.pointerType !== "mouse" && isPressedOnBoard && placeUnder(event);
  if (!place) return;
  isPressedOnBoard = false; // a tap is followed by mouse events too
  if (!pointAt(place)) act("pick", place);
});

// Not click: the square may be swapped between the press and the release.
document.addEventListener("mouseup", (event) => {
  const place = isPressedOnBoard && event.button === 0 && event.detail <= 1 && placeUnder(event);
  if (place) act("pick", place);
});

form.addEventListener("click", (event) => {
  const button = event.target.closest("button[name=do]");
  if (!button) return;
  event.preventDefault();
  // The second click of a double one would drop another piece, or hit a button that has just come.
  const isRepeat = event.detail > 1 && (["drop", "confirm"].includes(button.value) || button.value !== lastPressed);
  if (!isRepeat) act(button.value);
  lastPressed = button.value;
});

onKey((key) => {
  const piece = /^[a-z]$/i.test(key) && document.getElementById(`do-${key.toUpperCase()}`);
  const name = piece ? piece.value : KEYS[form.dataset.view][key];
  if (name) act(name);
  return Boolean(name);
});

onFailure(() => (waiting = []));
