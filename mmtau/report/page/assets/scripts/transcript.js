// One conversation, turn by turn.

function callView(row, transcript, citedTurn) {
  const { turns } = transcript.conversation;
  const clips = [];
  const items = turns.map((turn, at) => {
    const item = el(`li.turn.${turn.speaker}.${String(at) === citedTurn ? "cited" : ""}`);
    const clip = turn.audio && { path: turn.audio, item };
    if (clip) clips.push(clip);
    const link = addressWith({ open: row.id, turn: at, beside: "" });
    const name = el("a", { href: link }, el("b", {}, turn.speaker), ` ${at}`);
    const play = clip && playButton(clock(turn.audio_seconds), `Play turn ${at}`, [clip]);
    fill(item, el("div.who", {}, name, play), turnBody(transcript, at));
    return item;
  });
  const seconds = turns.reduce((sum, turn) => sum + (turn.audio_seconds ?? 0), 0);
  const header = el(
    "header",
    {},
    el("h3", {}, index.conditions[row.condition].name),
    !sheet.active && outcomeOf(row),
    el("span.note", {}, counted(row.turns, "turn")),
    clips.length > 0 && playButton(`Play the call, ${clock(seconds)}`, null, clips),
  );
  const closing = sheet.active && el("div.grade", {}, el("h4", {}, "The whole call"), questions(transcript, "conversation"));
  return el("article.call", {}, header, !sheet.active && gradePanel(transcript), el("ol.turns", {}, items), closing);
}

function turnBody(transcript, at) {
  const turn = transcript.conversation.turns[at];
  const marks = transcript.marks[at] ?? { said: [], heard: [] };
  const wrong = marks.said.some(([, , kind]) => kind === "changed");
  const heard = turn.heard ? marked(turn.heard, marks.heard) : el("i", {}, "nothing was understood");
  return el(
    "div",
    {},
    transcript.conversation.notes.filter((note) => note.turn === at).map(personaNote),
    turn.tool_calls.map((call, position) => [
      toolCall(call),
      sheet.active && questions(transcript, "irreversible_calls", at, position),
    ]),
    turn.said && el("p.words", {}, marked(turn.said, marks.said)),
    turn.heard !== turn.said && el(`p.words.heard.${wrong ? "wrong" : ""}`, {}, el("span.tag", {}, "heard"), heard),
    sheet.active ? questions(transcript, `${turn.speaker}_turns`, at) : remarksOn(transcript, at),
  );
}

/** Marks count code points, as Python does, and may overlap. */
function marked(text, marks) {
  const characters = [...text];
  const edges = new Set([0, characters.length, ...marks.flatMap(([start, end]) => [start, end])]);
  const sorted = [...edges].sort((a, b) => a - b);
  return sorted.slice(1).map((to, place) => {
    const from = sorted[place];
    const piece = characters.slice(from, to).join("");
    const kinds = marks.filter(([start, end]) => start <= from && to <= end).map(([, , kind]) => kind);
    return kinds.length > 0 ? el(`mark.${kinds.join(".")}`, {}, piece) : piece;
  });
}

function toolCall(call) {
  const badges = present([call.effect === "irreversible" && "irreversible", call.error && "error"]);
  const given = callText(call).slice(call.name.length).replace(/^ \{\}$/, "");
  const summary = el("summary", {}, el("b", {}, call.name), given, badges.map((text) => el("span.badge", {}, text)));
  const aside = call.aside && el("p", {}, `Written with the call, and never relayed: ${call.aside}`);
  return el("details.tool", {}, summary, aside, el("pre", {}, call.result || "(no result)"));
}

function personaNote({ profile, failure }) {
  if (!profile) return el("p.persona-note", {}, el("b", {}, "No new persona note: "), failure);
  const { age_group, technical_skill, frustration, how_to_adapt } = profile;
  const traits = `age ${age_group}, ${technical_skill} skill, ${frustration} frustration. `;
  return el("p.persona-note", {}, el("b", {}, "Persona note: "), traits, how_to_adapt);
}

function clock(seconds) {
  const whole = Math.ceil(seconds ?? 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
