// Where each command leads from a position, which is a step and a tick within it.
import { outlines } from "./timeline.js";
import { find } from "./page.js";

export const lastStep = Number(find("#stepper").step.max);

/** Those that need an outline give its step instead, as a number, while it is not known. */
export const COMMANDS = {
  first: () => [0, 0],
  last: () => [lastStep, 0],
  next: ([step]) => [Math.min(step + 1, lastStep), 0],
  previous: ([step, tick]) => [tick ? step : Math.max(step - 1, 0), 0],
  down: ahead(({ end }, tick) => tick + 1 < end && tick + 1),
  forward: ahead(({ stops }, tick) => stops.find((stop) => stop > tick)),
  up: behind(({ end }, tick) => Math.min(tick, end) - 1),
  back: behind(({ stops }, tick) => stops.findLast((stop) => stop < tick) ?? 0),
};

export const OPPOSITES = { next: "previous", previous: "next", down: "up", up: "down", forward: "back", back: "forward" };

function ahead(tickAfter) {
  return ([step, tick]) => {
    if (!outlines.has(step)) return step;
    const next = tickAfter(outlines.get(step), tick);
    return next ? [step, next] : COMMANDS.next([step]);
  };
}

function behind(tickBefore) {
  return ([step, tick]) => {
    if (!step && !tick) return [0, 0];
    if (!tick) [step, tick] = [step - 1, Infinity];
    return outlines.has(step) ? [step, tickBefore(outlines.get(step), tick)] : step;
  };
}
