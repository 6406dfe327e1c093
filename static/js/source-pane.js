// The workbench's source: its editor, where it is kept, and the files that go in and out.
import { carried, carry, putDown } from "./carrying.js";
import { Editor } from "./editor.js";
import { KeptSource } from "./kept-source.js";
import { find, request, warn } from "./page.js";
import { inThisTab, keep, recall } from "./storage.js";
import { selectLine } from "./text-box.js";
import { listVersions } from "./versions.js";

const [bench, form, box] = ["#workbench", "#program", "#source"].map(find);
const game = form.game.value;
export const kept = new KeptSource(game);
const goToGame = (key) => location.replace(`${bench.dataset.home}?game=${key}`);
const starter = JSON.parse(bench.dataset.starter);
let isSafe = true;

if (box.value !== box.defaultValue) kept.own = undefined; // typed before this script arrived
else if (kept.own) [box.value, form.others.value] = [kept.own.source, kept.own.others];

export const editor = new Editor(box, JSON.parse(inThisTab(`undo:${game}`)));

function save() {
  isSafe = kept.save({ source: box.value, others: form.others.value });
  if (!isSafe) warn("This browser has no room for your program. Download it before you close this tab.");
  keep("last-game", game);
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
  request("POST", opening.dataset.action, { source: opening, target: "#result", values: { file, ...fields, ...(isMoves && { is_moves: 1 }) } });
}

function setMoves(text) {
  form.input.value = "own";
  form.moves.value = text;
  for (const name of ["input", "change"]) form.moves.dispatchEvent(new Event(name));
}

function download() {
  const href = URL.createObjectURL(new Blob([box.value], { type: "text/x-c" }));
  Object.assign(document.createElement("a"), { href, download: find("#download").dataset.name }).click();
}

box.addEventListener("input", save);
box.addEventListener("input", () => navigator.storage?.persist?.(), { once: true });
box.addEventListener("replacing", () => kept.own?.source !== starter && kept.setAside());
form.addEventListener("program", ({ detail: file }) => open(file));
document.addEventListener("click", ({ target }) => target.matches("[data-download]") && download());
find("#undo").addEventListener("click", () => editor.undo());
find("#start-again").addEventListener("click", () => {
  find("#versions").close();
  editor.replace(starter);
});
document.addEventListener("click", ({ target }) => target.dataset.toSource && selectLine(box, Number(target.dataset.toSource)));
find("#show-versions").addEventListener("click", () => listVersions(kept.others, take));
document.addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) download();
});
for (const name of ["storage", "pageshow"]) addEventListener(name, () => kept.holdOwn());
addEventListener("pagehide", () => inThisTab(`undo:${game}`, JSON.stringify(editor)));
addEventListener("beforeunload", (event) => isSafe || event.preventDefault());

addEventListener("DOMContentLoaded", () => {
  const [waiting, lastGame] = [carried(), recall("last-game") ?? game];
  if (box.value !== (kept.own?.source ?? box.defaultValue)) save();
  if ("anyGame" in bench.dataset && lastGame !== game) goToGame(lastGame);
  else if (waiting) open(waiting.file, { ...waiting.fields, likely: waiting.fields.likely || game });
});
