// The frames that have been fetched. Jinja draws them and htmx fetches them, a batch at a time.
import { failureOf, find, request } from "./page.js";

const MOST_FRAMES = 600;
const { frames: address, batch } = find("#stepper").dataset;
const BATCH = Number(batch);

const frames = new Map(); // by position, the longest unused first
const underWay = new Map(); // by query

/** For each step that is known, how many ticks it has and where a clicker stops. */
export const outlines = new Map();

export function frameAt(position) {
  const frame = frames.get(String(position));
  if (frames.delete(String(position))) frames.set(String(position), frame);
  return frame;
}

const batchStart = (number) => number - (number % BATCH);

/** Fetches the batch that has this frame. That of tick 0 also has the step's outline. */
export function fetchFrame([step, tick], onlyStops = false) {
  if (!tick) return fetchBatch(`steps=${batchStart(step)}`, shelve);
  return fetchBatch(onlyStops ? `step=${step}` : `step=${step}&ticks=${batchStart(tick)}`, shelve);
}

/** Calls `take` with the answer's element. If there is none, it rejects with a sentence. */
export function fetchBatch(query, take) {
  if (!underWay.has(query)) {
    // htmx sends one request at a time for each element, so each gets its own.
    const source = document.body.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
    let failure = "The server cannot be reached.";
    for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
      source.addEventListener(name, (event) => {
        event.stopPropagation(); // it matters only if the user is waiting for this batch
        failure = failureOf(event.detail.xhr);
      });
    }
    const answered = request("GET", `${address}&${query}`, { source, target: source, swap: "innerHTML" });
    underWay.set(query, answered.then(() => {
      underWay.delete(query);
      source.remove();
      if (!source.firstElementChild) throw failure;
      take(source.firstElementChild);
    }));
  }
  return underWay.get(query);
}

function shelve(answer) {
  for (const [step, [end, stops]] of Object.entries(JSON.parse(answer.dataset.outlines))) {
    outlines.set(Number(step), { end, stops });
  }
  for (const { dataset, content } of answer.children) frames.set(dataset.position, content);
  for (const position of [...frames.keys()].slice(0, -MOST_FRAMES)) frames.delete(position);
}
