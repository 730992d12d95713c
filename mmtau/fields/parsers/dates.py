"""Finds dates, in words or in digits. In digits, the month comes before the day."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import MONTH_NUMBERS, UNITS, WEEKDAYS
from mmtau.fields.parsers.fractions import is_common_fraction
from mmtau.fields.text.boundaries import counts_something, stands_alone
from mmtau.fields.text.tokens import Found, Pause, Tokens, skip_word

LAST_DAY = 31
# How many words before a date are searched for a word such as "born".
_WORDS_OF_CONTEXT = 5


def dates(tokens: Tokens, of_birth: bool = False) -> Iterator[Found]:
    """Yields each date as `1985-06-15`, or as `--06-15` if it has no year."""
    stop = 0
    for at, token in enumerate(tokens):
        if at < stop or not (token.text in MONTH_NUMBERS or token.text.isdecimal()):
            continue
        context = tokens[max(0, at - _WORDS_OF_CONTEXT) : at]
        is_birth = of_birth or any(word.text in context_words.BIRTH for word in context)
        if ends := _date_range(tokens, at):
            stop = ends[-1].stop
            yield from ends
        elif found := _named_date(tokens, at, is_birth) or _numeric_date(tokens, at, is_birth):
            stop = found.stop
            yield found


def full_year(year: str, is_birth: bool) -> str:
    """Expands a year of two digits into 1940 to 2039 or, for a birth, into 1930 to 2029."""
    if len(year) != 2:
        return year
    return f"19{year}" if int(year) >= (30 if is_birth else 40) else f"20{year}"


def _date_range(tokens: Tokens, first: int) -> list[Found]:
    """Reads both ends of `May 20-22`, `May 20th to 22nd, 2024` or `20-22 May`."""
    month_is_first = tokens[first].text in MONTH_NUMBERS
    first_day = first + 1 if month_is_first else first
    last_day = _last_day_of_range(tokens, first_day)
    if last_day is None:
        return []
    month = first if month_is_first else skip_word(tokens, last_day + 1, "of")
    # In lower case, "may" and "march" are taken for verbs.
    if tokens[month].text not in MONTH_NUMBERS or tokens[month].raw in ("may", "march"):
        return []
    stop = max(month, last_day) + 1
    if any(token.pause > Pause.SPACE for token in tokens[first + 1 : stop]):
        return []
    year = _year(tokens, stop)
    if not year and _ends_in_another_value(tokens, stop):
        return []
    year_text, stop = (year.value, year.stop) if year else ("-", stop)
    month_number = MONTH_NUMBERS[tokens[month].text]
    earlier = _valid_date(
        year_text, month_number, int(tokens[first_day].text), first, first_day + 1
    )
    later = _valid_date(year_text, month_number, int(tokens[last_day].text), last_day, stop)
    return [earlier, later] if earlier and later else []


def _last_day_of_range(tokens: Tokens, first_day: int) -> int | None:
    """Returns the index of the 22 in `20-22` or `20th to the 22nd`; None if there is no range."""
    if not tokens[first_day].within(1, LAST_DAY):
        return None
    if tokens[first_day + 1].text in context_words.RANGE_LINKS:
        last_day = skip_word(tokens, first_day + 2, "the")
    elif tokens[first_day + 1].gap in ("-", "–"):
        last_day = first_day + 1
    else:
        return None
    is_later_day = tokens[last_day].within(int(tokens[first_day].text) + 1, LAST_DAY)
    return last_day if is_later_day else None


def _ends_in_another_value(tokens: Tokens, stop: int) -> bool:
    """Whether what looked like a range's last day is something else, as in `May 2 to 5 PM`."""
    after = tokens[stop]
    continues_a_value = after.kind == "number" or after.text in ("am", "pm", "of", *MONTH_NUMBERS)
    if continues_a_value and after.pause <= Pause.SPACE:
        return True
    return tokens[stop - 1].kind == "number" and counts_something(tokens, stop - 1)


def _named_date(tokens: Tokens, first: int, is_birth: bool) -> Found | None:
    """Reads a date whose month is named: `June 15th, 1985` or `the 15th of June`."""
    second = skip_word(tokens, first + 1, "the", "of")
    month, day = tokens[first], tokens[second]
    if month.text not in MONTH_NUMBERS:
        month, day = day, month
        if tokens[first - 1].kind == "number" and day.pause <= Pause.SPACE:
            return None
    if month.text not in MONTH_NUMBERS or not day.within(1, 31):
        return None
    longest_pause = Pause.STOP if month is tokens[first] else Pause.SPACE  # "Sept. 1"
    if tokens[second].pause > longest_pause:
        return None
    stop = second + 1
    at = skip_word(tokens, stop, "of")
    if year := _year(tokens, at) or _short_year(tokens, at, is_birth):
        return _valid_date(year.value, MONTH_NUMBERS[month.text], int(day.text), first, year.stop)
    is_verb = month.raw in ("may", "march") and tokens[second - 1].text != "of"
    if is_verb or (tokens[stop].text.isdecimal() and tokens[stop].pause <= Pause.SPACE):
        return None
    return _valid_date("-", MONTH_NUMBERS[month.text], int(day.text), first, stop)


def _year(tokens: Tokens, first: int) -> Found | None:
    """Reads a year of four digits in any grouping, such as `nineteen oh five`."""
    digits, stop = "", first
    while len(digits) < 4 and tokens[stop].kind == "number" and tokens[stop].pause < Pause.BREAK:
        digits += tokens[stop].text
        stop += 1
    inner_pause = max([Pause.SPACE, *(token.pause for token in tokens[first + 1 : stop])])
    after = tokens[stop]
    runs_on = after.kind == "number" and after.pause <= inner_pause and tokens[stop + 1].gap != ":"
    has_clock = any(token.gap == ":" for token in tokens[first : stop + 1])
    is_year = re.fullmatch(r"(19|20)\d\d", digits) and not runs_on and not has_clock
    return Found(digits, first, stop) if is_year else None


def _short_year(tokens: Tokens, first: int, is_birth: bool) -> Found | None:
    """Reads the year of `June 15, '85`, `15-Jun-12` or `June fifteenth, oh five`."""
    token = tokens[first]
    starts_with_oh = token.text == "0" and tokens[first + 1].is_number(gap=" ")
    stop = first + 2 if starts_with_oh else first + 1
    digits = "".join(part.text for part in tokens[first:stop])
    if token.kind != "number" or len(digits) != 2 or token.pause > Pause.COMMA:
        return None
    after = tokens[stop]
    runs_on = after.kind == "number" and after.pause <= max(token.pause, Pause.SPACE)
    if runs_on or (after.kind != "edge" and after.pause == Pause.NONE):
        return None
    has_apostrophe_or_dash = (
        token.gap.endswith(("'", "’")) or token.gap == tokens[first - 1].gap == "-"
    )
    if not has_apostrophe_or_dash:
        cannot_be_day = digits[0] == "0" or int(digits) > LAST_DAY
        if not cannot_be_day or counts_something(tokens, stop - 1):
            return None
    return Found(full_year(digits, is_birth), first, stop)


def _numeric_date(tokens: Tokens, first: int, is_birth: bool) -> Found | None:
    """Reads a date in digits, such as `1985-06-15`, `6/15/85` or `15.06.1985`."""
    one, two, three, after = tokens[first : first + 4]
    if two.is_number(gap="/") and three.gap != "/":
        return _month_and_day(tokens, first)
    if not one.kind == two.kind == three.kind == "number":
        return None
    if max(two.pause, three.pause) > Pause.COMMA:
        return None
    year, month, day = (one, two, three) if len(one.text) == 4 else (three, one, two)
    if year is three and month.within(13, 31):
        month, day = day, month
    is_short = year is three and _has_short_year(tokens, first, is_birth)
    in_year = full_year(year.text, is_birth) if is_short else year.text
    if not (re.fullmatch(r"(19|20)\d\d", in_year) and month.within(1, 12)):
        return None
    has_clock = after.raw == "T" or tokens[first + 4].gap == ":"
    if day.within(1, 31) and (has_clock or stands_alone(tokens, first, first + 3)):
        return _valid_date(in_year, int(month.text), int(day.text), first, first + 3)
    return None


def _has_short_year(tokens: Tokens, first: int, is_birth: bool) -> bool:
    """Whether three numbers are a date with a two-digit year, such as `5/10/88`.

    With dashes or points they could be a code, so they count only in a birth date or if the last
    number is over 31.
    """
    day, year = tokens[first + 1 : first + 3]
    after = tokens[first + 3]
    is_clock = year.gap == ":" or after.text in ("am", "pm") or tokens[first + 4].text == "m"
    is_list = year.pause == Pause.COMMA and after.pause < Pause.COMMA
    if len(year.text) != 2 or day.gap != year.gap or is_clock or is_list:
        return False
    return year.gap == "/" or is_birth or (year.gap in ("-", ".") and int(year.text) > LAST_DAY)


def _month_and_day(tokens: Tokens, first: int) -> Found | None:
    """Reads the date of `on 5/10`, or an end of `6/15-6/20`. Alone, `5/10` may be a fraction."""
    month, day, after = tokens[first : first + 3]
    words_after = [after.text, tokens[first + 3].text] if after.pause <= Pause.SPACE else []
    has_cue = is_day_in_context(tokens[first - 1].text, words_after)
    range_starts = (first, first - 2, first - 3)
    in_range = any(start >= 0 and _starts_day_range(tokens, start) for start in range_starts)
    if not has_cue and not in_range:
        return None
    is_whole = in_range or after.kind == "edge" or after.pause > Pause.NONE
    if is_whole and month.within(1, 12) and day.within(1, LAST_DAY):
        return _valid_date("-", int(month.text), int(day.text), first, first + 2)
    return None


def is_day_in_context(word_before: str, words_after: Sequence[str]) -> bool:
    """Whether the words around a `3/4` show that it is a date. Pass them in lower case."""
    first, second, *_ = [*words_after, "", ""]
    if first in context_words.AFTER_FRACTION or first in UNITS:
        return False
    if word_before in context_words.VERBS_BEFORE_DATE:
        return first not in ("the", "a", "an", "your")  # "That leaves 1/2 the data."
    is_weekday = WEEKDAYS.get(word_before, word_before) in WEEKDAYS.values()
    time_follows = first == "at" and second.isdecimal()
    return word_before in context_words.BEFORE_DATE or is_weekday or time_follows


def _starts_day_range(tokens: Tokens, first: int) -> bool:
    """Whether `6/15-6/20` or `6/15 to 6/20` starts here. `1/4 to 1/2` is a range of fractions."""
    if not tokens[first + 1].is_number(gap="/") or tokens[first].gap == "/":
        return False
    second = skip_word(tokens, first + 2, "to")
    is_linked = second > first + 2 or tokens[second].gap in ("-", "–")
    if not is_linked or not tokens[second + 1].is_number(gap="/"):
        return False
    are_fractions = all(
        is_common_fraction(tokens[at].text, tokens[at + 1].text) for at in (first, second)
    )
    return not are_fractions and tokens[second + 2].gap != "/"


def _valid_date(year: str, month: int, day: int, first: int, stop: int) -> Found | None:
    """Returns the date as a Found, or None if there is no such day. `year` is `-` if unknown."""
    try:
        date(2000 if year == "-" else int(year), month, day)  # 2000 has a February 29
    except ValueError:
        return None
    return Found(f"{year}-{month:02}-{day:02}", first, stop)
