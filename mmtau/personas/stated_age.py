"""Finds a caller's age group from an age or a birth date that was stated, never from manner."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mmtau import fields
from mmtau.records import AgeGroup, Party

THIS_YEAR = 2025
"""The year from which ages are counted. It is fixed, so that a call always gives the same age."""
MIDDLE_AGED_FROM = 35
SENIOR_FROM = 65
_PLAUSIBLE_AGES = range(13, 111)

_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_UNITS, 1)},
    **{word: value for value, word in enumerate(_TEENS, 13)},
    **{word: 10 * tens for tens, word in enumerate(_TENS, 2)},
}
_NUMBER = rf"\d{{2,3}}|{'|'.join(_TEENS)}|(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_UNITS)}))?"
_DECADE = rf"[2-9]0'?s|{'|'.join(word[:-1] + 'ies' for word in _TENS)}"
_YEARS_INTO_DECADE = {"early": 2, "mid": 5, "late": 8, None: 5}

# A caller says "I am", and a persona's description says "you are" or "as a".
_AS_CALLER = (r"i'm|i am|i (?:just )?turned|my age is|at my age of", "my")
_AS_DESCRIPTION = (r"you're|you are|as|aged?", "your")
# "I'm 72." is an age, and "I'm 90 percent sure" isn't. A bare number must end its clause.
_AFTER_AGE = r"[ -]years?[ -](?:old|of age)|(?=\s*(?:[.,!;](?!\s?\d)|$|(?:and|now|so|but)\b))"
# "When I turned 21" and "if I'm 65" don't give today's age.
_NOT_TODAY = re.compile(
    r"\b(?:when|after|before|until|till|once|if|like|the (?:day|year|time)) "
    r"(?:i'm|i am|i turned|you're|you are)\b|\bsince i turned\b"
)

_OWN_BIRTH = re.compile(
    r"\b(?:i was born|my (?:own )?(?:date of birth|birth ?date|birthday|dob)"
    # An introduction, such as "I'm Pat Lee, born on ...". "I'm adding Pat, born on ..." isn't one.
    r"|(?:i'm|i am|my name is) (?!\w+ing\b)(?:[\w'-]+,? ){1,3}(?:born|date of birth))\b"
)
_ASKS_OWN_BIRTH = re.compile(r"\byour (?:[a-z,]+ ){0,4}(?:date of birth|birth ?date)|you born\b")
_SOMEONE_ELSE = re.compile(
    r"\b(?:he|she|his|her|their|passengers?|travell?ers?|companions?|friend|wife|husband|partner"
    r"|(?:grand)?(?:son|daughter|child|mother|father)|mom|dad|brother|sister|holder)\b"
)
_BIRTH_YEAR = re.compile(r"\bi was born in (19\d\d|20\d\d)\b")


def age_group_in_call(messages: Sequence[tuple[Party, str]]) -> AgeGroup:
    """The age group that the caller's own stated age or birth date gives.

    It is unknown if they stated neither, or if their statements give different groups.
    """
    ages: list[int] = []
    question = ""
    for speaker, message in messages:
        text = _plain(message)
        if speaker == "agent":
            question = text
        else:
            ages += _stated_ages(text, *_AS_CALLER)
            ages += [THIS_YEAR - year for year in _own_birth_years(text, question)]
    return _common_group(ages)


def age_group_in_description(description: str) -> AgeGroup:
    """The age group that a persona's description states, as in "You are in your seventies"."""
    return _common_group(_stated_ages(_plain(description), *_AS_DESCRIPTION))


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


def _stated_ages(text: str, subject: str, possessive: str) -> Iterator[int]:
    text = _NOT_TODAY.sub("", text)
    exact = rf"\b(?:{subject}) (?:an? |only |nearly |almost )?({_NUMBER})(?:{_AFTER_AGE})"
    for number in re.findall(exact, text):
        yield _value(number)
    decade = (
        rf"\b(?:{subject}) (?:an? (?:[\w-]+ ){{1,3}}|well )?in(?:to)? {possessive} "
        rf"(?:(early|mid|late)[ -])?({_DECADE})\b"
    )
    for found in re.finditer(decade, text):
        tens = found[2].replace("ies", "y").rstrip("'s")
        yield _value(tens) + _YEARS_INTO_DECADE[found[1]]


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    return sum(_NUMBER_WORDS[word] for word in re.split("[ -]", number))


def _own_birth_years(text: str, question: str) -> list[int]:
    """The year of the birth date in a caller's message, if it is clearly the caller's own."""
    if years := _BIRTH_YEAR.findall(text):
        return [int(year) for year in years]
    was_asked = _ASKS_OWN_BIRTH.search(question) and not _SOMEONE_ELSE.search(question)
    is_own = was_asked or _OWN_BIRTH.search(text)
    if not is_own or _SOMEONE_ELSE.search(text):
        return []
    dates = fields.find("birth_date", text)
    # Of several dates, any could be the caller's.
    return [int(dates[0][:4])] if len(dates) == 1 else []


def _common_group(ages: Iterable[int]) -> AgeGroup:
    groups = {_group(age) for age in ages if age in _PLAUSIBLE_AGES}
    return groups.pop() if len(groups) == 1 else "unknown"


def _group(age: int) -> AgeGroup:
    if age >= SENIOR_FROM:
        return "senior"
    return "middle-aged" if age >= MIDDLE_AGED_FROM else "young"
