// The menu of a program's earlier versions.
import { find } from "./page.js";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function titleOf({ step, isFromAnotherTab }) {
  if (step) return `Finished “${step}”`;
  return isFromAnotherTab ? "From another tab" : "Replaced";
}

function rowFor(version, bringBack) {
  const row = find("#version-row").content.cloneNode(true);
  const lines = version.source.trimEnd().split("\n").length;
  const facts = [version.time && TIME.format(version.time), `${lines} ${lines === 1 ? "line" : "lines"}`];
  row.querySelector("strong").textContent = titleOf(version);
  row.querySelector(".muted").textContent = facts.filter(Boolean).join(", ");
  row.querySelector("pre").textContent = version.source;
  row.querySelector("button").addEventListener("click", () => {
    find("#versions").close();
    bringBack(version);
  });
  return row;
}

export function listVersions(versions, bringBack) {
  find("#version-list").replaceChildren(...versions.map((version) => rowFor(version, bringBack)));
}
