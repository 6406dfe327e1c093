// Keeps the current move marked and in view. A long run is listed a part at a time.
import { fetchBatch } from "./film.js";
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
  const top = current?.offsetTop ?? 0;
  const margin = 2 * (current?.offsetHeight ?? 0);
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + margin - list.clientHeight), top - margin / 2);
}
