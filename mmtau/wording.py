"""Helpers that write counts, lists, percentages and conditions into sentences."""

from collections.abc import Collection, Sequence
from functools import cache

from mmtau.records.conditions import FACTORS, Condition, default_of

# A longer list is cut after this many names.
_LISTED = 8
# Every description of a condition starts with these factors.
_ALWAYS_DESCRIBED = ("domain", "modality", "channel", "snr")


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 task", "2 tasks"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def counted_in_turn(numbers: Sequence[int], noun: str) -> str:
    """Several counts with one noun: "1 task", "10, 20 and 30 tasks"."""
    plural = "" if list(numbers) == [1] else "s"
    return f"{listed([f'{number:,}' for number in numbers])} {noun}{plural}"


def short_list(names: Sequence[str]) -> str:
    """Joins names with commas. A long list is shortened, and ends like "and 3 more"."""
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """Joins names as a sentence does: "a, b and c"."""
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}"


def points(share: float) -> str:
    """Formats a fraction as a percentage without the sign: 0.75 gives "75".

    A value that would misleadingly round to 0 or 100 gets a decimal: 0.998 gives "99.8".
    """
    rounded = f"{share * 100:z.0f}"
    if rounded == "100" and share < 1 - 1e-9:
        return f"{min(share * 100, 99.9):.1f}"
    if rounded == "0" and share > 1e-9:
        return f"{max(share * 100, 0.1):.1f}"
    return rounded


def capitalised(clause: str) -> str:
    """Puts the first letter in upper case. Unlike `str.capitalize`, it leaves the rest alone."""
    return clause[:1].upper() + clause[1:]


def uncapitalised(sentence: str) -> str:
    """Puts the first letter in lower case, so that the text can continue a sentence."""
    return sentence[:1].lower() + sentence[1:]


def printable(text: str) -> str:
    """The text with spaces in place of line breaks, escape codes and other control characters."""
    return "".join(character if character.isprintable() else " " for character in text)


@cache
def language_name(code: str) -> str:
    """A language's name in English: "es" gives "Spanish". It needs no locale of mmtau's."""
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


def describe(condition: Condition, among: Collection[Condition] = ()) -> str:
    """A condition's name, such as "retail, voice on phone, persona hard".

    It has the domain and the channel, and any other factor that varies `among` the conditions.
    A language other than English is always named.
    """
    words = [condition.domain, condition.modality]
    if condition.channel:
        words[-1] += f" on {condition.channel}"
    if condition.snr is not None:
        words[-1] += f" at {condition.snr:g} dB"
    others = [name for name in FACTORS if name not in _ALWAYS_DESCRIBED]
    varying = [name for name in others if _tells_apart(name, condition, among)]
    for name in varying:
        if (value := getattr(condition, name)) is not None:
            words.append(f"{name.replace('_', '-')} {value}")
    return ", ".join(words)


def _tells_apart(factor: str, condition: Condition, others: Collection[Condition]) -> bool:
    """Whether a factor has another value in any of the other conditions to which it applies."""
    if factor == "language" and condition.language != default_of(factor):
        return True
    if FACTORS[factor].voice_only:
        if condition.modality != "voice":
            return False
        others = [other for other in others if other.modality == "voice"]
    return any(getattr(other, factor) != getattr(condition, factor) for other in others)
