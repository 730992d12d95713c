"""Tests whether a treatment passes more often than its control, one pair of tries at a time.

This is Wald's sequential probability ratio test. It compares "the treatment passes 9 times in 10
and the control once" with "both pass equally often". If they do pass equally often, at any rate,
the ratio reaches 1/α with a probability of at most α, however often it is looked at (Ville's
inequality). The two tries of a pair may share their randomness.
"""

from collections.abc import Sequence
from typing import Literal

_LIKELY = 0.9
_GIVE_UP_BELOW = 0.02
"""Four pairs in a row with equal results take the ratio below this."""

MAX_PAIRS = 20

Decision = Literal["better", "not shown", "go on"]


def decide_pairs(treated: Sequence[bool], control: Sequence[bool], alpha: float) -> Decision:
    """Decides from the complete pairs so far. "better" is wrong with probability at most alpha."""
    pairs = list(zip(treated, control, strict=False))
    ratio = 1.0
    for treated_passed, control_passed in pairs:
        ratio *= _support(treated_passed) * _support(not control_passed)
    if ratio >= 1 / alpha:
        return "better"
    if ratio < _GIVE_UP_BELOW or len(pairs) >= MAX_PAIRS:
        return "not shown"
    return "go on"


def _support(as_predicted: bool) -> float:
    """How much likelier one result is if the treatment works than if it is a coin's toss."""
    probability = _LIKELY if as_predicted else 1 - _LIKELY
    return probability / 0.5
