"""Finds and recognises the speech on both channels of a recording.

The file is read twice: once to find the segments, and once to cut them out for the recogniser.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from mmtau.audio.recordings.segments import Segment, Voice, find_voices
from mmtau.audio.recordings.stereo import Progress, read_blocks
from mmtau.audio.recordings.tracks import STEP, STEP_MS, read_tracks
from mmtau.audio.sound import RATE, SPEECH_LEVEL, Samples, active_level, encode, fit, scaled

Recognize = Callable[[bytes], Awaitable[str]]
"""Returns the words in FLAC audio."""

_MARGIN_MS = 12 * STEP_MS  # A clip has this much sound before and after its speech.
_LONGEST_CLIP_MS = 28_000  # With its margins, a clip fits in Whisper's window.
_MAX_CLIPS_IN_PROGRESS = 16
_SHARE_OF_FINDING = 0.15  # Of the whole work. Recognition is the rest.


@dataclass(frozen=True)
class Recording:
    """A stereo file, and the speech that was found in its left and right channels."""

    path: Path
    voices: tuple[Voice, Voice]
    duration_ms: int


@dataclass(frozen=True)
class _Clip:
    """What the recogniser gets at once: a segment, or a part of a long one."""

    channel: int
    segment: Segment
    start_ms: int
    end_ms: int


async def find_speech(path: Path, on_progress: Progress = lambda _: None) -> Recording:
    """Raises InputError for a bad file, and `MonoError` if it has only one distinct channel."""
    cancelled = threading.Event()

    def after_block(share: float) -> None:
        if cancelled.is_set():
            raise asyncio.CancelledError
        on_progress(_SHARE_OF_FINDING * share)

    def find() -> Recording:
        left, right = read_tracks(path, after_block)
        return Recording(path, find_voices(left, right), len(left.power) * STEP_MS)

    try:
        return await asyncio.to_thread(find)
    finally:
        cancelled.set()


async def recognize_speech(
    recording: Recording,
    recognize: Recognize,
    on_progress: Progress = lambda _: None,
) -> tuple[dict[Segment, str], dict[Segment, str]]:
    """The words of each segment, on the left and on the right."""
    words: tuple[dict[Segment, str], dict[Segment, str]] = {}, {}
    for channel, voice in enumerate(recording.voices):
        words[channel].update({segment: segment.keys for segment in voice.segments})
    running = deque[tuple[_Clip, asyncio.Future[str]]]()

    async def finish_oldest() -> None:
        clip, task = running[0]
        so_far = words[clip.channel][clip.segment]
        words[clip.channel][clip.segment] = f"{so_far} {await task}".strip()
        running.popleft()
        share = clip.end_ms / recording.duration_ms
        on_progress(_SHARE_OF_FINDING + (1 - _SHARE_OF_FINDING) * share)

    clips = _cut_out(recording)
    try:
        while found := await asyncio.to_thread(next, clips, None):
            clip, audio = found
            running.append((clip, asyncio.ensure_future(recognize(audio))))
            if len(running) == _MAX_CLIPS_IN_PROGRESS:
                await finish_oldest()
        while running:
            await finish_oldest()
    finally:
        for _, task in running:
            task.cancel()
        await asyncio.gather(*(task for _, task in running), return_exceptions=True)
    return words


def _cut_out(recording: Recording) -> Iterator[tuple[_Clip, bytes]]:
    """Yields each clip with its audio, in the order in which they end."""
    clips = [*_clips(recording.voices[0], 0), *_clips(recording.voices[1], 1)]
    waiting = deque(sorted(clips, key=lambda clip: clip.end_ms))
    recent, read = np.zeros((0, 2), np.float32), 0
    for block in read_blocks(recording.path):
        recent = np.concatenate([recent[-_samples(_LONGEST_CLIP_MS + 2 * _MARGIN_MS) :], block])
        read += len(block)
        while waiting and _samples(waiting[0].end_ms) <= read:
            yield _with_audio(waiting.popleft(), recent, read, recording)
        if not waiting:
            return
    for clip in waiting:  # Their margins reach past the end of the file.
        yield _with_audio(clip, recent, read, recording)


def _with_audio(
    clip: _Clip, recent: Samples, read: int, recording: Recording
) -> tuple[_Clip, bytes]:
    """`recent` is the latest audio, and `read` the number of samples up to its end."""
    offset = read - len(recent)
    start, end = _samples(clip.start_ms), _samples(clip.end_ms)
    samples = recent[start - offset : end - offset, clip.channel]
    # The recogniser would write down an echo in the party's pauses as that party's words.
    only_echo = recording.voices[clip.channel].only_echo[start // STEP : end // STEP]
    samples = samples * fit(np.repeat(~only_echo, STEP).astype(np.float32), len(samples))
    return clip, encode(scaled(samples, SPEECH_LEVEL, active_level))


def _clips(voice: Voice, channel: int) -> Iterator[_Clip]:
    pauses = [after.start_ms - 2 * STEP_MS for after in voice.phrases[1:]]
    for segment in voice.segments:
        if not segment.keys:
            start, end = max(0, segment.start_ms - _MARGIN_MS), segment.end_ms + _MARGIN_MS
            for from_ms, to_ms in pairwise(_cuts(start, end, pauses)):
                yield _Clip(channel, segment, from_ms, to_ms)


def _cuts(start: int, end: int, pauses: Sequence[int]) -> list[int]:
    """The start, the times at which a long segment is cut, and the end. A cut prefers a pause."""
    cuts = [start]
    while end - cuts[-1] > _LONGEST_CLIP_MS + 2 * _MARGIN_MS:
        earliest, latest = cuts[-1] + _LONGEST_CLIP_MS // 3, cuts[-1] + _LONGEST_CLIP_MS
        cuts.append(max((at for at in pauses if earliest < at < latest), default=latest))
    return [*cuts, end]


def _samples(milliseconds: int) -> int:
    return milliseconds * RATE // 1000
