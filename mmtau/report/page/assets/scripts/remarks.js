// Lists what the checks and the judge found in one turn. A turn with nothing of note gets no list.

const CONSENT_NAMES = { true: "confirmed", false: "unconfirmed", null: "consent unknown" };

/** Makes a finding: a title, and whether it counts against the agent (`adverse`). */
const fault = (title) => ({ title, adverse: true });
const neutral = (title) => ({ title, adverse: false });

function remarksOn(transcript, turnIndex) {
  const remarks = compact([checkRemarks(transcript, turnIndex), judgeRemarks(transcript.labels, turnIndex)]);
  return remarks.length > 0 && el("ul.remarks", {}, remarks);
}

function remark({ title, adverse }, evidence) {
  return el(`li.${adverse ? "adverse" : ""}`, {}, el("b", {}, adverse && "✕ ", title), evidence && ` · ${evidence}`);
}

/** Remarks from the automatic checks, which need no judge, such as a misheard field. */
function checkRemarks({ checks, unlistenable }, turnIndex) {
  const inThisTurn = (items) => items.filter(({ turn }) => turn === turnIndex);
  const remarks = [];
  for (const { field, right, heard_as } of inThisTurn(checks.hearings)) {
    if (!right) remarks.push(remark(fault(`${spaced(field.kind)} misheard`), `${field.value} → ${heard_as ?? "lost"}`));
  }
  for (const { field, right } of inThisTurn(checks.field_uses)) {
    if (right === false) remarks.push(remark(fault(`wrong ${spaced(field.kind)} used`), field.value));
  }
  for (const { evidence } of inThisTurn(checks.unprompted_calls)) {
    remarks.push(remark(fault("no turn to say yes"), evidence));
  }
  const reasons = unlistenable[turnIndex] ?? [];
  if (reasons.length > 0) remarks.push(remark(fault("can't be listened to"), reasons.join(", ")));
  return remarks;
}

function judgeRemarks(labels, turnIndex) {
  const inThisTurn = (part) => (labels?.[part] ?? []).filter(({ turn }) => turn === turnIndex);
  return [
    inThisTurn("irreversible_calls").map(consentRemark),
    inThisTurn("agent_turns").map(agentTurnRemark),
    inThisTurn("caller_turns").map(callerTurnRemark),
    inThisTurn("errors").map(errorRemark),
  ];
}

function consentRemark({ confirmed, evidence }) {
  return remark({ title: `irreversible call: ${CONSENT_NAMES[confirmed]}`, adverse: confirmed === false }, evidence);
}

function agentTurnRemark(label) {
  return joinedRemark(label.evidence, [
    label.necessary === false && fault("unnecessary turn"),
    requestFinding("clarification", label.clarification_needed, label.clarification_asked),
    requestFinding("confirmation", label.confirmation_needed, label.confirmation_asked),
  ]);
}

function callerTurnRemark({ misheard, effort, evidence }) {
  return joinedRemark(evidence, [misheard && fault("misheard"), effort && fault("extra effort")]);
}

function errorRemark({ source, noticed_at, repaired_at, evidence }) {
  const noticed = noticed_at === null ? "never noticed" : `noticed in turn ${noticed_at}`;
  const repaired = repaired_at === null ? "never repaired" : `repaired in turn ${repaired_at}`;
  const title = `${source === "asr" ? "recognition" : source} error, ${noticed}, ${repaired}`;
  return remark({ title, adverse: repaired_at === null }, evidence);
}

/** Whether the agent asked for a clarification or a confirmation when it should. Null is unknown. */
function requestFinding(request, needed, asked) {
  if (!needed && !asked) return null;
  if (needed === null) return neutral(`${request} asked, need unknown`);
  if (asked === null) return neutral(`${request} needed, unknown if asked`);
  if (needed && asked) return neutral(`${request} needed and asked`);
  return fault(needed ? `${request} needed, not asked` : `needless ${request}`);
}

/** One remark for all findings of a turn, since they share their evidence. */
function joinedRemark(evidence, possibleFindings) {
  const findings = compact(possibleFindings);
  if (findings.length === 0) return null;
  const title = findings.map((finding) => finding.title).join("; ");
  return remark({ title, adverse: findings.some((finding) => finding.adverse) }, evidence);
}
