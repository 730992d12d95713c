"""Each effect of a channel as a stream, which takes one frame and gives one frame.

The settings, and the random draws, are those of the whole-clip effect in `mmtau.audio.effects`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.random import Generator

from mmtau.audio.effects.noise import Bursts, Noise, colour_gain
from mmtau.audio.effects.signal import (
    G711,
    Band,
    Clip,
    Gain,
    Loss,
    Muffle,
    Opus,
    Reverb,
    butterworth,
)
from mmtau.audio.sound import FRAME, RATE, Samples, amplitude, fit, rms, to_pcm
from mmtau.audio.streaming.filters import Convolver, Fader, Filter

_FRAMES_PER_MINUTE = 60 * RATE // FRAME
_NARROWBAND_CUTOFF = 3750  # In hertz: just under half of the landline's sample rate.
_OPUS_DECODER_RATE = 48_000


@dataclass(frozen=True)
class Sources:
    """What a stream draws on for a whole call."""

    rng: Generator
    recordings: Mapping[str, Samples]


@dataclass(frozen=True)
class Levels:
    """How loud a turn is when it reaches an effect, as RMS levels that leave out its pauses."""

    speech: float
    """The speech alone, of a speaker at the standard level. An SNR is measured against this."""
    mixed: float
    """All of the sound."""


class EffectStream(ABC):
    """The base class of the streams. Each is made from its effect and the call's `Sources`."""

    def start_turn(self, rng: Generator, levels: Levels) -> None:  # noqa: B027 - most have none.
        """Draws the values that change from turn to turn."""

    @abstractmethod
    def __call__(self, frame: Samples) -> Samples:
        """Returns the next frame of output."""


class ReverbStream(EffectStream):
    """The echo of one room, which stays the same for the whole call."""

    def __init__(self, effect: Reverb, sources: Sources) -> None:
        response = effect.draw_response(sources.rng)
        self._room = Convolver(response / float(np.linalg.norm(response)))

    def __call__(self, frame: Samples) -> Samples:
        return self._room(frame)


class BandStream(EffectStream):
    def __init__(self, effect: Band, sources: Sources) -> None:
        self._filter = Filter(effect.gain)

    def __call__(self, frame: Samples) -> Samples:
        return self._filter(frame)


class MuffleStream(EffectStream):
    def __init__(self, effect: Muffle, sources: Sources) -> None:
        self._effect = effect
        self._filter = Filter(effect.gain)
        self._muffled_share = Fader()

    def start_turn(self, rng: Generator, levels: Levels) -> None:
        self._muffled_share.target = float(self._effect.draw_is_muffled(rng))

    def __call__(self, frame: Samples) -> Samples:
        return frame + self._muffled_share(self._filter(frame) - frame)


class GainStream(EffectStream):
    def __init__(self, effect: Gain, sources: Sources) -> None:
        self._effect = effect
        self._gain = Fader()

    def start_turn(self, rng: Generator, levels: Levels) -> None:
        self._gain.target = self._effect.draw_factor(rng)

    def __call__(self, frame: Samples) -> Samples:
        return self._gain(frame)


class ClipStream(EffectStream):
    def __init__(self, effect: Clip, sources: Sources) -> None:
        self._effect = effect
        self._limit = 1.0

    def start_turn(self, rng: Generator, levels: Levels) -> None:
        self._limit = levels.mixed * amplitude(self._effect.headroom)

    def __call__(self, frame: Samples) -> Samples:
        return np.clip(frame, -self._limit, self._limit)


class LossStream(EffectStream):
    def __init__(self, effect: Loss, sources: Sources) -> None:
        self._losses = effect.draw_losses(sources.rng)

    def __call__(self, frame: Samples) -> Samples:
        return np.zeros_like(frame) if next(self._losses) else frame


class G711Stream(EffectStream):
    def __init__(self, effect: G711, sources: Sources) -> None:
        self._before, self._after = Filter(_narrowband_gain), Filter(_narrowband_gain)
        self._quantized = _quantization_table(effect)

    def __call__(self, frame: Samples) -> Samples:
        # The line carries every second sample. Doubling them makes up for the missing ones.
        sent = to_pcm(self._before(frame)[::2])
        received = np.zeros(FRAME)
        received[::2] = 2 * self._quantized[sent.view(np.uint16)]
        return self._after(received)


class OpusStream(EffectStream):
    """Opus, one packet a frame. The codec itself delays the sound by 6.5 ms."""

    def __init__(self, effect: Opus, sources: Sources) -> None:
        import av

        self._to_av_frame = partial(av.AudioFrame.from_ndarray, format="s16", layout="mono")
        self._encoder = av.CodecContext.create("libopus", "w")
        self._encoder.sample_rate, self._encoder.layout, self._encoder.format = RATE, "mono", "s16"
        self._encoder.options = effect.encoder_options
        self._decoder = av.CodecContext.create("libopus", "r")
        self._decoder.layout = "mono"

    def __call__(self, frame: Samples) -> Samples:
        sent = self._to_av_frame(to_pcm(frame)[None])
        sent.sample_rate = RATE
        [packet] = self._encoder.encode(sent)
        [received] = self._decoder.decode(packet)
        # The input had nothing above half of RATE, so samples can be dropped without a filter.
        pcm = received.to_ndarray()[0, :: _OPUS_DECODER_RATE // RATE]
        return np.asarray(pcm / (1 << 15), np.float32)


class NoiseStream(EffectStream):
    """Noise that goes on for the whole call. A recording loops, from a random start."""

    def __init__(self, effect: Noise, sources: Sources) -> None:
        self._effect, self._rng = effect, sources.rng
        self._level = Fader()
        self._recording = None
        if effect.recording:
            self._recording = sources.recordings[effect.recording]
            self._position = int(self._rng.integers(len(self._recording)))
            self._source_level = rms(self._recording)
        else:
            self._colour = Filter(partial(colour_gain, str(effect.kind)))
            self._source_level = float(np.linalg.norm(self._colour.response))

    def start_turn(self, rng: Generator, levels: Levels) -> None:
        self._level.target = levels.speech * self._effect.draw_level(rng) / self._source_level

    def __call__(self, frame: Samples) -> Samples:
        if self._recording is None:
            return frame + self._level(self._colour(self._rng.standard_normal(FRAME)))
        positions = (self._position + np.arange(FRAME)) % len(self._recording)
        self._position += FRAME
        return frame + self._level(self._recording[positions])


class BurstsStream(EffectStream):
    def __init__(self, effect: Bursts, sources: Sources) -> None:
        self._effect, self._rng = effect, sources.rng
        self._speech_level = 0.0
        self._still_to_play: Samples = np.zeros(0)

    def start_turn(self, rng: Generator, levels: Levels) -> None:
        self._speech_level = levels.speech

    def __call__(self, frame: Samples) -> Samples:
        for _ in range(self._rng.poisson(self._effect.per_minute / _FRAMES_PER_MINUTE)):
            burst = self._speech_level * self._effect.draw_burst(self._rng)
            self._still_to_play = burst + fit(self._still_to_play, len(burst))
        if not len(self._still_to_play):
            return frame
        sound, self._still_to_play = self._still_to_play[:FRAME], self._still_to_play[FRAME:]
        return frame + fit(sound, FRAME)


def _narrowband_gain(hertz: Samples) -> Samples:
    return butterworth(hertz / _NARROWBAND_CUTOFF, order=60)


@cache
def _quantization_table(codec: G711) -> Samples:
    """What the codec makes of each 16-bit sample, indexed by the sample's bits."""
    return codec.quantize(np.arange(1 << 16, dtype=np.uint16).view(np.int16))
