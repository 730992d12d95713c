"""Holds a deployed agent's audio from when it arrives, at any speed, until it is played.

An *item* is a named piece of audio, such as one reply. A *mark* is a callback at a place in the
queue.
"""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass

from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import FRAME_MS
from mmtau.call.context import ParticipantError

MAX_QUEUED_MINUTES = 10  # As much as Twilio holds.
MAX_MARKS_AND_ITEMS = 50_000
_FRAMES_TO_AWAIT_THE_REST = 2


@dataclass
class _Stretch:
    """Audio of one item that lies together in the queue."""

    item: str
    unplayed_bytes: int


class PlaybackQueue:
    """Encoded audio, with the marks that wait in it."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._audio = bytearray()
        self._stretches = deque[_Stretch]()
        self._marks = deque[tuple[int, Callable[[], object]]]()
        """Each with the number of bytes that will have been taken when it is reached."""
        self._taken_bytes = 0
        self._played_bytes = Counter[str]()
        self._frames_without_audio = 0

    @property
    def queued_ms(self) -> int:
        return len(self._audio) // self._codec.bytes_per_ms

    def played_ms(self, item: str) -> int:
        return self._played_bytes[item] // self._codec.bytes_per_ms

    def add(self, audio: bytes, item: str) -> None:
        """Queues audio. A flood of it raises `ParticipantError`."""
        if not audio:
            return
        if self.queued_ms + len(audio) // self._codec.bytes_per_ms > MAX_QUEUED_MINUTES * 60_000:
            raise ParticipantError(
                f"it flooded the call with over {MAX_QUEUED_MINUTES} minutes of unplayed audio"
            )
        if not self._stretches or self._stretches[-1].item != item:
            self._check_count()
            self._stretches.append(_Stretch(item, 0))
        self._stretches[-1].unplayed_bytes += len(audio)
        self._audio += audio
        self._frames_without_audio = 0

    def mark(self, callback: Callable[[], object]) -> None:
        if not self._audio and not self._marks:
            callback()
            return
        self._check_count()
        self._marks.append((self._taken_bytes + len(self._audio), callback))

    def clear(self) -> dict[str, int]:
        """Empties the queue. Returns how many ms were played of each item that lost audio."""
        cut = {stretch.item: self.played_ms(stretch.item) for stretch in self._stretches}
        self._taken_bytes += len(self._audio)
        self._audio.clear()
        self._stretches.clear()
        self._call_marks_reached()
        return cut

    def peek(self, ms: int) -> bytes:
        """The start of the queue."""
        return bytes(self._audio[: ms * self._codec.bytes_per_ms])

    def take_frame(self) -> tuple[bytes, set[str]]:
        """Returns the audio to play now, which may be none, and the items that it belongs to."""
        self._call_marks_reached()
        size = FRAME_MS * self._codec.bytes_per_ms
        self._frames_without_audio += 1
        if len(self._audio) < size and self._frames_without_audio <= _FRAMES_TO_AWAIT_THE_REST:
            return b"", set()
        audio = bytes(self._audio[:size])
        del self._audio[:size]
        self._taken_bytes += len(audio)
        return audio, self._count_as_played(len(audio))

    def _count_as_played(self, size: int) -> set[str]:
        items = set()
        while size:
            stretch = self._stretches[0]
            played = min(size, stretch.unplayed_bytes)
            self._played_bytes[stretch.item] += played
            stretch.unplayed_bytes -= played
            size -= played
            items.add(stretch.item)
            if not stretch.unplayed_bytes:
                self._stretches.popleft()
        return items

    def _call_marks_reached(self) -> None:
        while self._marks and self._marks[0][0] <= self._taken_bytes:
            _, callback = self._marks.popleft()
            callback()

    def _check_count(self) -> None:
        if len(self._marks) + len(self._stretches) >= MAX_MARKS_AND_ITEMS:
            raise ParticipantError(
                f"it flooded the call with over {MAX_MARKS_AND_ITEMS:,} marks and items"
            )
