// Shows one conversation, turn by turn.

/** Builds one conversation's view. `turnKey` is the key of the address that names one of its turns. */
function conversationView(row, transcript, turnKey) {
  const linkTo = (turn, ...text) => el("a.turn-link", { href: addressWith({ ...NO_TURN, [turnKey]: turn }) }, text);
  const causes = labelling.active ? [] : transcript.causes;
  const { turns, dealt_speaker: speaker } = transcript.conversation;
  const items = [];
  const clips = [];
  const timeline = transcript.timeline && callTimeline(transcript, items);
  for (const [turnIndex, turn] of turns.entries()) {
    const item = el(`li.turn.${turn.speaker}`);
    const who = el("div.who", {}, linkTo(turnIndex, el("b", {}, turn.speaker), ` ${turnIndex}`));
    if (turn.audio) {
      const clip = { path: turn.audio, item };
      clips.push(clip);
      who.append(playButton(minutesAndSeconds(turn.audio_seconds), `Play turn ${turnIndex}`, [clip]));
    }
    if (timeline) who.append(...compact([timeline.turnButton(turnIndex, item)]));
    const body = turnBody(transcript, turnIndex);
    body.prepend(...causes.filter((cause) => cause.turn === turnIndex).map(causeMark));
    item.append(who, body);
    items.push(item);
  }
  const seconds = turns.reduce((sum, turn) => sum + (turn.audio_seconds ?? 0), 0);
  const header = el(
    "header",
    {},
    el("h3", {}, index.conditions[row.condition].name),
    !labelling.active && outcomeBadge(row),
    el("span.note", {}, counted(row.turns, "turn")),
    speaker && el("span.note", {}, `Speaker: ${speaker.name} (${speaker.group})`),
    clips.length > 0 && playButton(`Play the call, ${minutesAndSeconds(seconds)}`, null, clips),
  );
  const turnList = el("div", {}, timeline?.element, el("ol.turns", {}, items));
  if (!labelling.active) {
    const panels = el("div", {}, causes.map((cause) => causePanel(cause, linkTo)), gradePanel(transcript));
    return el("article.call", {}, header, panels, turnList);
  }
  const lastQuestions = el("div.grade", {}, el("h4", {}, "The whole call"), questions(transcript, "conversation"));
  return el("article.call", {}, header, turnList, lastQuestions);
}

function turnBody(transcript, turnIndex) {
  const { turns, notes } = transcript.conversation;
  const callersLanguage = transcript.conversation.condition.language;
  const turn = turns[turnIndex];
  const marks = transcript.marks[turnIndex] ?? { said: [], heard: [] };
  const lang = transcript.languages[turnIndex];
  const toolCalls = turn.tool_calls.map((call, callIndex) => [
    toolCall(call),
    labelling.active && questions(transcript, "irreversible_calls", turnIndex, callIndex),
  ]);
  const parts = transcript.timeline?.parts[turnIndex];
  return el(
    "div",
    {},
    notes.filter((note) => note.turn === turnIndex).map(personaNote),
    parts
      ? parts.map((part) => [toolCalls.splice(0, part.tool_calls), partText(part, turn, part.speaker === turn.speaker ? lang : callersLanguage)])
      : [toolCalls, saidText(turn, marks, lang), spokenText(turn, marks, lang), heardText(turn, marks, lang)],
    labelling.active ? questions(transcript, `${turn.speaker}_turns`, turnIndex) : remarksOn(transcript, turnIndex),
  );
}

/** One sound of a timed call: when it came, what kind it was, and its words. */
function partText(part, turn, lang) {
  if (part.start_ms === null) return null;
  const notes = [
    `${clockTime(part.start_ms, 1)}–${clockTime(part.end_ms, 1)}`,
    part.speaker !== turn.speaker && part.speaker,
    kindName(part),
    part.overlaps && `over the ${part.speaker === "agent" ? "caller" : "agent"}`,
    part.interrupted && "cut off",
  ];
  const unplayed = part.unplayed && el("p.words.unplayed", {}, el("span.tag", {}, "not played"), el("s", { lang }, part.unplayed));
  // An agent is meant to miss a backchannel, so only one that got through is of note.
  const heard = (part.is_message || (part.heard && part.heard_source !== "unknown")) && heardText(part, part.marks, lang);
  return el(
    `div.part.${part.is_message ? "" : "minor"}`,
    {},
    el("p.when", {}, compact(notes).join(" · ")),
    saidText(part, part.marks, lang),
    spokenText(part, part.marks, lang),
    unplayed,
    heard,
  );
}

/** What the speaker said. It is tagged if only a recogniser's transcript of it is known. */
function saidText(turn, marks, lang) {
  if (!turn.said) return null;
  const title = "A speech recogniser wrote this down, so the speaker's words may have differed.";
  const tag = turn.said_source === "recognizer" && el("span.tag", { title }, "transcribed");
  return el("p.words", {}, tag, el("span", { lang }, turn.spoken ? turn.said : highlighted(turn.said, marks.said)));
}

/** What was said aloud, if the speaker's habits changed it. The marks then refer to this text. */
function spokenText(turn, marks, lang) {
  if (!turn.spoken) return null;
  const title = "The same message, with this speaker's hesitations and ways of saying numbers.";
  const words = el("span", { lang }, highlighted(turn.spoken, marks.said));
  return el("p.words.spoken", {}, el("span.tag", { title }, "spoken"), words);
}

/** What the other party heard, if that is unknown or differs from what was said. */
function heardText(turn, marks, lang) {
  const tag = el("span.tag", {}, "heard");
  // In a recording, that is unknown of every turn.
  if (turn.heard_source === "unknown" && turn.said_source === "recognizer") return null;
  if (turn.heard_source === "unknown") return turn.said && el("p.words.heard", {}, tag, el("i", {}, "unknown"));
  if (turn.heard === (turn.spoken ?? turn.said)) return null;
  const words = turn.heard ? el("span", { lang }, highlighted(turn.heard, marks.heard)) : el("i", {}, "nothing was understood");
  const isMisheard = marks.said.some(([, , kind]) => kind === "changed");
  return el(`p.words.heard.${isMisheard ? "wrong" : ""}`, {}, tag, words);
}

/** Wraps the marked parts of a text in <mark>. A mark is [start, end, kind], and marks may overlap. */
function highlighted(text, marks) {
  // Split into code points, because that is what Python counted.
  const characters = [...text];
  const edges = new Set([0, characters.length, ...marks.flatMap(([start, end]) => [start, end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  const pieces = [];
  for (let i = 1; i < cuts.length; i++) {
    const [from, to] = [cuts[i - 1], cuts[i]];
    const piece = characters.slice(from, to).join("");
    const kinds = marks.filter(([start, end]) => start <= from && to <= end).map(([, , kind]) => kind);
    pieces.push(kinds.length > 0 ? el(`mark.${kinds.join(".")}`, {}, piece) : piece);
  }
  return pieces;
}

function toolCall(call) {
  const badges = compact([call.effect === "irreversible" && "irreversible", call.error && "error"]);
  const argumentsText = call.malformed ?? JSON.stringify(call.arguments);
  const summary = el(
    "summary",
    {},
    el("b", {}, call.name),
    argumentsText !== "{}" && ` ${argumentsText}`,
    call.at_ms !== undefined && el("span.when", {}, ` at ${clockTime(call.at_ms, 1)}`),
    badges.map((text) => el("span.badge", {}, text)),
  );
  const aside = call.aside && el("p", {}, `Written with the call, and never relayed: ${call.aside}`);
  return el("details.tool", {}, summary, aside, el("pre", {}, call.result || "(no result)"));
}

/** What the agent was told of the caller at this point, under persona injection. */
function personaNote({ profile, failure }) {
  if (!profile) return el("p.persona-note", {}, el("b", {}, "No new persona note: "), failure);
  const { guesses = [], how_to_adapt } = profile;
  const words = {
    age_group: `age ${profile.age_group}`,
    technical_skill: `${profile.technical_skill} skill`,
    frustration: `${profile.frustration} frustration`,
    anxiety: `${profile.anxiety} anxiety`,
  };
  const traits = Object.keys(words)
    .filter((name) => (profile[name] ?? "unknown") !== "unknown")
    .map((name) => words[name] + (guesses.includes(name) ? " (a guess)" : ""));
  const known = traits.length ? `${traits.join(", ")}. ` : "";
  return el("p.persona-note", {}, el("b", {}, "Persona note: "), known, how_to_adapt);
}

/** Formats a duration, rounding up: 64.2 seconds becomes "1:05". */
function minutesAndSeconds(seconds) {
  const whole = Math.ceil(seconds ?? 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
