// Steps through a program's wells beside the right ones.
const KEYS = {
  ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous",
  Home: "first", End: "last", " ": "play",
};
const PLAY_MILLISECONDS = 750;
let touched; // the finding that was last opened or clicked
let playTimer;

function show(pairs, command) {
  const drops = pairs.querySelectorAll("template");
  const [now, last] = [Number(pairs.dataset.pair), drops.length - 1];
  const next = { first: 0, previous: Math.max(now - 1, 0), next: Math.min(now + 1, last), last }[command];
  pairs.dataset.pair = next;
  pairs.querySelector(".pair").replaceChildren(drops[next].content.cloneNode(true));
  return next !== now;
}

function perform(pairs, command) {
  const wasPlaying = playTimer;
  playTimer = clearInterval(playTimer);
  if (command !== "play") return show(pairs, command);
  if (wasPlaying) return;
  if (!show(pairs, "next")) show(pairs, "first");
  playTimer = setInterval(() => show(pairs, "next") || (playTimer = clearInterval(playTimer)), PLAY_MILLISECONDS);
}

function pairsInUse() {
  const open = [...document.querySelectorAll(".pairs:has(template)")].filter((pairs) => pairs.offsetParent && !pairs.closest("details:not([open])"));
  return open.find((pairs) => touched?.contains(pairs)) ?? open[0];
}

document.addEventListener("click", ({ target, detail }) => {
  touched = target.closest(".card") ?? touched;
  const button = target.closest("[data-pair-command]");
  if (button) perform(button.closest(".pairs"), button.dataset.pairCommand);
  if (detail) button?.blur(); // so that Space plays
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || target.matches("textarea, [contenteditable=true], select, input[type=radio], .cm-textfield");
  const pairs = KEYS[key] && !isTaken && pairsInUse();
  if (!pairs || (key === " " && target.matches("button, summary, input"))) return;
  event.preventDefault();
  perform(pairs, KEYS[key]);
});
