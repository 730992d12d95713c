"""Takes text through speech: its spoken form, synthesis, the channel, and recognition."""

import asyncio
import re
import textwrap
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from mmtau.audio.cache import Cache, turned_off
from mmtau.audio.effects.channel import Channel, read_noise
from mmtau.audio.effects.noise import BABBLE, BABBLE_SCRIPT, excerpt, mix_babble
from mmtau.audio.engines import Engine, find_recognizer, find_synthesizer, is_local
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import RATE, Samples, decode, encode
from mmtau.audio.tts import piper
from mmtau.audio.workers import hosted
from mmtau.audio.workers.dispatch import Dispatcher
from mmtau.audio.workers.hardware import choose_device, usable_workers
from mmtau.audio.workers.jobs import Output, Passage, Recognition, Synthesis
from mmtau.audio.workers.pool import LocalPool
from mmtau.fields import spoken_form
from mmtau.llm import ModelSettings
from mmtau.records import Speaker
from mmtau.seeds import derive_seed

T = TypeVar("T")

_PAUSE = np.zeros(RATE // 5, np.float32)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)\s+")
# Characters. A synthesiser's memory grows with the square of a sentence's length.
_LONGEST_SENTENCE = 400


@dataclass(frozen=True)
class Transmission:
    heard: str
    audio: bytes | None = None
    """FLAC, as it left the channel. None if there was nothing to speak."""
    seconds: float = 0.0
    tts_seconds: float | None = None
    """None if any of the work came from the cache; likewise below."""
    asr_seconds: float | None = None


class Speech:
    """The voice chain, for use in `async with` by any number of conversations at once."""

    def __init__(
        self,
        settings: SpeechSettings | None = None,
        *,
        voices: Iterable[str | None] = (),
        channels: Iterable[Channel] = (),
        lazy: bool = False,
    ) -> None:
        """The engines, `voices` and `channels` are downloaded and checked first, unless `lazy`."""
        self._settings = settings or SpeechSettings()
        self._voices, self._channels = list(voices), list(channels)
        self._lazy = lazy
        self._hosted_tts = _provider(self._settings.tts, "tts")
        self._hosted_asr = _provider(self._settings.asr, "asr")
        self._made: dict[str, Any] = {}
        self._making = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def __aenter__(self) -> Self:
        settings, cache = self._settings, None
        self._device = await asyncio.to_thread(choose_device, settings.device)
        async with AsyncExitStack() as stack:
            if settings.cache and not turned_off():
                cache = await asyncio.to_thread(Cache, settings.cache_megabytes)
                stack.callback(cache.close)
            pool = LocalPool(settings.workers or usable_workers(self._device))
            stack.callback(pool.close)
            providers = filter(None, (self._hosted_tts, self._hosted_asr))
            self._dispatcher = Dispatcher(pool, providers, cache)
            stack.push_async_callback(self._dispatcher.cancel)
            if not self._lazy:
                await self._prepare()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._stack.aclose()

    @property
    def versions(self) -> dict[str, str]:
        """Each engine in use, with a digest of its weights and the versions of its libraries."""
        return {name: str(made) for name, made in self._made.items() if isinstance(made, Engine)}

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
        """Without a channel the text is only synthesised. `voice` and `rate` are a persona's."""
        sent = await self.speak(text, channel, seed=seed, speaker=speaker, voice=voice, rate=rate)
        if channel is None:
            return sent
        if sent.audio is None:
            return replace(sent, heard="")
        if channel.perfect:
            return sent
        heard, seconds = await self.recognize(sent.audio)
        return replace(sent, heard=heard, asr_seconds=seconds)

    async def speak(
        self,
        text: str,
        channel: Channel | None,
        *,
        seed: int,
        speaker: Speaker = "caller",
        voice: str | None = None,
        rate: float = 1.0,
    ) -> Transmission:
        """The first half of `transmit`, which leaves the words as they were."""
        voice = self._voice(speaker, voice)
        rate = 1.0 if self._settings.caller_voice else float(rate)
        parts = await self._synthesize(
            await self._synthesizer(voice), _sentences(text), voice, rate
        )
        if not any(part.content for part in parts):
            return Transmission(text)
        samples = await asyncio.to_thread(_join, parts)
        audio = await asyncio.to_thread(encode, samples)
        if channel and channel.effects:
            audio = await self.pass_through(audio, len(samples), channel, seed)
        times = [part.seconds for part in parts if part.seconds is not None]
        seconds = sum(times) if len(times) == len(parts) else None
        return Transmission(text, audio, len(samples) / RATE, seconds)

    async def pass_through(self, audio: bytes, length: int, channel: Channel, seed: int) -> bytes:
        """FLAC audio of `length` samples, as it leaves the channel."""
        rng = np.random.default_rng(derive_seed(seed, "excerpt"))
        excerpts = {}
        for name in channel.recordings:
            samples = excerpt(await self._recording(name), length, rng)
            excerpts[name] = await asyncio.to_thread(encode, samples)
        return (await self._dispatcher.run(Passage(audio, channel, seed, excerpts))).content

    async def recognize(self, audio: bytes) -> tuple[str, float | None]:
        """The words in FLAC audio, and the seconds that it took to find them."""
        output = await self._dispatcher.run(Recognition(await self._recognizer(), audio))
        return " ".join(output.content.decode().split()), output.seconds

    async def _prepare(self) -> None:
        callers = (self._voice("caller", voice) for voice in (None, *self._voices))
        for voice in dict.fromkeys([*callers, self._voice("agent", None)]):
            engine = await self._synthesizer(voice)
            if self._hosted_tts:
                await self._hosted_tts.run(Synthesis(engine, "Hello.", voice, 1.0))
        engine = await self._recognizer()
        if self._hosted_asr:
            await self._hosted_asr.run(Recognition(engine, encode(np.zeros(RATE))))
        for channel in self._channels:
            await asyncio.gather(*map(self._recording, channel.recordings))

    def _voice(self, speaker: Speaker, of_persona: str | None) -> str:
        settings = self._settings
        on_piper = settings.tts == "piper"
        chosen = settings.agent_voice if speaker == "agent" else settings.caller_voice
        # A Piper voice means nothing to another engine.
        if not chosen and of_persona and (on_piper or not piper.is_voice(of_persona)):
            chosen = of_persona
        if chosen and chosen != "default":
            return chosen
        defaults = piper.VOICES if on_piper else hosted.VOICES if self._hosted_tts else {}
        return defaults.get(speaker, speaker)

    async def _synthesize(
        self, engine: Engine, sentences: Sequence[str], voice: str, rate: float
    ) -> list[Output]:
        """Sentence by sentence, because callers and agents repeat far more of them than turns."""
        jobs = (Synthesis(engine, sentence, voice, rate) for sentence in sentences)
        return await asyncio.gather(*map(self._dispatcher.run, jobs))

    async def _synthesizer(self, voice: str) -> Engine:
        find = partial(find_synthesizer, str(self._settings.tts), voice, self._device)
        return await self._engine(f"tts {voice}", self._hosted_tts, find)

    async def _recognizer(self) -> Engine:
        find = partial(find_recognizer, str(self._settings.asr), self._device)
        return await self._engine("asr", self._hosted_asr, find)

    async def _engine(
        self, name: str, provider: hosted.Hosted | None, find: Callable[[], Engine]
    ) -> Engine:
        if provider:
            self._made[name] = provider.engine
        return await self._once(name, partial(_in_background, find))

    async def _recording(self, name: str) -> Samples:
        read = partial(asyncio.to_thread, read_noise, Path(name))
        return await self._once(name, self._babble if name == BABBLE else read)

    async def _babble(self) -> Samples:
        """Always from Piper, so that the room stays the same when synthesisers are compared."""
        lines, talks = BABBLE_SCRIPT.read_text("utf-8").splitlines(), []
        for index, voice in enumerate(piper.VOICES.values()):
            engine = await _in_background(partial(find_synthesizer, "piper", voice, self._device))
            talks.append(_join(await self._synthesize(engine, lines[index::2], voice, 1.0)))
        return await asyncio.to_thread(mix_babble, talks)

    async def _once(self, name: str, make: Callable[[], Awaitable[T]]) -> T:
        async with self._making[name]:
            if name not in self._made:
                self._made[name] = await make()
        made: T = self._made[name]
        return made


def _provider(choice: str | ModelSettings, role: str) -> hosted.Hosted | None:
    if isinstance(choice, ModelSettings):
        return hosted.Hosted(choice, role)
    return None if is_local(choice) else hosted.Hosted(ModelSettings(model=choice), role)


def _in_background(download: Callable[[], T]) -> Awaitable[T]:
    """Like `asyncio.to_thread`, except that Ctrl-C needn't wait for a long download to end."""
    future = Future[T]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(download())
        except BaseException as error:  # noqa: BLE001 - whoever awaits it gets the error.
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)


def _sentences(text: str) -> list[str]:
    sentences = _SENTENCE_END.split(spoken_form(text))
    return [piece for whole in sentences for piece in textwrap.wrap(whole, _LONGEST_SENTENCE)]


def _join(sentences: Sequence[Output]) -> Samples:
    spaced = (piece for sentence in sentences for piece in (decode(sentence.content), _PAUSE))
    return np.concatenate([_PAUSE, *spaced])
