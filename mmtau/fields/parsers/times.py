"""Finds times of day, such as `16:45`, `445 p.m.` or `a quarter to five in the afternoon`."""

from collections.abc import Iterator

from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import MONTH_NUMBERS, PARTS_OF_DAY
from mmtau.fields.text.boundaries import counts_something
from mmtau.fields.text.tokens import Found, Pause, Tokens

_NAMED_TIMES = {"noon": "12:00", "midnight": "00:00"}
_MINUTES = {"half": 30, "quarter": 15}


def times(tokens: Tokens) -> Iterator[Found]:
    """Yields each time as `16:45`. Without AM, PM or the like, `3:30` gives `03:30`."""
    stop = 0
    for at, token in enumerate(tokens):
        if at < stop:
            continue
        if token.text in _NAMED_TIMES:
            yield _with_minutes_before(tokens, Found(_NAMED_TIMES[token.text], at, at + 1))
        elif token.kind == "number" and (found := _time(tokens, at)):
            stop = found.stop
            yield _with_minutes_before(tokens, found)


def _with_minutes_before(tokens: Tokens, time: Found) -> Found:
    """Adjusts a time by the words before it, such as `half past` or `twenty minutes to`."""
    link = tokens[time.first - 1]
    if (
        link.text not in context_words.MINUTES_AFTER
        and link.text not in context_words.MINUTES_BEFORE
    ):
        return time
    names_minutes = tokens[time.first - 2].text in ("minute", "minutes", "min", "mins")
    first = time.first - (3 if names_minutes else 2)
    minutes = _MINUTES.get(tokens[first].text)
    is_number = tokens[first].kind == "number" and tokens[first].within(1, 59)
    if is_number and (names_minutes or _counts_minutes(tokens, first)):
        minutes = int(tokens[first].text)
    if not minutes or link.pause > Pause.SPACE:
        return time
    if link.text in context_words.MINUTES_BEFORE:
        minutes = -minutes
    total = 60 * int(time.value[:2]) + int(time.value[3:]) + minutes
    return Found(f"{total // 60 % 24:02}:{total % 60:02}", first, time.stop)


def _counts_minutes(tokens: Tokens, at: int) -> bool:
    """Whether a bare number is minutes, as in `ten till 3`. In `from ten till 3` it is an hour."""
    before, number, link = tokens[at - 1], tokens[at], tokens[at + 1].text
    if link == "past":
        return True
    ends_other_value = (
        before.kind == "number" or before.text in BY_SIGN or before.text in MONTH_NUMBERS
    )
    if ends_other_value and number.pause <= Pause.SPACE:
        return False
    if number.text not in ("5", "10", "20", "25") or before.text in context_words.BEFORE_HOURS:
        return False
    if link == "to":
        # "Five to seven PM" is usually a range.
        return int(number.text) > 12 or before.text == "at"
    return number.in_words or link in ("till", "til")


def _time(tokens: Tokens, first: int) -> Found | None:
    """Reads the time that starts at a number, or returns None if the number is not a time."""
    before = tokens[first - 1]
    follows_number = before.kind == "number" and tokens[first].pause <= Pause.SPACE
    is_written = tokens[first + 1].gap == ":" and not tokens[first].in_words
    if before.text in BY_SIGN or (follows_number and not is_written):
        return None
    hour, minute, stop, is_clock = _hour_and_minute(tokens, first)
    if tokens[stop].text == "oclock":
        stop, is_clock = stop + 1, True
    elif (tokens[stop].text, tokens[stop + 1].text) == ("o", "clock"):
        stop, is_clock = stop + 2, True
    half, stop = half_of_day(tokens, stop)
    if is_clock and not half and not tokens[first].text.startswith("0"):
        half = _part_of_day_beside(tokens, first, stop)
    # "Tonight" is used only after a clear time, since "two tonight" may mean two people.
    if is_clock and not half and _is_at_night(tokens, stop):
        half = "pm" if 6 <= hour < 12 else "am"
    if not (half or is_clock) or not 0 <= hour < 24 or minute > 59:
        return None
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    return Found(f"{hour:02}:{minute:02}", first, stop)


def _hour_and_minute(tokens: Tokens, first: int) -> tuple[int, int, int, bool]:
    """Reads an hour and its minutes.

    Returns the hour, the minute, the index after them, and whether their form alone shows a time
    (as `4:45` does). The hour is -1 if the digits can't be a time.
    """
    head, tail = tokens[first : first + 2]
    if tail.is_number(gap=":") and len(head.text) <= 2 and len(tail.text) == 2:
        has_seconds = tokens[first + 2].is_number(gap=":")
        stop = first + 3 if has_seconds else first + 2
        return int(head.text), int(tail.text), stop, True
    digits, stop = head.text, first + 1
    while len(digits) < 5 and tokens[stop].kind == "number" and tokens[stop].pause <= Pause.SPACE:
        digits += tokens[stop].text
        stop += 1
    # "One two" may be twelve o'clock, but "two three" is not an hour.
    is_two_lone_digits = len(digits) == 2 and head.text not in (digits, "1")
    if len(digits) > 4 or is_two_lone_digits:
        return -1, 0, stop, False
    if len(digits) <= 2:
        return int(digits), 0, stop, False
    said_as_time = (
        head.in_words
        and head.text == digits[:-2]
        and 1 <= int(head.text) <= 12
        and (len(tail.text) == 2 or tail.raw == "oh")
        and (tokens[first - 1].text in ("at", "the") or not counts_something(tokens, stop - 1))
    )
    return int(digits[:-2]), int(digits[-2:]), stop, said_as_time


def _part_of_day_beside(tokens: Tokens, first: int, stop: int) -> str:
    """Returns `pm` for `tomorrow evening at 7:00` or `7:00 this evening`; empty if unknown."""
    if tokens[first - 1].text == "at" and tokens[first - 1].pause <= Pause.SPACE:
        if tokens[first - 2].text == "tonight" and tokens[first].within(6, 11):
            return "pm"
        if tokens[first - 2].text in PARTS_OF_DAY:
            return PARTS_OF_DAY[tokens[first - 2].text]
    if tokens[stop].pause <= Pause.SPACE and tokens[stop + 1].pause <= Pause.SPACE:
        return PARTS_OF_DAY.get(tokens[stop + 1].text, "")
    return ""


def _is_at_night(tokens: Tokens, at: int) -> bool:
    one, two = tokens[at].text, tokens[at + 1].text
    return tokens[at].pause <= Pause.SPACE and (one == "tonight" or (one, two) == ("at", "night"))


def half_of_day(tokens: Tokens, at: int) -> tuple[str, int]:
    """Reads `AM`, `p.m.` or `in the morning`.

    Returns `am` or `pm` and the index after those words, or `("", at)` if there are none.
    """
    one, two, three = (token.text for token in tokens[at : at + 3])
    if tokens[at].pause > Pause.SPACE:
        return "", at
    if one in ("am", "pm"):
        return one, at + 1
    if one in ("a", "p") and two == "m":
        return one + two, at + 2
    if one in ("noon", "midnight"):
        return "pm" if one == "noon" else "am", at + 1
    if (one, two) == ("in", "the") and three in PARTS_OF_DAY:
        return PARTS_OF_DAY[three], at + 3
    return "", at
