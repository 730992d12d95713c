"""Times of day, which mean the same in many forms."""

from collections.abc import Iterator

from mmtau.fields import cues
from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.spelling import counts
from mmtau.fields.tokens import Found, Pause, Tokens
from mmtau.fields.vocabulary import MONTH_NUMBERS, PARTS_OF_DAY

_MINUTES = {"half": 30, "quarter": 15}
_WORDS_OF_CONTEXT = 6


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


def time_occurrences(time: str, tokens: Tokens) -> Iterator[Found]:
    """Where a known time is said. `The 3 o'clock` may be 03:00 or 15:00."""
    hour = int(time[:2])
    twelve_hours_earlier = f"{hour - 12:02}{time[2:]}" if hour > 12 else None
    for found in times(tokens):
        if found.value == time or (
            found.value == twelve_hours_earlier and _may_be_after_noon(tokens, found)
        ):
            yield found


def _may_be_after_noon(tokens: Tokens, time: Found) -> bool:
    """Whether a time is said on the twelve-hour clock, with nothing near it that means morning."""
    if tokens[time.first].text.startswith("0"):
        return False
    for at in range(max(0, time.first - _WORDS_OF_CONTEXT), time.stop + _WORDS_OF_CONTEXT):
        if tokens[at].kind == "edge":
            break
        is_am = _half_of_day(tokens, at)[0] == "am" and tokens[at - 1].text != "i"
        if is_am or tokens[at].text in ("morning", "night", "tonight"):
            return False
    is_oclock = tokens[time.stop - 1].text in ("oclock", "clock")
    return is_oclock or tokens[time.first - 1].text in cues.BEFORE_TIME


def _off_the_hour(tokens: Tokens, time: Found) -> Found:
    """Moves a time by the words before it, such as `half past` or `twenty minutes to`."""
    link = tokens[time.first - 1]
    if link.text not in cues.MINUTES_AFTER and link.text not in cues.MINUTES_BEFORE:
        return time
    names_minutes = tokens[time.first - 2].text in ("minute", "minutes", "min", "mins")
    first = time.first - (3 if names_minutes else 2)
    minutes = _MINUTES.get(tokens[first].text)
    is_number = tokens[first].kind == "number" and tokens[first].within(1, 59)
    if is_number and (names_minutes or _counts_minutes(tokens, first)):
        minutes = int(tokens[first].text)
    if not minutes or link.pause > Pause.SPACE:
        return time
    if link.text in cues.MINUTES_BEFORE:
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
    if number.text not in ("5", "10", "20", "25") or before.text in cues.BEFORE_HOURS:
        return False
    if link == "to":
        # "Five to seven PM" is usually a range.
        return int(number.text) > 12 or before.text == "at"
    return number.in_words or link in ("till", "til")


def _time(tokens: Tokens, first: int) -> Found | None:
    before = tokens[first - 1]
    follows_number = before.kind == "number" and tokens[first].pause <= Pause.SPACE
    is_written = tokens[first + 1].gap == ":" and not tokens[first].in_words
    if before.text in BY_SIGN or (follows_number and not is_written):
        return None
    hour, minute, stop, is_clock = _clock(tokens, first)
    if tokens[stop].text == "oclock":
        stop, is_clock = stop + 1, True
    elif (tokens[stop].text, tokens[stop + 1].text) == ("o", "clock"):
        stop, is_clock = stop + 2, True
    half, stop = _half_of_day(tokens, stop)
    if is_clock and not half and not tokens[first].text.startswith("0"):
        half = _part_of_day_beside(tokens, first, stop)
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
        and (tokens[first - 1].text in ("at", "the") or not counts(tokens, stop - 1))
    )
    return int(digits[:-2]), int(digits[-2:]), stop, said_as_time


def _part_of_day_beside(tokens: Tokens, first: int, stop: int) -> str:
    """The half of the day in `tomorrow evening at 7:00` or `7:00 this evening`; else empty."""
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
    if (one, two) == ("in", "the") and three in PARTS_OF_DAY:
        return PARTS_OF_DAY[three], at + 3
    return "", at
