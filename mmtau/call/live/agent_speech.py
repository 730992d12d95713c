"""One speech of a deployed agent's. Its sound is known at once, and its words only later."""

import asyncio
from dataclasses import dataclass, field
from statistics import fmean

from mmtau.audio.sound import Samples, amplitude
from mmtau.audio.streaming.frames import FRAME_MS

_LONGEST_HICCUP_MS = 100
# Speech that ends by itself dies away slowly. For a number of its last frames, this is the level
# that they then stay under, relative to its mean. benchmarks/agents_stops.py tests these.
_DYING_AWAY = {2: amplitude(-9), 4: amplitude(-3)}
_LONGEST_SOUND_AFTER_CLEAR_MS = 300  # Audio that was on its way, or a fade.


@dataclass(eq=False)
class AgentSpeech:
    """A speech that is playing, or was played."""

    speech: int
    """The `seq` of its `SpeechStarted`."""
    start_ms: int
    end_ms: int
    """When its last sound so far ended."""
    frames: list[Samples]
    ended: int = -1
    """The `seq` of its `SpeechEnded`, once there is one."""
    transcript: int = -1
    """The `seq` of its `TranscriptReceived`, which has what the caller heard."""
    was_cleared: bool = False
    words_so_far: str = ""
    """What the caller has made out. It lags behind the sound."""
    pause_ms: int = 0
    """How long it has now been silent."""
    _cleared_at_ms: int = 0
    _levels: list[float] = field(default_factory=list)
    _words: asyncio.Future[str] = field(default_factory=asyncio.Future)

    @property
    def ends_abruptly(self) -> bool:
        """Whether it broke off at full level. The last frame may hold only part of a sound."""
        return self._is_loud_in_last(2)

    @property
    def ends_quickly(self) -> bool:
        """Whether it broke off, or faded faster than a sentence does at its end."""
        return any(map(self._is_loud_in_last, _DYING_AWAY))

    def clear(self, now_ms: int) -> None:
        self.was_cleared, self._cleared_at_ms = True, now_ms

    def add_sound(self, frame: Samples, level: float, end_ms: int) -> None:
        self.frames.append(frame)
        self._levels.append(level)
        self.end_ms, self.pause_ms = end_ms, 0
        if end_ms - self._cleared_at_ms > _LONGEST_SOUND_AFTER_CLEAR_MS:
            self.was_cleared = False  # An agent that talks on after a clear hasn't stopped.

    def add_pause(self, frame: Samples, *, was_sent: bool) -> None:
        self.pause_ms += FRAME_MS
        # Audio that came a little late would otherwise have a hole in mid-word.
        if was_sent or self.pause_ms > _LONGEST_HICCUP_MS:
            self.frames.append(frame)

    def set_words(self, words: str) -> None:
        if not self._words.done():
            self._words.set_result(words)

    async def words(self) -> str:
        """Waits for all the words of a speech that has ended."""
        return await asyncio.shield(self._words)

    def _is_loud_in_last(self, frames: int) -> bool:
        return max(self._levels[-frames:]) > _DYING_AWAY[frames] * fmean(self._levels)
