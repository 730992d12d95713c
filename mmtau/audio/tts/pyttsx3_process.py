"""A script that speaks its standard input into a file. It imports little, so it starts fast."""

import faulthandler
import sys
import time
from pathlib import Path
from typing import Any

# pyttsx3's default is 200, which is faster than people talk.
_WORDS_A_MINUTE = 170
_ESPEAK_VOICES = {"caller": "en-us", "agent": "en-us+f3"}
_FILE_TIMEOUT_SECONDS = 3
_POLL_SECONDS = 0.02


def _speak(text: str, file: Path, voice: str, rate: float) -> None:
    import pyttsx3

    engine = pyttsx3.init()
    engine.setProperty("voice", _voice_id(voice, engine.getProperty("voices")))
    engine.setProperty("rate", round(_WORDS_A_MINUTE * rate))
    engine.save_to_file(text, str(file))
    engine.runAndWait()
    _wait_for_file(file)


def _voice_id(voice: str, installed: list[Any]) -> str:
    """Finds the id of an installed voice. `caller` and `agent` select the default voices."""
    if voice in _ESPEAK_VOICES and sys.platform == "linux":
        voice = _ESPEAK_VOICES[voice]
    elif voice in _ESPEAK_VOICES:
        english = [found for found in installed if "en" in str(found.languages).lower()]
        candidates = english or installed
        return str(candidates[0 if voice == "caller" else -1].id)
    name, plus, variant = voice.partition("+")
    for found in installed:
        if name.lower() in (found.id.lower(), found.id.lower().split("/")[-1], found.name.lower()):
            return f"{found.id}{plus}{variant}"
    raise LookupError(voice)


def _wait_for_file(file: Path) -> None:
    """Waits until the file has stopped growing, or is still empty after the timeout."""
    deadline = time.monotonic() + _FILE_TIMEOUT_SECONDS
    previous_size = 0
    while True:
        size = file.stat().st_size if file.exists() else 0
        if size == previous_size and (size > 0 or time.monotonic() > deadline):
            return
        previous_size = size
        time.sleep(_POLL_SECONDS)


if __name__ == "__main__":
    target, chosen, pace, time_limit = sys.argv[1:]
    # Exit after twice the time limit, in case pyttsx3 hangs and the parent process is gone.
    faulthandler.dump_traceback_later(2 * float(time_limit), exit=True)
    _speak(sys.stdin.buffer.read().decode(), Path(target), chosen, float(pace))
