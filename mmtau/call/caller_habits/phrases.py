"""How a cough is written, and how long a caller pauses within a turn."""

from collections.abc import Iterator
from random import Random

from mmtau.audio.speakers.turn_taking import TurnTaking

COUGH = "[cough]"

# An assumption. At a median of 700 ms, nine pauses in ten last from 330 to 1,470 ms.
_PAUSE_SIGMA = 0.45
_LONGEST_PAUSE = 3


def pause_seconds(habits: TurnTaking, rng: Random) -> Iterator[float]:
    """Yields the length of one pause after another. They are log-normal around `pause_ms`."""
    while True:
        yield habits.pause_ms / 1000 * min(rng.lognormvariate(0, _PAUSE_SIGMA), _LONGEST_PAUSE)
