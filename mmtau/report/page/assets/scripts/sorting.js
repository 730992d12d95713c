// Sorts the list of conversations, and the tables of the findings, by a column.

/** A click on a heading goes through these orders in turn. "none" is the original order. */
const NEXT_ORDER = { none: "ascending", ascending: "descending", descending: "none" };

const textOrder = new Intl.Collator("en", { numeric: true });

/** Sorts by `keyOf`, which gives a number or a text. Items with no key come last in either order. */
function sortedBy(items, keyOf, order) {
  if (order === "none") return items;
  const sign = order === "descending" ? -1 : 1;
  const isMissing = (key) => key === undefined || key === "";
  return items.toSorted((first, second) => {
    const [a, b] = [keyOf(first), keyOf(second)];
    if (isMissing(a) || isMissing(b)) return isMissing(a) - isMissing(b);
    if (typeof a === "number" && typeof b === "number") return sign * (a - b);
    return sign * textOrder.compare(a, b);
  });
}

/** Adds a sort button to a column's heading. `onSort` is called with the order that was asked for. */
function makeSortable(heading, onSort, buttonId) {
  const label = `Sort by ${heading.textContent.trim()}`;
  heading.classList.add("sortable");
  heading.append(el("button.sort", { type: "button", id: buttonId, "aria-label": label }));
  heading.addEventListener("click", ({ target }) => {
    if (!target.closest("a")) onSort(NEXT_ORDER[heading.ariaSort ?? "none"]);
  });
}

function setUpTableSorting() {
  for (const table of document.querySelectorAll("table[data-sortable]")) {
    const headings = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    const groups = groupHeadings(rows);
    for (const [column, heading] of headings.entries()) {
      const keyOf = (row) => sortKey(column === 0 ? groups.get(row) : row.cells[column]);
      makeSortable(heading, (order) => {
        for (const other of headings) other.ariaSort = other === heading ? order : null;
        showRows(table, sortedBy(rows, keyOf, order), groups);
      });
    }
  }
}

/** A number cell's value, or another cell's main text. */
function sortKey(cell) {
  const { sort } = cell.dataset;
  if (sort === undefined) return cell.querySelector(".cell > :first-child").textContent;
  return sort === "" ? undefined : Number(sort);
}

/** A copy of the first cell of each row's group. In the table, only a group's first row has it. */
function groupHeadings(rows) {
  const groups = new Map();
  let heading;
  for (const row of rows) {
    if (!heading || !row.classList.contains("continued")) heading = row.cells[0].cloneNode(true);
    groups.set(row, heading);
  }
  return groups;
}

/** Puts the rows in this order, and names each row's group wherever it differs from the one above. */
function showRows(table, rows, groups) {
  for (const [position, row] of rows.entries()) {
    const isContinued = groups.get(row) === groups.get(rows[position - 1]);
    row.classList.toggle("continued", isContinued);
    row.cells[0].replaceWith(groups.get(row).cloneNode(!isContinued));
  }
  table.tBodies[0].replaceChildren(...rows);
}
