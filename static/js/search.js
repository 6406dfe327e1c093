// "Show me where": a search that goes on beside the report, shows its progress, and can be cancelled.
import { find, request } from "./page.js";

const POLL_MILLISECONDS = 500;
const report = find("#report");
let searching; // the part of the card whose search is going on

export function cancelSearch() {
  if (searching) htmx.trigger(searching, "htmx:abort");
}

async function search(place) {
  cancelSearch();
  const [button, template] = [place.firstElementChild, find("#search-bar")];
  const address = `${report.dataset.search}?job=${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
  const values = { claim: place.dataset.claim, moves: JSON.parse(template.dataset.moves) };
  place.replaceChildren(template.content.cloneNode(true));
  const bar = place.querySelector("progress");
  const poll = setInterval(async () => {
    const share = await fetch(address).then((answer) => answer.json(), () => null);
    if (share) bar.value = share;
  }, POLL_MILLISECONDS);
  place.querySelector("[data-cancel]").focus({ preventScroll: true });
  await request("POST", address, { source: (searching = place), target: place, values });
  clearInterval(poll);
  if (bar.isConnected) place.replaceChildren(button);
  else report.dispatchEvent(new Event("searched"));
}

report.addEventListener("click", ({ target }) => {
  if (target.matches("[data-show-where]")) search(target.parentNode);
  if (target.matches("[data-cancel]")) cancelSearch();
});
