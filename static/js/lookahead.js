// Fetches the frames that the next presses will want, so that none waits for the network.
import { COMMANDS, OPPOSITES } from "./commands.js";
import { fetchFrame, frameAt } from "./timeline.js";

const PRESSES_AHEAD = 14;
const PRESSES_BEHIND = 3;
const REST_MILLISECONDS = 700;
let timer;
let latest;

export const wantsOnlyStops = (command) => command === "forward" || command === "back";

/** Expects more of `command`. Once the user rests, it gets ready for any of `others` too. */
export function lookAhead(position, command, others, rest = REST_MILLISECONDS) {
  const mine = (latest = {});
  const look = async (each, presses) => {
    let at = position;
    for (let press = 0; press < presses && latest === mine; ) {
      const next = COMMANDS[each](at);
      if (Array.isArray(next)) {
        if (!frameAt(next)) fetchFrame(next, wantsOnlyStops(each)).catch(() => {});
        [at, press] = [next, press + 1];
      } else if (!(await fetchFrame([next, 0]).then(() => true, () => false))) {
        return;
      }
    }
  };
  const usual = command in OPPOSITES ? command : "next";
  look(usual, PRESSES_AHEAD);
  look(OPPOSITES[usual], PRESSES_BEHIND);
  clearTimeout(timer);
  timer = setTimeout(() => others.forEach((each) => look(each, each in OPPOSITES ? PRESSES_BEHIND : 1)), rest);
}
