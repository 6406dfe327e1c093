// Text that the user typed or brought outlives reloads, Back and changes of tab.
import { find, request, warn } from "./page.js";
import { forget, inThisTab, keep, nameOf, recall } from "./storage.js";

const NOT_STORED = "#not-stored";
const box = find("textarea[data-draft]");
const form = box?.form;
const { draft: key, also, original: originalKey } = box?.dataset ?? {};
const gameMenu = form?.querySelector("select[name=game]");
let wasSentAsFile = false;
let isChoiceFresh = false; // the game has been chosen since moves were last typed or sent

/** Each tab goes on with its own draft. A new one starts from the draft that was saved last. */
function keptDraft() {
  const own = inThisTab(key);
  if (own !== null) return JSON.parse(own);
  return { text: recall(key) ?? (also ? recall(also) : null), game: recall(`game-of:${key}`) };
}

function save() {
  const text = box.value === box.defaultValue ? null : box.value;
  form.querySelector(".kept-edits").hidden = form.querySelector(".earlier-edits").hidden = true;
  if (location.search === "?fresh") history.replaceState(null, "", location.pathname);
  inThisTab(key, "null"); // in case the new text does not fit
  inThisTab(key, JSON.stringify({ text, game: gameMenu?.value }));
  if (text === null) return [key, also].filter(Boolean).forEach(forget);
  if (gameMenu) keep(`game-of:${key}`, gameMenu.value);
  if (also) keep(also, text);
  if (!keep(key, text)) warn("This browser cannot store your text, so copy it before you leave.");
}

function setText(text) {
  box.value = text;
  box.dispatchEvent(new Event("change"));
}

function restore() {
  const original = originalKey ? recall(originalKey) : null;
  if (original !== null) {
    box.defaultValue = original;
    form.querySelector(".abridged").remove();
    box.dispatchEvent(new Event("loaded"));
  }
  const { text, game } = keptDraft() ?? { text: recall(key) };
  if (box.value !== box.defaultValue) {
    save(); // typed before this script arrived
  } else if (text === null || text === box.value) {
    inThisTab(key, JSON.stringify({ text: null }));
  } else if (location.search === "?fresh") {
    form.querySelector(".earlier-edits").hidden = false;
  } else {
    setText(text);
    inThisTab(key, JSON.stringify({ text, game }));
    if ([...(gameMenu?.options ?? [])].some(({ value }) => value === game)) gameMenu.value = game;
    form.querySelector(".kept-edits").hidden = !box.defaultValue;
    box.closest("details")?.setAttribute("open", "");
  }
  const checked = "resend" in form.dataset ? recall(`checked:${key}`) : null;
  if (checked === box.value) request("POST", form.action, { source: form, values: { [box.name]: checked } });
}

/** A verdict goes when a later text is refused, or leads to another page. */
function dropOldVerdict({ detail: { xhr } }) {
  if (!("resend" in form.dataset) || !xhr.status || xhr.status === 503) return;
  if (xhr.status !== 200 || xhr.getResponseHeader("HX-Redirect")) forget(`checked:${key}`);
  if (xhr.status === 422) find(":has(> #verdict)")?.replaceChildren();
}

function takeAnswer({ detail: { xhr, requestConfig, target } }) {
  if (requestConfig.elt !== form) return;
  const fileText = target.querySelector("[data-file-text]")?.dataset.fileText;
  if (fileText) {
    box.value = JSON.parse(fileText);
    save();
    keep(`file-in:${key}`, nameOf(box.value));
  }
  box.dispatchEvent(new Event("loaded"));
  if (xhr.status === 200) keep(`checked:${key}`, fileText ? box.value : requestConfig.parameters[box.name]);
}

/** What was typed is never replaced by a file. An earlier file's text, unedited, may be. */
function leaveOutAnEarlierFile({ detail }) {
  if (form.file.files.length && recall(`file-in:${key}`) === nameOf(box.value)) detail.parameters[box.name] = "";
}

/** A game that was chosen for typed moves is not forced on a later file. */
function dropAnOldChoice({ detail }) {
  const usual = [...gameMenu.options].find((option) => option.defaultSelected)?.value ?? "";
  if (form.file.files.length && !isChoiceFresh) detail.parameters.game = gameMenu.value = usual;
  isChoiceFresh = false;
}

// An answer that leads to another page may bring text for that page.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, requestConfig } = event.detail;
  const address = xhr.getResponseHeader("HX-Redirect");
  if (!address) return;
  // Edits that have been run live on in the new run, so the old one gets its own text back.
  const wereRun = requestConfig.elt === form && form.id === "editor" && !wasSentAsFile;
  const isKept = Object.entries(JSON.parse(xhr.responseText)).every(([name, text]) => keep(name, text));
  if (isKept && wereRun && requestConfig.parameters[box.name] === box.value) {
    forget(key);
    inThisTab(key, JSON.stringify({ text: null }));
  }
  if (isKept) return;
  event.preventDefault();
  location.assign(address + NOT_STORED);
});

if (location.hash === NOT_STORED) {
  warn("This browser could not store the file's full text. Every move is here, but not its comments.");
  history.replaceState(null, "", location.pathname + location.search);
}

if (box) {
  box.addEventListener("input", save);
  box.addEventListener("input", () => (isChoiceFresh = false));
  gameMenu?.addEventListener("change", save);
  gameMenu?.addEventListener("change", () => (isChoiceFresh = true));
  if (gameMenu) form.addEventListener("htmx:configRequest", dropAnOldChoice);
  form.addEventListener("htmx:configRequest", leaveOutAnEarlierFile);
  form.addEventListener("htmx:beforeRequest", () => (wasSentAsFile = form.file.files.length > 0));
  form.addEventListener("htmx:beforeOnLoad", dropOldVerdict);
  document.addEventListener("htmx:afterSwap", takeAnswer);
  for (const [button, text] of [["[data-discard]", () => box.defaultValue], ["[data-bring-back]", () => keptDraft().text]]) {
    form.querySelector(button).addEventListener("click", () => {
      setText(text());
      save();
    });
  }
  addEventListener("DOMContentLoaded", restore);
  addEventListener("pageshow", ({ persisted }) => persisted && keptDraft()?.text === null && setText(box.defaultValue)); // Its edits have been run.
}
