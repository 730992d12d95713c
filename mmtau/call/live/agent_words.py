"""Finds the words of a deployed agent's speeches: in its own transcript, or with the recogniser.

The recogniser hears each speech twice. The *first hearing* is made phrase by phrase during the
call, and is what the caller answers. The *second hearing* is made of the whole speech after the
call, and is recorded as what the agent said. Where the two differ, the words are in doubt.
"""

import asyncio
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mmtau.audio.sound import RATE, Samples, resample
from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import FRAME_MS, to_frames
from mmtau.call.duplex.recorder import EventRecorder
from mmtau.call.duplex.utterance import Utterance
from mmtau.call.live.agent_speech import AgentSpeech
from mmtau.call.live.clock import WallClock
from mmtau.call.session import MAX_REPLY_CHARACTERS
from mmtau.call.voice_transport import VoiceTransport
from mmtau.inputs.characters import storable

# A phrase ends at such a pause, once it is long enough for the recogniser to have some context.
_PHRASE_PAUSE_MS = 300
_SHORTEST_PHRASE_FRAMES = 2000 // FRAME_MS
_LONGEST_NOISE_MS = 500  # A longer sound without words is speech that wasn't understood.
_SLOWER = 1.06
_ITEMS_KEPT = 4
_MOST_BYTES_KEPT = 16 << 20
# Transcripts are kept for this much more audio than the call has had time to play. Any further
# speech goes to the recogniser, so that an agent can't fill the memory by queuing and clearing.
_MOST_TRANSCRIBED_AHEAD_MS = 600_000
_LEAST_MS_OF_AN_ITEM = 1000


@dataclass
class _Notes:
    """What is known so far of one speech's words."""

    speech: AgentSpeech
    items: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The part of each item that it played, in ms."""
    phrases: list[asyncio.Future[str]] = field(default_factory=list)
    frames_in_phrases: int = 0
    samples: Samples | None = None
    """Its whole audio, from its end until its second hearing."""
    first_hearing: str | None = None


class AgentWords:
    """Follows each speech, tells the caller its words, and puts them in the record."""

    def __init__(self, clock: WallClock, recorder: EventRecorder, speech: VoiceTransport) -> None:
        self._clock, self._recorder, self._speech = clock, recorder, speech
        self._notes: list[_Notes] = []
        self._awaiting_words: dict[str, bytearray] = {}
        self._items: dict[str, Utterance] = {}
        self._played_ms: dict[str, int] = {}
        """How much of each item the speeches that have ended played."""
        self._transcribed_ms = 0

    def add_audio(self, item: str, audio: bytes) -> None:
        kept = self._awaiting_words.setdefault(item, bytearray())
        if len(kept) <= _MOST_BYTES_KEPT:
            kept += audio
        if len(self._awaiting_words) > _ITEMS_KEPT:
            del self._awaiting_words[next(iter(self._awaiting_words))]

    def set_words(self, item: str, text: str, codec: Codec) -> None:
        audio = self._awaiting_words.pop(item, b"")
        text = storable(text).strip()
        total_ms = self._transcribed_ms + max(
            len(audio) // codec.bytes_per_ms, _LEAST_MS_OF_AN_ITEM
        )
        if total_ms > self._clock.now_ms + _MOST_TRANSCRIBED_AHEAD_MS:
            return
        if 0 < len(audio) <= _MOST_BYTES_KEPT and 0 < len(text) <= MAX_REPLY_CHARACTERS:
            self._transcribed_ms = total_ms
            self._clock.soon(partial(self._time_words, item, text, bytes(audio), codec))

    def follow(self, speech: AgentSpeech, played_ms: dict[str, int]) -> None:
        """Takes note of the speech's latest frame, given how much of its items is now played."""
        if not self._notes or self._notes[-1].speech is not speech:
            self._notes.append(_Notes(speech))
        notes = self._notes[-1]
        for item, to_ms in played_ms.items():
            # An item's last frame may be short.
            notes.items[item] = (self._played_ms.get(item, 0), to_ms + FRAME_MS - 1)
        new_frames = len(speech.frames) - notes.frames_in_phrases
        is_phrase = speech.pause_ms == _PHRASE_PAUSE_MS and new_frames >= _SHORTEST_PHRASE_FRAMES
        if is_phrase and "" in notes.items:
            self._hear_phrase(notes)
        # A caller that learns of a question in the pause after it has nothing to cut into.
        if not speech.pause_ms:
            speech.words_so_far = self._own_words(notes) or _heard_so_far(notes)

    def unplayed(self, speech: AgentSpeech) -> str:
        """The rest of the agent's own transcript of a speech that was cut off, if it gave one."""
        notes, rests = self._notes[-1], []
        assert notes.speech is speech
        for item, (_, to_ms) in notes.items.items():
            if utterance := self._items.get(item):
                rests.append(utterance.split(to_ms)[1])
        return " ".join(filter(None, rests))

    def finish(self, speech: AgentSpeech) -> None:
        """Starts finding the last words of a speech that has ended."""
        notes = self._notes[-1]
        self._played_ms |= {item: to_ms for item, (_, to_ms) in notes.items.items()}
        own_words = self._own_words(notes)
        if own_words is None:
            notes.samples = np.concatenate(speech.frames, dtype=np.float16)
            if len(speech.frames) - notes.frames_in_phrases > speech.pause_ms // FRAME_MS:
                self._hear_phrase(notes)
        else:
            for event in (speech.ended, speech.transcript):
                self._recorder.amend(event, text=own_words, source="speaker")
        speech.frames = []
        earlier = self._notes[-2].speech if len(self._notes) > 1 else None
        self._clock.soon(partial(self._tell_caller, notes, own_words, earlier))

    @property
    def uses_recognizer(self) -> bool:
        """Whether the agent gave no transcript of some speech."""
        return any(notes.phrases for notes in self._notes)

    async def hear_again(self) -> None:
        """Makes the second hearings. Call it on the main loop, once the call has ended."""
        for notes in self._notes:
            if notes.samples is None:
                continue
            samples, first = notes.samples.astype(np.float32), notes.first_hearing
            if first is None:
                first = await self._speech.transcribe("agent", samples)
            if notes.first_hearing is None or len(notes.phrases) == 1:
                samples = slowed(samples)
            second = await self._speech.transcribe("agent", samples, first)
            self._record(notes.speech, first, second)
            notes.samples = None

    async def _time_words(self, item: str, text: str, audio: bytes, codec: Codec) -> None:
        timing = asyncio.to_thread(self._timed_utterance, text, audio, codec)
        self._items[item] = await self._clock.offload(timing)

    def _timed_utterance(self, text: str, audio: bytes, codec: Codec) -> Utterance:
        clip = to_frames(resample(codec.samples(audio), codec.rate)).ravel()
        utterance = Utterance(text, clip, language=self._speech.agents_language(text))
        utterance.split(0)  # Works out the words' times, which is too slow for the frame thread.
        return utterance

    def _own_words(self, notes: _Notes) -> str | None:
        """What the speech played of the agent's own transcripts, or None if any is missing."""
        if not notes.items or not notes.items.keys() <= self._items.keys():
            return None
        parts = [self._items[item].words_between(*span) for item, span in notes.items.items()]
        return " ".join(filter(None, parts))

    def _hear_phrase(self, notes: _Notes) -> None:
        samples = np.concatenate(notes.speech.frames[notes.frames_in_phrases :])
        notes.frames_in_phrases = len(notes.speech.frames)
        phrase = asyncio.Future[str]()
        notes.phrases.append(phrase)

        async def hear() -> None:
            phrase.set_result(await self._clock.offload(self._speech.transcribe("agent", samples)))

        self._clock.soon(hear)

    async def _tell_caller(
        self, notes: _Notes, own_words: str | None, earlier: AgentSpeech | None
    ) -> None:
        speech, words = notes.speech, own_words
        if words is None:
            words = " ".join(filter(None, [await asyncio.shield(each) for each in notes.phrases]))
            notes.first_hearing = words
            self._record(speech, words, words)
            if not words and not _is_noise(speech):
                words = " "  # The caller then says that it didn't understand.
        if earlier:
            await earlier.words()
        speech.set_words(words)

    def _record(self, speech: AgentSpeech, first: str, second: str) -> None:
        source = "recognizer" if second or _is_noise(speech) else "unknown"
        self._recorder.amend(speech.ended, text=second, source=source)
        self._recorder.amend(speech.transcript, text=first)


def slowed(samples: Samples) -> Samples:
    """Audio for a second hearing. The very same audio would only give the same words again."""
    return resample(samples, RATE, RATE * _SLOWER)


def _is_noise(speech: AgentSpeech) -> bool:
    return speech.end_ms - speech.start_ms <= _LONGEST_NOISE_MS


def _heard_so_far(notes: _Notes) -> str:
    heard = []
    for phrase in notes.phrases:
        if not phrase.done():
            break
        heard.append(phrase.result())
    return " ".join(filter(None, heard))
