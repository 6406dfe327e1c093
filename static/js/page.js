// What every page shares: the address bar, the alert, dialogs and keys.

export const find = (selector) => document.querySelector(selector);

export function warn(message) {
  find("#alert").textContent = message;
}

/** Calls `handle` whenever a new board has been swapped in. */
export function onFrame(handle) {
  document.addEventListener("frame", handle);
}

export function announceFrame() {
  if (find("#alert").textContent) warn("");
  document.dispatchEvent(new Event("frame"));
}

export function onFailure(handle) {
  for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    document.addEventListener(name, handle);
  }
}

/** Settles when the request has ended, however it went: htmx's events tell of a failure. */
export function request(method, address, options) {
  return htmx.ajax(method, address, options).catch(() => {});
}

/** Offers `handle` each key that is not meant for something else. It returns true if it used it. */
export function onKey(handle) {
  document.addEventListener("keydown", (event) => {
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (!taken && !find("dialog[open]") && !belongsToFocus(event) && handle(event.key, event)) {
      event.preventDefault();
    }
  });
}

function belongsToFocus({ key, target }) {
  if (target.closest("dialog")) return false; // it has closed, and the focus has yet to leave
  if (target.matches("textarea, [contenteditable=true], input[type=text], .cm-textfield, .upload select")) return true;
  if (target.matches("input[type=number]")) return target.value !== "" || !/^(Arrow|Page| )/.test(key);
  if (target.matches("button, summary, input[type=file]")) return key === " " || key === "Enter";
  if (target.matches("input[type=radio]")) return key.startsWith("Arrow");
  if (target.matches("select")) return ["Enter", "ArrowUp", "ArrowDown"].includes(key);
  return target.matches("a") && key === "Enter";
}

let addressRetry;

/** Makes the address bar lead to the frame on show. */
function showAddress() {
  clearTimeout(addressRetry);
  const { address } = find("#frame").dataset;
  if (!address) return;
  try {
    // Replaced, not pushed: Back leaves the run in one press.
    history.replaceState(null, "", address);
  } catch {
    // Browsers limit how often the address may change: some throw, and some ignore the call.
  }
  if (location.search !== address) addressRetry = setTimeout(showAddress, 250);
}

export function failureOf(xhr) {
  const cause = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("#cause");
  if (cause) return cause.textContent;
  if (xhr.status === 413) return "This is larger than the limit of 1 MB.";
  return "The server cannot be reached. Check that Dropwell is still running, then try again.";
}

onFrame(showAddress);
onFailure(({ detail }) => warn(failureOf(detail.xhr)));
document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "stage" && announceFrame());
document.addEventListener("htmx:beforeSwap", ({ detail }) => detail.shouldSwap && !detail.target.hidden && warn(""));
// A long link would be sent twice, and the second copy can overflow a server's header limit.
document.addEventListener("htmx:configRequest", ({ detail }) => delete detail.headers["HX-Current-URL"]);

document.addEventListener("click", (event) => {
  const button = event.target.closest("button, summary, input[type=file]");
  // After a click by pointer, Space should play, not press the control again.
  if (event.detail && find("#board")) button?.blur();
  if (button?.dataset.opens) document.getElementById(button.dataset.opens).showModal();
});

onKey((key) => {
  const help = key === "?" && (find("#help") ?? find("#page-help"));
  if (help) help.showModal();
  return Boolean(help);
});
