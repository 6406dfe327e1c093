// This tab remembers where a run was reached from: for Escape, and for the way back from What if?
import { find } from "./page.js";
import { inThisTab } from "./storage.js";

const runIn = (address) => address.pathname.match(/.*\/runs\/[^/]+/)?.[0];
const isPresenting = (address) => ["view", "as"].some((name) => address.searchParams.get(name) === "present");
const here = () => new URL(location.href);

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  const to = link && new URL(link.href);
  if (!to || !runIn(to)) return;
  if (link.id === "leave") return leaveForOrigin(link);
  if (isPresenting(to)) inThisTab(`presented-from:${runIn(to)}`, location.href);
  const wayBack = find("#exits .way-back");
  if (wayBack && runIn(to) !== runIn(here())) inThisTab(`way-back:${runIn(to)}`, JSON.stringify([wayBack.href, wayBack.textContent]));
});

/** What if? comes back as it was left. The other views come back at the frame that is on show. */
function leaveForOrigin(link) {
  const origin = inThisTab(`presented-from:${runIn(here())}`);
  if (!origin || here().searchParams.get("view") !== "present") return;
  const [from, to] = [new URL(origin), new URL(link.href)];
  const view = from.searchParams.get("view");
  to.pathname = from.pathname;
  if (view === "predict") to.searchParams.set("view", view);
  link.href = view === "build" ? from : to;
}

const kept = runIn(here()) && inThisTab(`way-back:${runIn(here())}`);
if (kept && find("#tabs")) {
  const [href, textContent] = JSON.parse(kept);
  find("#tabs").before(Object.assign(document.createElement("a"), { href, textContent, className: "to-origin" }));
}
