// The controls with which a reader labels conversations.

/** The questions of that kind, if the sheet has a place for them at that turn and call. */
function questions({ conversation, places, status }, unit, turn = null, call = null) {
  if (status === "outage" && unit !== "irreversible_calls") {
    return unit === "conversation" && el("p", {}, "After an outage, only consent can be labelled.");
  }
  if (!places[unit]?.some((place) => place[0] === turn && place[1] === call)) return null;
  const asked = Object.entries(index.sheet.questions).filter(([, question]) => question.unit === unit);
  const rows = asked.map(([label, question]) => questionRow(conversation.id, markKey(label, turn, call), question));
  return el("div.questions", {}, rows);
}

function questionRow(id, key, { text, answers }) {
  const showAnswer = () => {
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === marksOf(id)[key]);
  };
  const onclick = ({ target }) => {
    toggleMark(id, key, target.value);
    showAnswer();
    showProgress();
  };
  const buttons = answers.map((value) => el("button", { type: "button", value, onclick }, spaced(value)));
  showAnswer();
  return el("div.question", { role: "group", "aria-label": text }, el("span", {}, text), el("span.answers", {}, buttons));
}

function showProgress() {
  const rows = markedRows();
  const marks = rows.reduce((sum, row) => sum + marksIn(row.id), 0);
  const warning = sheetIsKept ? "" : ". This browser can't keep them: download before you leave";
  byId("marks").textContent = `${counted(marks, "mark")} in ${counted(rows.length, "conversation")}${warning}`;
  byId("download").disabled = !marks;
}

function showLabelling() {
  document.body.classList.toggle("labelling", sheet.active);
  byId("labelling-bar").hidden = !sheet.active;
  byId("rater").value = sheet.rater;
  showProgress();
}

async function downloadSheet() {
  const href = URL.createObjectURL(new Blob([await sheetAsCsv()], { type: "text/csv" }));
  el("a", { href, download: "labels.csv" }).click();
}

function setUpLabelling(onChange) {
  loadSheet();
  const turn = (active) => {
    changeSheet(() => (sheet.active = active));
    onChange();
    if (active) byId("rater").focus();
  };
  byId("browser").addEventListener("click", ({ target }) => target.matches(".start-labelling") && turn(true));
  byId("stop-labelling").addEventListener("click", () => turn(false));
  byId("rater").addEventListener("input", ({ target }) => changeSheet(() => (sheet.rater = target.value)));
  byId("download").addEventListener("click", downloadSheet);
}
