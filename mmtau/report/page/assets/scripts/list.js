// Shows the table of the conversations that match the filters.

const ROWS_PER_PAGE = 100;

/** How many rows are shown, and for which filters. Changing the filters resets the count. */
const paging = { filters: "", limit: ROWS_PER_PAGE };

function showList(rows, query) {
  const filters = String(filtersOf(query));
  if (paging.filters !== filters) Object.assign(paging, { filters, limit: ROWS_PER_PAGE });

  const columns = listColumns(query.get("metric"));
  const headings = columns.map(({ title, style = "" }) => el(`th.${style}`, { scope: "col" }, title));
  setChildren(
    byId("list"),
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Task"), headings)),
    el("tbody", {}, rows.slice(0, paging.limit).map((row) => listRow(row, columns))),
  );

  const all = counted(index.rows.length, "conversation");
  const isFiltered = rows.length < index.rows.length;
  byId("count").textContent = isFiltered ? `${rows.length.toLocaleString("en")} of ${all}` : all;

  byId("more").hidden = rows.length <= paging.limit;
  byId("more").onclick = () => {
    const firstNewRow = paging.limit;
    paging.limit += ROWS_PER_PAGE;
    showList(rows, query);
    byId("list").tBodies[0].rows[firstNewRow].querySelector("a").focus();
  };
}

/** The columns after the task. Each has a title, a function of the row, and perhaps a CSS class. */
function listColumns(metric) {
  const columns = [];
  if (index.rows.some((row) => row.trial > 0)) columns.push({ title: "Trial", show: (row) => row.trial });
  columns.push({ title: "Condition", show: (row) => index.conditions[row.condition].name });
  if (labelling.active) {
    columns.push({ title: "Your marks", show: (row) => answerCount(row.id) || "" });
  } else {
    columns.push({ title: "Outcome", show: outcomeBadge }, { title: "Cause", show: causeOf });
    if (Object.hasOwn(index.metrics, metric)) {
      columns.push({ title: index.metrics[metric].short, style: "number", show: (row) => ratioOf(row, metric) });
    }
  }
  columns.push({ title: "Turns", style: "number", show: (row) => row.turns });
  return columns;
}

/** What the conversation adds to a metric, such as "3 / 4". Seconds and dollars are rounded. */
function ratioOf(row, metric) {
  return row.counts[metric].map((count) => Number(count.toFixed(4))).join(" / ");
}

function causeOf(row) {
  const tag = row.tags.find((tag) => tag.startsWith("cause="));
  return tag && spaced(tag.slice("cause=".length));
}

/** A row of the table. A click anywhere on it opens the conversation. */
function listRow(row, columns) {
  const link = el("a", { href: addressOf(row.id) }, row.task);
  const onclick = ({ target }) => {
    if (target !== link) link.click();
  };
  const cells = columns.map(({ show, style = "" }) => el(`td.${style}`, {}, show(row)));
  return el("tr", { onclick }, el("th", { scope: "row" }, link), cells);
}
