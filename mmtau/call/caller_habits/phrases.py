"""What a caller says besides their turns, and how long they pause within one."""

from collections.abc import Iterator
from random import Random

from mmtau.audio.speakers.turn_taking import TurnTaking

COUGH = "[cough]"
# Not "mm-hmm", whose first two letters the local synthesisers spell out.
BACKCHANNELS = ("Uh-huh.", "I see.")
PROMPTS = ("Hello?", "Hello, are you there?", "Are you still there?")
# None has a yes, a no, a name, a product or a number, which would change what the caller asks for.
ASIDES = (
    "Sweetie, I'm on the phone.",
    "Just leave it on the table.",
    "Could you shut the door?",
    "It's in the kitchen drawer.",
    "Get down from there!",
    "Let the cat out, would you?",
)

# An assumption. At a median of 700 ms, nine pauses in ten last from 330 to 1,470 ms.
_PAUSE_SIGMA = 0.45
_LONGEST_PAUSE = 3


def pause_seconds(habits: TurnTaking, rng: Random) -> Iterator[float]:
    """Yields the length of one pause after another. They are log-normal around `pause_ms`."""
    while True:
        yield habits.pause_ms / 1000 * min(rng.lognormvariate(0, _PAUSE_SIGMA), _LONGEST_PAUSE)
