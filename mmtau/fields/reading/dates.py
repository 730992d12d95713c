"""Rewrites dates in American notation: `15 de mayo` and `15/5` become `15 of May` and `5/15`."""

from functools import cache

from mmtau.fields.locales import cldr
from mmtau.fields.locales.conventions import conventions
from mmtau.fields.locales.en.vocabulary import MONTHS
from mmtau.fields.parsers.dates import dates
from mmtau.fields.reading.rewritten import Edit, Rewritten, any_of, key_of
from mmtau.fields.rewriting import Match
from mmtau.fields.text.tokenizer import tokenize_without_fillers

_MONTH = any_of(MONTHS)


def with_english_months(text: Rewritten, language: str) -> Rewritten:
    """Rewrites each month that stands beside a day. Elsewhere, `Julio` and `mar` are no months."""
    rules = conventions(language)
    numbers = _month_numbers(language)

    def month(match: Match) -> str:
        return MONTHS[numbers[key_of(match["month"])] - 1]

    full = any_of([*cldr.months(language).values(), *rules.dates.other_months])
    any_month = rf"(?P<month>{any_of(numbers)})\b"
    link = f"(?:{rules.dates.before_month})"
    first = rf"\b(?:{any_of(rules.dates.first_day)}|1(?:{rules.numbers.ordinal_ending}|°))"
    text = text.sub(rf"{first}(?=(?:{link}| ){any_month}| \w+ \d\d?(?:{link}| ){full}\b)", "1")
    text = text.sub(rf"(?<=\d){link}{any_month}(?:\.(?= [a-z\d]))?", lambda m: f" of {month(m)}")
    # A short name needs a year after it, since "5 ene" may be a part of a code.
    text = text.sub(rf"(?<=\d[ /-]){any_month}\.?(?=[ /-]\d\d)", month)
    return text.sub(rf"(?:(?<=\d )|\b(?={full} \d))(?P<month>{full})\b", month)


def with_month_first(text: Rewritten, language: str) -> Rewritten:
    """Swaps the day and the month of each date in digits, once the words around it are English."""
    # The 24 of "15 de mayo del 24" is a year.
    text = text.sub(rf"(?<=\d of )({_MONTH}) of (?=\d\d\b(?![ .,:/-]?\d| of | to ))", r"\1 '")
    if not conventions(language).dates.day_first:
        return text
    tokens = tokenize_without_fillers(text.text)
    swaps: list[Edit] = []
    for found in dates(tokens, of_birth=True):
        day, month = tokens[found.first : found.first + 2]
        is_in_digits = all(each.kind == "number" for each in tokens[found.first : found.stop])
        is_ambiguous = found.stop > found.first + 1 and day.within(1, 12) and month.within(1, 12)
        if is_in_digits and is_ambiguous:
            swaps += [(day.start, day.end, month.raw), (month.start, month.end, day.raw)]
    text = text.edited(swaps)
    # Without a year, the parsers don't take 15/6 for a date.
    return text.sub(r"(?<![\w/])(1[3-9]|2\d|3[01])/(0?[1-9]|1[0-2])\b(?!/)", r"\2/\1")


@cache
def _month_numbers(language: str) -> dict[str, int]:
    numbers = dict(conventions(language).dates.other_months)
    for width in ("abbreviated", "wide"):
        numbers |= {name: number for number, name in cldr.months(language, width).items()}
    return {key_of(name): number for name, number in numbers.items()}
