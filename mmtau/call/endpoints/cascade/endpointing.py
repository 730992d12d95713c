"""Endpointing: finding where each of the caller's turns begins and ends in a stream of frames."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from mmtau.audio.sound import FRAME, Samples
from mmtau.audio.streaming.frames import FRAME_MS

# The recogniser also gets this much audio on either side, since a detector misses soft edges.
_PADDING_FRAMES = 300 // FRAME_MS
MAX_SEGMENT_MS = 60_000
"""A segment ends here even if the voice goes on, so that its audio can't grow for ever."""


@dataclass(frozen=True, eq=False)
class Segment:
    """What the cascade takes for one turn. It may be part of one, a cough, or just noise."""

    start_ms: int
    end_ms: int
    voice_ms: int
    """Its length without its pauses."""
    samples: Samples

    def until(self, end_ms: int) -> "Segment":
        """The part of it before this time."""
        frames = _PADDING_FRAMES + (end_ms - self.start_ms) // FRAME_MS
        return replace(self, end_ms=end_ms, samples=self.samples[: frames * FRAME])


class Endpointer:
    """Opens a segment at the first voice, and closes it after `end_of_turn_ms` of silence."""

    def __init__(self, end_of_turn_ms: int) -> None:
        self._end_of_turn_ms = end_of_turn_ms
        self._recent = deque[Samples](maxlen=_PADDING_FRAMES)
        self._frames: list[Samples] = []
        self._start_ms = self._end_ms = 0
        self.voice_ms = 0
        """How much voice the open segment has so far, or 0 if none is open."""

    def hear(self, frame: Samples, has_voice: bool, now_ms: int) -> Segment | None:
        """Takes the frame that ends at `now_ms`, and returns the segment if that closed it."""
        if has_voice and not self.voice_ms:
            self._start_ms = now_ms - FRAME_MS
            self._frames = list(self._recent)
            self._recent.clear()
        if has_voice:
            self.voice_ms += FRAME_MS
            self._end_ms = now_ms
        if not self.voice_ms:
            self._recent.append(frame)
            return None
        self._frames.append(frame)
        silence_ms = now_ms - self._end_ms
        if silence_ms < self._end_of_turn_ms and now_ms - self._start_ms < MAX_SEGMENT_MS:
            return None
        return self._close(silence_ms // FRAME_MS)

    def _close(self, silent_frames: int) -> Segment:
        frames, voiced = self._frames, len(self._frames) - silent_frames
        samples = np.concatenate(frames[: voiced + _PADDING_FRAMES])
        segment = Segment(self._start_ms, self._end_ms, self.voice_ms, samples)
        self._recent.extend(frames[voiced:])
        self._frames, self.voice_ms = [], 0
        return segment
