"""Generates the sound of a cough.

A cough has three phases: an explosive burst, a rush of air, and a short voiced sound as the
vocal folds close. The last one is what a voice activity detector takes for speech. All the
figures here are assumptions.
"""

from functools import partial

import numpy as np
from numpy.random import Generator

from mmtau.audio.sound import RATE, SPEECH_LEVEL, Samples, active_level, scaled, shape_spectrum
from mmtau.audio.streaming.frames import trimmed

_FORMANT_HERTZ = np.array([620, 1250, 2500, 3500])  # The resonances of an open "uh".
_FORMANT_WIDTHS = np.array([90, 110, 170, 250])


def cough(seed: int) -> Samples:
    """Returns one cough, or two in a row, as loud as speech."""
    rng = np.random.default_rng(seed)
    pitch = rng.uniform(130, 260)
    source = np.concatenate([_one_cough(pitch, rng) for _ in range(rng.integers(1, 3))])
    throat = partial(_throat_gain, _FORMANT_HERTZ * rng.uniform(0.9, 1.15))
    return trimmed(scaled(shape_spectrum(source, throat), SPEECH_LEVEL, active_level))


def _one_cough(pitch: float, rng: Generator) -> Samples:
    """The sound at the vocal folds: air that dies away, and then a voice whose pitch falls."""
    seconds = np.arange(round(rng.uniform(0.28, 0.4) * RATE)) / RATE
    progress = seconds / seconds[-1]
    air = rng.standard_normal(len(seconds)) * np.exp(-5 * progress)
    cycles = np.cumsum(pitch * (1.25 - 0.5 * progress)) / RATE
    sawtooth = 2 * (cycles % 1) - 1
    swell = np.sin(np.pi * np.clip((progress - 0.2) / 0.8, 0, 1))
    sound: Samples = air + 2 * swell * sawtooth
    return sound


def _throat_gain(formants: Samples, hertz: Samples) -> Samples:
    distances = (hertz[:, None] - formants) / _FORMANT_WIDTHS
    gain: Samples = (1 / np.sqrt(1 + distances**2)).sum(axis=1)
    return gain
