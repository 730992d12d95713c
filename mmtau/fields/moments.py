"""Dates and times of day, which mean the same in many forms."""

import re
from collections.abc import Iterator
from datetime import date

from mmtau.fields.spelling import counts, stands_alone
from mmtau.fields.tokens import Found, Pause, Tokens
from mmtau.fields.vocabulary import CURRENCIES, MONTH_NUMBERS

_PARTS_OF_DAY = {"morning": "am", "afternoon": "pm", "evening": "pm"}
_MINUTES = {"half": 30, "quarter": 15}


def dates(tokens: Tokens) -> Iterator[Found]:
    """As `1985-06-15`, or `--06-15` without a year. In digits, the month comes before the day."""
    stop = 0
    for at, token in enumerate(tokens):
        if at >= stop and (token.text in MONTH_NUMBERS or token.text.isdecimal()):
            found = _named_date(tokens, at) or _numeric_date(tokens, at)
            if found:
                stop = found.stop
                yield found


def _named_date(tokens: Tokens, first: int) -> Found | None:
    second = first + 1 + (tokens[first + 1].text in ("the", "of"))
    month, day = tokens[first], tokens[second]
    if month.text not in MONTH_NUMBERS:
        month, day = day, month
        if tokens[first - 1].kind == "number" and day.pause <= Pause.SPACE:
            return None
    if month.text not in MONTH_NUMBERS or not day.within(1, 31):
        return None
    if tokens[second].pause > (Pause.STOP if month is tokens[first] else Pause.SPACE):
        return None
    stop = second + 1
    if year := _year(tokens, stop + (tokens[stop].text == "of")):
        return _date(year.value, MONTH_NUMBERS[month.text], int(day.text), first, year.stop)
    is_verb = month.raw in ("may", "march") and tokens[second - 1].text != "of"
    if is_verb or (tokens[stop].text.isdecimal() and tokens[stop].pause <= Pause.SPACE):
        return None
    return _date("-", MONTH_NUMBERS[month.text], int(day.text), first, stop)


def _year(tokens: Tokens, first: int) -> Found | None:
    """Four digits in any grouping, such as `nineteen oh five`."""
    digits, stop = "", first
    while len(digits) < 4 and tokens[stop].kind == "number" and tokens[stop].pause < Pause.BREAK:
        digits += tokens[stop].text
        stop += 1
    inner = max([Pause.SPACE, *(token.pause for token in tokens[first + 1 : stop])])
    after = tokens[stop]
    runs_on = after.kind == "number" and after.pause <= inner and tokens[stop + 1].gap != ":"
    has_clock = any(token.gap == ":" for token in tokens[first : stop + 1])
    is_year = re.fullmatch(r"(19|20)\d\d", digits) and not runs_on and not has_clock
    return Found(digits, first, stop) if is_year else None


def _numeric_date(tokens: Tokens, first: int) -> Found | None:
    one, two, three, after = tokens[first : first + 4]
    if not one.kind == two.kind == three.kind == "number":
        return None
    if max(two.pause, three.pause) > Pause.COMMA:
        return None
    year, month, day = (one, two, three) if len(one.text) == 4 else (three, one, two)
    if year is three and month.within(13, 31):
        month, day = day, month
    if not (re.fullmatch(r"(19|20)\d\d", year.text) and month.within(1, 12)):
        return None
    has_clock = after.raw == "T" or tokens[first + 4].gap == ":"
    if day.within(1, 31) and (has_clock or stands_alone(tokens, first, first + 3)):
        return _date(year.text, int(month.text), int(day.text), first, first + 3)
    return None


def _date(year: str, month: int, day: int, first: int, stop: int) -> Found | None:
    try:
        date(2000 if year == "-" else int(year), month, day)
    except ValueError:
        return None
    return Found(f"{year}-{month:02}-{day:02}", first, stop)


def times(tokens: Tokens) -> Iterator[Found]:
    """As `16:45`. A time that names no half of the day is taken as it stands."""
    stop = 0
    for at, token in enumerate(tokens):
        if token.text in ("noon", "midnight") and at >= stop:
            yield _off_the_hour(
                tokens, Found("12:00" if token.text == "noon" else "00:00", at, at + 1)
            )
        elif token.kind == "number" and at >= stop and (found := _time(tokens, at)):
            stop = found.stop
            yield _off_the_hour(tokens, found)


def _off_the_hour(tokens: Tokens, time: Found) -> Found:
    """`Half past`, `ten past` or `quarter to` that time. `Ten to four` may be a range."""
    part, link = tokens[time.first - 2], tokens[time.first - 1].text
    minutes = int(part.text) if part.within(1, 59) else _MINUTES.get(part.text)
    if not minutes or not (link == "past" or (link, part.text) == ("to", "quarter")):
        return time
    total = (
        60 * int(time.value[:2]) + int(time.value[3:]) + (minutes if link == "past" else -minutes)
    )
    return Found(f"{total // 60 % 24:02}:{total % 60:02}", time.first - 2, time.stop)


def _time(tokens: Tokens, first: int) -> Found | None:
    before = tokens[first - 1]
    follows_number = before.kind == "number" and tokens[first].pause <= Pause.SPACE
    is_written = tokens[first + 1].gap == ":" and not tokens[first].in_words
    if before.text in CURRENCIES or (follows_number and not is_written):
        return None
    hour, minute, stop, is_clock = _clock(tokens, first)
    if tokens[stop].text == "oclock":
        stop, is_clock = stop + 1, True
    half, stop = _half_of_day(tokens, stop)
    # "Two tonight" counts something, so these words only settle what is a time already.
    if is_clock and not half and _is_at_night(tokens, stop):
        half = "pm" if 6 <= hour < 12 else "am"
    if not (half or is_clock) or not 0 <= hour < 24 or minute > 59:
        return None
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    return Found(f"{hour:02}:{minute:02}", first, stop)


def _clock(tokens: Tokens, first: int) -> tuple[int, int, int, bool]:
    """The hour, the minute, where they stop, and whether they can only be a time."""
    head, tail = tokens[first : first + 2]
    if tail.is_number(gap=":") and len(head.text) <= 2 and len(tail.text) == 2:
        has_seconds = tokens[first + 2].is_number(gap=":")
        return int(head.text), int(tail.text), first + 2 + has_seconds, True
    digits, stop = head.text, first + 1
    while len(digits) < 5 and tokens[stop].kind == "number" and tokens[stop].pause <= Pause.SPACE:
        digits += tokens[stop].text
        stop += 1
    if len(digits) > 4 or (len(digits) == 2 and head.text != digits and head.text != "1"):
        return -1, 0, stop, False
    if len(digits) <= 2:
        return int(digits), 0, stop, False
    said_as_time = (
        head.in_words
        and head.text == digits[:-2]
        and 1 <= int(head.text) <= 12
        and (len(tail.text) == 2 or tail.raw == "oh")
        and (tokens[first - 1].text == "at" or not counts(tokens, stop - 1))
    )
    return int(digits[:-2]), int(digits[-2:]), stop, said_as_time


def _is_at_night(tokens: Tokens, at: int) -> bool:
    one, two = tokens[at].text, tokens[at + 1].text
    return tokens[at].pause <= Pause.SPACE and (one == "tonight" or (one, two) == ("at", "night"))


def _half_of_day(tokens: Tokens, at: int) -> tuple[str, int]:
    one, two, three = (token.text for token in tokens[at : at + 3])
    if tokens[at].pause > Pause.SPACE:
        return "", at
    if one in ("am", "pm"):
        return one, at + 1
    if one in ("a", "p") and two == "m":
        return one + two, at + 2
    if one in ("noon", "midnight"):
        return "pm" if one == "noon" else "am", at + 1
    if (one, two) == ("in", "the") and three in _PARTS_OF_DAY:
        return _PARTS_OF_DAY[three], at + 3
    return "", at
