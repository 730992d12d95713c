"""The operating system's voice, through pyttsx3.

pyttsx3 may return before its file exists, hang on a second call, or write nothing. So each
sentence gets a new process with a time limit, and the file is checked.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_attempt

from mmtau.audio.sound import RATE, Samples, read_audio
from mmtau.errors import InputError, OutageError

_SCRIPT = Path(__file__).with_name("pyttsx3_process.py")
_ATTEMPTS = 2


class SystemVoice:
    """Speaks with the operating system's synthesiser. `time_limit` is in seconds per sentence."""

    def __init__(self, time_limit: float = 30) -> None:
        self._time_limit = time_limit

    def synthesize(self, text: str, voice: str, rate: float) -> tuple[Samples, int]:
        """Speaks one sentence. Returns the samples and their sample rate."""
        return self._speak_in_subprocess(text, voice, rate), RATE

    def check(self, voice: str) -> None:
        """Speaks one word, and raises InputError if the engine or the voice doesn't work."""
        try:
            self.synthesize("Hello.", voice, 1)
        except OutageError as error:
            message = str(error)
            if sys.platform == "linux":
                message += "; it needs espeak-ng: apt-get install espeak-ng"
            raise InputError(message) from error

    @retry(
        retry=retry_if_exception_type(OutageError), stop=stop_after_attempt(_ATTEMPTS), reraise=True
    )
    def _speak_in_subprocess(self, text: str, voice: str, rate: float) -> Samples:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "speech.wav")
            arguments = [str(file), voice, str(rate), str(self._time_limit)]
            try:
                done = subprocess.run(
                    [sys.executable, "-P", str(_SCRIPT), *arguments],
                    input=text.encode(),
                    capture_output=True,
                    timeout=self._time_limit,
                    check=False,
                )
            except subprocess.TimeoutExpired as error:
                raise OutageError(f"pyttsx3 didn't finish within {self._time_limit:g} s") from error
            last_error = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            if last_error.startswith("LookupError"):
                raise InputError(f"pyttsx3 has no voice '{voice}'")
            if done.returncode:
                cause = last_error or f"status {done.returncode}"
                raise OutageError(f"pyttsx3 failed: {cause}")
            try:
                samples = read_audio(file)
            except InputError as error:
                raise OutageError("pyttsx3 wrote no audio") from error
        if not samples.any():
            raise OutageError("pyttsx3 wrote only silence")
        return samples
