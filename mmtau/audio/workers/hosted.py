"""Runs speech jobs at a provider, such as OpenAI, and counts what they cost."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from mmtau.audio.engines import EngineInfo
from mmtau.audio.languages import speech_locale
from mmtau.audio.sound import RATE, decode, encode
from mmtau.audio.workers.jobs import JobResult, RecognitionJob, SynthesisJob, encode_at_speech_level
from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.llm.speech import SpeechModel
from mmtau.records import Party, Usage
from mmtau.redaction import redact_settings
from mmtau.seeds import fingerprint

VOICES: dict[Party, str] = {"caller": "alloy", "agent": "onyx"}
"""The default voices. They are OpenAI's, and litellm translates them to voices of Gemini.

Servers that copy OpenAI's API accept them too.
"""


@dataclass
class UsageMeter:
    """Adds up the hosted speech requests of one conversation."""

    usage: Usage = field(default_factory=Usage)

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Counts the requests made in this block, and in the asyncio tasks that it starts.

        When conversations share a job, only the one that started it is charged.
        """
        token = _current_meter.set(self)
        try:
            yield
        finally:
            _current_meter.reset(token)


_current_meter = ContextVar[UsageMeter | None]("speech_usage_meter", default=None)


class HostedEngine:
    """A provider's synthesiser or recogniser. It runs in this process, without a worker."""

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self._model = SpeechModel(settings, role)
        # litellm may take the server's address from the environment, so include those variables.
        provider = settings.model.partition("/")[0].upper()
        addresses = [os.environ.get(f"{provider}_{name}") for name in ("API_BASE", "BASE_URL")]
        setup = redact_settings([settings.api_base, *addresses, settings.params])
        # The weights are unknown, so hash the server and parameters to keep cache keys distinct.
        self.engine = EngineInfo("litellm", settings.model, weights=fingerprint(setup)[:16])

    async def run(self, job: SynthesisJob | RecognitionJob) -> JobResult:
        if isinstance(job, RecognitionJob):
            return await self._recognize(job)
        return await self._synthesize(job)

    async def _recognize(self, job: RecognitionJob) -> JobResult:
        samples = await asyncio.to_thread(decode, job.audio)
        wav = await asyncio.to_thread(encode, samples, "WAV")
        language = speech_locale(job.language).iso_code if job.language else None
        reply = await self._model.transcribe(wav, prompt=", ".join(job.hints), language=language)
        _charge(self._model.transcription_usage(reply, len(samples) / RATE))
        return JobResult(reply.content.encode(errors="replace"), reply.latency)

    async def _synthesize(self, job: SynthesisJob) -> JobResult:
        reply = await self._model.speak(job.text, job.voice, job.rate)
        try:
            samples = await asyncio.to_thread(decode, reply.content)
        except ValueError as error:
            raise InputError(
                f"tts: what {self.engine.model} sent is {error}; set response_format in its params"
            ) from error
        _charge(self._model.synthesis_usage(reply, job.text, len(samples) / RATE))
        return JobResult(await asyncio.to_thread(encode_at_speech_level, samples), reply.latency)


def _charge(usage: Usage) -> None:
    if meter := _current_meter.get():
        meter.usage += usage
