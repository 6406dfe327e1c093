// Sorts a table by the column whose heading is pressed. Empty cells always come last.
const words = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].map((row) => [row.cells[heading.cellIndex].textContent.trim(), row]);
  rows.sort(([a], [b]) => !a - !b || direction * (isNaN(a - b) ? words.compare(a, b) : a - b));
  table.tBodies[0].append(...rows.map(([, row]) => row));
}

for (const heading of document.querySelectorAll("[data-sortable] thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
