"""The three kinds of speech job: synthesis, a channel's effects, and recognition.

A job contains all its input, so it can be pickled for a worker and hashed for the cache. Its
`prepare()` loads what it needs and returns the function that does the work. Only that function
is timed.
"""

import inspect
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mmtau.audio.asr.openai_whisper import OpenAIWhisper
from mmtau.audio.asr.whisper import Whisper
from mmtau.audio.effects.channel import Channel
from mmtau.audio.engines import (
    EngineInfo,
    Recognizer,
    Synthesizer,
    load_recognizer,
    load_synthesizer,
)
from mmtau.audio.languages import Languages
from mmtau.audio.sound import (
    SPEECH_LEVEL,
    Samples,
    active_level,
    decode,
    encode,
    resample,
    scaled,
)
from mmtau.errors import InputError, OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.redaction import redact


@dataclass(frozen=True)
class SynthesisJob:
    """Speaks one sentence. The result is FLAC audio."""

    engine: EngineInfo
    text: str
    voice: str
    rate: float
    language: str = ENGLISH

    def prepare(self) -> Callable[[], bytes]:
        return partial(self._speak, load_synthesizer(self.engine))

    def _speak(self, synthesizer: Synthesizer) -> bytes:
        options = _language_option(synthesizer.synthesize, self.language)
        samples, rate = synthesizer.synthesize(self.text, self.voice, self.rate, **options)
        if np.ndim(samples) != 1 or not np.isfinite(samples).all():
            raise InputError(f"{self.engine.name} should give one channel of finite samples")
        return encode_at_speech_level(resample(samples, rate))


@dataclass(frozen=True)
class ChannelJob:
    """Applies a channel's effects to FLAC audio. The result is FLAC audio."""

    audio: bytes
    channel: Channel
    seed: int
    recordings: dict[str, bytes]
    level: float = 0
    """The decibels by which the speaker is louder than the standard level."""

    def prepare(self) -> Callable[[], bytes]:
        recordings = {name: decode(audio) for name, audio in self.recordings.items()}
        return partial(self._apply, recordings)

    def _apply(self, recordings: dict[str, Samples]) -> bytes:
        return encode(self.channel.apply(decode(self.audio), self.seed, recordings, self.level))


@dataclass(frozen=True)
class RecognitionJob:
    """Transcribes FLAC audio. The result is UTF-8 text."""

    engine: EngineInfo
    audio: bytes
    hints: tuple[str, ...] = ()
    draft: str = ""
    """What was said, if known. It only saves work, and never changes the transcript."""
    languages: Languages = (ENGLISH,)

    @property
    def language(self) -> str | None:
        """For an engine that takes only one: the expected language, or None to detect it."""
        return self.languages[0] if self.languages else None

    def prepare(self) -> Callable[[], bytes]:
        return partial(self._listen, load_recognizer(self.engine))

    def _listen(self, recognizer: Recognizer) -> bytes:
        options = _language_option(recognizer.transcribe, self.language)
        if type(recognizer) in (Whisper, OpenAIWhisper):
            options["languages"] = self.languages
        if self.hints:
            options["hints"] = self.hints
        # Only mmtau's own decoder gets the draft. Another engine could copy from it.
        if type(recognizer) is Whisper:
            options["draft"] = self.draft
        text = recognizer.transcribe(decode(self.audio), **options)
        if not isinstance(text, str):
            raise InputError(f"{self.engine.name} should give text, not {type(text).__name__}")
        return text.encode()


def _language_option(method: Callable[..., Any], language: str | None) -> dict[str, Any]:
    """The keyword `language`, for an engine that takes it. English is every engine's default."""
    if language == ENGLISH or "language" not in inspect.signature(method).parameters:
        return {}
    return {"language": language}


Job = SynthesisJob | ChannelJob | RecognitionJob


@dataclass(frozen=True)
class JobResult:
    """What a job produced: audio or text, as bytes."""

    content: bytes
    seconds: float | None = None
    """How long the work took, apart from queueing and loading. None if it came from the cache."""


def run_job(job: Job) -> JobResult:
    """Runs a job in this process.

    Raises InputError if the engine can't be loaded, and OutageError if it fails during the job.
    """
    name = "the channel" if isinstance(job, ChannelJob) else job.engine.name
    work = None
    try:
        work = job.prepare()
        started = time.perf_counter()
        return JobResult(work(), time.perf_counter() - started)
    except (InputError, OutageError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {redact(' '.join(str(error).split()))[:300]}"
        if work is None:
            raise InputError(f"{name} can't be loaded: {cause}") from error
        raise OutageError(f"{name} failed: {cause}") from error


def encode_at_speech_level(speech: Samples) -> bytes:
    """Encodes speech as FLAC at the standard level, so that all voices are equally loud."""
    return encode(scaled(speech, SPEECH_LEVEL, active_level))
