// Predict and build. Each action depends on the one before, so they are sent one at a time.
import { find, onFailure, onKey } from "./page.js";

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

let waiting = [];
let sending = false;
let pointedAt; // the row or column last pointed at

async function send(action) {
  if (waiting.at(-1)?.do === "point") waiting.pop(); // the pointer has moved on
  waiting.push(action);
  if (sending) return;
  sending = true;
  while (waiting.length) {
    const form = find("#hands");
    const values = { ...Object.fromEntries(new FormData(form)), ...waiting.shift() };
    // onFailure tells the user.
    await htmx.ajax("GET", form.getAttribute("action"), { source: "#stage", target: "#stage", values }).catch(() => {});
  }
  sending = false;
}

function act(name) {
  pointedAt = undefined;
  send({ do: name });
}

function point(event) {
  const square = event.target.closest?.(".hands-on #board td");
  if (!square) return;
  const rowsAboveFloor = find("#board").rows.length - 2 - square.parentNode.rowIndex;
  const place = { row: rowsAboveFloor, column: square.cellIndex - 1 };
  const line = find("#hands").dataset.view === "predict" ? place.row : place.column;
  const hasMoved = line !== pointedAt;
  pointedAt = line;
  // A finger cannot hover, so its first tap points and its second picks.
  const picks = event.type === "pointerup" && (event.pointerType === "mouse" || !hasMoved);
  if (picks || hasMoved) send({ do: picks ? "pick" : "point", ...place });
}

document.addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(event));
// Not click: the board may be swapped between the press and the release.
document.addEventListener("pointerup", (event) => event.button === 0 && point(event));

document.addEventListener("submit", (event) => {
  if (event.target.id !== "hands") return;
  event.preventDefault();
  act(event.submitter.value);
});

onKey((key) => {
  const form = find("#hands");
  if (!form) return false;
  const piece = /^[a-z]$/i.test(key) && document.getElementById(`do-${key.toUpperCase()}`);
  const name = piece ? piece.value : KEYS[form.dataset.view][key];
  if (name) act(name);
  return Boolean(name);
});

onFailure(() => (waiting = []));
