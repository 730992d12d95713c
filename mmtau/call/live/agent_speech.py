"""One speech of a deployed agent's. Its sound is known at once, and its words only later."""

import asyncio
from dataclasses import dataclass, field

from mmtau.audio.sound import Samples, amplitude
from mmtau.audio.streaming.frames import FRAME_MS

_LONGEST_HICCUP_MS = 100
# Speech that ends by itself fades to far below its mean level. An assumption.
_ABRUPT = amplitude(-9)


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
    _levels: list[float] = field(default_factory=list)
    _words: asyncio.Future[str] = field(default_factory=asyncio.Future)

    @property
    def ends_abruptly(self) -> bool:
        # The last frame may hold only the start of a sound.
        return max(self._levels[-2:]) > _ABRUPT * sum(self._levels) / len(self._levels)

    def add_sound(self, frame: Samples, level: float, end_ms: int) -> None:
        self.frames.append(frame)
        self._levels.append(level)
        self.end_ms, self.pause_ms = end_ms, 0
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
