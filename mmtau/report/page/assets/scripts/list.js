// Shows the table of the conversations that match the filters.

const ROWS_PER_PAGE = 100;

/** How many rows are shown, and for which filters. Changing the filters resets the count. */
const paging = { filters: "", limit: ROWS_PER_PAGE };

function showList(rows, query) {
  const filters = String(filtersOf(query));
  if (paging.filters !== filters) Object.assign(paging, { filters, limit: ROWS_PER_PAGE });

  const columns = listColumns(query.get("metric"));
  setChildren(
    byId("list"),
    el("thead", {}, el("tr", {}, columns.map((column) => listHeading(column, query)))),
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

/**
 * The list's columns. Each has a `name` for the address, a `title`, and a row's `value` to sort by.
 * It may have a CSS class, and a function that shows a row in another way than by that value.
 */
function listColumns(metric) {
  const columns = [{ name: "task", title: "Task", value: (row) => row.task }];
  if (index.rows.some((row) => row.trial > 0)) columns.push({ name: "trial", title: "Trial", value: (row) => row.trial });
  columns.push({ name: "condition", title: "Condition", value: (row) => index.conditions[row.condition].name });
  if (labelling.active) {
    columns.push({ name: "marks", title: "Your marks", value: (row) => answerCount(row.id) || "" });
  } else {
    columns.push({ name: "outcome", title: "Outcome", value: (row) => row.outcome, show: outcomeBadge });
    columns.push({ name: "cause", title: "Cause", style: "long", value: causesOf });
    if (Object.hasOwn(index.metrics, metric)) columns.push(metricColumn(metric));
  }
  columns.push({ name: "turns", title: "Turns", style: "number", value: (row) => row.turns });
  return columns;
}

/** What each conversation adds to a metric: "3 of 4" to a share, and its own mean to any other. */
function metricColumn(metric) {
  const { short, isShare } = index.metrics[metric];
  const value = ({ counts }) => counts[metric][0] / counts[metric][1];
  const show = (row) => {
    const [hits, total] = row.counts[metric];
    return isShare && hits <= total ? `${hits} of ${total}` : Number(value(row).toFixed(4));
  };
  return { name: "metric", title: short, style: "number", value, show };
}

function causesOf(row) {
  const tags = row.tags.filter((tag) => tag.startsWith("cause="));
  return tags.map((tag) => index.causes[tag.slice("cause=".length)]).join(". ");
}

/** The order that the address gives a column: "sort=turns" is ascending, and "sort=-turns" descending. */
function orderOf({ name }, query) {
  if (query.get("sort") === name) return "ascending";
  return query.get("sort") === `-${name}` ? "descending" : "none";
}

/** Only a column that is shown can sort, so the order reveals no outcome while labelling. */
function inListOrder(rows, query) {
  const column = listColumns(query.get("metric")).find((each) => orderOf(each, query) !== "none");
  return column ? sortedBy(rows, column.value, orderOf(column, query)) : rows;
}

function listHeading(column, query) {
  const { name, title, style = "" } = column;
  const heading = el(`th.${style}`, { scope: "col", "aria-sort": orderOf(column, query) }, title);
  const sorts = { ascending: name, descending: `-${name}`, none: "" };
  makeSortable(heading, (order) => location.replace(addressWith({ sort: sorts[order] })), `sort-${name}`);
  return heading;
}

/** A row of the table. A click anywhere on it opens the conversation. */
function listRow(row, columns) {
  const link = el("a", { href: addressOf(row.id) }, row.task);
  const onclick = ({ target }) => {
    if (target !== link) link.click();
  };
  const cells = columns.slice(1).map(({ title, value, show = value, style = "" }) => {
    return el(`td.${style}`, { "data-label": title }, show(row));
  });
  return el("tr", { onclick }, el("th", { scope: "row" }, link), cells);
}
