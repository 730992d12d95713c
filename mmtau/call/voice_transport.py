"""A voice call's speech: synthesis, the channel's effects, and recognition.

A strict call sends a whole turn through all three at once. A duplex call uses them one by one.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from mmtau.audio.effects.channel import Channel
from mmtau.audio.languages import or_english, spoken_language
from mmtau.audio.sound import RATE, Samples, decode, encode
from mmtau.audio.speakers.habits import Habits, with_habits
from mmtau.audio.speakers.speaker import Speaker
from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.audio.speech import Speech, Transmission
from mmtau.audio.streaming.channel import ChannelStream
from mmtau.audio.streaming.frames import trimmed
from mmtau.audio.workers.hosted import UsageMeter
from mmtau.audio.workers.jobs import encode_at_speech_level
from mmtau.call.context import ParticipantError
from mmtau.fields.locales import ENGLISH
from mmtau.personas.persona import Persona
from mmtau.records import Party, TextSource, Turn, Usage
from mmtau.seeds import derive_seed

_MAX_AUDIO_SECONDS = 300
"""The limit on a reply that an agent gives as audio."""


@dataclass
class VoiceTransport:
    """Sends the turns of one voice call through speech, and collects their audio for storing."""

    speech: Speech
    channel: Channel
    persona: Persona
    two_way: bool
    """Whether the agent's speech goes through the channel too, and not only the caller's."""
    seed: int
    recognizer: str | None = None
    """The recogniser's name, in a run that has several."""
    speaker: Speaker | None = None
    """How the caller sounds. Without one, the caller has the persona's voice and pace."""
    language: str = ENGLISH
    """The caller's language. The agent may speak that, or English."""
    recordings: dict[str, bytes] = field(default_factory=dict)
    """The audio of the turns, keyed by its path in the run folder.

    The path is a hash of the audio, so identical recordings are stored once.
    """
    _meter: UsageMeter = field(default_factory=UsageMeter, init=False)

    @property
    def usage(self) -> Usage:
        """What this conversation's hosted speech has cost. Local and cached speech are free."""
        return self._meter.usage

    @property
    def turn_taking(self) -> TurnTaking:
        """The persona's habits in a duplex call, with those that the speaker replaces."""
        habits = self.persona.turn_taking
        return habits.overridden_by(self.speaker.turn_taking) if self.speaker else habits

    async def __call__(self, turn: Turn, index: int) -> Turn:
        """Synthesises a turn, applies the channel, and returns the turn with what was heard."""
        turn = self._with_habits(turn, index)
        transmit = partial(self.speech.transmit, recognizer=self.recognizer)
        sent = await self._send(transmit, turn, index)
        turn = turn.model_copy(update={"heard_source": self._heard_source(turn)})
        return self._with_transmission(turn, sent)

    async def play(self, turn: Turn, index: int) -> tuple[Turn, bytes | None]:
        """Speaks the caller's turn without transcribing it. Returns the turn and its WAV audio."""
        turn = self._with_habits(turn, index)
        sent = await self._send(self.speech.speak, turn, index)
        wav = await asyncio.to_thread(_as_wav, sent.audio) if sent.audio else None
        return self._with_transmission(turn, sent), wav

    async def receive(self, turn: Turn, index: int, audio: bytes) -> Turn:
        """Attaches the agent's own audio to its turn, and transcribes it if there is no text."""
        audio, length = await asyncio.to_thread(_decode_agent_audio, audio)
        said, seconds = turn.said, None
        if not said:
            said, seconds = await self._recognize("agent", audio)
        heard = said
        if self.two_way and not self.channel.perfect:
            seed = derive_seed(self.seed, index)
            audio = await self.speech.pass_through(audio, length, self.channel, seed)
            heard, seconds = await self._recognize("agent", audio)
        sent = Transmission(heard, audio, length / RATE, asr_seconds=seconds)
        update = {"said": said, "heard_source": self._heard_source(turn)}
        if not turn.said:
            update |= {"said_source": "recognizer", "heard_source": "recognizer"}
        return self._with_transmission(turn.model_copy(update=update), sent)

    async def synthesize(
        self, speaker: Party, text: str, pauses: Iterator[float] | None = None
    ) -> Samples:
        """Speaks a text in a party's voice, with no channel and no silence at either end."""
        sent = await self._speak(
            partial(self.speech.speak, pauses=pauses), speaker, text, None, self.seed
        )
        return await asyncio.to_thread(_as_clip, sent.audio or b"")

    async def decode_agents_audio(self, audio: bytes) -> Samples:
        """Returns an agent's own audio as a clip like those of `synthesize`."""
        flac, _ = await asyncio.to_thread(_decode_agent_audio, audio)
        return await asyncio.to_thread(_as_clip, flac)

    async def open_channel(self, speaker: Party) -> ChannelStream | None:
        """The channel's effects on this party's frames, or None if there are none."""
        if not self.is_recognized(speaker):
            return None
        level = self.speaker.level if self.speaker and speaker == "caller" else 0.0
        noises = await self.speech.noise_recordings(self.channel)
        seed = derive_seed(self.seed, speaker)
        return await asyncio.to_thread(ChannelStream, self.channel, seed, noises, level)

    async def transcribe(self, speaker: Party, samples: Samples, said: str = "") -> str:
        """Returns the words in a party's audio. `said` only speeds this up."""
        audio = await asyncio.to_thread(encode, samples)
        heard, _ = await self._recognize(speaker, audio, said)
        return heard

    def agents_language(self, text: str) -> str:
        """The language in which the agent's text is spoken."""
        return spoken_language(text, "agent", self.language)

    def is_recognized(self, speaker: Party) -> bool:
        """Whether the other party gets this party's words from the recogniser, or exactly."""
        return (speaker == "caller" or self.two_way) and not self.channel.perfect

    def with_habits(self, text: str, index: int, pauses: float = 0) -> str:
        """The words that the caller says aloud for the text of the turn with this index.

        `pauses` is the chance of a pause within a number, unless the speaker has that habit.
        """
        habits = self.speaker.habits if self.speaker else Habits()
        return with_habits(text, habits, derive_seed(self.seed, index), pauses, self.language)

    def add_recording(self, audio: bytes) -> str:
        """Keeps FLAC audio for storing, and returns its path."""
        digest = hashlib.sha256(audio).hexdigest()
        path = f"audio/{digest[:2]}/{digest[2:24]}.flac"
        self.recordings[path] = audio
        return path

    def _with_habits(self, turn: Turn, index: int) -> Turn:
        if turn.speaker != "caller":
            return turn
        return turn.spoken_as(self.with_habits(turn.said, index))

    def _heard_source(self, turn: Turn) -> TextSource:
        """Where the turn's `heard` text comes from: the recogniser, or the speaker's own words."""
        return "recognizer" if self.is_recognized(turn.speaker) else "speaker"

    async def _recognize(
        self, speaker: Party, audio: bytes, said: str = ""
    ) -> tuple[str, float | None]:
        """Transcribes FLAC audio. Also returns the seconds that it took, if known."""
        languages = or_english(self.language) if speaker == "agent" else (self.language,)
        with self._meter.counting():
            return await self.speech.recognize(
                audio, self.recognizer, speaker=speaker, said=said, languages=languages
            )

    async def _send(
        self, send: Callable[..., Awaitable[Transmission]], turn: Turn, index: int
    ) -> Transmission:
        channel = self.channel if turn.speaker == "caller" or self.two_way else None
        seed = derive_seed(self.seed, index)
        return await self._speak(send, turn.speaker, turn.voiced, channel, seed)

    async def _speak(
        self,
        send: Callable[..., Awaitable[Transmission]],
        speaker: Party,
        text: str,
        channel: Channel | None,
        seed: int,
    ) -> Transmission:
        from_caller = speaker == "caller"
        with self._meter.counting():
            return await send(
                text,
                channel,
                seed=seed,
                speaker=speaker,
                voice=self.persona.voice if from_caller else None,
                rate=self.persona.rate if from_caller else 1.0,
                as_speaker=self.speaker if from_caller else None,
                language=self.language,
            )

    def _with_transmission(self, turn: Turn, sent: Transmission) -> Turn:
        """Returns a copy of the turn with the heard text, the audio and the timings filled in."""
        timings = {"tts": sent.tts_seconds, "asr": sent.asr_seconds}
        return turn.model_copy(
            update={
                "heard": sent.heard,
                "audio": self.add_recording(sent.audio) if sent.audio else None,
                "audio_seconds": sent.seconds,
                "latency": turn.latency.model_copy(update=timings),
            }
        )


def _as_clip(flac: bytes) -> Samples:
    return trimmed(decode(flac))


def _as_wav(flac: bytes) -> bytes:
    return encode(decode(flac), "WAV")


def _decode_agent_audio(audio: bytes) -> tuple[bytes, int]:
    """Returns the audio as FLAC at the volume of synthesised speech, and its length in samples."""
    try:
        samples = decode(audio, max_seconds=_MAX_AUDIO_SECONDS)
    except ValueError as error:
        raise ParticipantError(f"the reply's audio is {error}") from error
    if not len(samples):
        raise ParticipantError("the reply's audio is empty")
    return encode_at_speech_level(samples), len(samples)
