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

/** A listener that makes a change, and then draws the page again. */
const andRender = (change) => (event) => {
  change(event);
  render();
};

function showProgress() {
  const total = markCount(labelling.rater);
  const warning = storageWorks ? "" : ". This browser can't keep them: download before you leave";
  byId("marks").textContent = `${counted(total, "mark")} in ${counted(answeredRows().length, "conversation")}${warning}`;
  byId("download").disabled = total === 0;
  byId("clear-marks").disabled = total === 0;
  byId("confirm-clearing").hidden = true;
}

function showLabelling() {
  document.body.classList.toggle("labelling", labelling.active);
  byId("labelling-bar").hidden = !labelling.active;
  if (!labelling.active) return;
  if (byId("rater").value.trim() !== labelling.rater) byId("rater").value = labelling.rater;
  showProgress();
  showOtherRaters();
}

/** Lists the marks that this browser keeps under other names, so that none seem to be lost. */
function showOtherRaters() {
  const others = sheets.filter(({ rater }) => !isSameName(rater, labelling.rater) && markCount(rater) > 0);
  const button = (text, change) => el("button", { type: "button", onclick: andRender(change) }, text);
  const buttons = others.map(({ rater }) => {
    const marks = counted(markCount(rater), "mark");
    if (!rater) return button(`Add the ${marks} with no name to mine`, claimUnnamedAnswers);
    return button(`Switch to ${rater} (${marks})`, () => setRater(rater));
  });
  setChildren(byId("other-raters"), buttons);
  byId("other-raters").hidden = buttons.length === 0;
}

/** Shows that person's own marks. The marks of the one before stay under their name. */
function setRater(rater) {
  updateSheets(() => (labelling.rater = rater));
  rememberForReload();
}

async function downloadAnswers() {
  const href = URL.createObjectURL(new Blob([await answersAsCsv()], { type: "text/csv" }));
  el("a", { href, download: "labels.csv" }).click();
}

function askBeforeClearing() {
  const whose = labelling.rater ? `by ${labelling.rater}` : "with no name";
  const marks = counted(markCount(labelling.rater), "mark");
  byId("clearing-question").textContent = `Delete the ${marks} ${whose} from this browser? This can't be undone.`;
  byId("confirm-clearing").hidden = false;
  byId("keep-marks").focus();
}

/**
 * Makes labelling and the address agree. Labelling ends if the address leaves the conversations.
 * Otherwise the filters that it hides are removed, since they would give outcomes away.
 */
function matchLabellingToAddress() {
  if (!labelling.active) return;
  if (!isInConversations()) return setActive(false);
  const hidden = filtersOf(currentQuery()).filter(([key]) => !NEUTRAL_FILTERS.includes(key));
  if (hidden.length === 0) return;
  history.replaceState(null, "", addressWith(Object.fromEntries(hidden.map(([key]) => [key, ""]))));
}

function setActive(active) {
  labelling.active = active;
  rememberForReload();
}

function rememberForReload() {
  if (storageWorks) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(labelling));
}

/** A reload goes on labelling. Any other visit starts with the report. */
function resumeAfterReload() {
  if (!storageWorks) return;
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (isReload) Object.assign(labelling, JSON.parse(sessionStorage.getItem(STORAGE_KEY)));
  else sessionStorage.removeItem(STORAGE_KEY);
}

/** Connects the controls. */
function setUpLabelling() {
  labelling.rater = loadSheets().trim();
  resumeAfterReload();

  byId("browser").addEventListener("click", async ({ target }) => {
    if (!target.matches(".start-labelling")) return;
    setActive(true);
    await render();
    if (!labelling.rater) byId("rater").focus();
  });
  byId("stop-labelling").addEventListener("click", andRender(() => setActive(false)));
  byId("rater").addEventListener("input", andRender(({ target }) => setRater(target.value.trim())));
  byId("download").addEventListener("click", downloadAnswers);
  byId("clear-marks").addEventListener("click", askBeforeClearing);
  byId("keep-marks").addEventListener("click", showProgress);
  byId("delete-marks").addEventListener("click", andRender(clearAnswers));
}
