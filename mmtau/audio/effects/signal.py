"""Effects that change a signal as a room, a handset or a network does."""

import io
from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import Literal, Self

import numpy as np
import soundfile
from numpy.random import Generator
from numpy.typing import NDArray
from pydantic import Field, model_validator

from mmtau.audio.sound import (
    FRAME,
    RATE,
    Samples,
    active_level,
    amplitude,
    fit,
    resample,
    rms,
    scaled,
    shape_spectrum,
    to_pcm,
)
from mmtau.inputs.settings import Settings

NARROWBAND = 8_000  # The sample rate of a landline, in hertz.


class Effect(Settings):
    """The base class of the effects. A subclass's fields are its settings in a channel file."""

    @abstractmethod
    def apply(self, samples: Samples, rng: Generator) -> Samples:
        """Returns the changed samples, of the same length. All randomness comes from `rng`."""


class Reverb(Effect):
    """Adds a room's echo, by Polack's model: the direct sound, then a tail of decaying noise."""

    rt60: float = Field(ge=0.05, le=5)
    """Seconds in which the tail falls by 60 dB."""
    direct: float = Field(default=10, ge=-30, le=60)
    """Decibels by which the direct sound exceeds the tail."""

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        response = self.draw_response(rng)
        # Convolve with the room's response, by an FFT whose size is a power of two.
        size = 1 << (len(samples) + len(response)).bit_length()
        echoed = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
        return scaled(echoed[: len(samples)], rms(samples))

    def draw_response(self, rng: Generator) -> Samples:
        """Draws a room's impulse response: what a microphone in it records of one click."""
        seconds = np.arange(1, round(self.rt60 * RATE)) / RATE
        tail = rng.standard_normal(len(seconds)) * 10 ** (-3 * seconds / self.rt60)
        return np.concatenate([[1.0], tail * amplitude(-self.direct) / np.linalg.norm(tail)])


class Band(Effect):
    """Keeps the frequencies between `low` and `high`, in hertz. The gain is -3 dB at both."""

    low: float = Field(default=300, gt=0)
    high: float = Field(default=3400, le=RATE / 2)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.low >= self.high:
            raise ValueError("low should be less than high")
        return self

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        return shape_spectrum(samples, self.gain)

    def gain(self, hertz: Samples) -> Samples:
        below = self.low / np.maximum(hertz, 1)
        return butterworth(below, order=4) * butterworth(hertz / self.high, order=12)


class Muffle(Effect):
    """Cuts high frequencies in some of the turns, like a hand or a scarf over the microphone."""

    cutoff: float = Field(default=1500, gt=0, le=RATE / 2)
    probability: float = Field(default=1, ge=0, le=1)

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        return shape_spectrum(samples, self.gain) if self.draw_is_muffled(rng) else samples

    def draw_is_muffled(self, rng: Generator) -> bool:
        return rng.random() < self.probability

    def gain(self, hertz: Samples) -> Samples:
        return butterworth(hertz / self.cutoff, order=4)


class Gain(Effect):
    """Makes the signal louder or quieter."""

    db: float = Field(default=0, ge=-60, le=60)
    spread: float = Field(default=0, ge=0, le=60)
    """Each turn's gain is drawn evenly from `db` ± `spread`."""

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        return samples * self.draw_factor(rng)

    def draw_factor(self, rng: Generator) -> float:
        return amplitude(self.db + rng.uniform(-self.spread, self.spread))


class Clip(Effect):
    """Cuts off the peaks, like an overdriven microphone."""

    headroom: float = Field(ge=-20, le=60)
    """Decibels above the level of the speech (without its pauses) at which peaks are cut off."""

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        limit = active_level(samples) * amplitude(self.headroom)
        return np.clip(samples, -limit, limit)


class Loss(Effect):
    """Silences runs of 20 ms packets, as a network that loses them does (Gilbert's model)."""

    rate: float = Field(ge=0, le=0.5)
    """The share of 20 ms packets that is lost."""
    burst: float = Field(default=1, ge=1)
    """The mean number of packets lost in a row."""

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        lost = list(islice(self.draw_losses(rng), len(samples) // FRAME + 1))
        return np.where(np.repeat(lost, FRAME)[: len(samples)], 0, samples)

    def draw_losses(self, rng: Generator) -> Iterator[bool]:
        """Yields, for one packet after another, whether it is lost."""
        chance_to_recover = 1 / self.burst
        chance_to_fail = chance_to_recover * self.rate / (1 - self.rate)
        is_lost = rng.random() < self.rate
        while True:
            yield is_lost
            draw = rng.random()
            is_lost = draw >= chance_to_recover if is_lost else draw < chance_to_fail


class G711(Effect):
    """Encodes and decodes with G.711, the landline codec: 8 kHz, and eight bits a sample."""

    law: Literal["mu", "a"] = "mu"

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        received = self.quantize(to_pcm(resample(samples, RATE, NARROWBAND)))
        return fit(resample(received, NARROWBAND), len(samples))

    def quantize(self, pcm: NDArray[np.int16]) -> Samples:
        """Encodes each 16-bit sample in eight bits, and decodes it again."""
        encoded = io.BytesIO()
        subtype = "ULAW" if self.law == "mu" else "ALAW"
        soundfile.write(encoded, pcm, NARROWBAND, subtype, format="WAV")
        received: Samples = soundfile.read(io.BytesIO(encoded.getvalue()))[0]
        return received


class Opus(Effect):
    """Encodes and decodes with Opus, the codec of internet calls, in its mode for speech."""

    kbps: float = Field(default=16, ge=6, le=256)

    @property
    def encoder_options(self) -> dict[str, str]:
        return {"application": "voip", "b": str(round(self.kbps * 1000))}

    def apply(self, samples: Samples, rng: Generator) -> Samples:
        import av

        encoded = io.BytesIO()
        sent = av.AudioFrame.from_ndarray(to_pcm(samples)[None], format="s16", layout="mono")
        sent.sample_rate, sent.pts = RATE, 0
        with av.open(encoded, "w", format="ogg") as container:
            stream = container.add_stream("libopus", RATE, self.encoder_options, layout="mono")
            container.mux([*stream.encode(sent), *stream.encode(None)])
        received, rate = soundfile.read(io.BytesIO(encoded.getvalue()))
        return fit(resample(received, rate), len(samples))


def butterworth(ratio: Samples, order: int) -> Samples:
    """The gain of a low-pass filter, at frequencies given as multiples of its cutoff."""
    return 1 / np.sqrt(1 + ratio ** (2 * order))
