"""The contents of a locale's `locale.yaml`. `es/locale.yaml` is an example with comments."""

import re
from functools import cache
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from mmtau.fields.locales import ENGLISH, languages, locale_named


def _check_regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


Regex = Annotated[str, AfterValidator(_check_regex)]
Names = Annotated[list[str], Field(min_length=1)]
"""The names of one thing. The first is said, and all are understood."""
Words = Annotated[str, StringConstraints(to_lower=True)]
"""Words with spaces between them."""


class Basics(BaseModel):
    """What every locale has."""

    name: str
    signs: dict[str, Names]
    letters: dict[str, Names] = {}
    digits_in_pairs: bool = False
    hesitations: Words
    asides: list[str]
    repeatable: Words


class Numbers(BaseModel, extra="forbid"):
    decimal_marks: dict[str, str]
    thousands_marks: str
    minus: str
    range: str
    per: str
    regions: list[str] = []
    variants: dict[str, str] = {}
    before_noun: dict[str, str] = {}
    articles: list[str] = []
    article_counts_before: list[str] = []
    article_counts_after: list[str] = []
    not_numbers: list[Regex] = []
    ordinal_ending: Regex
    ordinal_agreement: dict[str, tuple[Regex, str]] = {}
    fractions: dict[str, str] = {}


class CurrencyNames(BaseModel, extra="forbid"):
    """Each list has the singular, the plural and then any other names."""

    unit: Annotated[list[str], Field(min_length=2)]
    cent: Annotated[list[str], Field(min_length=2)]


class Money(BaseModel, extra="forbid"):
    say: str
    say_millions: str
    currencies: dict[str, CurrencyNames]


class Dates(BaseModel, extra="forbid"):
    day_first: bool
    say: str
    say_with_year: str
    first_day: Names
    before_month: Regex
    other_months: dict[str, int] = {}


class Times(BaseModel, extra="forbid"):
    say: str
    say_full_hour: str
    say_24_hour_clock: bool = False
    say_part_of_day: dict[int, str]
    forms: list[Regex]
    forms_with_cue: list[Regex]
    cue_before: Regex
    before_bare_hour: Regex = ""
    cue_after: Regex
    named_hours: dict[str, int] = {}
    minutes: dict[str, int]
    parts_of_day: dict[str, int]


class Spelling(BaseModel, extra="forbid"):
    also_words: list[str]
    before_example: list[str]
    sound_alike: list[str] = []


class Conventions(Basics, extra="forbid"):
    """How a language other than English says and writes values."""

    cldr: str
    numbers: Numbers
    money: Money
    units: dict[str, Annotated[list[str], Field(min_length=2)]] = {}
    dates: Dates
    times: Times
    spelling: Spelling
    abbreviations: dict[str, str] = {}
    said_as_words: Words = ""
    glossary: dict[str, str]
    before_reading: dict[Regex, str] = {}
    after_saying: dict[Regex, str] = {}


def has_conventions(language: str) -> bool:
    """Whether a language is read and said by its `Conventions`.

    English has rules of its own. They also serve for a stored run whose locale isn't installed.
    """
    return language != ENGLISH and language in languages()


@cache
def conventions(language: str) -> Conventions:
    return locale_named(language).settings("locale.yaml", Conventions)


@cache
def basics(language: str) -> Basics:
    if has_conventions(language):
        return conventions(language)
    return locale_named(ENGLISH).settings("locale.yaml", Basics)
