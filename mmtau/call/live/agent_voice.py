"""Plays a deployed agent's audio, and finds its speeches in what is played.

A *speech* runs from a first sound to the last one before a long pause. It makes no difference
whether the agent sends silence between its speeches, or nothing.
"""

import math
from collections import deque
from collections.abc import Callable

from mmtau.audio.sound import Samples, amplitude, fit
from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import FRAME_MS, SILENCE
from mmtau.call.duplex.call import BETWEEN_WORDS_MS
from mmtau.call.duplex.player import Player
from mmtau.call.duplex.recorder import EventRecorder
from mmtau.call.live.agent_speech import AgentSpeech
from mmtau.call.live.agent_words import AgentWords
from mmtau.call.live.clock import WallClock
from mmtau.call.live.playback_queue import PlaybackQueue
from mmtau.records.events import PlaybackCleared, SpeechEnded, SpeechStarted, TranscriptReceived
from mmtau.records.turns import LONGEST_PAUSE_MS, REACTION_MS

# All of these are assumptions.
# A sound is well above the agent's background, and the threshold for it stays within these bounds.
_ABOVE_BACKGROUND = amplitude(10)
_LOWEST_THRESHOLD, _HIGHEST_THRESHOLD = amplitude(-50), amplitude(-36)
_BACKGROUND_FRAMES = 3000 // FRAME_MS
_FRAMES_TO_START = 3  # A shorter sound is a click.
_LEAD_IN_FRAMES = 200 // FRAME_MS
_SILENCE_AFTER_CLEAR_MS = 200
_SILENCE_AFTER_BREAK_MS = 400
_LONGEST_KNOWN_PAUSE_MS = 2000
_MOST_PILED_UP_MS = 300


class AgentVoice:
    """The agent's side of the line. An endpoint gives it the audio that arrives."""

    def __init__(
        self, clock: WallClock, recorder: EventRecorder, words: AgentWords, caller: Player
    ) -> None:
        self._clock, self._recorder, self._words, self._caller = clock, recorder, words, caller
        self.use(Codec())
        self.current: AgentSpeech | None = None
        """The speech that is going on. It is known to be over only after a pause."""
        self.last: AgentSpeech | None = None
        self.talk_ms = 0
        self.has_sent_audio = False
        self._levels = deque[float](maxlen=_BACKGROUND_FRAMES)
        self._lead_in = deque[Samples](maxlen=_LEAD_IN_FRAMES)
        self._audible_in_a_row = 0
        self._last_arrival_ms = 0

    def use(self, codec: Codec) -> None:
        """Sets the audio's format, before any is added."""
        self._codec, self._queue = codec, PlaybackQueue(codec)

    def add(self, audio: bytes, item: str = "") -> None:
        """Queues encoded audio of any length. `item` names the reply that it is part of."""
        self._queue.add(audio, item)
        self.has_sent_audio |= bool(audio)
        self._last_arrival_ms = self._clock.now_ms
        if item:
            self._words.add_audio(item, audio)

    def set_words(self, item: str, text: str) -> None:
        """Gives the agent's own transcript of an item, once all of its audio has been added."""
        self._words.set_words(item, text, self._codec)

    def mark(self, callback: Callable[[], object]) -> None:
        """Calls back when all that is queued now has been played or cleared."""
        self._queue.mark(callback)

    def clear(self) -> dict[str, int]:
        """Empties the queue. Returns how many ms were played of each item that lost audio."""
        # Some agents clear whenever the caller speaks, even if they have finished.
        if self.current and (self._is_sounding or self._has_sound_queued()):
            self.current.clear(self._clock.now_ms)
        return self._queue.clear()

    def played_ms(self, item: str) -> int:
        return self._queue.played_ms(item)

    @property
    def queued_ms(self) -> int:
        return self._queue.queued_ms

    @property
    def last_sound_ms(self) -> int:
        """When its latest sound ended, or 0 if it has made none."""
        latest = self.current or self.last
        return latest.end_ms if latest else 0

    def next_frame(self) -> Samples:
        """Returns the frame that starts now."""
        if self.current and self._is_over(self.current):
            self.current.was_cleared |= self._broke_off(self.current)
            self._end(self.current)
        self._skip_piled_up_silence()
        audio, items = self._queue.take_frame()
        frame, level = SILENCE, 0.0
        if not self._codec.is_silence(audio):
            samples = self._codec.samples(audio)
            frame, level = self._codec.to_frame(samples), _level(samples)
        if self.has_sent_audio:
            self._levels.append(level)
        is_audible = self._is_audible(level)
        self._audible_in_a_row = self._audible_in_a_row + 1 if is_audible else 0
        if not self.current and self._audible_in_a_row == _FRAMES_TO_START:
            self._start()
        if speech := self.current:
            self.talk_ms += FRAME_MS
            if is_audible:
                speech.add_sound(frame, level, end_ms=self._clock.now_ms + FRAME_MS)
            else:
                speech.add_pause(frame, was_sent=bool(audio))
            self._words.follow(speech, {item: self.played_ms(item) for item in items})
        else:
            self._lead_in.append(frame)
        return frame

    def stop(self, *, by_itself: bool = False) -> None:
        """Ends the speech, as the call ends. `by_itself` says that the agent hung up."""
        if self.current:
            has_more = self._has_sound_queued() and self.queued_ms > BETWEEN_WORDS_MS
            self.current.was_cleared |= has_more or (self._is_sounding and not by_itself)
            self._end(self.current)

    @property
    def _is_sounding(self) -> bool:
        return self._clock.now_ms - self.last_sound_ms <= BETWEEN_WORDS_MS

    def _is_audible(self, level: float) -> bool:
        if level <= _LOWEST_THRESHOLD:
            return False
        if level > _HIGHEST_THRESHOLD or not self._levels:
            return True
        # The background is the level that a tenth of the recent frames stay under.
        background = sorted(self._levels)[len(self._levels) // 10]
        return level > background * _ABOVE_BACKGROUND

    def _has_sound_queued(self, within_ms: int = _LONGEST_KNOWN_PAUSE_MS) -> bool:
        audio = self._queue.peek(within_ms)
        if self._codec.is_silence(audio):
            return False
        samples = self._codec.samples(audio)
        size = self._codec.rate * FRAME_MS // 1000
        frames = fit(samples, math.ceil(len(samples) / size) * size).reshape(-1, size)
        return self._is_audible(float(frames.std(axis=1).max(initial=0)))

    def _skip_piled_up_silence(self) -> None:
        """A hiccup leaves a steady stream behind for good, which would delay every answer."""
        is_behind = FRAME_MS < self.queued_ms <= _MOST_PILED_UP_MS
        if is_behind and not self._audible_in_a_row and not self._has_sound_queued():
            self._queue.take_frame()

    def _is_over(self, speech: AgentSpeech) -> bool:
        pause_ms = self._clock.now_ms - speech.end_ms
        if speech.was_cleared:
            return pause_ms >= _SILENCE_AFTER_CLEAR_MS
        if pause_ms < LONGEST_PAUSE_MS:
            return pause_ms >= _SILENCE_AFTER_BREAK_MS and self._is_about_to_answer(speech)
        # A longer pause is still one if more is queued. Under the caller's interruption it is too,
        # or an agent that only paused between sentences would seem to have stopped and cut in.
        own = self._caller.current
        is_interrupted = own is not None and own.utterance.is_turn and own.start_ms < speech.end_ms
        left_ms = _LONGEST_KNOWN_PAUSE_MS - pause_ms
        return left_ms <= 0 or not (is_interrupted or self._has_sound_queued(left_ms))

    def _is_about_to_answer(self, speech: AgentSpeech) -> bool:
        """Whether it broke off for a turn that has ended, so that its next sound is an answer."""
        last = self._caller.last
        if self._caller.current or not (last and last.utterance.is_turn):
            return False
        return self._broke_off(speech) and speech.ends_abruptly and not self._has_sound_queued()

    def _broke_off(self, speech: AgentSpeech) -> bool:
        """Whether it stopped for the caller in mid-sound. Not every agent clears to stop."""
        for own in filter(None, [self._caller.current, self._caller.last]):
            is_near = own.start_ms < speech.end_ms <= own.end_ms + REACTION_MS
            could_react = speech.start_ms < own.start_ms < self._last_arrival_ms
            if is_near and could_react:
                # A stop at any other sound is a fault, so it needs the stronger sign.
                return speech.ends_quickly if own.utterance.is_turn else speech.ends_abruptly
        return False

    def _start(self) -> None:
        start_ms = self._clock.now_ms - (_FRAMES_TO_START - 1) * FRAME_MS
        seq = self._recorder.add(SpeechStarted, at_ms=start_ms, speaker="agent")
        self.current = AgentSpeech(seq, start_ms, start_ms, frames=list(self._lead_in))
        self._lead_in.clear()

    def _end(self, speech: AgentSpeech) -> None:
        self.current, self.last = None, speech
        # Its words are filled in when they are known.
        speech.ended = self._recorder.add(
            SpeechEnded,
            at_ms=speech.end_ms,
            speech=speech.speech,
            text="",
            source="unknown",
            audio_seconds=(speech.end_ms - speech.start_ms) / 1000,
        )
        speech.transcript = self._recorder.add(TranscriptReceived, speech=speech.speech, text="")
        if speech.was_cleared:
            unplayed = self._words.unplayed(speech)
            self._recorder.add(
                PlaybackCleared, at_ms=speech.end_ms, speech=speech.speech, unplayed=unplayed
            )
        self._words.finish(speech)


def _level(samples: Samples) -> float:
    """The standard deviation, which leaves out any offset. numpy's own is ten times as slow."""
    count = max(len(samples), 1)
    mean_square, mean = float(samples @ samples) / count, float(samples.sum()) / count
    return math.sqrt(max(mean_square - mean**2, 0))
