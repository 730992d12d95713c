"""Takes text through speech: spoken form, synthesis, the channel, recognition."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from mmtau.audio import piper
from mmtau.audio.cache import Cache, turned_off
from mmtau.audio.channel import Channel, read_noise
from mmtau.audio.engines import Engine, find_recognizer, find_synthesizer
from mmtau.audio.hardware import choose_device, usable_workers
from mmtau.audio.jobs import Job, Output, Passage, Pool, Recognition, Synthesis, address
from mmtau.audio.noise import BABBLE, BABBLE_SCRIPT, excerpt, mix_babble
from mmtau.audio.sound import RATE, Samples, decode, encode
from mmtau.audio.workers import LocalPool
from mmtau.fields import spoken_form
from mmtau.inputs.settings import Settings
from mmtau.records import Speaker
from mmtau.seeds import derive_seed

_PAUSE = np.zeros(RATE // 5, np.float32)


class SpeechSettings(Settings):
    tts: str = "piper"
    asr: str = "whisper"
    agent_voice: str | None = None
    caller_voice: str | None = None
    """Holds the caller's voice and pace fixed, whatever the persona says. May be `default`."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    workers: PositiveInt | None = None
    cache: bool = True
    cache_megabytes: PositiveFloat = 2048


@dataclass(frozen=True)
class Transmission:
    heard: str
    audio: bytes | None = None
    seconds: float = 0.0
    tts_seconds: float | None = None
    asr_seconds: float | None = None


class Speech:
    def __init__(
        self,
        settings: SpeechSettings | None = None,
        *,
        voices: Iterable[str | None] = (),
        channels: Iterable[Channel] = (),
        pool: Pool | None = None,
    ) -> None:
        self._settings = settings or SpeechSettings()
        self._voices, self._pool = list(voices), pool
        self._engines: dict[str, Engine] = {}
        self._work: dict[str, asyncio.Task[Output]] = {}

    async def __aenter__(self) -> Self:
        settings = self._settings
        self._device = await asyncio.to_thread(choose_device, settings.device)
        self._asr = await asyncio.to_thread(find_recognizer, settings.asr, self._device)
        for voice in [
            self._voice("agent", None),
            *(self._voice("caller", v) for v in [None, *self._voices]),
        ]:
            await self._engine(voice)
        self._cache = (
            Cache(settings.cache_megabytes) if settings.cache and not turned_off() else None
        )
        self._local = LocalPool(settings.workers or usable_workers(self._device))
        return self

    async def __aexit__(self, *error: object) -> None:
        for task in self._work.values():
            task.cancel()
        self._local.close()

    @property
    def versions(self) -> dict[str, str]:
        return {"asr": str(self._asr)} | {f"tts {v}": str(e) for v, e in self._engines.items()}

    async def transmit(
        self,
        text: str,
        channel: Channel | None,
        *,
        seed: int,
        speaker: Speaker = "caller",
        voice: str | None = None,
        rate: float = 1.0,
    ) -> Transmission:
        sentences = [s for s in re.split(r"(?<=[.!?])\s+", spoken_form(text)) if s]
        if not sentences:
            return Transmission("" if channel else text)
        voice = self._voice(speaker, voice)
        rate = 1.0 if self._settings.caller_voice else rate
        engine = await self._engine(voice)
        parts = await asyncio.gather(
            *(self._do(Synthesis(engine, s, voice, rate)) for s in sentences)
        )
        samples = np.concatenate([_PAUSE, *(x for p in parts for x in (decode(p.content), _PAUSE))])
        times = [p.seconds for p in parts if p.seconds is not None]
        tts = sum(times) if len(times) == len(parts) else None
        audio = await asyncio.to_thread(encode, samples)
        if not channel or channel.perfect:
            return Transmission(text, audio, len(samples) / RATE, tts)
        audio = (await self._do(Passage(audio, channel, seed, {}))).content
        heard = await self._do(Recognition(self._asr, audio))
        return Transmission(heard.content.decode(), audio, len(samples) / RATE, tts, heard.seconds)

    def _voice(self, speaker: Speaker, voice: str | None) -> str:
        chosen = (
            self._settings.agent_voice
            if speaker == "agent"
            else self._settings.caller_voice or voice
        )
        return piper.VOICES[speaker] if chosen in (None, "default") else str(chosen)

    async def _engine(self, voice: str) -> Engine:
        if voice not in self._engines:
            self._engines[voice] = await asyncio.to_thread(
                find_synthesizer, self._settings.tts, voice, self._device
            )
        return self._engines[voice]

    async def _do(self, job: Job) -> Output:
        key = address(job)
        if key not in self._work:
            self._work[key] = asyncio.create_task(self._fetch(key, job))
            self._work[key].add_done_callback(lambda _: self._work.pop(key))
        return await asyncio.shield(self._work[key])

    async def _fetch(self, key: str, job: Job) -> Output:
        if self._cache and (kept := await asyncio.to_thread(self._cache.get, key)) is not None:
            return Output(kept)
        output = await (self._pool or self._local).run(job)
        if self._cache:
            await asyncio.to_thread(self._cache.put, key, output.content)
        return output
