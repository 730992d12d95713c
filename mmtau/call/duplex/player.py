"""Plays one party's utterances frame by frame, and records what was played."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mmtau.audio.sound import FRAME, Samples
from mmtau.audio.streaming.frames import FRAME_MS, SILENCE
from mmtau.call.context import Interruption
from mmtau.call.duplex.clock import Clock
from mmtau.call.duplex.recorder import EventRecorder
from mmtau.call.duplex.utterance import Utterance
from mmtau.records import Party
from mmtau.records.events import KeysPressed, PlaybackCleared, SpeechEnded, SpeechStarted


@dataclass(eq=False)
class Playback:
    """An utterance that is playing, or was played."""

    utterance: Utterance
    speech: int
    """The `seq` of its `SpeechStarted` or `KeysPressed`."""
    start_ms: int
    end_ms: int
    """When its last sound so far ended."""
    said: str = ""
    """The text that was played. It is set when the playback ends."""
    was_cleared: bool = False

    @property
    def words_so_far(self) -> str:
        played, _ = self.utterance.split(self.end_ms - self.start_ms)
        return played

    async def words(self) -> str:
        return self.said

    def words_between(self, from_ms: int, to_ms: int) -> str:
        """The words that were played between these times of the call."""
        to_ms = min(to_ms, self.end_ms)
        return self.utterance.words_between(from_ms - self.start_ms, to_ms - self.start_ms)


class Player:
    """One party's voice. It plays one utterance at a time, and is silent in between."""

    def __init__(self, speaker: Party, clock: Clock, recorder: EventRecorder) -> None:
        self._speaker, self._clock, self._recorder = speaker, clock, recorder
        self.current: Playback | None = None
        """What it is playing now. A pause inside an utterance is part of it."""
        self.last: Playback | None = None
        """What it played before that."""
        self.talk_ms = 0
        """How long it has played in this call."""
        self._next_frame = 0

    @property
    def last_sound_ms(self) -> int:
        """When its latest sound ended, or 0 if it has made none."""
        latest = self.current or self.last
        return latest.end_ms if latest else 0

    def play(self, utterance: Utterance) -> None:
        """Starts an utterance with the next frame. One that has no sound is skipped."""
        assert self.current is None
        if not utterance.duration_ms:
            return
        at_ms = self._clock.next_frame_ms
        self.current = Playback(utterance, self._record_start(utterance, at_ms), at_ms, at_ms)
        self._next_frame = 0

    @property
    def is_about_to_start(self) -> bool:
        return self.current is not None and self._next_frame == 0

    def postpone(self) -> None:
        """Moves an utterance that is about to start to the following frame."""
        assert self.current
        self.current.start_ms = self.current.end_ms = self._clock.now_ms + FRAME_MS
        self._recorder.amend(self.current.speech, at_ms=self.current.start_ms)

    def next_frame(self) -> Samples:
        """Returns the frame that starts now."""
        playback = self.current
        if playback is None:
            return SILENCE
        utterance, index = playback.utterance, self._next_frame
        self._next_frame += 1
        self.talk_ms += FRAME_MS
        is_last = self._next_frame * FRAME_MS == utterance.duration_ms
        if is_last or utterance.audible[index]:
            playback.end_ms = self._clock.now_ms + FRAME_MS
        if is_last:
            self._end(playback, utterance.text, utterance.spoken)
        return np.asarray(utterance.clip[index * FRAME : (index + 1) * FRAME])

    def stop(self) -> Interruption | None:
        """Drops the rest of the utterance. Returns what was played of it, or None if silent."""
        playback = self.current
        if playback is None:
            return None
        played, unplayed = playback.utterance.split(playback.end_ms - playback.start_ms)
        playback.was_cleared = True
        self._end(playback, played)
        self._recorder.add(PlaybackCleared, speech=playback.speech, unplayed=unplayed)
        return Interruption(played, unplayed)

    def _record_start(self, utterance: Utterance, at_ms: int) -> int:
        add = partial(self._recorder.add, at_ms=at_ms, speaker=self._speaker)
        if utterance.kind == "keys":
            return add(KeysPressed, keys=utterance.text, duration_ms=utterance.duration_ms)
        return add(
            SpeechStarted,
            kind=utterance.kind,
            is_prompt=utterance.is_prompt,
            reply_seconds=utterance.reply_seconds,
        )

    def _end(self, playback: Playback, said: str, spoken: str | None = None) -> None:
        playback.said = said
        self.current, self.last = None, playback
        if playback.utterance.kind == "keys":
            return
        self._recorder.add(
            SpeechEnded,
            at_ms=playback.end_ms,
            speech=playback.speech,
            text=said,
            spoken=spoken,
            source=playback.utterance.source,
            audio_seconds=(playback.end_ms - playback.start_ms) / 1000,
        )
