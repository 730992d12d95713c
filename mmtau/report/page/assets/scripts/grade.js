// Why a conversation passed or failed: the grader's findings, then the judge's.

const MET = { true: "✓", false: "✕", null: "?" };
const ORDINARY_ENDINGS = ["user_stop", "agent_stop"];
const WITHOUT_GRADE = {
  outage: "Not scored: it ended in an outage. Only an irreversible call that wasn't confirmed counts.",
  ungraded: "Not graded: the task has nothing to check.",
};

function gradePanel({ conversation, labels, status }) {
  const { grade, ending, ending_detail, warnings } = conversation;
  return el(
    "div.grade",
    {},
    !grade && el("p", {}, WITHOUT_GRADE[status]),
    !ORDINARY_ENDINGS.includes(ending) && el("p", {}, `Ended by ${spaced(ending)}`, ending_detail && `: ${ending_detail}`),
    [...(grade?.flags ?? []), ...warnings].map((text) => el("p", {}, el("b", {}, "Note: "), text)),
    status !== "outage" && judgement(labels),
    grade && (grade.success ? assertions(grade) : whyFailed(grade)),
  );
}

function criterionItem({ met, description, reason }) {
  const why = met === null ? "No grader decided it." : reason;
  return el("li", {}, `${MET[met]} `, el("code", {}, description), why && el("span.note", {}, ` ${why}`));
}

/** What the grader said of a conversation that passed, and what it left undecided. */
function assertions({ criteria }) {
  const shown = criteria.filter(({ counts, met, reason }) => reason || (counts && met === null));
  const list = el("ul", {}, shown.map(criterionItem));
  return shown.length > 0 && el("details", {}, el("summary", {}, "Assertions"), list);
}

function whyFailed({ criteria, differences, missing_calls, wrong_calls }) {
  const listed = (title, items) => items.length > 0 && [el("h4", {}, title), el("ul", {}, items)];
  const calls = (found) => found.map((call) => el("li", {}, el("code", {}, callText(call))));
  const required = criteria.filter(({ counts }) => counts);
  const faults = {
    "unmet requirement": required.filter(({ met }) => met === false),
    "state difference": differences,
    "missing call": missing_calls,
    "wrong call": wrong_calls,
  };
  const counts = Object.entries(faults).flatMap(([noun, { length }]) => (length ? counted(length, noun) : []));
  const parts = present([
    listed("Required", required.map(criterionItem)),
    listed("Graded, but not required", criteria.filter(({ counts, reason }) => !counts && reason).map(criterionItem)),
    differences.length > 0 && [el("h4", {}, "Final state"), stateTable(differences)],
    listed("Missing calls", calls(missing_calls)),
    listed("Wrong calls", calls(wrong_calls)),
  ]);
  const summary = el("summary", {}, "Why grading failed ", el("span.note", {}, counts.join(", ")));
  return parts.length > 0 && el("details", {}, summary, parts);
}

/** The items with which two lists both begin are only counted. */
function departure(value, other) {
  if (!Array.isArray(value) || !Array.isArray(other)) return JSON.stringify(value, null, 1);
  let same = 0;
  while (same < value.length && JSON.stringify(value[same]) === JSON.stringify(other[same])) same++;
  const rest = value.length > same ? JSON.stringify(value.slice(same), null, 1) : "nothing";
  return same ? `after ${counted(same, "equal item")}: ${rest}` : JSON.stringify(value, null, 1);
}

function stateTable(differences) {
  const headings = ["Field", "Expected", "Actual"].map((title) => el("th", { scope: "col" }, title));
  const rows = differences.map(({ path, expected, actual }) =>
    el("tr", {}, [path, departure(expected, actual), departure(actual, expected)].map((text) => el("td", {}, text))),
  );
  return el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows));
}

function judgement(labels) {
  if (!labels) return el("p.note", {}, "No judge's labels.");
  const { goal_achieved, cause, escalation, caller_fault, evidence } = labels;
  const findings = present([
    { true: "goal achieved", false: "goal not achieved", null: "goal unknown" }[goal_achieved],
    cause && `cause: ${spaced(cause)}`,
    escalation && escalation !== "none" && `${escalation} transfer`,
    caller_fault && caller_fault !== "none" && `${caller_fault} fault of the caller`,
  ]);
  return el("p", {}, el("b", {}, `Judged by ${index.judge}: `), `${findings.join("; ")}. `, el("span.note", {}, evidence));
}
