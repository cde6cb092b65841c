const table = document.querySelector("#students table");
const search = document.querySelector("#students input");
const rows = [...table.tBodies[0].rows];
const headers = [...table.tHead.rows[0].cells];
const folds = [...document.querySelectorAll("details")];
const plain = (text) => text.normalize("NFKC").toLowerCase().trim();
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
// Without spaces, because a Japanese name is typed with or without one.
const texts = new Map(rows.map((row) => [row, plain(row.textContent + (row.dataset.also ?? "")).replace(/\s/g, "")]));

// The view is kept in the browser's history, so that it is still there after Back.
const view = history.state ?? { search: "", column: null, sign: 1, open: [] };
const remember = () => history.replaceState(view, "");

function filter() {
  const wanted = plain(view.search).split(/\s+/);
  for (const row of rows) row.hidden = !wanted.every((word) => texts.get(row).includes(word));
}

function compare(a, b) {
  if ("number" in a.dataset) return a.dataset.number - b.dataset.number;
  return collator.compare(plain(a.textContent), plain(b.textContent));
}

function sort() {
  headers.forEach((header) => header.removeAttribute("aria-sort"));
  headers[view.column].setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
  rows.sort((a, b) => view.sign * compare(a.cells[view.column], b.cells[view.column]));
  table.tBodies[0].append(...rows);
}

search.addEventListener("input", () => {
  view.search = search.value;
  filter();
  remember();
});
headers.forEach((header, column) =>
  header.addEventListener("click", () => {
    view.sign = view.column === column ? -view.sign : 1;
    view.column = column;
    sort();
    remember();
  }),
);
for (const fold of folds) {
  fold.addEventListener("toggle", () => {
    view.open = folds.map((each) => each.open);
    remember();
  });
}
addEventListener("hashchange", remember);

search.value = view.search;
filter();
if (headers[view.column]) sort();
folds.forEach((fold, position) => (fold.open = Boolean(view.open[position])));
