// What the checks and the judge say of one turn. Where all is as it should be, they say little.

function remarksOn(transcript, at) {
  const remarks = present([checkedRemarks(transcript, at), judgedRemarks(transcript.labels, at)]);
  return remarks.length > 0 && el("ul.remarks", {}, remarks);
}

function remark(adverse, title, evidence) {
  return el(`li.${adverse ? "adverse" : ""}`, {}, el("b", {}, adverse && "✕ ", title), evidence && ` · ${evidence}`);
}

function checkedRemarks({ checks, unlistenable }, at) {
  const here = (labels) => labels.filter(({ turn }) => turn === at);
  return [
    here(checks.hearings)
      .filter(({ right }) => !right)
      .map(({ field, heard_as }) =>
        remark(true, `${spaced(field.kind)} misheard`, `${field.value} → ${heard_as ?? "lost"}`),
      ),
    here(checks.field_uses)
      .filter(({ right }) => right === false)
      .map(({ field }) => remark(true, `wrong ${spaced(field.kind)} used`, field.value)),
    here(checks.unprompted_calls).map(({ evidence }) => remark(true, "no turn to say yes", evidence)),
    unlistenable[at]?.length > 0 && remark(true, "can't be listened to", unlistenable[at].join(", ")),
  ];
}

function judgedRemarks(labels, at) {
  const here = (part) => (labels?.[part] ?? []).filter(({ turn }) => turn === at);
  const consent = { true: "confirmed", false: "unconfirmed", null: "consent unknown" };
  return [
    here("irreversible_calls").map(({ confirmed, evidence }) =>
      remark(confirmed === false, `irreversible call: ${consent[confirmed]}`, evidence),
    ),
    here("agent_turns").map((label) =>
      together(label, [
        label.necessary === false && [true, "unnecessary turn"],
        asking("clarification", label.clarification_needed, label.clarification_asked),
        asking("confirmation", label.confirmation_needed, label.confirmation_asked),
      ]),
    ),
    here("caller_turns").map((label) =>
      together(label, [label.misheard && [true, "misheard"], label.effort && [true, "extra effort"]]),
    ),
    here("errors").map(({ source, noticed_at, repaired_at, evidence }) => {
      const noticed = noticed_at === null ? "never noticed" : `noticed in turn ${noticed_at}`;
      const repaired = repaired_at === null ? "never repaired" : `repaired in turn ${repaired_at}`;
      const title = `${source === "asr" ? "recognition" : source} error, ${noticed}, ${repaired}`;
      return remark(repaired_at === null, title, evidence);
    }),
  ];
}

function asking(what, needed, asked) {
  if (!needed && !asked) return null;
  if (needed === null) return [false, `${what} asked, need unknown`];
  if (asked === null) return [false, `${what} needed, unknown if asked`];
  if (needed && asked) return [false, `${what} needed and asked`];
  return [true, needed ? `${what} needed, not asked` : `needless ${what}`];
}

/** A turn's labels share their evidence, so they share a line. */
function together({ evidence }, findings) {
  const found = findings.filter(Boolean);
  const titles = found.map(([, title]) => title).join("; ");
  return found.length > 0 && remark(found.some(([adverse]) => adverse), titles, evidence);
}
