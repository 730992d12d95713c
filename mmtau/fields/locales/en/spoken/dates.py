"""Writes dates, and ranges of days, years and hours, as they are spoken.

Each `_say_` function takes a match of one rule in `DATE_RULES` or `WEEKDAY_RULES` and returns its
replacement. The comment above a rule shows what it matches.
"""

import re

from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import MONTH_NUMBERS, MONTHS, WEEKDAYS
from mmtau.fields.parsers.dates import LAST_DAY, full_year, is_day_in_context
from mmtau.fields.parsers.fractions import is_common_fraction
from mmtau.fields.rewriting import Match, Rules
from mmtau.fields.spoken.pronunciation import in_words, say_year

_MONTH = "|".join(name.title() for name in MONTH_NUMBERS)
_WEEKDAY = "|".join(day.title() for day in (*WEEKDAYS, *WEEKDAYS.values()))
# Matches "pm" or "p.m." and captures the first letter. A final full stop is not consumed if it also
# ends the sentence.
AM_OR_PM = r"[ ]?([ap])(?:m\b|\.m\b(?:\.(?![ ](?-i:[A-Z])|$))?)"
# A day of the month: "5", "05" or "5th".
_DAY = r"(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?\b"
# An optional year after a day: ", 1985" or " '85".
_YEAR = r"(?:,? ((?:19|20)\d\d|'\d\d)\b)?"
# A range of days: "20-22" or "20th through 22nd".
_DAYS = (
    r"(?P<first>[12]?\d|30)(?:st|nd|rd|th)?(?: ?[-–] ?| (?P<link>to|through) )"
    r"(?P<last>[12]?\d|3[01])(?:st|nd|rd|th)?\b"
)
_YEAR_OF_DAYS = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
# Placed after "<day> <month>", this rejects "2 June 15" (the day is 15) and "top 5 May deals".
_NO_DAY_OR_NOUN_FOLLOWS = r"(?!\.? \d\d?\b|(?<=May) (?!at |and |to |or )[a-z])"
_BIRTH = re.compile(rf"(?i)\b(?:{'|'.join(sorted(context_words.BIRTH))})\b")
# How many characters around a date are searched for a word such as "born".
_CHARACTERS_OF_CONTEXT = 40


def _is_birth(match: Match) -> bool:
    start = max(0, match.start() - _CHARACTERS_OF_CONTEXT)
    return bool(_BIRTH.search(match.string, start, match.start()))


def _say_day(day: str) -> str:
    return in_words(int(day), "ordinal")


def _say_month(name: str) -> str:
    return MONTHS[MONTH_NUMBERS[name.lower()] - 1]


def _with_year(date: str, year: str | None, match: Match) -> str:
    if not year:
        return date
    year = year.lstrip("'")
    return f"{date}, {say_year(full_year(year, _is_birth(match)))}"


def _say_numeric_date(year: str | None, month: str, day: str, match: Match) -> str:
    """Says a date from its numbers, or leaves the match as it is if they are not a date."""
    if int(month) > 12:
        month, day = day, month
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= LAST_DAY):
        return match[0]
    return _with_year(f"{MONTHS[int(month) - 1]} {_say_day(day)}", year, match)


def _say_date_with_short_year(match: Match) -> str:
    """Says `6/15/85`. `10-11-12` may be a code, so it needs other evidence of being a date."""
    month, mark, day, year = match.groups()
    is_date = mark == "/" or int(year) > LAST_DAY or _is_birth(match)
    return _say_numeric_date(year, month, day, match) if is_date else match[0]


def _say_month_and_day(match: Match) -> str:
    """Says `3/4` as `March fourth`, if the words around it show that it is a date."""
    month, day = match.groups()
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= LAST_DAY):
        return match[0]
    before = match.string[max(0, match.start() - _CHARACTERS_OF_CONTEXT) : match.start()].lower()
    after = match.string[match.end() : match.end() + _CHARACTERS_OF_CONTEXT].lower()
    word_before = re.search(r"([a-z]+)[,:]? $", before)
    words_after = re.findall(r"[a-z]+|\d+", after) if re.match(r" ?\w", after) else []
    if is_day_in_context(word_before[1] if word_before else "", words_after):
        return _say_numeric_date(None, month, day, match)
    return match[0]


def _say_numeric_days(match: Match) -> str:
    """Says `6/15-6/20` as two dates, and leaves `1/4-1/2` as two fractions."""
    ends = [(match[1], match[2]), (match[3], match[4])]
    are_fractions = all(is_common_fraction(*end) for end in ends)
    are_days = all(1 <= int(month) <= 12 and 1 <= int(day) <= LAST_DAY for month, day in ends)
    if are_days and not are_fractions:
        return " to ".join(_say_numeric_date(None, month, day, match) for month, day in ends)
    return " to ".join("/".join(end) for end in ends)


def _say_years(match: Match) -> str:
    return f"{match[1]} to {match[2]}" if match[1] < match[2] else match[0]


def _say_decade(match: Match) -> str:
    """Says `1990s` as `nineteen nineties`, and `'90s` as `nineties`."""
    words = say_year(match[1]) if match[1] else in_words(int(match[2]))
    return words.removesuffix("y") + "ies" if words.endswith("y") else words + "s"


def _say_named_date(match: Match) -> str:
    return _with_year(f"{_say_month(match[1])} {_say_day(match[2])}", match[3], match)


def _say_day_then_month(match: Match) -> str:
    return _with_year(f"{_say_month(match[2])} {_say_day(match[1])}", match[3], match)


def _say_days_of_month(match: Match) -> str:
    first, last = match["first"], match["last"]
    if int(first) >= int(last):
        return match[0]
    days = f"{_say_day(first)} {match['link'] or 'to'} {_say_day(last)}"
    return _with_year(f"{_say_month(match['month'])} {days}", match["year"], match)


def _say_weekdays(match: Match) -> str:
    return " to ".join(WEEKDAYS.get(day.lower(), day).title() for day in match.groups())


WEEKDAY_RULES: Rules = ((rf"\b({_WEEKDAY})\.? ?[-–] ?({_WEEKDAY})\b", _say_weekdays),)
DATE_RULES: Rules = (
    # 1990s, the '80s
    (r"\b(1[5-9]\d0|20\d0)'?s\b|(?:(?<!\w)'|(?<=[Tt]he ))([2-9]0)'?s\b", _say_decade),
    # 6/15-6/20
    (r"(?<![\w/])(\d\d?)/(\d\d?)(?:[-–]| to )(\d\d?)/(\d\d?)\b(?!/)", _say_numeric_days),
    # The dash of 3/15/24-3/20/24
    (r"(/\d{2,4}) ?[-–] ?(?=\d\d?/)", r"\1 to "),
    # 2020-2024
    (r"(?<![\w-])(?<!\d )((?:19|20)\d\d)[-–]((?:19|20)\d\d)\b(?![- ]\d)", _say_years),
    # The T of 2024-05-10T15:00
    (r"(?<=\d{4}-\d\d-\d\d)[T ](?=\d\d?:)", " at "),
    # 1985-06-15
    (
        r"\b((?:19|20)\d\d)[-/](\d\d?)[-/](\d\d?)\b",
        lambda m: _say_numeric_date(m[1], m[2], m[3], m),
    ),
    # 6/15/1985, 15.06.1985
    (
        r"(?<![\w.])(\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d)\b",
        lambda m: _say_numeric_date(m[3], m[1], m[2], m),
    ),
    # 6/15/85
    (r"(?<![\w./$-])(\d\d?)([-/.])(\d\d?)\2(\d\d)\b(?![-/.]\d)", _say_date_with_short_year),
    # due on 5/10
    (r"(?<![^\s(])(\d\d?)/(\d\d?)\b(?![/-])", _say_month_and_day),
    # May 20-22, 2024
    (
        rf"\b(?P<month>{_MONTH})\.? {_DAYS}"
        rf"(?![-:.]\d| ?(?i:[ap]\.?m)\b| (?:{_MONTH})\b){_YEAR_OF_DAYS}",
        _say_days_of_month,
    ),
    # 20-22 May
    (rf"(?<![\w.,$-]){_DAYS} (?P<month>{_MONTH})\b{_YEAR_OF_DAYS}", _say_days_of_month),
    # The dash of May 30 - June 2
    (rf"(?<=\d) ?[-–] ?(?=(?:{_MONTH})\.? \d)", " to "),
    # The dashes of 10–15, 9am-5pm, 9:00-5:00 and $5-$10
    (r"(?<=[\dmM])–(?=\$?\d)|(?:(?<=[ap]m|[AP]M)|(?<=:\d\d))-(?=\d)|(?<=\d)-(?=\$\d)", " to "),
    # The dash of 9-5 PM
    (rf"(?i)(?<![\w.:-])(1[0-2]|[1-9])-(?=\d\d?(?::\d\d)?{AM_OR_PM})", r"\1 to "),
    # 15-Jun-12
    (rf"(?<![\w-]){_DAY}-({_MONTH})-((?:19|20)?\d\d)\b", _say_day_then_month),
    # 15 June 1985
    (rf"(?<![\w.,$:-]){_DAY} ({_MONTH})\b{_NO_DAY_OR_NOUN_FOLLOWS}{_YEAR}", _say_day_then_month),
    # June 15, 1985
    (rf"\b({_MONTH})\.? {_DAY}(?![:.]\d){_YEAR}", _say_named_date),
)
