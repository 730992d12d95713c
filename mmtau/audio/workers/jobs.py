"""The three kinds of speech work. A job is a plain value that holds all its input."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

import mmtau.audio
from mmtau.audio import hub
from mmtau.audio.effects.channel import Channel
from mmtau.audio.engines import (
    Engine,
    Recognizer,
    Synthesizer,
    load_recognizer,
    load_synthesizer,
    versions,
)
from mmtau.audio.sound import (
    Samples,
    active_level,
    amplitude,
    decode,
    encode,
    resample,
    scaled,
)
from mmtau.errors import InputError, OutageError
from mmtau.redaction import redact
from mmtau.seeds import fingerprint

SPEECH_LEVEL = amplitude(-26)
"""The active level at which telephony tests play speech."""


@dataclass(frozen=True)
class Synthesis:
    """A sentence, to FLAC."""

    engine: Engine
    text: str
    voice: str
    rate: float

    def prepare(self) -> Callable[[], bytes]:
        return partial(self._speak, load_synthesizer(self.engine))

    def _speak(self, synthesizer: Synthesizer) -> bytes:
        samples, rate = synthesizer.synthesize(self.text, self.voice, self.rate)
        if np.ndim(samples) != 1 or not np.isfinite(samples).all():
            raise InputError(f"{self.engine.name} should give one channel of finite samples")
        return levelled(resample(samples, rate))


@dataclass(frozen=True)
class Passage:
    """FLAC, through a channel, to FLAC."""

    audio: bytes
    channel: Channel
    seed: int
    recordings: dict[str, bytes]

    def prepare(self) -> Callable[[], bytes]:
        recordings = {name: decode(audio) for name, audio in self.recordings.items()}
        return lambda: encode(self.channel.apply(decode(self.audio), self.seed, recordings))


@dataclass(frozen=True)
class Recognition:
    """FLAC, to UTF-8 text."""

    engine: Engine
    audio: bytes

    def prepare(self) -> Callable[[], bytes]:
        return partial(self._listen, load_recognizer(self.engine))

    def _listen(self, recognizer: Recognizer) -> bytes:
        text = recognizer.transcribe(decode(self.audio))
        if not isinstance(text, str):
            raise InputError(f"{self.engine.name} should give text, not {type(text).__name__}")
        return text.encode()


Job = Synthesis | Passage | Recognition


@dataclass(frozen=True)
class Output:
    content: bytes
    seconds: float | None = None
    """How long the work took, apart from queueing and loading. None if it came from the cache."""


def perform(job: Job) -> Output:
    """Does a job in this process, which keeps the models that it loads."""
    name = "the channel" if isinstance(job, Passage) else job.engine.name
    work = None
    try:
        work = job.prepare()
        started = time.perf_counter()
        return Output(work(), time.perf_counter() - started)
    except (InputError, OutageError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {redact(' '.join(str(error).split()))[:300]}"
        if work is None:
            raise InputError(f"{name} can't be loaded: {cause}") from error
        raise OutageError(f"{name} failed: {cause}") from error


def levelled(speech: Samples) -> bytes:
    """Every engine and voice enters the channel equally loud."""
    return encode(scaled(speech, SPEECH_LEVEL, active_level))


def address(*parts: object) -> str:
    """A key for the result of some work, from its whole input and the code that does it."""
    return fingerprint(_code(), *map(_plain, parts))


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, Job):
        return _plain(vars(value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return repr(value)


def source_digest(package: Path) -> str:
    """A digest of the names and contents of a package's code and data files, at any depth."""
    digests = {}
    for file in sorted(package.rglob("*")):
        relative = file.relative_to(package)
        if file.is_file() and "__pycache__" not in relative.parts and not file.name.startswith("."):
            digests[relative.as_posix()] = hub.digest([file])
    return fingerprint(digests)


@cache
def _code() -> str:
    package = Path(mmtau.audio.__file__).parent
    return fingerprint(source_digest(package), versions("av", "numpy", "soundfile", "soxr"))
