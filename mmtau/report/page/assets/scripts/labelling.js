// Shows the controls with which a person labels conversations.

/**
 * The questions about one unit: "agent_turns", "caller_turns", "irreversible_calls" or "conversation".
 * There are none unless the transcript's `places` list that turn and tool call for the unit.
 */
function questions({ conversation, places, status }, unit, turn = null, call = null) {
  if (status === "outage" && unit !== "irreversible_calls") {
    return unit === "conversation" && el("p", {}, "After an outage, only consent can be labelled.");
  }
  const isAsked = places[unit]?.some(([askedTurn, askedCall]) => askedTurn === turn && askedCall === call);
  if (!isAsked) return null;
  const asked = Object.entries(index.sheet.questions).filter(([, question]) => question.unit === unit);
  const rows = asked.map(([label, question]) => questionRow(conversation.id, questionKey(label, turn, call), question));
  return el("div.questions", {}, rows);
}

/** A question, with a button for each possible answer. */
function questionRow(id, key, { text, answers }) {
  const buttons = answers.map((value) => el("button", { type: "button", value, onclick }, spaced(value)));

  function showAnswer() {
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === answersTo(id)[key]);
  }

  function onclick({ target }) {
    toggleAnswer(id, key, target.value);
    showAnswer();
    showProgress();
  }

  showAnswer();
  return el("div.question", { role: "group", "aria-label": text }, el("span", {}, text), el("span.answers", {}, buttons));
}

function showProgress() {
  const rows = answeredRows();
  const total = rows.reduce((sum, row) => sum + answerCount(row.id), 0);
  const warning = storageWorks ? "" : ". This browser can't keep them: download before you leave";
  byId("marks").textContent = `${counted(total, "mark")} in ${counted(rows.length, "conversation")}${warning}`;
  byId("download").disabled = total === 0;
}

function showLabelling() {
  document.body.classList.toggle("labelling", labelling.active);
  byId("labelling-bar").hidden = !labelling.active;
  byId("rater").value = labelling.rater;
  showProgress();
}

async function downloadAnswers() {
  const href = URL.createObjectURL(new Blob([await answersAsCsv()], { type: "text/csv" }));
  el("a", { href, download: "labels.csv" }).click();
}

/** Connects the controls. `onChange` is called when labelling is switched on or off. */
function setUpLabelling(onChange) {
  loadLabelling();

  function setActive(active) {
    updateLabelling(() => (labelling.active = active));
    onChange();
    if (active) byId("rater").focus();
  }

  byId("browser").addEventListener("click", ({ target }) => {
    if (target.matches(".start-labelling")) setActive(true);
  });
  byId("stop-labelling").addEventListener("click", () => setActive(false));
  byId("rater").addEventListener("input", ({ target }) => updateLabelling(() => (labelling.rater = target.value)));
  byId("download").addEventListener("click", downloadAnswers);
}
