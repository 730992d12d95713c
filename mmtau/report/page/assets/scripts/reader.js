// The "reader" view: one open conversation, with another conversation of the same task beside it.

/** The reader's elements. `rows` are those of the list, for the links to the previous and next. */
async function readerView(query, rows) {
  const row = rowsById.get(query.get("open"));
  const backLink = el("a", { href: addressOf("") }, `← ${counted(rows.length, "conversation")}`);
  if (!row) {
    return [el("div.reader-bar", {}, backLink), el("h2", { tabindex: -1 }, "This run has no such conversation.")];
  }
  const others = labelling.active ? [] : index.rows.filter((other) => other !== row && sameTask(row, other));
  const beside = rowBeside(row, others, query.get("beside"));
  const [transcript, besideTranscript] = await Promise.all([transcriptOf(row), beside && transcriptOf(beside)]);
  const { domain, policy } = index.conditions[row.condition];
  const isReal = Boolean(transcript.conversation.real_call);
  return [
    el(
      "div.reader-bar",
      {},
      backLink,
      previousAndNext(row, rows),
      others.length > 0 && besideMenu(row, others, beside),
      el("button.start-labelling", { type: "button" }, "Label"),
    ),
    el("p.eyebrow", {}, `${domain} · trial ${row.trial} · ${row.id}`),
    el("h2", { tabindex: -1 }, `${isReal ? "Call" : "Task"} ${row.task}`),
    foldedText("What the caller wants", isReal ? "" : transcript.scenario),
    foldedText("The policy", policy),
    el(
      "div.calls",
      {},
      conversationView(row, transcript, "turn"),
      beside && conversationView(beside, besideTranscript, "beside_turn"),
    ),
  ];
}

/** Highlights the turn that the address names, and scrolls to it. */
function citeTurn(query) {
  document.querySelector(".cited")?.classList.remove("cited");
  const [call, besideCall] = document.querySelectorAll("#reader .call");
  const isBeside = query.has("beside_turn");
  const turn = query.get(isBeside ? "beside_turn" : "turn") ?? turnOfFilters(query);
  const item = (isBeside ? besideCall : call)?.querySelector(`.turn:nth-child(${parseInt(turn) + 1 || 0})`);
  item?.classList.add("cited");
  item?.querySelector(".who a").focus({ preventScroll: true, focusVisible: false });
  item?.scrollIntoView({ block: "center" });
}

/** The turn that made the open conversation match a filter, such as the one with a misheard digit. */
function turnOfFilters(query) {
  const turns = rowsById.get(query.get("open"))?.tagTurns ?? {};
  const found = filtersOf(query).map(([key, value]) => turns[`${key}=${value}`]);
  return found.find((turn) => turn !== undefined);
}

function foldedText(title, text) {
  return text && el("details", {}, el("summary", {}, title), el("p", {}, text));
}

function sameTask(a, b) {
  return a.task === b.task && index.conditions[a.condition].domain === index.conditions[b.condition].domain;
}

/** The conversation that the address names, or else the same trial in the other modality. */
function rowBeside(row, others, namedId) {
  if (namedId) return others.find((other) => other.id === namedId);
  const isTextVersion = (text, voice) => index.conditions[voice.condition].textVersion === text.condition;
  const sameTrial = others.filter((other) => other.trial === row.trial);
  return sameTrial.find((other) => isTextVersion(other, row) || isTextVersion(row, other));
}

function besideMenu(row, others, beside) {
  const options = others.map((other) => {
    const trial = other.trial === row.trial ? "" : `, trial ${other.trial}`;
    return el("option", { value: other.id }, `${index.conditions[other.condition].name}${trial}: ${other.outcome}`);
  });
  const onchange = ({ target }) => location.replace(addressWith({ beside: target.value, ...NO_TURN }));
  const select = el("select", { id: "beside", onchange }, el("option", { value: "none" }, "nothing"), options);
  select.value = beside?.id ?? "none";
  return el("label", {}, "Beside it ", select);
}

function previousAndNext(row, rows) {
  const position = rows.indexOf(row);
  if (position < 0) return [];
  const link = (text, target) => target && el("a", { href: addressOf(target.id) }, text);
  return [link("Previous", rows[position - 1]), link("Next", rows[position + 1])];
}
