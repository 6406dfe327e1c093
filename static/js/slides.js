// Shows the projector page one slide at a time.
const slides = [...document.querySelectorAll(".fault-slide")];
const MOVES = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
let shown;

function show(number) {
  shown = Math.max(0, Math.min(number, slides.length - 1));
  for (const slide of slides) slide.hidden = slide.parentNode.hidden = true;
  slides[shown].hidden = slides[shown].parentNode.hidden = false;
  history.replaceState(null, "", `#${shown}`);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "f") document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  if (!(event.key in MOVES)) return;
  event.preventDefault();
  show(shown + MOVES[event.key]);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  event.preventDefault();
  if (link) show(slides.indexOf(document.querySelector(`${link.hash} .fault-slide`)));
  else if (getSelection().isCollapsed) show(shown + (event.clientX < innerWidth / 4 ? -1 : 1));
});

show(Number(location.hash.slice(1)) || 0);
