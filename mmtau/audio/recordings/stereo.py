"""Reads and writes a recording a few seconds at a time, so that its length costs no memory."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
import soxr

from mmtau.audio.file_formats import stream_samples
from mmtau.audio.sound import RATE, Samples, to_pcm
from mmtau.errors import InputError

Progress = Callable[[float], None]
"""Is told what share of some work is done, from 0 to 1."""

MAX_HOURS = 4
MAX_GIGABYTES = 2

BLOCK = 8 * RATE
"""The samples in a block. It is a whole number of every kind of frame."""
_LOWEST_RATE = 4_000
_EMPTY = "the audio file is empty"


def read_blocks(path: Path, on_progress: Progress = lambda _: None) -> Generator[Samples]:
    """Yields a file's audio at 16 kHz, with a column for each channel. The last block is shorter.

    Raises InputError if the file is unreadable, damaged, empty or over a limit.
    """
    try:
        refuse_if_too_large(path)
        size = path.stat().st_size
        if not size:
            raise ValueError(_EMPTY)
        with path.open("rb") as file, closing(_resampled(file)) as pieces:
            for block in _in_blocks(pieces):
                yield block
                on_progress(file.tell() / size)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def refuse_if_too_large(path: Path) -> None:
    """Raises InputError for a file over the limit of size, without reading it."""
    if path.stat().st_size > MAX_GIGABYTES << 30:
        raise InputError(f"{path}: larger than the limit of {MAX_GIGABYTES} GB")


def with_silences(blocks: Iterable[Samples], spans: Sequence[tuple[int, int]]) -> Iterator[Samples]:
    """Sets every channel to zero from each span's start to its end, in milliseconds."""
    offset = 0
    for block in blocks:
        for span in spans:
            start, end = (max(0, time * RATE // 1000 - offset) for time in span)
            block[start:end] = 0
        offset += len(block)
        yield block


def write_flac(blocks: Iterable[Samples], path: Path) -> None:
    """Writes blocks of two channels to a FLAC file. Raises OSError if it can't."""
    try:
        with soundfile.SoundFile(path, "w", RATE, channels=2, format="FLAC") as file:
            for block in blocks:
                file.write(to_pcm(block))
    except soundfile.LibsndfileError as error:
        raise OSError(0, error.error_string) from error


def _resampled(file: BinaryIO) -> Generator[Samples]:
    resampler, seconds = None, 0.0
    with closing(stream_samples(file, max_seconds=None)) as pieces:
        for samples, rate, declared_seconds in pieces:
            seconds += len(samples) / rate
            if max(seconds, declared_seconds) > MAX_HOURS * 3600:
                raise ValueError(f"longer than the limit of {MAX_HOURS} hours")
            if rate < _LOWEST_RATE:
                raise ValueError(f"its sample rate of {rate} Hz is too low for speech")
            resampler = resampler or soxr.ResampleStream(rate, RATE, samples.shape[1])
            yield resampler.resample_chunk(samples)
    if resampler is None:
        raise ValueError(_EMPTY)
    yield resampler.resample_chunk(samples[:0], last=True)


def _in_blocks(pieces: Iterable[Samples]) -> Iterator[Samples]:
    waiting: list[Samples] = []
    length = 0
    for piece in pieces:
        waiting.append(piece)
        length += len(piece)
        while length >= BLOCK:
            joined = np.concatenate(waiting)
            yield joined[:BLOCK]
            waiting, length = [joined[BLOCK:]], length - BLOCK
    if length:
        yield np.concatenate(waiting)
