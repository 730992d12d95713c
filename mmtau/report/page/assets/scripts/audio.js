// Plays turns one after another, from the audio files beside the page.

const audio = document.body.appendChild(el("audio", { preload: "none" }));

/** The playback state: the pressed button, the remaining clips and the turn's element. Null if idle. */
let playing = null;

/**
 * A button that plays the clips, or stops them. A clip has an audio `path`, and its turn's `item`.
 * A clip of a whole call's recording has `fromMs`, `toMs` and `onTime(ms)` too.
 */
function playButton(text, label, clips) {
  const button = el("button.play", { type: "button", "aria-label": label, "aria-pressed": false }, text);
  button.addEventListener("click", () => {
    const wasPlaying = playing?.button === button;
    stopPlaying();
    if (wasPlaying) return;
    playing = { button, clips: [...clips] };
    button.setAttribute("aria-pressed", true);
    playNext();
  });
  return button;
}

function playNext() {
  playing.item?.classList.remove("playing");
  const clip = playing.clips.shift();
  if (!clip) return stopPlaying();
  playing.clip = clip;
  playing.item = clip.item;
  if (!clip.onTime) {
    clip.item.classList.add("playing");
    if (!labelling.active) clip.item.scrollIntoView({ block: "nearest" });
  }
  // The path is encoded and made relative, so that no stored path can name another host.
  audio.src = `./${clip.path.split("/").map(encodeURIComponent).join("/")}`;
  audio.currentTime = (clip.fromMs ?? 0) / 1000;
  // play() rejects when it is stopped early. A missing file is reported by the error event.
  audio.play().catch(() => {});
  if (clip.onTime) followEachFrame(clip);
}

function followEachFrame(clip, started = playing) {
  requestAnimationFrame(() => {
    if (playing !== started) return;
    follow(clip);
    followEachFrame(clip, started);
  });
}

/** Tells a clip how far it has played, and stops it at its end. */
function follow(clip) {
  const ms = audio.currentTime * 1000;
  clip.onTime(Math.min(ms, clip.toMs));
  if (ms >= clip.toMs) stopPlaying();
}

function stopPlaying() {
  audio.pause();
  playing?.item?.classList.remove("playing");
  playing?.button.setAttribute("aria-pressed", false);
  playing = null;
}

// A hidden tab gets no animation frames.
audio.addEventListener("timeupdate", () => {
  if (playing?.clip.onTime) follow(playing.clip);
});
audio.addEventListener("ended", () => {
  if (playing) playNext();
});
audio.addEventListener("error", () => {
  const body = playing?.item.lastElementChild;
  if (body && !body.querySelector(".alert")) {
    body.append(el("p.alert", { role: "alert" }, "This can't be played. Keep the run's audio folder beside the page."));
  }
  stopPlaying();
});
