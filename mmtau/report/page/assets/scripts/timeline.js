// Draws a timed call as two tracks, and plays its recording with a playhead. page/timeline.py writes the data.

/** At this scale a backchannel is still a few pixels wide. A call that doesn't fit then scrolls. */
const PIXELS_PER_SECOND = 12;
const SECONDS_PER_TICK = 10;

/** 64,250 ms becomes "1:04", or "1:04.2" with one decimal. */
function clockTime(ms, decimals = 0) {
  const step = 10 ** decimals;
  const seconds = Math.floor((ms / 1000) * step + 1e-6) / step;
  const withinMinute = (seconds % 60).toFixed(decimals);
  return `${Math.floor(seconds / 60)}:${withinMinute.padStart(decimals ? 3 + decimals : 2, "0")}`;
}

/** What to call a sound that isn't ordinary speech, or null. */
function kindName({ kind, is_prompt, said, said_source }) {
  if (is_prompt) return "prompt";
  if (kind === "aside" && !said && said_source === "speaker") return "noise";
  return kind === "speech" ? null : kind;
}

/** A call's timeline: its `element`, and `turnButton` to play one turn. `items` will hold the turns' elements. */
function callTimeline({ timeline, conversation }, items) {
  const { endMs, parts } = timeline;
  const timedParts = parts.map((ofTurn) => ofTurn.filter((part) => part.start_ms !== null));
  const playhead = el("div.playhead");
  const clock = el("span.clock");
  const slider = el("input", { type: "range", min: 0, max: Math.ceil(endMs / 1000), value: 0, "aria-label": "Time in the call" });
  const strip = el("div.strip", {}, timelineMarks(timeline, conversation.turns), ticks(endMs), playhead);
  strip.style.minWidth = `${(endMs / 1000) * PIXELS_PER_SECOND}px`;
  const scroller = el("div.scroller", { tabindex: 0, role: "img", "aria-label": timelineSummary(timeline) }, strip);
  const overview = el("div.overview", {}, el("div.sketch", { "aria-hidden": true }, timelineMarks(timeline, [])), slider);
  const element = el("section.timeline", { "aria-label": "Timeline" });
  let nowMs = 0;
  let currentItem;

  function showTime(ms) {
    nowMs = ms;
    playhead.style.left = `${(100 * ms) / endMs}%`;
    slider.value = Math.round(ms / 1000);
    slider.setAttribute("aria-valuetext", clockTime(ms));
    clock.textContent = `${clockTime(ms)} / ${clockTime(endMs)}`;
  }

  /** Moves the playhead, and keeps it and its turn in view. */
  function moveTo(ms) {
    showTime(ms);
    const x = playhead.offsetLeft - scroller.scrollLeft;
    if (x < 0 || x > scroller.clientWidth - 4) scroller.scrollLeft = playhead.offsetLeft - scroller.clientWidth / 5;
    const item = items[timedParts.findLastIndex(([first]) => first && first.start_ms <= Math.ceil(ms))];
    if (item === currentItem) return;
    currentItem?.classList.remove("current");
    currentItem = item;
    item?.classList.add("current");
    if (!labelling.active) item?.scrollIntoView({ block: "nearest" });
  }

  const wholeCall = {
    path: conversation.recording,
    item: element,
    get fromMs() {
      return nowMs < endMs - 100 ? nowMs : 0;
    },
    toMs: endMs,
    onTime: moveTo,
  };
  const button = conversation.recording && playButton("Play the call", null, [wholeCall]);

  /** If this call is playing, it goes on from the new time to its end. */
  function seek(ms) {
    const wasPlaying = playing?.clip.onTime === moveTo;
    if (wasPlaying) stopPlaying();
    moveTo(Math.min(Math.max(ms, 0), endMs));
    if (wasPlaying && nowMs < endMs - 100) button.click();
  }

  function turnButton(turnIndex, item) {
    const { start_ms: fromMs, end_ms: toMs } = conversation.turns[turnIndex];
    if (!conversation.recording || fromMs === null) return null;
    const clip = { path: conversation.recording, item, fromMs, toMs: toMs ?? endMs, onTime: moveTo };
    return playButton(minutesAndSeconds((clip.toMs - fromMs) / 1000), `Play turn ${turnIndex}`, [clip]);
  }

  slider.addEventListener("input", () => seek(slider.value * 1000));
  strip.addEventListener("click", ({ clientX }) => {
    const { left, width } = strip.getBoundingClientRect();
    seek(((clientX - left) / width) * endMs);
  });
  showTime(0);
  const trackNames = el("div.track-names", { "aria-hidden": true }, el("b.caller", {}, "Caller"), el("b.agent", {}, "Agent"));
  setChildren(
    element,
    el("div.controls", {}, button || el("span.note", {}, "No recording"), clock, overview),
    el("div.tracks", {}, trackNames, scroller),
    el("div", {}, timelineLegend()),
  );
  return { element, turnButton };
}

/** The silences, overlaps and sounds, and the tool calls of `turns`, each placed by its time. */
function timelineMarks({ endMs, parts, silences, overlaps, thinking }, turns) {
  const place = (mark, fromMs, toMs) => {
    mark.style.left = `${(100 * fromMs) / endMs}%`;
    if (toMs !== undefined) mark.style.width = `${(100 * (toMs - fromMs)) / endMs}%`;
    return mark;
  };
  const seconds = (from, to) => `${((to - from) / 1000).toFixed(1)} s`;
  const silenceMark = ([from, to]) => {
    const thought = thinking.filter(([start, end]) => start < to && from < end);
    const thoughtMs = thought.reduce((sum, [start, end]) => sum + Math.min(end, to) - Math.max(start, from), 0);
    const title = `Silence, ${seconds(from, to)}${thoughtMs ? `, of which the caller thought for ${seconds(0, thoughtMs)}` : ""}`;
    const label = thoughtMs > (to - from) / 2 ? `${seconds(from, to)}, caller thinking` : seconds(from, to);
    return place(el("i.silence", { title }, label), from, to);
  };
  const sounds = parts.flat().filter((part) => part.start_ms !== null);
  const toolMarks = ({ speaker, tool_calls }) =>
    tool_calls
      .filter((call) => call.at_ms !== undefined)
      .map(({ name, at_ms, effect }) => place(el(`i.tool-mark.${speaker}.${effect}`, { title: `${clockTime(at_ms, 1)} ${name}` }), at_ms));
  return [
    silences.map(silenceMark),
    overlaps.map(([from, to]) => place(el("i.overlap", { title: `Both spoke, ${seconds(from, to)}` }), from, to)),
    sounds.map((part) => place(soundBar(part), part.start_ms, part.end_ms)),
    turns.map(toolMarks),
  ];
}

function soundBar(part) {
  const kind = kindName(part);
  const look = part.kind === "keys" ? "keys" : part.is_message ? "" : "minor";
  const title = compact([clockTime(part.start_ms, 1), kind, part.interrupted && "cut off", part.said]).join(" · ");
  return el(`i.sound.${part.speaker}.${look}.${part.interrupted ? "cut" : ""}`, { title }, look !== "minor" && part.said);
}

function ticks(endMs) {
  const found = [];
  // One too near the end would stick out of the strip.
  for (let ms = 0; ms < endMs - 3000; ms += SECONDS_PER_TICK * 1000) {
    const tick = el("span.tick", {}, clockTime(ms));
    tick.style.left = `${(100 * ms) / endMs}%`;
    found.push(tick);
  }
  return found;
}

function timelineLegend() {
  const entries = [
    ["sound.agent.cut", "cut off"],
    ["overlap", "both speak"],
    ["sound.caller.minor", "backchannel, aside, prompt"],
    ["sound.caller.keys", "keys"],
    ["tool-mark", "tool call"],
    ["tool-mark.irreversible", "irreversible"],
    ["silence", "silence"],
  ];
  return el("ul.timeline-key", { "aria-hidden": true }, entries.map(([look, name]) => el("li", {}, el(`i.${look}`), name)));
}

/** For a screen reader. The transcript below has the details. */
function timelineSummary({ overlaps, silences, parts }) {
  const cutOff = parts.flat().filter((part) => part.interrupted).length;
  return `Who spoke when: ${counted(overlaps.length, "overlap")}, ${counted(silences.length, "long silence")}, ${cutOff} cut off`;
}
