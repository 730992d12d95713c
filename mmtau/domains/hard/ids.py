"""Gives records ids that are one mishearing apart, such as #W4821735 and #W4821739."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

# Characters whose spoken names are easily confused. Conrad (1964), "Acoustic confusions in
# immediate memory", found this of letters that share a vowel, and radio operators say "fife" and
# "niner" to keep five and nine apart. The groups themselves are the project's own choice.
_CONFUSABLE = ("BDPTV", "MN", "FS", "59")
# Thirteen and thirty, up to nineteen and ninety.
_TEENS_AND_TENS = {f"1{digit}": f"{digit}0" for digit in range(3, 10)}
_CONFUSABLE_ENDINGS = _TEENS_AND_TENS | {ten: teen for teen, ten in _TEENS_AND_TENS.items()}


def mishearings(value: str, prefix_length: int = 0) -> list[str]:
    """The values that differ from this one by one confusion, after a prefix that can't vary."""
    found = []
    for at in range(prefix_length, len(value)):
        for group in _CONFUSABLE:
            if value[at] in group:
                others = group.replace(value[at], "")
                found += [value[:at] + other + value[at + 1 :] for other in others]
    if ending := _CONFUSABLE_ENDINGS.get(value[prefix_length:][-2:]):
        found.append(value[:-2] + ending)
    return found


class LookAlikeIds:
    """Makes up ids of one kind, never the same one twice.

    Args:
        rng: The source of randomness.
        draw: Returns a random id.
        prefix_length: How many characters at the start of an id are never varied.
    """

    def __init__(self, rng: Random, draw: Callable[[], str], prefix_length: int = 0) -> None:
        self._rng, self._draw, self._prefix_length = rng, draw, prefix_length
        self._used: set[str] = set()

    def replacing(self, ids_by_customer: Iterable[Sequence[str]]) -> dict[str, str]:
        """Maps each of two or more old ids to a new one, which is a mishearing of another new one.

        A customer's first two records are each other's look-alikes, so checking who owns a record
        doesn't reveal every mishearing. The look-alikes of the rest belong to other customers.
        """
        new_ids: dict[str, str] = {}
        for group in _look_alike_groups(ids_by_customer):
            new_ids.update(zip(group, self._alike(len(group)), strict=True))
        return new_ids

    def _alike(self, count: int) -> list[str]:
        """An unused id and `count - 1` of its unused mishearings."""
        while True:
            first = self._draw()
            others = mishearings(first, self._prefix_length)
            unused = [other for other in others if other not in self._used]
            if first not in self._used and len(unused) >= count - 1:
                ids = [first, *self._rng.sample(unused, count - 1)]
                self._used.update(ids)
                return ids


def _look_alike_groups(ids_by_customer: Iterable[Sequence[str]]) -> list[list[str]]:
    """Divides the ids into pairs. If their number is odd, the last pair takes a third."""
    groups: list[list[str]] = []
    rest: list[str] = []
    for ids in ids_by_customer:
        if len(ids) >= 2:
            groups.append(list(ids[:2]))
            rest += ids[2:]
        else:
            rest += ids
    # A customer's ids are next to each other, so the two halves belong to different customers.
    half = len(rest) // 2
    groups += [[rest[at], rest[half + at]] for at in range(half)]
    if len(rest) % 2:
        groups[-1].append(rest[-1])
    return groups
