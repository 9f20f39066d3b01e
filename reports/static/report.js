// Search, filters, sorting and copying. Every page can be read without them.
"use strict";

function enableFilters(form, table) {
  const rows = [...table.tBodies[0].rows];
  const texts = rows.map((row) => `${row.textContent} ${row.dataset.words}`.toLowerCase());
  const choices = [...form.querySelectorAll("select")];

  function filter() {
    const words = form.elements.q.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => {
      const fits = choices.every(({ name, value }) => !value || row.dataset[name] === value);
      row.hidden = !(fits && words.every((word) => texts[index].includes(word)));
    });
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  }

  const asked = new URLSearchParams(location.search);
  for (const field of [form.elements.q, ...choices]) {
    if (asked.has(field.name)) field.value = asked.get(field.name);
  }
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The browser restores the fields on going back, without an input event.
  addEventListener("pageshow", filter);
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      form.elements.q.focus();
    }
  });
  filter();
}

function enableSorting(table) {
  const headers = [...table.tHead.rows[0].cells];
  const names = new Intl.Collator("en", { numeric: true });

  // A cell with an empty key has no value, and stays last in both directions.
  function compare(first, second, direction) {
    const [a, b] = [first.dataset.key, second.dataset.key];
    if (a === undefined) return direction * names.compare(first.dataset.text, second.dataset.text);
    return a === "" || b === "" ? (a === "") - (b === "") : direction * (a - b);
  }

  headers.forEach((header, column) => {
    header.querySelector("button").addEventListener("click", () => {
      const wanted = header.ariaSort === "ascending" ? "descending" : "ascending";
      const order = header.ariaSort ? wanted : (header.dataset.first ?? "ascending");
      headers.forEach((other) => (other.ariaSort = other === header ? order : null));
      const direction = order === "ascending" ? 1 : -1;
      const rows = [...table.tBodies[0].rows];
      rows.sort((a, b) => compare(a.cells[column], b.cells[column], direction));
      table.tBodies[0].append(...rows);
    });
  });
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
if (table) {
  enableFilters(document.querySelector("form.filters"), table);
  enableSorting(table);
}
document.querySelectorAll("button.copy").forEach(enableCopying);
