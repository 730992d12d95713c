// The table of the conversations that match.

const PAGE = 100;
const listed = { filters: "", limit: PAGE };

function showList(rows, query) {
  const filters = String(filtersOf(query));
  if (listed.filters !== filters) Object.assign(listed, { filters, limit: PAGE });
  const columns = listColumns(query.get("metric"));
  const headings = columns.map(([title, classes]) => el(`th.${classes}`, { scope: "col" }, title));
  fill(
    byId("list"),
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Task"), headings)),
    el("tbody", {}, rows.slice(0, listed.limit).map((row) => listRow(row, columns))),
  );
  const all = counted(index.rows.length, "conversation");
  byId("count").textContent = rows.length < index.rows.length ? `${rows.length.toLocaleString("en")} of ${all}` : all;
  byId("more").hidden = rows.length <= listed.limit;
  byId("more").onclick = () => {
    listed.limit += PAGE;
    showList(rows, query);
    byId("list").tBodies[0].rows[listed.limit - PAGE].querySelector("a").focus();
  };
}

/** Each is a title, its classes, and what it shows of a row. */
function listColumns(metric) {
  const counts = (row) => row.counts[metric].join(" / ");
  return [
    index.rows.some((row) => row.trial) && ["Trial", "", (row) => row.trial],
    ["Condition", "", (row) => index.conditions[row.condition].name],
    ...(sheet.active
      ? [["Your marks", "", (row) => marksIn(row.id) || ""]]
      : [["Outcome", "", outcomeOf], ["Cause", "", causeOf]]),
    !sheet.active && Object.hasOwn(index.metrics, metric) && [index.metrics[metric].short, "number", counts],
    ["Turns", "number", (row) => row.turns],
  ].filter(Boolean);
}

function causeOf(row) {
  const cause = row.tags.find((tag) => tag.startsWith("cause="));
  return cause && spaced(cause.slice("cause=".length));
}

function listRow(row, columns) {
  const link = el("a", { href: addressOf(row.id) }, row.task);
  const onclick = ({ target }) => target !== link && link.click();
  const cells = columns.map(([, classes, show]) => el(`td.${classes}`, {}, show(row)));
  return el("tr", { onclick }, el("th", { scope: "row" }, link), cells);
}
