"""Frames, which are 20 ms of float32 samples, and how a clip is cut into them."""

import math

import numpy as np
from numpy.typing import NDArray

from mmtau.audio.sound import FRAME, RATE, Samples, active_level, amplitude, fit

FRAME_MS = 1000 * FRAME // RATE

SILENCE: Samples = np.zeros(FRAME, np.float32)
"""A silent frame. It is shared, so it is read-only."""
SILENCE.setflags(write=False)

# An assumption. A weak consonant, such as "f", is up to 30 dB below the level of speech.
_AUDIBLE_DB = -30


def to_frames(samples: Samples) -> Samples:
    """Returns the samples with one frame in each row. Silence fills the last frame up."""
    length = math.ceil(len(samples) / FRAME) * FRAME
    return fit(samples, length).astype(np.float32).reshape(-1, FRAME)


def audible_frames(samples: Samples) -> NDArray[np.bool_]:
    """For each frame of a clip without noise, whether it has sound."""
    levels = np.sqrt(np.square(to_frames(samples)).mean(axis=1))
    return np.asarray(levels > active_level(samples) * amplitude(_AUDIBLE_DB))


def trimmed(samples: Samples) -> Samples:
    """Returns a clip from its first audible frame to its last. It is empty if there are none."""
    audible = np.flatnonzero(audible_frames(samples))
    if not len(audible):
        return SILENCE[:0]
    return to_frames(samples)[audible[0] : audible[-1] + 1].ravel()
