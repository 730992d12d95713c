"""Runs the speech steps for a text: spoken form, synthesis, channel effects and recognition."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from mmtau import fields
from mmtau.audio.cache import Cache, is_disabled_by_environment
from mmtau.audio.effects.channel import Channel, read_noise
from mmtau.audio.effects.noise import BABBLE, BABBLE_SCRIPT, excerpt, mix_babble
from mmtau.audio.engines import RECOGNIZERS, EngineInfo, find_recognizer, find_synthesizer, is_local
from mmtau.audio.languages import Languages, speech_locale, spoken_language
from mmtau.audio.recognizer_setup import Recognizers, RecognizerSetup, engine_name
from mmtau.audio.sentences import hesitations_in, join_sentences, spoken_sentences
from mmtau.audio.settings import EngineChoice, SpeechSettings
from mmtau.audio.sound import RATE, Samples, encode
from mmtau.audio.speakers.pace_and_pitch import with_pace_and_pitch
from mmtau.audio.speakers.speaker import Speaker
from mmtau.audio.tts.voices import (
    Voice,
    agents_english_voice,
    callers_voice,
    voice_of_party,
    voice_of_speaker,
)
from mmtau.audio.workers import hosted
from mmtau.audio.workers.dispatcher import Dispatcher
from mmtau.audio.workers.hardware import choose_device, usable_workers
from mmtau.audio.workers.jobs import ChannelJob, JobResult, RecognitionJob, SynthesisJob
from mmtau.audio.workers.pool import LocalPool
from mmtau.fields.locales import ENGLISH
from mmtau.llm import ModelSettings
from mmtau.records import Party
from mmtau.seeds import derive_seed

T = TypeVar("T")


@dataclass(frozen=True)
class Transmission:
    """The result of sending one turn through speech."""

    heard: str
    """The recogniser's transcript, or the speaker's own text if no recogniser was used."""
    audio: bytes | None = None
    """FLAC, as it left the channel. None if there was nothing to speak."""
    seconds: float = 0.0
    """The length of the audio."""
    tts_seconds: float | None = None
    """How long synthesis took. None if any of it came from the cache."""
    asr_seconds: float | None = None
    """How long recognition took. None if it came from the cache."""


class Speech:
    """Synthesises, degrades and recognises speech, for any number of conversations at once.

    Use it in `async with`, which opens the cache and stops the worker processes at the end.
    """

    def __init__(
        self,
        settings: SpeechSettings | None = None,
        *,
        voices: Iterable[str | None] = (),
        speakers: Iterable[Speaker] = (),
        channels: Iterable[Channel] = (),
        recognizers: Recognizers | None = None,
        languages: Sequence[str] = (ENGLISH,),
        lazy: bool = False,
        low_priority: bool = False,
    ) -> None:
        """Stores the settings. Nothing is loaded until the `async with` block is entered.

        Entering it downloads and checks the engines, and the given personas' voices, speakers
        and channels, in each of the `languages`. With `lazy`, each is prepared when first used.
        `recognizers`, if given, replace the one in the settings. `low_priority` keeps the workers
        from holding up calls that run in real time.
        """
        self._settings = settings or SpeechSettings()
        self._languages = languages
        self._voices = _voices_in_use(self._settings, list(voices), list(speakers), languages)
        self._channels = list(channels)
        self._lazy = lazy
        self._low_priority = low_priority
        self._hosted_tts: dict[str, hosted.HostedEngine | None] = {}
        for voice in self._voices:
            if repr(voice.engine) not in self._hosted_tts:
                self._hosted_tts[repr(voice.engine)] = _hosted_engine(voice.engine, "tts")
        self._recognizers = recognizers or {None: RecognizerSetup.named(self._settings.asr)}
        self._hosted_asr = {
            name: _hosted_engine(setup.engine, "asr") for name, setup in self._recognizers.items()
        }
        # The engines and noise recordings found so far, by name.
        self._resources: dict[str, Any] = {}
        self._resource_locks = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def __aenter__(self) -> Self:
        settings, cache = self._settings, None
        self._device = await asyncio.to_thread(choose_device, settings.device)
        async with AsyncExitStack() as stack:
            if settings.cache and not is_disabled_by_environment():
                cache = await asyncio.to_thread(Cache, settings.cache_megabytes)
                stack.callback(cache.close)
            engines = [engine_name(voice.engine) for voice in self._voices]
            workers = settings.workers or usable_workers(self._device, engines=engines)
            pool = LocalPool(workers, self._low_priority)
            stack.callback(pool.close)
            providers = filter(None, (*self._hosted_tts.values(), *self._hosted_asr.values()))
            self._dispatcher = Dispatcher(pool, providers, cache)
            stack.push_async_callback(self._dispatcher.cancel)
            if not self._lazy:
                await self._check_and_download()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._stack.aclose()

    @property
    def versions(self) -> dict[str, str]:
        """Each engine in use, with a digest of its weights and the versions of its libraries."""
        resources = self._resources.items()
        return {name: str(engine) for name, engine in resources if isinstance(engine, EngineInfo)}

    async def transmit(
        self,
        text: str,
        channel: Channel | None,
        *,
        seed: int,
        speaker: Party = "caller",
        voice: str | None = None,
        rate: float = 1.0,
        as_speaker: Speaker | None = None,
        recognizer: str | None = None,
        language: str = ENGLISH,
    ) -> Transmission:
        """Speaks the text, sends it through the channel, and recognises it.

        Without a channel the text is only synthesised. `voice` and `rate` (the pace) are a
        persona's, and the settings can override them. `as_speaker`, one of `speakers`, replaces
        both; its habits aren't applied here. `recognizer` names one of `recognizers`.
        `language` is the call's. An agent's English is spoken and recognised as English in any.
        """
        sent = await self.speak(
            text,
            channel,
            seed=seed,
            speaker=speaker,
            voice=voice,
            rate=rate,
            as_speaker=as_speaker,
            language=language,
        )
        if channel is None:
            return sent
        if sent.audio is None:
            return replace(sent, heard="")
        if channel.perfect:
            return sent
        spoken = (spoken_language(text, speaker, language),)
        heard, seconds = await self.recognize(
            sent.audio, recognizer, speaker=speaker, said=text, languages=spoken
        )
        return replace(sent, heard=heard, asr_seconds=seconds)

    async def speak(
        self,
        text: str,
        channel: Channel | None,
        *,
        seed: int,
        speaker: Party = "caller",
        voice: str | None = None,
        rate: float = 1.0,
        as_speaker: Speaker | None = None,
        pauses: Iterator[float] | None = None,
        language: str = ENGLISH,
    ) -> Transmission:
        """Speaks the text and sends it through the channel, like `transmit` without recognition.

        `pauses` gives the seconds of silence after each "...", in place of the usual length.
        """
        spoken = spoken_language(text, speaker, language)
        if as_speaker:
            chosen, rate = voice_of_speaker(self._settings, as_speaker, language), 1.0
        elif spoken != language:
            chosen = agents_english_voice(self._settings, language)
        else:
            chosen = voice_of_party(self._settings, speaker, voice, language)
            rate = 1.0 if callers_voice(self._settings) else float(rate)
        engine = await self._synthesizer(chosen)
        texts = spoken_sentences(text, spoken)
        sentences = await self._synthesize(engine, texts, chosen.name, rate, spoken)
        recordings = [sentence.content for sentence in sentences]
        if not any(recordings):
            return Transmission(text)
        hesitations = hesitations_in(texts) if as_speaker or pauses else set()
        samples = await asyncio.to_thread(join_sentences, recordings, hesitations, pauses)
        level = 0.0
        if as_speaker:
            pace, pitch, level = as_speaker.pace, as_speaker.pitch, as_speaker.level
            samples = await asyncio.to_thread(with_pace_and_pitch, samples, pace, pitch)
        audio = await asyncio.to_thread(encode, samples)
        if channel and (channel.effects or level):
            audio = await self.pass_through(audio, len(samples), channel, seed, level)
        return Transmission(text, audio, len(samples) / RATE, _total_seconds(sentences))

    async def pass_through(
        self, audio: bytes, length: int, channel: Channel, seed: int, level: float = 0.0
    ) -> bytes:
        """Applies the channel's effects to FLAC audio that is `length` samples long.

        `level` is the decibels by which the speaker is louder than the standard level.
        """
        rng = np.random.default_rng(derive_seed(seed, "excerpt"))
        excerpts = {}
        for name in channel.recordings:
            samples = excerpt(await self._recording(name), length, rng)
            excerpts[name] = await asyncio.to_thread(encode, samples)
        result = await self._dispatcher.run(ChannelJob(audio, channel, seed, excerpts, level))
        return result.content

    async def recognize(
        self,
        audio: bytes,
        recognizer: str | None = None,
        *,
        speaker: Party = "caller",
        said: str = "",
        languages: Languages = (ENGLISH,),
    ) -> tuple[str, float | None]:
        """Returns the words in FLAC audio, and the seconds that it took (None if cached).

        `said`, the speaker's text, can speed recognition up, but never changes its result.
        """
        engine = await self._recognizer(recognizer, languages[0])
        job = RecognitionJob(engine, audio, draft=said, languages=languages)
        # Hints and detection are settings of the agent's recogniser, which hears only the caller.
        if speaker == "caller":
            setup = self._recognizers[recognizer]
            job = replace(job, hints=setup.hints, languages=() if setup.detects else languages)
        if len(job.languages) > 1 and engine.name not in RECOGNIZERS:
            # It can't choose among some languages. An agent's speech is left to its detection,
            # which is trusted only if the words show that it found one of them.
            if speaker == "agent":
                heard, seconds = await self._transcript(replace(job, languages=()))
                if await asyncio.to_thread(fields.language_of, heard) in languages:
                    return heard, seconds
            job = replace(job, languages=languages[:1])
        return await self._transcript(job)

    async def noise_recordings(self, channel: Channel) -> dict[str, Samples]:
        """Returns the whole recordings that the channel plays as noise, by name."""
        return {name: await self._recording(name) for name in channel.recordings}

    async def _check_and_download(self) -> None:
        """Finds every engine and noise recording, and sends each hosted engine a test request."""
        for voice in self._voices:
            engine = await self._synthesizer(voice)
            if provider := self._hosted_tts[repr(voice.engine)]:
                await provider.run(SynthesisJob(engine, "Hello.", voice.name, 1.0))
        silence = encode(np.zeros(RATE))
        for (name, setup), language in product(self._recognizers.items(), self._languages):
            engine = await self._recognizer(name, language)
            if provider := self._hosted_asr[name]:
                told = () if setup.detects else (language,)
                await provider.run(RecognitionJob(engine, silence, setup.hints, languages=told))
            elif language != ENGLISH and engine.name in RECOGNIZERS:
                # A model may show only when it is loaded that it knows nothing but English.
                await self._transcript(RecognitionJob(engine, silence, languages=(language,)))
        for channel in self._channels:
            await asyncio.gather(*map(self._recording, channel.recordings))

    async def _transcript(self, job: RecognitionJob) -> tuple[str, float | None]:
        output = await self._dispatcher.run(job)
        return " ".join(output.content.decode().split()), output.seconds

    async def _synthesize(
        self, engine: EngineInfo, sentences: Sequence[str], voice: str, rate: float, language: str
    ) -> list[JobResult]:
        """Synthesises each sentence as its own job, since sentences recur more than turns do."""
        jobs = (SynthesisJob(engine, sentence, voice, rate, language) for sentence in sentences)
        return await asyncio.gather(*map(self._dispatcher.run, jobs))

    async def _synthesizer(self, voice: Voice) -> EngineInfo:
        find = partial(find_synthesizer, str(voice.engine), voice.name, self._device)
        name = f"tts {voice.name}"
        # Two engines may use the same name for a voice.
        if voice.engine != voice_of_party(self._settings, "agent", None).engine:
            name = f"tts {engine_name(voice.engine)} {voice.name}"
        return await self._engine(name, self._hosted_tts[repr(voice.engine)], find)

    async def _recognizer(self, name: str | None, language: str) -> EngineInfo:
        setup, title = self._recognizers[name], f"asr {name}" if name else "asr"
        engine = setup.engine_for(language)
        if engine != setup.engine_for(self._languages[0]):
            title += f" for {language}"
        find = partial(find_recognizer, str(engine), self._device)
        return await self._engine(title, self._hosted_asr[name], find)

    async def _engine(
        self, name: str, provider: hosted.HostedEngine | None, find: Callable[[], EngineInfo]
    ) -> EngineInfo:
        """Returns the hosted provider's EngineInfo, or calls `find` once for a local engine."""
        if provider:
            self._resources[name] = provider.engine
            return provider.engine
        return await self._get_or_make(name, partial(_in_daemon_thread, find))

    async def _recording(self, name: str) -> Samples:
        """Returns a noise recording: the built-in babble, or a user's file or folder."""
        if name == BABBLE:
            return await self._get_or_make(name, self._babble)
        return await self._get_or_make(name, partial(asyncio.to_thread, read_noise, Path(name)))

    async def _babble(self) -> Samples:
        """Synthesises the sound of a crowd talking.

        It always uses Piper, so that the noise stays the same when synthesisers are compared.
        """
        script = BABBLE_SCRIPT.read_text("utf-8").splitlines()
        talks = []
        for index, voice in enumerate(speech_locale(ENGLISH).voices["piper"].values()):
            find = partial(find_synthesizer, "piper", voice, self._device)
            engine = await _in_daemon_thread(find)
            # The two voices read alternate sentences.
            sentences = await self._synthesize(engine, script[index::2], voice, 1.0, ENGLISH)
            talks.append(join_sentences(sentence.content for sentence in sentences))
        return await asyncio.to_thread(mix_babble, talks)

    async def _get_or_make(self, name: str, make: Callable[[], Awaitable[T]]) -> T:
        """Returns the named resource, which is made once however many conversations ask."""
        async with self._resource_locks[name]:
            if name not in self._resources:
                self._resources[name] = await make()
        made: T = self._resources[name]
        return made


def _voices_in_use(
    settings: SpeechSettings,
    persona_voices: Sequence[str | None],
    speakers: Sequence[Speaker],
    languages: Iterable[str],
) -> list[Voice]:
    """The voices of the callers, the agent and the speakers, each once."""
    voices = []
    for language in languages:
        for voice in (None, *persona_voices):
            voices.append(voice_of_party(settings, "caller", voice, language))
        voices.append(voice_of_party(settings, "agent", None, language))
        voices.append(agents_english_voice(settings, language))
        voices += [voice_of_speaker(settings, speaker, language) for speaker in speakers]
    # A set can't be used here, because a hosted engine's settings aren't hashable.
    return [voice for index, voice in enumerate(voices) if voice not in voices[:index]]


def _hosted_engine(choice: EngineChoice, role: str) -> hosted.HostedEngine | None:
    """Returns the provider's engine that the settings name, or None if they name a local one."""
    if isinstance(choice, ModelSettings):
        return hosted.HostedEngine(choice, role)
    if is_local(choice):
        return None
    return hosted.HostedEngine(ModelSettings(model=choice), role)


def _total_seconds(results: Sequence[JobResult]) -> float | None:
    """The time that the jobs took together, or None if any came from the cache."""
    times = [result.seconds for result in results if result.seconds is not None]
    return sum(times) if len(times) == len(results) else None


def _in_daemon_thread(download: Callable[[], T]) -> Awaitable[T]:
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
