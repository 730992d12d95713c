"""Conditions, counts, shares and users' text as they appear in sentences."""

from collections.abc import Collection, Sequence

from mmtau.records import Condition

_LISTED = 8


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def points(share: float) -> str:
    """Out of 100. Rounding never makes all of nearly all, or none of a few."""
    rounded = f"{share * 100:z.0f}"
    if rounded == "100" and share < 1 - 1e-9:
        return f"{min(share * 100, 99.9):.1f}"
    if rounded == "0" and share > 1e-9:
        return f"{max(share * 100, 0.1):.1f}"
    return rounded


def printable(text: str) -> str:
    """On one line, and without escape codes or changes of writing direction."""
    return "".join(character if character.isprintable() else " " for character in text)


def describe(condition: Condition, among: Collection[Condition] = ()) -> str:
    """Its domain and channel, and whatever else tells it from the conditions that it is among."""
    words = [condition.domain, condition.modality]
    if condition.channel:
        words[-1] += f" on {condition.channel}"
    if condition.snr is not None:
        words[-1] += f" at {condition.snr:g} dB"
    for name in ("persona", "injection", "mode", "policy", "agent"):
        value = getattr(condition, name)
        if any(getattr(other, name) != value for other in among):
            words.append(f"{name} {value}")
    return ", ".join(words)
