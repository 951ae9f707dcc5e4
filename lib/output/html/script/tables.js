// Sorts and filters a table of spans, and shows all that spans.c wrote of the row that is chosen.

/** @typedef {{element: HTMLTableRowElement, facts: HTMLElement, name: string, text: string}} Row */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Null for an unknown value.
 * @param {Row} row
 * @param {number} column
 */
function rankOf(row, column) {
  const cell = row.element.cells[column];
  const text = row.facts.dataset.ranks?.split(",")[column] || cell.title || cell.textContent;
  if (!text || text === "-") return null;
  return Number.isNaN(Number(text)) ? text : Number(text);
}

/**
 * Unknown values come last in either direction.
 * @param {Row[]} rows
 * @param {number} column
 * @param {number} direction
 */
function sortRows(rows, column, direction) {
  const ranked = rows.map((row) => ({ row, rank: rankOf(row, column) }));
  ranked.sort(({ rank: one }, { rank: other }) => {
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    if (typeof one === "number" && typeof other === "number") return direction * (one - other);
    return direction * collator.compare(String(one), String(other));
  });
  return ranked.map(({ row }) => row);
}

/**
 * Figures start with the largest and words with A. A third click brings back the first order.
 * @param {HTMLTableElement} table
 * @param {Row[]} rows
 * @param {Map<string, string>} descriptions
 */
function addSorting(table, rows, descriptions) {
  const headings = all("thead th", table);
  headings.forEach((heading, column) => {
    const label = heading.textContent || "Flags";
    const sort = () => {
      const hasWords = rows.some((row) => typeof rankOf(row, column) === "string");
      const orders = hasWords ? ["ascending", "descending"] : ["descending", "ascending"];
      const order = orders[orders.indexOf(heading.getAttribute("aria-sort") ?? "") + 1];
      for (const other of headings) other.removeAttribute("aria-sort");
      if (order) heading.setAttribute("aria-sort", order);
      const sorted = order ? sortRows(rows, column, order === "ascending" ? 1 : -1) : rows;
      table.tBodies[0].append(...sorted.map((row) => row.element));
    };
    heading.title = descriptions.get(label) ?? "";
    heading.replaceChildren(button(label, sort));
  });
}

/** @param {Row[]} rows */
function makeFilter(rows) {
  const input = make("input", "");
  const status = make("span", "status");
  input.type = "search";
  input.placeholder = input.ariaLabel = "Filter by name, limit or flag";
  const filter = () => {
    const words = input.value.toLowerCase().split(" ");
    for (const row of rows) row.element.hidden = !words.every((word) => row.text.includes(word));
    const shown = rows.filter((row) => !row.element.hidden).length;
    status.textContent = `${shown} of ${rows.length}; choose one for all its counters`;
  };
  input.addEventListener("input", filter);
  filter();
  return make("div", "tools", input, status);
}

/**
 * @param {Row} row
 * @param {Map<string, string>} descriptions Of all metrics, in their order.
 * @param {Timeline | null} timeline
 */
function describeRow(row, descriptions, timeline) {
  const values = partsOf(row.facts, "\t");
  const metrics = [...descriptions].map(([name, description], i) => {
    const metric = make("div", "", make("dt", "", name), make("dd", "", values[i]));
    metric.title = description;
    return metric;
  });
  return [
    make("p", "code", row.name),
    ...(row.facts.title ? [make("p", "doubt", row.facts.title)] : []),
    ...(timeline ? [button("Show on the timeline", () => timeline.reveal())] : []),
    make("dl", "", ...metrics),
  ];
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLElement[]} facts
 * @param {string} by
 * @returns {Row[]}
 */
function readRows(table, facts, by) {
  return [...table.tBodies[0].rows].map((element, i) => {
    const first = element.cells[0].textContent;
    const name = facts[i].dataset.name ?? (by === "frame" ? `Frame ${first}` : first);
    const cells = [...element.cells].map((cell) => cell.title || cell.textContent);
    return { element, facts: facts[i], name, text: [name, ...cells].join(" ").toLowerCase() };
  });
}

/**
 * @param {HTMLElement} data It follows the table's section.
 * @param {Timeline | null} timeline
 */
function enlivenTable(data, timeline) {
  const table = data.previousElementSibling?.querySelector("table");
  if (!table) return;
  const [columns, ...facts] = all("data", data);
  const lines = partsOf(columns, "\n").filter(Boolean);
  const descriptions = new Map(
    lines.map((line) => /** @type {[string, string]} */ (line.split("\t"))),
  );
  const rows = readRows(table, facts, data.dataset.by ?? "");
  const details = make("div", "panel details");
  details.hidden = true;
  for (const row of rows) {
    const choose = () => {
      for (const other of rows) other.element.classList.toggle("chosen", other === row);
      details.replaceChildren(...describeRow(row, descriptions, timeline));
      details.hidden = false;
      const isSingle = "from" in row.facts.dataset;
      const target = isSingle ? { stretch: stretchOf(row.facts) } : { name: row.name };
      timeline?.choose({ label: row.name, ...target });
    };
    onActivation(row.element, choose);
  }
  addSorting(table, rows, descriptions);
  table.parentElement?.classList.add("live");
  table.parentElement?.before(makeFilter(rows));
  table.parentElement?.after(details);
}
