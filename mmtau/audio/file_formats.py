"""Reads audio files of every supported format, through PyAV."""

import io
import re
from collections.abc import Generator, Iterator
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

FORMATS = "WAV, FLAC, MP3, Ogg, M4A or WebM"
"""The supported formats, as error messages name them."""

# The only formats that FFmpeg may read. The rest are blocked because some, such as playlists, can
# make it open other files and URLs.
_DEMUXERS = "wav,w64,aiff,au,caf,nistsphere,flac,mp3,ogg,mov,aac,matroska"
# A WAV file that declares at least this size is not treated as cut off. Programs that stream WAV
# declare about 2 or 4 GB, since they don't know the size yet.
_UNKNOWN_SIZE = 0x7FFF0000
_OGG_HEADER_BYTES = 27
# Lossy audio may be this much shorter than declared, because the encoder's padding isn't decoded.
_PADDING_SECONDS = 0.25
_HIGHEST_RATE = 192_000
_END_BYTES = 1 << 20
_MICROSECONDS = 1_000_000


class Piece(NamedTuple):
    """A few milliseconds of a file's audio."""

    samples: NDArray[np.float32]
    """It has a column for each channel."""
    rate: int
    declared_seconds: float
    """The whole track's length by the file's header, or 0 if that gives none."""


class _Ends(NamedTuple):
    """A file's first and last bytes, which show whether it is cut off."""

    head: bytes
    tail: bytes
    size: int

    @classmethod
    def of(cls, source: BinaryIO) -> Self:
        head = source.read(_END_BYTES)
        size = source.seek(0, io.SEEK_END)
        source.seek(max(0, size - _END_BYTES))
        tail = source.read()
        source.seek(0)
        return cls(head, tail, size)


def read_samples(audio: bytes, max_seconds: float | None) -> tuple[NDArray[np.float32], int]:
    """Returns a file's first audio track, mixed to mono, and its sample rate.

    Raises ValueError, with the cause, for a file that is damaged, too long or not audio.
    """
    pieces, rate = [np.zeros(0, np.float32)], 1
    for piece in stream_samples(io.BytesIO(audio), max_seconds):
        pieces.append(piece.samples.mean(axis=1))
        rate = piece.rate
    return np.concatenate(pieces), rate


def stream_samples(source: BinaryIO, max_seconds: float | None) -> Generator[Piece]:
    """Yields a file's first audio track piece by piece, so that its length costs no memory.

    It raises what `read_samples` does. A file that is cut off raises after its last piece.
    """
    import av  # It is slow to import, and a run in text doesn't need it.

    ends = _Ends.of(source)
    options = {"format_whitelist": _DEMUXERS}
    try:
        with av.open(source, "r", options=options, metadata_errors="ignore") as file:
            if not file.streams.audio:
                raise ValueError("a file with no audio track")
            declared = _declared_seconds(file, ends)
            to_floats = av.AudioResampler(format="flt")
            length, rate = 0, 1
            for frame in _frames(file):
                length, rate = length + frame.samples, frame.sample_rate
                # Checked while decoding, because hours of silence fit in a few kilobytes.
                if max_seconds is not None and length > max_seconds * min(rate, _HIGHEST_RATE):
                    raise ValueError(f"longer than {max_seconds:g} s")
                [floats] = to_floats.resample(frame)
                samples = np.asarray(floats.to_ndarray(), np.float32).reshape(floats.samples, -1)
                if not np.isfinite(samples).all():
                    raise ValueError("corrupt: some samples aren't numbers")
                yield Piece(samples, rate, declared)
            if _is_cut_off(file, length / rate, ends):
                raise ValueError("cut off or corrupt: part of the audio is missing")
    except (av.FFmpegError, OSError) as error:
        raise ValueError(f"corrupt, or not {FORMATS} audio") from error


def _frames(file: Any) -> Iterator[Any]:
    """Yields the decoded frames. A bad packet is an error only if good ones follow it.

    FFmpeg reports a bad packet at the end of some valid FLAC files, and in trailing tags.
    """
    import av

    failure = None
    for packet in file.demux(audio=0):
        try:
            frames = packet.decode()
        except av.InvalidDataError as error:
            failure = error
            continue
        if failure and frames:
            raise failure
        yield from frames


def _is_cut_off(file: Any, decoded_seconds: float, ends: _Ends) -> bool:
    """Whether the file has less audio than it declares. FFmpeg raises no error for that."""
    if file.format.name == "wav":
        return _wav_is_cut_off(ends)
    if file.format.name == "ogg":
        return _ogg_is_cut_off(ends.tail)
    if file.format.name == "flac":
        return decoded_seconds < _declared_seconds(file, ends)
    return decoded_seconds < 0.95 * _declared_seconds(file, ends) - _PADDING_SECONDS


def _declared_seconds(file: Any, ends: _Ends) -> float:
    """The audio's length by the file's header, or 0 if it gives none."""
    # Without one of these headers, an MP3 file's length is a guess, as raw AAC's always is.
    is_bare_mp3 = file.format.name == "mp3" and not re.search(b"Xing|Info", ends.head)
    if is_bare_mp3 or file.format.name == "aac":
        return 0
    track = file.streams.audio[0]
    if track.duration:
        return float(track.duration * track.time_base)
    if file.duration and len(file.streams) == 1:
        return float(file.duration / _MICROSECONDS)
    return 0


def _wav_is_cut_off(ends: _Ends) -> bool:
    # The samples follow the word "data" and a 4-byte size.
    start = ends.head.find(b"data") + 8
    declared = int.from_bytes(ends.head[start - 4 : start], "little")
    return ends.size - start < declared < _UNKNOWN_SIZE


def _ogg_is_cut_off(tail: bytes) -> bool:
    """Whether the file's last Ogg page is shorter than its header says.

    The header ends with the number of segments, followed by one byte for each segment's size.
    """
    page = tail[tail.rfind(b"OggS") :]
    if len(page) < _OGG_HEADER_BYTES:
        return True
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return len(page) < body + sum(page[_OGG_HEADER_BYTES:body])
