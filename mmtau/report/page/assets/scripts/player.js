// Plays turns one after another, from the audio files beside the page.

const audio = document.body.appendChild(el("audio", { preload: "none" }));
let playing = null;

/** `clips` are turns' audio paths, each with the element to mark while it plays. */
function playButton(text, label, clips) {
  const button = el("button.play", { type: "button", "aria-label": label, "aria-pressed": false }, text);
  button.addEventListener("click", () => {
    const again = playing?.button === button;
    stopPlaying();
    if (again) return;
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
  playing.item = clip.item;
  clip.item.classList.add("playing");
  if (!sheet.active) clip.item.scrollIntoView({ block: "nearest" });
  // Encoded and made relative, so that no stored path can name another host.
  audio.src = `./${clip.path.split("/").map(encodeURIComponent).join("/")}`;
  // It rejects when stopped early, and a missing file is reported by the error event.
  audio.play().catch(() => {});
}

function stopPlaying() {
  audio.pause();
  playing?.item?.classList.remove("playing");
  playing?.button.setAttribute("aria-pressed", false);
  playing = null;
}

audio.addEventListener("ended", () => playing && playNext());
audio.addEventListener("error", () => {
  const body = playing?.item.lastElementChild;
  if (body && !body.querySelector(".alert")) {
    body.append(el("p.alert", { role: "alert" }, "This can't be played. Keep the run's audio folder beside the page."));
  }
  stopPlaying();
});
