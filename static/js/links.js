// The tabs and exits are drawn once. This keeps the position in their addresses that of the frame.
import { find, onFrame } from "./page.js";

const POSITION = /\?step=\d+(&(frame|at)=\d+)?/;
const links = find("#slide") ? [] : document.querySelectorAll("#tabs a, #more a, #exits a"); // a slide brings its own
const isAlgorithm = (address) => address.includes("view=algorithm");

/** The algorithm counts lines, so its frames also say where the other views show the same. */
function positionFor(address) {
  const { address: own, place = own } = find("#frame").dataset;
  return (isAlgorithm(address) ? own : place).match(POSITION)[0];
}

onFrame(() => {
  const { step, frame } = find("#frame").dataset;
  for (const link of links) {
    const address = link.getAttribute("href").replace(/&kept=\d+/, "");
    const takesBack = address.includes("view=build") && Number(step) && !Number(frame); // the piece that has just landed
    link.setAttribute("href", address.replace(POSITION, positionFor(address)) + (takesBack ? `&kept=${step - 1}` : ""));
  }
});
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.id === "show-qr") detail.path = detail.path.replace(POSITION, positionFor(detail.path));
});
