"""A numerator and a denominator, counted from answers that may be yes, no or unknown.

A *hit* is a yes, and a *miss* is a no. For example, `share([True, False, None])` has 1 hit, a total
of 2, and 1 unknown.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Count(NamedTuple):
    """A metric's numerator and denominator in one conversation, or summed over several."""

    hits: float
    total: int
    unknown: int = 0
    """How many answers are unknown. They are in neither `hits` nor `total`."""
    no_hit: int = 0
    """How many of the unknown can't be hits: each is a miss, or doesn't count at all."""
    no_miss: int = 0
    """How many of the unknown can't be misses: each is a hit, or doesn't count at all."""

    @classmethod
    def sum(cls, counts: Iterable["Count"]) -> "Count":
        """The counts added up, field by field."""
        columns = zip(cls(0, 0), *counts, strict=True)
        return cls(*map(sum, columns))

    @property
    def unknown_share(self) -> float:
        return self.unknown / (self.total + self.unknown) if self.unknown else 0

    def lowest(self) -> "Count":
        """The count if every unknown answer that could be a miss is one."""
        return Count(self.hits, self.total + self.unknown - self.no_miss)

    def highest(self) -> "Count":
        """The count if every unknown answer that could be a hit is one."""
        possible_hits = self.unknown - self.no_hit
        return Count(self.hits + possible_hits, self.total + possible_hits)


UNKNOWN = Count(0, 0, unknown=1)
"""The count of a conversation about which nothing is known."""


def share(answers: Iterable[bool | None]) -> Count:
    """Counts the share of the answers that are True. An answer of None is unknown."""
    answers = list(answers)
    unknown = answers.count(None)
    return Count(answers.count(True), len(answers) - unknown, unknown)


def share_among(pairs: Iterable[tuple[bool | None, bool | None]]) -> Count:
    """Counts the share of True answers among the `(answer, applies)` pairs where `applies` is True.

    For example, with pairs of (asked, needed), it is the share of needed questions that were asked.
    None means unknown, in either position.
    """
    pairs = list(pairs)
    counted = share(answer for answer, applies in pairs if applies)
    may_count = [answer for answer, applies in pairs if applies is None]
    return counted._replace(
        unknown=counted.unknown + len(may_count),
        no_hit=may_count.count(False),
        no_miss=may_count.count(True),
    )


def any_of(answers: Iterable[bool | None]) -> bool | None:
    """True if any answer is True. Otherwise None (unknown) if any is None, and False if none is."""
    answers = set(answers)
    if True in answers:
        return True
    return None if None in answers else False
