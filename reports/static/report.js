// Search, filters, sorting and copying. Every page can be read without them.
"use strict";

// Unicode has no decomposition for these.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", "’": "'" };

// Text as it is typed: W₁ is w1, Rényi is renyi, and any dash parts two words.
function plain(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[\p{Pd}−]/gu, " ")
    .replace(/[łøđıßæœ’]/g, (letter) => PLAIN_LETTERS[letter]);
}

// The address holds the search, the filters and the order, so that a reload or a link shows the same rows.
function enableTable(form, table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headers = [...table.tHead.rows[0].cells];
  const choices = [...form.querySelectorAll("select")];
  const fields = [form.elements.q, ...choices];
  const texts = new Map(rows.map((row) => [row, plain(`${row.textContent} ${row.dataset.words}`)]));
  const names = new Intl.Collator("en", { numeric: true });

  // A cell with an empty key has no value, and stays last in both directions.
  function compare(first, second, direction) {
    const [a, b] = [first.dataset.key, second.dataset.key];
    if (a === undefined) return direction * names.compare(first.dataset.text, second.dataset.text);
    return a === "" || b === "" ? (a === "") - (b === "") : direction * (a - b);
  }

  function sort(header, order) {
    if (!header && !table.tHead.querySelector("[aria-sort]")) return;
    headers.forEach((other) => (other.ariaSort = other === header ? order : null));
    const [column, direction] = [headers.indexOf(header), order === "ascending" ? 1 : -1];
    const sorted = [...rows];
    if (header) sorted.sort((a, b) => compare(a.cells[column], b.cells[column], direction));
    body.replaceChildren();
    body.append(...sorted);
  }

  // A variant is indented only while it stands under its own milestone. Elsewhere it has its full title.
  function filter() {
    const words = plain(form.elements.q.value).split(/\s+/);
    let [shown, above] = [0, undefined];
    for (const row of [...body.rows]) {
      const fits = choices.every(({ name, value }) => !value || row.dataset[name] === value);
      const hidden = !(fits && words.every((word) => texts.get(row).includes(word)));
      row.toggleAttribute("hidden", hidden);
      if (hidden) continue;
      const isNested = above !== undefined && row.dataset.parent === above;
      row.classList.toggle("nested", isNested);
      if (!isNested) above = row.dataset.slug;
      shown += 1;
    }
    form.querySelector("output").value = `${shown} of ${rows.length}`;
  }

  function readAddress() {
    const asked = new URLSearchParams(location.search);
    for (const field of fields) field.value = asked.get(field.name) ?? "";
    for (const choice of choices) if (choice.selectedIndex < 0) choice.value = "";
    const header = headers.find(({ dataset }) => dataset.sort === asked.get("sort"));
    sort(header, asked.get("order") === "descending" ? "descending" : "ascending");
    filter();
  }

  function update() {
    filter();
    const state = fields.filter(({ value }) => value).map(({ name, value }) => [name, value]);
    const header = headers.find(({ ariaSort }) => ariaSort);
    if (header) state.push(["sort", header.dataset.sort], ["order", header.ariaSort]);
    const address = new URL(location);
    address.search = new URLSearchParams(state);
    address.hash = "milestones";
    history.replaceState(null, "", address);
  }

  for (const header of headers) {
    header.querySelector("button").addEventListener("click", () => {
      const reversed = header.ariaSort === "ascending" ? "descending" : "ascending";
      sort(header, header.ariaSort ? reversed : (header.dataset.first ?? "ascending"));
      update();
    });
  }
  form.hidden = false;
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("popstate", readAddress);
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      form.elements.q.focus();
    }
  });
  readAddress();
}

// A root or a fraction cannot wrap. Told its width in ems, the style sheet shrinks it to fit any page.
function measureFormulas(within) {
  const pieces = [...within.querySelectorAll(".scroll math:not(math math, .measured)")];
  const widths = pieces.map((piece) => piece.getBoundingClientRect().width / parseFloat(getComputedStyle(piece).fontSize));
  pieces.forEach((piece, index) => {
    if (!widths[index]) return;
    piece.style.setProperty("--ems", widths[index]);
    piece.classList.add("measured");
  });
}

// A graph that is wider than the screen opens on its goal.
function showCurrentNode(scroller) {
  const node = scroller.querySelector(".current")?.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  if (node) scroller.scrollLeft += node.x + node.width / 2 - frame.x - frame.width / 2;
}

function enableCopying(button) {
  const code = button.parentElement.querySelector("code");
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

const table = document.querySelector("table.milestones");
if (table) enableTable(document.querySelector("form.filters"), table);
document.querySelectorAll("button.copy").forEach(enableCopying);
for (const scroller of document.querySelectorAll(".graph .scroll")) {
  new ResizeObserver(() => showCurrentNode(scroller)).observe(scroller);
}
document.fonts.load('1em "Report Math"').then(() => {
  measureFormulas(document);
  document.addEventListener("toggle", (event) => measureFormulas(event.target), true);
});
