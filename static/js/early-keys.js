// The board shows before the other scripts have arrived. Keys pressed meanwhile wait here.
{
  const pressed = [];
  const hold = (event) => {
    if (event.target !== document.body) return;
    event.stopPropagation();
    pressed.push(event);
  };
  addEventListener("keydown", hold, true);
  addEventListener("DOMContentLoaded", () => {
    removeEventListener("keydown", hold, true);
    for (const event of pressed) document.body.dispatchEvent(new KeyboardEvent("keydown", event));
  });
}
