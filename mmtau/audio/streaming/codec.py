"""Converts between mmtau's frames and the headerless audio that is sent over a socket."""

import io
import math
from functools import cache
from typing import Literal

import numpy as np
import soundfile
from numpy.typing import NDArray

from mmtau.audio.sound import RATE, Samples, fit, to_pcm
from mmtau.audio.streaming.frames import FRAME_MS

Encoding = Literal["mulaw", "alaw", "pcm16"]
"""G.711's two laws have a byte for each sample. `pcm16` has two, the lower one first."""

RATES = (8000, 16_000, 24_000, 32_000, 48_000)

_SUBTYPES = {"mulaw": "ULAW", "alaw": "ALAW", "pcm16": "PCM_16"}
_SILENT_BYTES = {"mulaw": b"\xff\x7f", "alaw": b"\xd5\x55", "pcm16": b"\x00"}
_FILTER_MS = 4  # The resampler's filter is this long, and delays the sound by half of it.


class Codec:
    """One call's audio format. It remembers the end of the last frame in each direction."""

    def __init__(self, encoding: Encoding = "mulaw", rate: int = 8000) -> None:
        if encoding not in _SUBTYPES or rate not in RATES:
            raise ValueError(
                f"the encoding must be one of {', '.join(_SUBTYPES)} and the rate one of "
                f"{', '.join(map(str, RATES))}, not {encoding} at {rate}"
            )
        self.encoding, self.rate = encoding, rate
        self.sample_bytes = 2 if encoding == "pcm16" else 1
        self.bytes_per_ms = self.sample_bytes * rate // 1000
        self._outgoing, self._incoming = _Resampler(RATE, rate), _Resampler(rate, RATE)

    def encode(self, frame: Samples) -> bytes:
        """Returns the next outgoing frame in this format."""
        pcm = to_pcm(self._outgoing(frame))
        if self.encoding == "pcm16":
            return pcm.astype("<i2").tobytes()
        return _byte_of_each_sample(self.encoding)[pcm.view(np.uint16)].tobytes()

    def to_frame(self, samples: Samples) -> Samples:
        """Returns the next 20 ms of incoming `samples` as a frame. Silence fills a short one up."""
        size = self.rate * FRAME_MS // 1000
        return self._incoming(samples if len(samples) == size else fit(samples, size))

    def is_silence(self, audio: bytes) -> bool:
        """Whether audio is empty or digital silence. It is far quicker than measuring it."""
        return not audio.strip(_SILENT_BYTES[self.encoding])

    def samples(self, audio: bytes) -> Samples:
        """The samples of any audio in this format, at the format's own rate."""
        if self.encoding == "pcm16":
            pcm = np.frombuffer(audio, "<i2", len(audio) // 2)
            return np.asarray(pcm / np.float32(1 << 15))
        return _sample_of_each_byte(self.encoding)[np.frombuffer(audio, np.uint8)]


class _Resampler:
    """Changes a stream's rate, frame by frame. soxr would hold back more than a frame."""

    def __init__(self, source: int, target: int) -> None:
        common = math.lcm(source, target)
        self._up, self._down = common // source, common // target
        offsets = np.arange(common * _FILTER_MS // 1000 + 1) - common * _FILTER_MS // 2000
        low_pass = np.sinc(offsets * min(source, target) / common) * np.kaiser(len(offsets), 6)
        # It is symmetric, so correlating with it is convolving.
        self._filter = (self._up * low_pass / low_pass.sum()).astype(np.float32)
        self._recent = np.zeros(len(offsets) - 1, np.float32)

    def __call__(self, samples: Samples) -> Samples:
        if self._up == self._down:
            return samples
        kept = len(self._recent)
        spread = np.zeros(kept + len(samples) * self._up, np.float32)
        spread[:kept] = self._recent
        spread[kept :: self._up] = samples
        self._recent = spread[-kept:]
        return np.correlate(spread, self._filter, "valid")[:: self._down]


@cache
def _byte_of_each_sample(encoding: Encoding) -> NDArray[np.uint8]:
    every_sample = np.arange(1 << 16, dtype=np.uint16).view(np.int16)
    file = io.BytesIO()
    soundfile.write(file, every_sample, 8000, _SUBTYPES[encoding], format="RAW")
    return np.frombuffer(file.getvalue(), np.uint8)


@cache
def _sample_of_each_byte(encoding: Encoding) -> Samples:
    file, subtype = io.BytesIO(bytes(range(256))), _SUBTYPES[encoding]
    options = {"samplerate": 8000, "channels": 1, "subtype": subtype, "format": "RAW"}
    samples: Samples = soundfile.read(file, dtype="float32", **options)[0]
    return samples
