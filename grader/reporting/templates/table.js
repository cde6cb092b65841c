const table = document.querySelector("#students table");
const rows = [...table.tBodies[0].rows];
const headers = [...table.tHead.rows[0].cells];
const plain = (text) => text.normalize("NFKC").toLowerCase().trim();
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

document.querySelector("#students input").addEventListener("input", (event) => {
  const wanted = plain(event.target.value).split(/\s+/);
  for (const row of rows) row.hidden = !wanted.every((word) => plain(row.textContent).includes(word));
});

function compare(a, b) {
  if ("number" in a.dataset) return a.dataset.number - b.dataset.number;
  return collator.compare(plain(a.textContent), plain(b.textContent));
}

headers.forEach((header, column) =>
  header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    table.tBodies[0].append(...rows);
  }),
);
