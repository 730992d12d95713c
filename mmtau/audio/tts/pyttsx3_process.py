"""A script that speaks its standard input into a file. It imports little, so it starts fast."""

import faulthandler
import sys
import time
from pathlib import Path
from typing import Any

# pyttsx3 starts at 200, which is faster than people talk.
_WORDS_A_MINUTE = 170
_ESPEAK_VOICES = {"caller": "en-us", "agent": "en-us+f3"}
_PATIENCE = 3
_POLL = 0.02


def _speak(text: str, file: Path, voice: str, rate: float) -> None:
    import pyttsx3

    engine = pyttsx3.init()
    engine.setProperty("voice", _identify(voice, engine.getProperty("voices")))
    engine.setProperty("rate", round(_WORDS_A_MINUTE * rate))
    engine.save_to_file(text, str(file))
    engine.runAndWait()
    _await_file(file)


def _identify(voice: str, installed: list[Any]) -> str:
    if voice in _ESPEAK_VOICES and sys.platform == "linux":
        voice = _ESPEAK_VOICES[voice]
    elif voice in _ESPEAK_VOICES:
        english = [v for v in installed if "en" in str(v.languages).lower()] or installed
        return str(english[0 if voice == "caller" else -1].id)
    name, plus, variant = voice.partition("+")
    for found in installed:
        if name.lower() in (found.id.lower(), found.id.lower().split("/")[-1], found.name.lower()):
            return f"{found.id}{plus}{variant}"
    raise LookupError(voice)


def _await_file(file: Path) -> None:
    """Until it has stopped growing, or plainly isn't coming."""
    deadline, size = time.monotonic() + _PATIENCE, 0
    while True:
        before, size = size, file.stat().st_size if file.exists() else 0
        if size == before and (size or time.monotonic() > deadline):
            return
        time.sleep(_POLL)


if __name__ == "__main__":
    target, chosen, pace, time_limit = sys.argv[1:]
    # A hung process must end even if its parent is no longer there to end it.
    faulthandler.dump_traceback_later(2 * float(time_limit), exit=True)
    _speak(sys.stdin.buffer.read().decode(), Path(target), chosen, float(pace))
