"""Sounds that are added to speech, each at a level set against that speech."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from mmtau.audio.sound import (
    RATE,
    Samples,
    active_level,
    amplitude,
    resample,
    scaled,
    shape_spectrum,
)
from mmtau.inputs.settings import Settings

BABBLE = "babble"
BABBLE_SCRIPT = Path(__file__).with_name("babble.txt")
MAX_SNR = 100

# Power falls as frequency to this exponent.
_SLOPES = {"white": 0, "pink": 1, "brown": 2}
# Without a floor, most of the power would be rumble that no microphone passes.
_LOWEST_HERTZ = 100
# A voice played slower or faster is a larger or a smaller person.
_TALKER_SIZES = (0.88, 1.0, 1.12)


class Interference(Settings):
    @abstractmethod
    def render(self, length: int, rng: Generator, recordings: Mapping[str, Samples]) -> Samples:
        """The sound to add to speech whose active level is 1."""


class Noise(Interference):
    """A steady background."""

    snr: float = Field(ge=-MAX_SNR, le=MAX_SNR)
    spread: float = Field(default=0, ge=0, le=60)
    """Each turn's SNR is drawn evenly from `snr` ± `spread`."""
    kind: Literal["white", "pink", "brown", "babble"] | None = None
    file: str | None = None
    """A recording, or a folder of them, in place of a `kind`."""
    digest: str | None = None
    """Of the file's contents, so that a run knows when they change. Filled in on loading."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.kind is None) == (self.file is None):
            raise ValueError("give either a kind (white, pink, brown, babble) or a file")
        return self

    @property
    def recording(self) -> str | None:
        """The name of the recording that it plays, unless it is computed."""
        return BABBLE if self.kind == BABBLE else self.file

    def render(self, length: int, rng: Generator, recordings: Mapping[str, Samples]) -> Samples:
        snr = self.snr + rng.uniform(-self.spread, self.spread)
        if self.recording:
            sound = np.resize(recordings[self.recording], length)
        else:
            sound = _coloured(_SLOPES[str(self.kind)], length, rng)
        return scaled(sound, amplitude(-snr))


class Bursts(Interference):
    """Sudden sounds that die away, such as a door or a dropped plate."""

    per_minute: float = Field(ge=0, le=600)
    snr: float = Field(ge=-MAX_SNR, le=MAX_SNR)
    """Against the burst's level while it lasts."""
    spread: float = Field(default=0, ge=0, le=60)
    seconds: float = Field(default=0.5, ge=0.01, le=10)

    def render(self, length: int, rng: Generator, recordings: Mapping[str, Samples]) -> Samples:
        size = round(self.seconds * RATE)
        sound = np.zeros(length + size)
        count = rng.poisson(self.per_minute * length / RATE / 60)
        for start in rng.integers(length, size=count):
            burst = _coloured(_SLOPES["pink"], size, rng) * np.geomspace(1, amplitude(-30), size)
            snr = self.snr + rng.uniform(-self.spread, self.spread)
            sound[start : start + size] += scaled(burst, amplitude(-snr))
        return sound[:length]


def mix_babble(talks: Sequence[Samples]) -> Samples:
    """A crowd in which each talk is heard several times over, as if from different people."""
    talkers = [resample(talk, RATE * size) for talk in talks for size in _TALKER_SIZES]
    length = max(map(len, talkers))
    crowd = [
        np.roll(np.resize(scaled(talker, 1, active_level), length), i * length // len(talkers))
        for i, talker in enumerate(talkers)
    ]
    return scaled(np.sum(crowd, axis=0), amplitude(-26))


def excerpt(recording: Samples, length: int, rng: Generator) -> Samples:
    """A stretch from a random start, looped if the recording runs out."""
    return recording[(rng.integers(len(recording)) + np.arange(length)) % len(recording)]


def _coloured(slope: int, length: int, rng: Generator) -> Samples:
    white = rng.standard_normal(length)
    return shape_spectrum(white, lambda hertz: np.maximum(hertz, _LOWEST_HERTZ) ** (-slope / 2))
