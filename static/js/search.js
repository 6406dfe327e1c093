// "Show me where": a search that goes on beside the result, shows its progress, and can be cancelled.
import { find, request } from "./page.js";

const POLL_MILLISECONDS = 500;
const result = find("#result");
let searching; // the place of the button whose search is going on

export function cancelSearch() {
  if (searching) htmx.trigger(searching, "htmx:abort");
}

async function search(place) {
  cancelSearch();
  const button = place.firstElementChild;
  const address = `${find(".result-pane").dataset.search}?job=${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
  place.replaceChildren(find("#search-bar").content.cloneNode(true));
  const bar = place.querySelector("progress");
  const poll = setInterval(async () => {
    const share = await fetch(address).then((answer) => answer.json(), () => null);
    if (share) bar.value = share;
  }, POLL_MILLISECONDS);
  place.querySelector("[data-cancel]").focus({ preventScroll: true });
  await request("POST", address, { source: (searching = place), target: place, values: { step: place.dataset.step } });
  clearInterval(poll);
  const hadFocus = document.activeElement === document.body || place.contains(document.activeElement);
  if (bar.isConnected) place.replaceChildren(button);
  else result.dispatchEvent(new Event("searched"));
  if (hadFocus) place.firstElementChild.focus({ preventScroll: true });
}

result.addEventListener("click", ({ target }) => {
  if (target.matches("[data-show-where]")) search(target.parentNode);
  if (target.matches("[data-cancel]")) cancelSearch();
});
