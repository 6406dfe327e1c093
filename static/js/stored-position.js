// A file has no server to ask, so its address keeps the position after a `#`, for reloads.
import { lastStep } from "./commands.js";
import { find, onFrame } from "./page.js";
import { goTo } from "./player.js";
import { fetchFrame, frameAt } from "./timeline.js";

const kept = location.hash.match(/^#(\d+)\.(\d+)$/)?.slice(1).map(Number);
if (kept && kept[0] <= lastStep) fetchFrame(kept).then(() => frameAt(kept) && goTo(...kept));

onFrame(() => {
  const { step, frame } = find("#frame").dataset;
  try {
    history.replaceState(null, "", `#${step}.${frame}`);
  } catch {
    // A sandboxed frame may not change its address, and browsers limit how often a page may.
  }
});
