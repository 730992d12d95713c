"""The operating system's voice, through pyttsx3.

pyttsx3 may return before its file exists, hang on a second call, or write nothing. So each
sentence gets a new process with a time limit, and the file is checked.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from mmtau.audio.sound import RATE, Samples, read_audio
from mmtau.errors import InputError, OutageError

_SCRIPT = Path(__file__).with_name("pyttsx3_process.py")
_ATTEMPTS = 2


class SystemVoice:
    def __init__(self, time_limit: float = 30) -> None:
        self._time_limit = time_limit

    def synthesize(self, text: str, voice: str, rate: float) -> tuple[Samples, int]:
        for _ in range(_ATTEMPTS):
            outcome = self._attempt(text, voice, rate)
            if not isinstance(outcome, str):
                return outcome, RATE
        raise OutageError(f"pyttsx3 {outcome}")

    def check(self, voice: str) -> None:
        try:
            self.synthesize("Hello.", voice, 1)
        except OutageError as error:
            hint = "; it needs espeak-ng: apt-get install espeak-ng" * (sys.platform == "linux")
            raise InputError(f"{error}{hint}") from error

    def _attempt(self, text: str, voice: str, rate: float) -> Samples | str:
        """The speech, or what went wrong."""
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
            except subprocess.TimeoutExpired:
                return f"didn't finish within {self._time_limit:g} s"
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            if complaint.startswith("LookupError"):
                raise InputError(f"pyttsx3 has no voice '{voice}'")
            if done.returncode:
                return f"failed: {complaint or f'status {done.returncode}'}"
            try:
                samples = read_audio(file)
            except InputError:
                return "wrote no audio"
        return samples if samples.any() else "wrote only silence"
