// A swap that changes only what differs. A step changes a few squares, and styling and
// painting a whole new table took most of the time between a key press and the picture.
// Each element of the answer goes to the one with its id.

const copy = (node) => document.importNode(node, true); // the answer is kept for another time

function patch(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (shown.nodeName !== wanted.nodeName || !shown.attributes) return shown.replaceWith(copy(wanted));
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  patchChildren(shown, wanted);
}

function patchChildren(shown, wanted) {
  const [before, after] = [[...shown.childNodes], [...wanted.childNodes]];
  if (before.length !== after.length) return shown.replaceChildren(...after.map(copy));
  before.forEach((child, index) => patch(child, after[index]));
}

export function patchById(answer) {
  for (const part of [...answer.children]) patch(document.getElementById(part.id), part);
}
