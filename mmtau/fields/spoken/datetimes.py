"""Saying dates and times of day."""

import re

from mmtau.fields import cues
from mmtau.fields.dates import LAST_DAY, full_year, is_day_in_context
from mmtau.fields.fractions import is_common
from mmtau.fields.spoken.basics import (
    Match,
    in_words,
    rules,
    say_year,
)
from mmtau.fields.vocabulary import (
    DIGITS,
    MONTH_NUMBERS,
    MONTHS,
    WEEKDAYS,
)

_MONTH = "|".join(name.title() for name in MONTH_NUMBERS)
_HALF_OF_DAY = r"[ ]?([ap])(?:m\b|\.m\b(?:\.(?![ ](?-i:[A-Z])|$))?)"
_DAY = r"(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? ((?:19|20)\d\d|'\d\d)\b)?"
_BIRTH = re.compile(rf"(?i)\b(?:{'|'.join(sorted(cues.BIRTH))})\b")
_CHARACTERS_OF_CONTEXT = 40


def _is_birth(match: Match) -> bool:
    start = max(0, match.start() - _CHARACTERS_OF_CONTEXT)
    return bool(_BIRTH.search(match.string, start, match.start()))


def _day(day: str) -> str:
    return in_words(int(day), "ordinal")


def _month(name: str) -> str:
    return MONTHS[MONTH_NUMBERS[name.lower()] - 1]


def _with_year(date: str, year: str | None, match: Match) -> str:
    if not year:
        return date
    year = year.lstrip("'")
    return f"{date}, {say_year(full_year(year, _is_birth(match)))}"


def _numeric_date(year: str | None, month: str, day: str, match: Match) -> str:
    if int(month) > 12:
        month, day = day, month
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= LAST_DAY):
        return match[0]
    return _with_year(f"{MONTHS[int(month) - 1]} {_day(day)}", year, match)


def _date_with_short_year(match: Match) -> str:
    """`6/15/85` is a date. `10-11-12` may be a code, so it needs a sign that it is one."""
    month, mark, day, year = match.groups()
    is_date = mark == "/" or int(year) > LAST_DAY or _is_birth(match)
    return _numeric_date(year, month, day, match) if is_date else match[0]


def _month_and_day(match: Match) -> str:
    """Says `3/4` as a day, if the words around it show that it is one."""
    month, day = match.groups()
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= LAST_DAY):
        return match[0]
    before = match.string[max(0, match.start() - _CHARACTERS_OF_CONTEXT) : match.start()].lower()
    after = match.string[match.end() : match.end() + _CHARACTERS_OF_CONTEXT].lower()
    word_before = re.search(r"([a-z]+)[,:]? $", before)
    words_after = re.findall(r"[a-z]+|\d+", after) if re.match(r" ?\w", after) else []
    if is_day_in_context(word_before[1] if word_before else "", words_after):
        return _numeric_date(None, month, day, match)
    return match[0]


def _numeric_days(match: Match) -> str:
    """`6/15-6/20` is two dates, and `1/4-1/2` two fractions."""
    ends = [(match[1], match[2]), (match[3], match[4])]
    are_fractions = all(is_common(*end) for end in ends)
    are_days = all(1 <= int(month) <= 12 and 1 <= int(day) <= LAST_DAY for month, day in ends)
    if are_days and not are_fractions:
        return " to ".join(_numeric_date(None, month, day, match) for month, day in ends)
    return " to ".join("/".join(end) for end in ends)


def _years(match: Match) -> str:
    return f"{match[1]} to {match[2]}" if match[1] < match[2] else match[0]


def _decade(match: Match) -> str:
    """Says `1990s` as `nineteen nineties`, and `'90s` as `nineties`."""
    words = say_year(match[1]) if match[1] else in_words(int(match[2]))
    return words.removesuffix("y") + "ies" if words.endswith("y") else words + "s"


def _named_date(match: Match) -> str:
    return _with_year(f"{_month(match[1])} {_day(match[2])}", match[3], match)


def _day_then_month(match: Match) -> str:
    return _with_year(f"{_month(match[2])} {_day(match[1])}", match[3], match)


def _days_of_month(match: Match) -> str:
    first, last = match["first"], match["last"]
    if int(first) >= int(last):
        return match[0]
    days = f"{_day(first)} {match['link'] or 'to'} {_day(last)}"
    return _with_year(f"{_month(match['month'])} {days}", match["year"], match)


def _weekdays(match: Match) -> str:
    return " to ".join(WEEKDAYS.get(day.lower(), day).title() for day in match.groups())


def _time(match: Match) -> str:
    hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
    if not half and (hour > 12 or match[1].startswith("0")):
        half = "p" if 12 < hour < 24 else "a"
    words = [in_words(hour % 12 or 12)]
    if minute:
        words.append(in_words(minute) if minute > 9 else f"oh {DIGITS[minute]}")
    if half or not minute:
        words.append(f"{half.upper()}M" if half else "o'clock")
    return " ".join(words) + " "


_DAYS = (
    r"(?P<first>[12]?\d|30)(?:st|nd|rd|th)?(?: ?[-–] ?| (?P<link>to|through) )"
    r"(?P<last>[12]?\d|3[01])(?:st|nd|rd|th)?\b"
)
# As in "2 June 15" and "top 5 May deals".
_NOT_A_MONTH = r"(?!\.? \d\d?\b|(?<=May) (?!at |and |to |or )[a-z])"
_YEAR_OF_DAYS = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
_WEEKDAY = "|".join(day.title() for day in (*WEEKDAYS, *WEEKDAYS.values()))

WEEKDAY_RANGES = rules((rf"\b({_WEEKDAY})\.? ?[-–] ?({_WEEKDAY})\b", _weekdays))
DATES_AND_TIMES = rules(
    (r"\b(1[5-9]\d0|20\d0)'?s\b|(?:(?<!\w)'|(?<=[Tt]he ))([2-9]0)'?s\b", _decade),
    (r"(?<![\w/])(\d\d?)/(\d\d?)(?:[-–]| to )(\d\d?)/(\d\d?)\b(?!/)", _numeric_days),
    (r"(/\d{2,4}) ?[-–] ?(?=\d\d?/)", r"\1 to "),
    (r"(?<![\w-])(?<!\d )((?:19|20)\d\d)[-–]((?:19|20)\d\d)\b(?![- ]\d)", _years),
    (r"(?<=\d{4}-\d\d-\d\d)[T ](?=\d\d?:)", " at "),
    (r"\b((?:19|20)\d\d)[-/](\d\d?)[-/](\d\d?)\b", lambda m: _numeric_date(m[1], m[2], m[3], m)),
    (
        r"(?<![\w.])(\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d)\b",
        lambda m: _numeric_date(m[3], m[1], m[2], m),
    ),
    (r"(?<![\w./$-])(\d\d?)([-/.])(\d\d?)\2(\d\d)\b(?![-/.]\d)", _date_with_short_year),
    (r"(?<![^\s(])(\d\d?)/(\d\d?)\b(?![/-])", _month_and_day),
    (
        rf"\b(?P<month>{_MONTH})\.? {_DAYS}"
        rf"(?![-:.]\d| ?(?i:[ap]\.?m)\b| (?:{_MONTH})\b){_YEAR_OF_DAYS}",
        _days_of_month,
    ),
    (rf"(?<![\w.,$-]){_DAYS} (?P<month>{_MONTH})\b{_YEAR_OF_DAYS}", _days_of_month),
    (rf"(?<=\d) ?[-–] ?(?=(?:{_MONTH})\.? \d)", " to "),
    (r"(?<=[\dmM])–(?=\$?\d)|(?:(?<=[ap]m|[AP]M)|(?<=:\d\d))-(?=\d)|(?<=\d)-(?=\$\d)", " to "),
    (rf"(?i)(?<![\w.:-])(1[0-2]|[1-9])-(?=\d\d?(?::\d\d)?{_HALF_OF_DAY})", r"\1 to "),
    (rf"(?<![\w-]){_DAY}-({_MONTH})-((?:19|20)?\d\d)\b", _day_then_month),
    (rf"(?<![\w.,$:-]){_DAY} ({_MONTH})\b{_NOT_A_MONTH}{_YEAR}", _day_then_month),
    (rf"\b({_MONTH})\.? {_DAY}(?![:.]\d){_YEAR}", _named_date),
    (rf"(?i)\b([01]?\d|2[0-4]):([0-5]\d)(?::[0-5]\d)?(?!\d)(?:{_HALF_OF_DAY})?", _time),
    (rf"(?i)\b(1[0-2]|0?[1-9])(?:\.([0-5]\d))?{_HALF_OF_DAY}", _time),
)
