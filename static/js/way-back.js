// This tab remembers where a run was reached from: for Escape, and for the way back from What if?
import { find } from "./page.js";
import { inThisTab } from "./storage.js";

const runIn = (address) => address.pathname.match(/.*\/runs\/[^/]+/)?.[0];
const isPresenting = (address) => ["view", "as"].some((name) => address.searchParams.get(name) === "present");
const viewOf = (address) => address.searchParams.get("view");
const positionIn = (address) => ["step", "frame"].map((name) => address.searchParams.get(name)).join();
const here = () => new URL(location.href);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const to = link && new URL(link.href);
  if (!to || !runIn(to)) return;
  if (link.id === "leave") return leaveForOrigin(event, link);
  const wayBack = find("#exits .way-back");
  if (wayBack) wayBack.href = inThisTab(`built-from:${runIn(here())}`) || wayBack.href;
  if (isPresenting(to)) inThisTab(`presenting:${runIn(to)}`, JSON.stringify([location.href, positionIn(to)]));
  if (viewOf(to) === "build") inThisTab(`built-from:${runIn(to)}`, viewOf(here()) === "predict" ? location.href : "");
  if (wayBack && runIn(to) !== runIn(here())) inThisTab(`way-back:${runIn(to)}`, JSON.stringify([wayBack.href, wayBack.textContent]));
});

/** A view comes back as it was left, or at the frame on show if that has changed. What if? always does. */
function leaveForOrigin(event, link) {
  const [origin, position] = JSON.parse(inThisTab(`presenting:${runIn(here())}`)) ?? [];
  if (!position || viewOf(here()) !== "present") return;
  const [from, to] = [new URL(origin), new URL(link.href)];
  to.pathname = from.pathname;
  if (viewOf(from) === "predict") to.searchParams.set("view", "predict");
  // The link itself stays as it is, since Back may show this page again.
  event.preventDefault();
  location.assign(viewOf(from) === "build" || (viewOf(from) === "predict" && positionIn(to) === position) ? from : to);
}

const kept = runIn(here()) && inThisTab(`way-back:${runIn(here())}`);
if (kept && find("#tabs")) {
  const [href, textContent] = JSON.parse(kept);
  find("#tabs").before(Object.assign(document.createElement("a"), { href, textContent, className: "to-origin" }));
}
