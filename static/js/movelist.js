// Keeps the current move marked and in view. A long run is listed a part at a time.
import { fetchBatch } from "./timeline.js";
import { find } from "./page.js";

export function markCurrentMove() {
  const list = find("#moves");
  if (!list) return;
  const number = Number(find("#frame").dataset.drop);
  const [moves, most] = [list.querySelector("ol"), Number(list.dataset.most)];
  const start = Math.max(number - 1, 0) - (Math.max(number - 1, 0) % most) + 1;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (start !== moves.start) {
    return fetchBatch(`step=${start}&moves`, (part) => find("#moves").replaceWith(part)).then(markCurrentMove, () => {});
  }
  const current = moves.children[number - start];
  current?.firstChild.setAttribute("aria-current", "step");
  // Not scrollIntoView: on a phone it would scroll the board off the screen.
  // It turns a page at a time, which is calmer and repaints less than a line at each step.
  const [top, height] = [current?.offsetTop ?? 0, current?.offsetHeight ?? 0];
  if (top < list.scrollTop) list.scrollTop = Math.min(top, top + 2 * height - list.clientHeight);
  else if (top + height > list.scrollTop + list.clientHeight) list.scrollTop = top - Math.min(height, list.clientHeight - height);
}
