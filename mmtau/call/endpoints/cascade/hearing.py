"""The cascade's ears: voice detection and recognition, and the record of what was heard."""

from collections.abc import Callable

from mmtau.audio.sound import Samples
from mmtau.audio.streaming.dtmf import GAP_MS, KeyDetector
from mmtau.audio.streaming.vad import VoiceDetector
from mmtau.call.caller_habits.keypad import keypad_text
from mmtau.call.duplex.call import VirtualCall
from mmtau.call.duplex.player import Playback
from mmtau.call.endpoints.cascade.endpointing import MAX_SEGMENT_MS, Segment
from mmtau.records.events import SpeechEnded, SpeechStarted, TranscriptReceived

# Longer than a segment can wait for its transcript, at any settings.
_REMEMBERED_MS = 3 * MAX_SEGMENT_MS


class Hearing:
    """Detects and transcribes the caller's speech.

    On a perfect channel it needs no model: it knows which frames and words the caller played.
    """

    def __init__(self, call: VirtualCall) -> None:
        """It may load the detector's model, so call it in a thread."""
        self._call = call
        self._is_perfect = not call.speech.is_recognized("caller")
        self._detect: Callable[[Samples], bool] = self._caller_made_a_sound
        if not self._is_perfect:
            self._detect = VoiceDetector()
        self._detect_key = KeyDetector()
        self.keys = ""
        """The keys whose tones have been detected, and that no transcript has yet."""
        self._recent: list[Playback] = []
        self._unheard: set[int] = set()
        """The caller's speeches that have no transcript, by their `seq`."""

    def has_voice(self, frame: Samples) -> bool:
        """Takes every frame in turn, and says whether it has a voice or the tones of a key."""
        self._follow_caller()
        latest = self._recent[-1] if self._recent else None
        # Keys are listened for only while some are pressed, so speech is never taken for one.
        if latest and latest.utterance.kind == "keys" and self._is_pressing(latest):
            self.keys += self._detect_key(frame) or ""
            return self._detect_key.held is not None
        return self._detect(frame)

    async def transcribe(self, segment: Segment) -> str:
        """Returns the segment's words and keys, and records them with the caller's speech."""
        overlapping = [each for each in self._recent if _overlap_ms(each, segment) > 0]
        spoken = [each for each in overlapping if each.utterance.kind != "keys"]
        keyed = [each for each in overlapping if each.utterance.kind == "keys"]
        if not keyed:
            return await self._words(segment, spoken)
        words = ""
        if spoken:
            words = await self._words(segment.until(keyed[0].start_ms), spoken)
        keys, self.keys = self.keys, ""
        self._record(keyed[-1].speech, keys)
        return f"{words} {keypad_text(keys) if keys else ''}".strip()

    def finish(self) -> None:
        """Records that the agent got no words from the speech that was never transcribed."""
        self._follow_caller()
        for speech in sorted(self._unheard):
            self._record(speech, "")

    async def _words(self, segment: Segment, overlapping: list[Playback]) -> str:
        said = [each.words_between(segment.start_ms, segment.end_ms) for each in overlapping]
        if self._is_perfect:
            for playback, words in zip(overlapping, said, strict=True):
                self._record(playback.speech, words)
            return " ".join(filter(None, said))
        heard = await self._call.speech.transcribe("caller", segment.samples, " ".join(said))
        if overlapping:
            longest = max(overlapping, key=lambda each: _overlap_ms(each, segment))
            self._record(longest.speech, heard)
        elif heard:
            self._record(self._record_noise(segment), heard)
        return heard

    def _is_pressing(self, keys: Playback) -> bool:
        """Whether the tones are still playing, or could still be on their way."""
        return self._call.clock.now_ms <= keys.end_ms + GAP_MS

    def _follow_caller(self) -> None:
        latest = self._call.caller.current or self._call.caller.last
        if latest and latest not in self._recent[-1:]:
            since_ms = self._call.clock.now_ms - _REMEMBERED_MS
            self._recent = [each for each in self._recent if each.end_ms > since_ms] + [latest]
            self._unheard.add(latest.speech)

    def _caller_made_a_sound(self, frame: Samples) -> bool:
        return self._call.caller.last_sound_ms == self._call.clock.now_ms

    def _record(self, speech: int, heard: str) -> None:
        source = "speaker" if self._is_perfect else "recognizer"
        self._call.recorder.add(TranscriptReceived, speech=speech, text=heard, source=source)
        self._unheard.discard(speech)

    def _record_noise(self, segment: Segment) -> int:
        """Records noise in which words were recognised, as an aside in which nothing was said."""
        add = self._call.recorder.add
        speech = add(SpeechStarted, at_ms=segment.start_ms, speaker="caller", kind="aside")
        add(SpeechEnded, at_ms=segment.end_ms, speech=speech, text="")
        return speech


def _overlap_ms(playback: Playback, segment: Segment) -> int:
    return min(playback.end_ms, segment.end_ms) - max(playback.start_ms, segment.start_ms)
