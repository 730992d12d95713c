"""Finds the details of a trip in a transcript. The agent and the caller both use it."""

import datetime as dt
import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.call.participants.reference.fuzzy_matching import (
    find_meanings,
    find_names,
    letters_and_digits,
)
from mmtau.domains.airline.bookings import Cabin

Route = tuple[str, str]
"""The cities where a trip or a flight starts and ends."""

_CABINS: dict[str, Cabin] = {
    "basic economy": "basic_economy",
    "basic": "basic_economy",
    "economy": "economy",
    "business": "business",
}
_INSURANCE = {
    "wanted": ["with insurance", "travel insurance"],
    "declined": ["without insurance", "no insurance", "no travel insurance"],
}
_MIN_NAME_SIMILARITY = 65
"""How like a name some heard words must be, from 0 to 100 (an exact match)."""
# Words that mean a count before a noun. Recognisers write "two bags" as "to bags".
_COUNT_WORDS = {"no": 0, "a": 1, "won": 1, "to": 2, "too": 2, "tree": 3, "for": 4, "ate": 8}
_BEFORE_BAGS = re.compile(r"(\w+)[\s,-]+(?:(?:more|extra|check\w*)[\s,-]+)*(?:bag|back)s?\b")
_BEFORE_PASSENGERS = re.compile(r"(\w+)[\s,-]+(?:passenger|people|person|of us)")


def route_in(cities: Iterable[str], text: str) -> Route | None:
    """The two cities after a "from", or else the only two cities in the text.

    A third city may be somebody's name, such as Charlotte.
    """
    found = find_names([*cities, "from"], text)
    for word, origin, destination in zip(found, found[1:], found[2:], strict=False):
        if word == "from" and "from" not in (origin, destination):
            return origin, destination
    named = [word for word in found if word != "from"]
    return (named[0], named[1]) if len(named) == 2 else None


def cabin_in(text: str) -> Cabin | None:
    return next((_CABINS[words] for words in find_names(_CABINS, text)), None)


def insurance_in(text: str) -> bool | None:
    """Whether the text asks for insurance or declines it, or None if it does neither."""
    found = find_meanings(_INSURANCE, text)
    return found[0] == "wanted" if found else None


def closest_name(names: Iterable[str], text: str) -> str | None:
    """The name that is most like some part of the text, if any is like it."""
    letters = letters_and_digits(text)

    def similarity(name: str) -> float:
        wanted = letters_and_digits(name)
        # The padding keeps a short text from matching every name that contains it.
        return fuzz.partial_ratio(wanted, letters.center(len(wanted)))

    closest = max(names, key=similarity)
    return closest if similarity(closest) >= _MIN_NAME_SIMILARITY else None


def bags_in(text: str) -> int | None:
    """The number of bags: "2 checked bags" gives 2, and "no bags" gives 0."""
    return _count_before(_BEFORE_BAGS, text)


def passengers_in(text: str) -> int | None:
    """The number of passengers, which is never 0."""
    return _count_before(_BEFORE_PASSENGERS, text) or None


def _number_in(text: str) -> int | None:
    """The first whole number in the text."""
    for quantity in fields.find("quantity", text):
        if quantity.isdigit():
            return int(quantity)
    return None


def travel_day_in(text: str, today: dt.date) -> dt.date | None:
    """The first date in the text. Without a year, it is the next such day."""
    for found in fields.find("date", text):
        if not found.startswith("--"):
            return dt.date.fromisoformat(found)
        for days_ahead in range(366):
            day = today + dt.timedelta(days_ahead)
            if f"--{day:%m-%d}" == found:
                return day
    return None


def _count_before(noun: re.Pattern[str], text: str) -> int | None:
    for word in noun.findall(text.lower()):
        count = _COUNT_WORDS.get(word, _number_in(word))
        if count is not None:
            return count
    return None
