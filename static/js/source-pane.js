// The workbench's source: its editor, where it is kept, and the files that go in and out.
import { carried, carry, putDown } from "./carrying.js";
import { Editor } from "./editor.js";
import { KeptSource } from "./kept-source.js";
import { find, request, warn } from "./page.js";
import { inThisTab, keep, recall } from "./storage.js";
import { selectLine } from "./text-box.js";

const [bench, form, box, notice] = ["#workbench", "#program", "#source", "#other-version"].map(find);
const game = form.game.value;
const kept = new KeptSource(game);
const goToGame = (key) => location.replace(`${bench.dataset.home}?game=${key}`);
let isSafe = true;

if (box.value !== box.defaultValue) kept.own = undefined; // typed before this script arrived
else if (kept.own) [box.value, form.others.value] = [kept.own.source, kept.own.others];

export const editor = new Editor(box, JSON.parse(inThisTab(`undo:${game}`)));

function save() {
  isSafe = kept.save({ source: box.value, others: form.others.value });
  if (!isSafe) warn("This browser has no room for your program. Download it before you close this tab.");
  keep("last-game", game);
  offerOtherVersion();
}

function offerOtherVersion() {
  notice.hidden = !kept.other;
}

function take({ source, others }) {
  form.others.value = others || form.others.value; // Undo may bring back a source that needs them
  editor.replace(source);
  save();
}

/** The server reads the file, since it may be a zip or in any encoding. `fields` name the game. */
async function open(file, fields = { likely: game }) {
  const isMoves = /\.(txt|in|csv)$/i.test(file.name) && !/\bmain\s*\(/.test(await file.text());
  const opening = find("#opening");
  opening.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    const answer = xhr.status === 200 && JSON.parse(xhr.responseText);
    if (answer.game && answer.game !== game) return carry(file, { game: answer.game }, () => goToGame(answer.game));
    if (xhr.status && xhr.status !== 503) putDown();
    if (!answer) return;
    if (isMoves) setMoves(answer.moves);
    else take(answer);
    find("#notes").innerHTML = answer.notes ?? "";
    form.requestSubmit();
  }, { once: true });
  request("POST", opening.dataset.action, { source: opening, target: "#output", values: { file, ...fields, ...(isMoves && { is_moves: 1 }) } });
}

export function setMoves(text) {
  form.moves.value = text;
  for (const name of ["input", "change"]) form.moves.dispatchEvent(new Event(name));
}

function download({ target }) {
  const href = URL.createObjectURL(new Blob([box.value], { type: "text/x-c" }));
  Object.assign(document.createElement("a"), { href, download: target.dataset.name }).click();
}

box.addEventListener("input", save);
form.addEventListener("program", ({ detail: file }) => open(file));
find("#download").addEventListener("click", download);
find("#undo").addEventListener("click", () => editor.undo());
find("#start-again").addEventListener("click", () => editor.replace(JSON.parse(bench.dataset.starter)));
document.addEventListener("click", ({ target }) => target.dataset.toSource && selectLine(box, Number(target.dataset.toSource)));
notice.addEventListener("click", ({ target: { value } }) => {
  const { other } = kept;
  if (other && value === "discard") kept.discard(other);
  if (other && value === "open") take((kept.own = other)); // this tab's version stays in the list
  offerOtherVersion();
});
addEventListener("storage", offerOtherVersion);
addEventListener("pageshow", offerOtherVersion);
addEventListener("pagehide", () => inThisTab(`undo:${game}`, JSON.stringify(editor)));
addEventListener("beforeunload", (event) => isSafe || event.preventDefault());

addEventListener("DOMContentLoaded", () => {
  const [waiting, lastGame] = [carried(), recall("last-game") ?? game];
  if (box.value !== (kept.own?.source ?? box.defaultValue)) save();
  if ("anyGame" in bench.dataset && lastGame !== game) goToGame(lastGame);
  else if (waiting) open(waiting.file, { ...waiting.fields, likely: waiting.fields.likely || game });
});
