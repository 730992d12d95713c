// Why a conversation passed or failed: the grader's findings, then the judge's.

const MET = { true: "✓", false: "✕", null: "?" };
const ORDINARY_ENDINGS = ["user_stop", "agent_stop"];

function gradePanel({ conversation, labels }) {
  const { grade, ending, ending_detail, warnings } = conversation;
  const unusual = !ORDINARY_ENDINGS.includes(ending) || ending_detail;
  const parts = present([
    !grade && el("p", {}, "Not scored: an outage says nothing about the agent."),
    unusual && el("p", {}, `Ended by ${spaced(ending)}`, ending_detail && `: ${ending_detail}`),
    [...(grade?.flags ?? []), ...warnings].map((text) => el("p", {}, el("b", {}, "Note: "), text)),
    grade && !grade.success && whyFailed(grade),
    grade && judgement(labels),
  ]);
  return el("div.grade", {}, parts);
}

function whyFailed({ criteria, differences, missing_calls, wrong_calls }) {
  const listed = (title, items) => items.length > 0 && [el("h4", {}, title), el("ul", {}, items)];
  const calls = (found) => found.map((call) => el("li", {}, el("code", {}, callText(call))));
  const required = criteria.filter(({ counts }) => counts);
  return [
    listed("Required", required.map(({ met, description }) => el("li", {}, `${MET[met]} ${description}`))),
    differences.length > 0 && [el("h4", {}, "Final state"), stateTable(differences)],
    listed("Missing calls", calls(missing_calls)),
    listed("Wrong calls", calls(wrong_calls)),
  ];
}

function stateTable(differences) {
  const headings = ["Field", "Expected", "Actual"].map((title) => el("th", { scope: "col" }, title));
  const rows = differences.map(({ path, expected, actual }) =>
    el("tr", {}, [path, JSON.stringify(expected), JSON.stringify(actual)].map((text) => el("td", {}, text))),
  );
  return el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows));
}

function judgement(labels) {
  if (!labels) return el("p.note", {}, "No judge's labels.");
  const { goal_achieved, cause, escalation, caller_fault, evidence } = labels;
  const findings = present([
    { true: "Goal achieved", false: "Goal not achieved", null: "Goal unknown" }[goal_achieved],
    cause && `cause: ${spaced(cause)}`,
    escalation && escalation !== "none" && `${escalation} transfer`,
    caller_fault && caller_fault !== "none" && `${caller_fault} fault of the caller`,
  ]);
  return [
    el("h4", {}, `Judged by ${index.judge}`),
    el("p", {}, `${findings.join("; ")}. `, el("span.note", {}, evidence)),
  ];
}
