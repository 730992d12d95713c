// Shows why a conversation passed or failed: the grader's findings, and the judge's.

const MET_SIGNS = { true: "✓", false: "✕", null: "?" };
const GOAL_NAMES = { true: "goal achieved", false: "goal not achieved", null: "goal unknown" };
const ORDINARY_ENDINGS = ["user_stop", "agent_stop"];
const WHY_NO_GRADE = {
  outage: "Not scored: it ended in an outage. Only an irreversible action that wasn't confirmed counts.",
  real: "Not graded: it is a real call, so nobody knows what should have happened.",
  ungraded: "Not graded: the task has nothing to check, or a check couldn't be decided.",
};

function gradePanel({ conversation, labels, people, rulings, status }) {
  const { grade, ending, ending_detail, warnings } = conversation;
  const parts = [];
  if (!grade) parts.push(el("p", {}, WHY_NO_GRADE[conversation.real_call ? "real" : status]));
  if (!ORDINARY_ENDINGS.includes(ending)) {
    parts.push(el("p", {}, `Ended by ${spaced(ending)}`, ending_detail && `: ${ending_detail}`));
  }
  for (const text of [...(grade?.flags ?? []), ...warnings]) parts.push(el("p", {}, el("b", {}, "Note: "), withCode(text)));
  if (status !== "outage") parts.push(judgeSummary(labels));
  parts.push(peopleSummaries(people), titledList("Criteria", rulings.map(rulingItem)));
  if (grade) parts.push(grade.success ? assertions(grade) : whyFailed(grade));
  return el("div.grade", {}, parts);
}

/** Whether the call met one of the user's criteria, and who says so. */
function rulingItem({ name, outcome, by, turn, evidence }) {
  const sign = { met: "✓", broken: "✕", not_applicable: "–" }[outcome] ?? "?";
  const where = outcome === "broken" && turn !== null ? ` in turn ${turn}` : "";
  const source = { record: "the record", model: "the model", person: "a person" }[by];
  const note = outcome === "unjudged" ? evidence : `By ${source}. ${evidence}`;
  const title = el("b", { title: index.criteria[name] }, name);
  return el("li", {}, `${sign} `, title, `: ${spaced(outcome)}${where}`, el("span.note", {}, ` ${note}`));
}

/** A criterion in words. For a value that the agent had to say, the description is only the value. */
function requirement({ part, met, description, column }) {
  if (column) return el("span", {}, el("b", {}, `${column}: `), description);
  if (part !== "COMMUNICATE") return el("code", {}, description);
  return el("span", {}, `The agent ${met ? "told" : "never told"} the caller “${description}”`);
}

function criterionItem(criterion) {
  const { met, reason } = criterion;
  const why = reason || (met === null && "No grader decided it.");
  return el("li", {}, `${MET_SIGNS[met]} `, requirement(criterion), why && el("span.note", {}, ` ${why}`));
}

/** What the grader said of a conversation that passed, and what it left undecided. */
function assertions({ criteria }) {
  const shown = criteria.filter(({ counts, met, reason }) => reason || (counts && met === null));
  if (shown.length === 0) return null;
  return el("details", {}, el("summary", {}, "Assertions"), el("ul", {}, shown.map(criterionItem)));
}

function whyFailed({ criteria, differences, missing_calls, wrong_calls }) {
  const required = criteria.filter(({ counts }) => counts);
  const optional = criteria.filter(({ counts, reason }) => !counts && reason);
  const parts = compact([
    titledList("Required", required.map(criterionItem)),
    titledList("Graded, but not required", optional.map(criterionItem)),
    differences.length > 0 && [el("h4", {}, "Final state"), stateTable(differences)],
    titledList("Missing calls", missing_calls.map(toolCallItem)),
    titledList("Wrong calls", wrong_calls.map(toolCallItem)),
  ]);
  if (parts.length === 0) return null;

  const faults = {
    "unmet requirement": required.filter(({ met }) => met === false),
    "state difference": differences,
    "missing call": missing_calls,
    "wrong call": wrong_calls,
  };
  const totals = [];
  for (const [noun, items] of Object.entries(faults)) {
    if (items.length > 0) totals.push(counted(items.length, noun));
  }
  return el("details", {}, el("summary", {}, "Why grading failed ", el("span.note", {}, totals.join(", "))), parts);
}

const titledList = (title, items) => items.length > 0 && [el("h4", {}, title), el("ul", {}, items)];

const toolCallItem = (call) => el("li", {}, el("code", {}, toolCallText(call)));

/** The fields of the final state that aren't as the task expects. */
function stateTable(differences) {
  const headings = ["Field", "Expected", "Actual"].map((title) => el("th", { scope: "col" }, title));
  const rows = differences.map(({ path, expected, actual }) => {
    const texts = [path, differingPart(expected, actual), differingPart(actual, expected)];
    return el("tr", {}, texts.map((text) => el("td", {}, text)));
  });
  return el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows));
}

/** `value` as JSON. If both are lists, the items with which both begin are only counted. */
function differingPart(value, other) {
  const asJson = (shown) => JSON.stringify(shown, null, 1);
  if (!Array.isArray(value) || !Array.isArray(other)) return asJson(value);
  let equal = 0;
  while (equal < value.length && asJson(value[equal]) === asJson(other[equal])) equal++;
  if (equal === 0) return asJson(value);
  const rest = value.length > equal ? asJson(value.slice(equal)) : "nothing";
  return `after ${counted(equal, "equal item")}: ${rest}`;
}

/** The judge's labels of the conversation as a whole. */
function judgeSummary(labels) {
  if (!labels) return el("p.note", {}, "No judge's labels.");
  const { goal_achieved, cause, escalation, caller_fault, evidence } = labels;
  const findings = [GOAL_NAMES[goal_achieved]];
  if (cause) findings.push(`its own guess at the cause: ${spaced(cause)}`);
  if (escalation && escalation !== "none") findings.push(`${escalation} transfer`);
  if (caller_fault && caller_fault !== "none") findings.push(`${caller_fault} fault of the caller`);
  return el("p", {}, el("b", {}, `Judged by ${index.judge}: `), `${findings.join("; ")}. `, el("span.note", {}, evidence));
}
