"""Reads audio files of every supported format, through PyAV."""

import io
from collections.abc import Iterator
from typing import Any

import av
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


def read_samples(audio: bytes, max_seconds: float | None) -> tuple[NDArray[np.float32], int]:
    """Returns a file's first audio track, mixed to mono, and its sample rate.

    Raises ValueError, with the cause, for a file that is damaged, too long or not audio.
    """
    options = {"format_whitelist": _DEMUXERS}
    try:
        with av.open(io.BytesIO(audio), "r", options=options, metadata_errors="ignore") as file:
            if not file.streams.audio:
                raise ValueError("a file with no audio track")
            samples, rate = _decode_track(file, max_seconds)
            if _is_cut_off(file, len(samples) / rate, audio):
                raise ValueError("cut off or corrupt: part of the audio is missing")
    except (av.FFmpegError, OSError) as error:
        raise ValueError(f"corrupt, or not {FORMATS} audio") from error
    if not np.isfinite(samples).all():
        raise ValueError("corrupt: some samples aren't numbers")
    return samples, rate


def _decode_track(file: Any, max_seconds: float | None) -> tuple[NDArray[np.float32], int]:
    to_floats = av.AudioResampler(format="flt")
    pieces = [np.zeros(0, np.float32)]
    length, rate = 0, 1
    for frame in _frames(file):
        length += frame.samples
        rate = frame.sample_rate
        # Checked while decoding, because hours of silence fit in a few kilobytes.
        if max_seconds is not None and length > max_seconds * min(rate, _HIGHEST_RATE):
            raise ValueError(f"longer than {max_seconds:g} s")
        [floats] = to_floats.resample(frame)
        pieces.append(floats.to_ndarray().reshape(floats.samples, -1).mean(axis=1))
    return np.concatenate(pieces), rate


def _frames(file: Any) -> Iterator[Any]:
    """Yields the decoded frames. A bad packet is an error only if good ones follow it.

    FFmpeg reports a bad packet at the end of some valid FLAC files, and in trailing tags.
    """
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


def _is_cut_off(file: Any, decoded_seconds: float, audio: bytes) -> bool:
    """Whether the file has less audio than it declares. FFmpeg raises no error for that."""
    if file.format.name == "wav":
        return _wav_is_cut_off(audio)
    if file.format.name == "ogg":
        return _ogg_is_cut_off(audio)
    if file.format.name == "flac":
        return decoded_seconds < _declared_seconds(file, audio)
    return decoded_seconds < 0.95 * _declared_seconds(file, audio) - _PADDING_SECONDS


def _declared_seconds(file: Any, audio: bytes) -> float:
    """The audio's length by the file's header, or 0 if it gives none."""
    # Without one of these headers, an MP3 file's length is a guess, as raw AAC's always is.
    is_bare_mp3 = file.format.name == "mp3" and b"Xing" not in audio and b"Info" not in audio
    if is_bare_mp3 or file.format.name == "aac":
        return 0
    track = file.streams.audio[0]
    if track.duration:
        return float(track.duration * track.time_base)
    if file.duration and len(file.streams) == 1:
        return float(file.duration / av.time_base)
    return 0


def _wav_is_cut_off(audio: bytes) -> bool:
    # The samples follow the word "data" and a 4-byte size.
    start = audio.find(b"data") + 8
    declared = int.from_bytes(audio[start - 4 : start], "little")
    return len(audio) - start < declared < _UNKNOWN_SIZE


def _ogg_is_cut_off(audio: bytes) -> bool:
    """Whether the file's last Ogg page is shorter than its header says.

    The header ends with the number of segments, followed by one byte for each segment's size.
    """
    page = audio[audio.rfind(b"OggS") :]
    if len(page) < _OGG_HEADER_BYTES:
        return True
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return len(page) < body + sum(page[_OGG_HEADER_BYTES:body])
