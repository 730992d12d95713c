// Lists what the checks, the judge and people found in one turn. A turn with nothing of note gets no list.

const CONSENT_NAMES = { true: "confirmed", false: "unconfirmed", null: "consent unknown" };
const ERROR_NAMES = { asr: "recognition error", tool: "tool error", agent: "agent error", caller: "caller's slip" };

/** Makes a finding: a title, and whether it counts against the agent (`adverse`). */
const fault = (title) => ({ title, adverse: true });
const neutral = (title) => ({ title, adverse: false });

function remarksOn(transcript, turnIndex) {
  const kinds = [criteriaRemarks, checkRemarks, consentRemarks, judgeRemarks, peopleRemarks];
  const remarks = compact(kinds.map((remarksOfKind) => remarksOfKind(transcript, turnIndex)));
  return remarks.length > 0 && el("ul.remarks", {}, remarks);
}

function remark({ title, adverse }, evidence) {
  return el(`li.${adverse ? "adverse" : ""}`, {}, el("b", {}, adverse && "✕ ", title), evidence && ` · ${evidence}`);
}

/** A remark for each of the user's criteria that was broken in this turn. */
function criteriaRemarks({ rulings }, turnIndex) {
  const broken = rulings.filter(({ outcome, turn }) => outcome === "broken" && turn === turnIndex);
  return broken.map(({ name, evidence }) => remark(fault(`broke ${name}`), evidence));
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
    remarks.push(remark(fault("no chance to say yes"), evidence));
  }
  const reasons = unlistenable[turnIndex] ?? [];
  if (reasons.length > 0) remarks.push(remark(fault("can't be listened to"), reasons.join(", ")));
  return remarks;
}

function judgeRemarks({ labels }, turnIndex) {
  const inThisTurn = (part) => (labels?.[part] ?? []).filter(({ turn }) => turn === turnIndex);
  return [
    inThisTurn("agent_turns").flatMap(agentTurnRemarks),
    inThisTurn("caller_turns").flatMap(callerTurnRemarks),
    inThisTurn("errors").map(errorRemark),
  ];
}

/** A remark for each irreversible action of the turn that the judge or a person labelled. */
function consentRemarks(transcript, turnIndex) {
  return transcript.conversation.turns[turnIndex].tool_calls.map((_, callIndex) => {
    const isThisCall = ({ turn, call }) => turn === turnIndex && call === callIndex;
    const byJudge = transcript.labels?.irreversible_calls.find(isThisCall);
    const byPeople = [];
    for (const { rater, labels } of transcript.people) {
      const confirmed = labels.irreversible_calls.find(isThisCall)?.confirmed ?? null;
      if (confirmed !== null) byPeople.push({ rater, confirmed });
    }
    if (!byJudge && byPeople.length === 0) return null;
    return consentRemark(byJudge, byPeople, transcript.checks.unprompted_calls.some(isThisCall));
  });
}

/** As in the figures, the record overrides people, who override the judge. One person's no is enough. */
function consentRemark(byJudge, byPeople, isUnprompted) {
  let confirmed = byPeople.length > 0 ? byPeople.every((each) => each.confirmed) : byJudge.confirmed;
  if (isUnprompted) confirmed = false;
  const sources = byPeople.map((each) => `${each.rater} labelled it ${CONSENT_NAMES[each.confirmed]}`);
  if (byJudge && byJudge.confirmed !== confirmed) sources.push(`this overrides judge ${index.judge}`);
  else if (byJudge?.evidence) sources.push(byJudge.evidence);
  return remark({ title: `irreversible action: ${CONSENT_NAMES[confirmed]}`, adverse: confirmed === false }, sources.join("; "));
}

/** Each person's answers on the turn, other than on consent. */
function peopleRemarks({ people }, turnIndex) {
  return people.map(({ rater, labels }) => {
    const answers = [...labels.agent_turns, ...labels.caller_turns].filter(({ turn }) => turn === turnIndex);
    const text = answers.map(answersInWords).join("");
    return text && remark(neutral(`Labelled by ${rater}`), text);
  });
}

/** Each person's answers on the conversation as a whole. */
function peopleSummaries(people) {
  return people.map(({ rater, labels }) => {
    const text = answersInWords(labels);
    return text && el("p", {}, el("b", {}, `Labelled by ${rater}: `), text);
  });
}

/** The answers to the sheet's questions that an object holds, such as "effort: yes; misheard: no". */
function answersInWords(answers) {
  const builtIn = Object.keys(index.sheet.questions).filter((label) => !Object.hasOwn(index.criteria, label));
  const answered = builtIn.filter((label) => (answers[label] ?? null) !== null);
  const inWords = (value) => ({ true: "yes", false: "no" })[value] ?? spaced(value);
  const evidence = (label) => (answers[`${label}_evidence`] ? ` (${answers[`${label}_evidence`]})` : "");
  return answered.map((label) => `${spaced(label)}: ${inWords(answers[label])}${evidence(label)}`).join("; ");
}

function agentTurnRemarks(label) {
  const request = (name) => {
    const [needed, asked] = [`${name}_needed`, `${name}_asked`];
    return [requestFinding(name, label[needed], label[asked]), needed, asked];
  };
  const unnecessary = [label.necessary === false && fault("unnecessary turn"), "necessary"];
  return turnRemarks(label, [unnecessary, request("clarification"), request("confirmation")]);
}

function callerTurnRemarks(label) {
  return turnRemarks(label, [
    [label.misheard && fault("misheard"), "misheard"],
    [label.effort && fault("extra effort"), "effort"],
  ]);
}

function errorRemark({ source, invented, noticed_at, repaired_at, evidence }) {
  const noticed = noticed_at === null ? "never noticed" : `noticed in turn ${noticed_at}`;
  const repaired = repaired_at === null ? "never repaired" : `repaired in turn ${repaired_at}`;
  const title = `${invented ? "invented fact" : ERROR_NAMES[source]}, ${noticed}, ${repaired}`;
  const isUnknownToAgent = source === "caller" && noticed_at === null;
  return remark({ title, adverse: repaired_at === null && !isUnknownToAgent }, evidence);
}

/** Whether the agent asked for a clarification or a confirmation when it should. Null is unknown. */
function requestFinding(request, needed, asked) {
  if (!needed && !asked) return null;
  if (needed === null) return neutral(`${request} asked, need unknown`);
  if (asked === null) return neutral(`${request} needed, unknown if asked`);
  if (needed && asked) return neutral(`${request} needed and asked`);
  return fault(needed ? `${request} needed, not asked` : `needless ${request}`);
}

/**
 * A remark for each finding of a turn, with the evidence of the labels that it rests on.
 * Findings that have the same evidence share one remark.
 */
function turnRemarks(label, findingsWithLabels) {
  const byEvidence = new Map();
  for (const [finding, ...names] of findingsWithLabels) {
    if (!finding) continue;
    const texts = names.map((name) => label[`${name}_evidence`] ?? label.evidence);
    const evidence = compact([...new Set(texts)]).join(" · ");
    byEvidence.set(evidence, [...(byEvidence.get(evidence) ?? []), finding]);
  }
  return [...byEvidence].map(([evidence, findings]) => {
    const title = findings.map((finding) => finding.title).join("; ");
    return remark({ title, adverse: findings.some((finding) => finding.adverse) }, evidence);
  });
}
