// An open conversation, with another of the same task beside it.

async function readerView(query, rows) {
  const row = rowsById.get(query.get("open"));
  const back = el("a", { href: addressOf("") }, `← ${counted(rows.length, "conversation")}`);
  if (!row) return [el("div.reader-bar", {}, back), el("h2", { tabindex: -1 }, "This run has no such conversation.")];
  const others = sheet.active ? [] : index.rows.filter((other) => other !== row && sameTask(row, other));
  const beside = companion(row, others, query.get("beside"));
  const [transcript, second] = await Promise.all([transcriptOf(row), beside && transcriptOf(beside)]);
  const { domain, policy } = index.conditions[row.condition];
  const folded = (title, text) => text && el("details", {}, el("summary", {}, title), el("p", {}, text));
  const label = el("button.start-labelling", { type: "button" }, "Label");
  return [
    el("div.reader-bar", {}, back, neighbours(row, rows), others.length > 0 && besideChoice(row, others, beside), label),
    el("p.eyebrow", {}, `${domain} · trial ${row.trial} · ${row.id}`),
    el("h2", { tabindex: -1 }, `Task ${row.task}`),
    folded("What the caller wants", transcript.scenario),
    folded("The policy", policy),
    el("div.calls", {}, callView(row, transcript, query.get("turn")), beside && callView(beside, second)),
  ];
}

const sameTask = (a, b) =>
  a.task === b.task && index.conditions[a.condition].domain === index.conditions[b.condition].domain;

/** Unless one is named: a voice call's text twin, or a text call's first voice twin. */
function companion(row, others, named) {
  if (named) return others.find((other) => other.id === named);
  const twinOf = (each) => index.conditions[each.condition].twin;
  const twins = (other) => twinOf(row) === other.condition || twinOf(other) === row.condition;
  return others.find((other) => other.trial === row.trial && twins(other));
}

function besideChoice(row, others, beside) {
  const options = others.map((other) => {
    const trial = other.trial === row.trial ? "" : `, trial ${other.trial}`;
    return el("option", { value: other.id }, `${index.conditions[other.condition].name}${trial}: ${other.outcome}`);
  });
  const onchange = ({ target }) => location.replace(addressWith({ beside: target.value, turn: "" }));
  const select = el("select", { id: "beside", onchange }, el("option", { value: "none" }, "nothing"), options);
  select.value = beside?.id ?? "none";
  return el("label", {}, "Beside it ", select);
}

function neighbours(row, rows) {
  const place = rows.indexOf(row);
  const link = (text, to) => place >= 0 && to && el("a", { href: addressOf(to.id) }, text);
  return [link("Previous", rows[place - 1]), link("Next", rows[place + 1])];
}
