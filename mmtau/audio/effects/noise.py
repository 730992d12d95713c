"""Sounds that a channel adds to speech: steady noise and sudden bursts.

Their level is a signal-to-noise ratio (SNR): the decibels by which the speech is louder.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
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

# The power of each colour of noise is proportional to 1 / frequency ** slope.
_SLOPES = {"white": 0, "pink": 1, "brown": 2}
# Below this frequency the power stops rising, or most of it would be too low for a microphone.
_LOWEST_HERTZ = 100
# Babble plays each voice at these speeds, so that it sounds like three different people.
_TALKER_SPEEDS = (0.88, 1.0, 1.12)


class AddedSound(Settings):
    """The base class of the effects that add a sound to the speech."""

    @abstractmethod
    def render(self, length: int, rng: Generator, recordings: Mapping[str, Samples]) -> Samples:
        """Returns `length` samples of the sound, at the right level for speech whose level is 1."""


class Noise(AddedSound):
    """Steady background noise: white, pink, brown, babble (a crowd), or a recording."""

    snr: float = Field(ge=-MAX_SNR, le=MAX_SNR)
    spread: float = Field(default=0, ge=0, le=60)
    """Each turn's SNR is drawn evenly from `snr` ± `spread`."""
    kind: Literal["white", "pink", "brown", "babble"] | None = None
    file: str | None = None
    """A recording, or a folder of them, in place of a `kind`."""
    digest: str | None = None
    """A hash of the file's contents, so that a run notices a change. Filled in on loading."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.kind is None) == (self.file is None):
            raise ValueError("give either a kind (white, pink, brown, babble) or a file")
        return self

    @property
    def recording(self) -> str | None:
        """The name of the recording that it plays, or None for white, pink and brown noise."""
        return BABBLE if self.kind == BABBLE else self.file

    def render(self, length: int, rng: Generator, recordings: Mapping[str, Samples]) -> Samples:
        level = self.draw_level(rng)
        if self.recording:
            sound = np.resize(recordings[self.recording], length)
        else:
            sound = coloured_noise(str(self.kind), length, rng)
        return scaled(sound, level)

    def draw_level(self, rng: Generator) -> float:
        """Draws the RMS level of the noise in one turn, for speech whose level is 1."""
        return amplitude(-(self.snr + rng.uniform(-self.spread, self.spread)))


class Bursts(AddedSound):
    """Sudden sounds that die away, such as a door or a dropped plate."""

    per_minute: float = Field(ge=0, le=600)
    snr: float = Field(ge=-MAX_SNR, le=MAX_SNR)
    """The SNR during a burst, not averaged over the whole turn."""
    spread: float = Field(default=0, ge=0, le=60)
    seconds: float = Field(default=0.5, ge=0.01, le=10)

    def render(self, length: int, rng: Generator, recordings: Mapping[str, Samples]) -> Samples:
        size = round(self.seconds * RATE)
        sound = np.zeros(length + size)
        count = rng.poisson(self.per_minute * length / RATE / 60)
        for start in rng.integers(length, size=count):
            sound[start : start + size] += self.draw_burst(rng)
        return sound[:length]

    def draw_burst(self, rng: Generator) -> Samples:
        """Draws one burst, at the right level for speech whose level is 1."""
        size = round(self.seconds * RATE)
        burst = coloured_noise("pink", size, rng) * np.geomspace(1, amplitude(-30), size)
        snr = self.snr + rng.uniform(-self.spread, self.spread)
        return scaled(burst, amplitude(-snr))


def mix_babble(talks: Sequence[Samples]) -> Samples:
    """Mixes recordings of talk into a crowd. Each plays at three speeds, from different starts."""
    talkers = [resample(talk, RATE * speed) for talk, speed in product(talks, _TALKER_SPEEDS)]
    length = max(map(len, talkers))
    crowd = []
    for index, talker in enumerate(talkers):
        looped = np.resize(scaled(talker, 1, active_level), length)
        crowd.append(np.roll(looped, index * length // len(talkers)))
    return scaled(np.sum(crowd, axis=0), amplitude(-26))


def excerpt(recording: Samples, length: int, rng: Generator) -> Samples:
    """Takes `length` samples from a random start, looping if the recording runs out."""
    start = rng.integers(len(recording))
    return recording[(start + np.arange(length)) % len(recording)]


def coloured_noise(colour: str, length: int, rng: Generator) -> Samples:
    """Draws white, pink or brown noise, at no particular level."""
    return shape_spectrum(rng.standard_normal(length), partial(colour_gain, colour))


def colour_gain(colour: str, hertz: Samples) -> Samples:
    """The gain of the filter that gives white noise this colour."""
    return np.maximum(hertz, _LOWEST_HERTZ) ** (-_SLOPES[colour] / 2)
