"""Puts days, cabins and counts into words. The agent and the caller both use it."""

import datetime as dt

from num2words import num2words

from mmtau.call.participants.reference.spelling import Field

USER_ID = Field("user id", "user_id")


def say_day(day: dt.date) -> str:
    """A day of travel, as in "May 20"."""
    return f"{day:%B} {day.day}"


def say_birth_date(day: dt.date) -> str:
    """A date with its year, as in "May 17, 1980"."""
    return f"{say_day(day)}, {day.year}"


def say_cabin(cabin: str) -> str:
    """A cabin as the tools name it, in words: "basic_economy" gives "basic economy"."""
    return cabin.replace("_", " ")


def say_count(count: int, noun: str) -> str:
    """A count with its noun, as in "1 passenger" or "no checked bags"."""
    return f"1 {noun}" if count == 1 else f"{count or 'no'} {noun}s"


def ordinal(number: int) -> str:
    """A place in a list, in words: 2 gives "second"."""
    return str(num2words(number, to="ordinal"))
