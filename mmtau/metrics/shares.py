"""A numerator and a denominator, counted from answers that may be yes, no or unknown."""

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
    """How many of the answers are yes. None stands for unknown."""
    answers = list(answers)
    unknown = answers.count(None)
    return Count(answers.count(True), len(answers) - unknown, unknown)


def share_among(pairs: Iterable[tuple[bool | None, bool | None]]) -> Count:
    """Among the pairs whose second answer is yes, how many have yes as their first."""
    pairs = list(pairs)
    counted = share(answer for answer, applies in pairs if applies)
    may_count = [answer for answer, applies in pairs if applies is None]
    return counted._replace(
        unknown=counted.unknown + len(may_count),
        no_hit=may_count.count(False),
        no_miss=may_count.count(True),
    )


def any_of(answers: Iterable[bool | None]) -> bool | None:
    """Yes if any answer is yes. Otherwise unknown if any is unknown, and no if all are no."""
    answers = set(answers)
    if True in answers:
        return True
    return None if None in answers else False
