"""The names of months, weekdays, units and currencies in a language, from Babel's CLDR data."""

from functools import cache
from typing import Any

from mmtau.fields.locales.conventions import conventions

# The units that are written short after a number, and CLDR's name for each.
UNIT_IDS = {
    "kb": "kilobyte",
    "mb": "megabyte",
    "gb": "gigabyte",
    "tb": "terabyte",
    "hz": "hertz",
    "mhz": "megahertz",
    "ghz": "gigahertz",
    "kg": "kilogram",
    "mg": "milligram",
    "mcg": "microgram",
    "lb": "pound",
    "lbs": "pound",
    "oz": "ounce",
    "ml": "milliliter",
    "cm": "centimeter",
    "km": "kilometer",
    "h": "hour",
    "hr": "hour",
    "hrs": "hour",
    "min": "minute",
    "°c": "celsius",
    "°f": "fahrenheit",
}


@cache
def _locale(language: str) -> Any:
    from babel import Locale

    return Locale.parse(conventions(language).cldr)


def months(language: str, width: str = "wide") -> dict[int, str]:
    """Returns the months' names by their numbers. `width` is `wide` or `abbreviated`."""
    names = _locale(language).months["format"][width]
    return {number: name.rstrip(".") for number, name in names.items()}


def weekdays(language: str) -> list[str]:
    """Returns the weekdays' names, from Monday on."""
    names = _locale(language).days["format"]["wide"]
    return [names[day] for day in range(7)]


@cache
def units(language: str) -> dict[str, list[str]]:
    """Returns each short unit's singular, its plural and any other names."""
    from babel.units import format_unit

    names = {}
    for short, unit in UNIT_IDS.items():
        phrases = [format_unit(count, unit, locale=_locale(language)) for count in (1, 2)]
        names[short] = [" ".join(phrase.split()[1:]) for phrase in phrases]
    return names | conventions(language).units


def currency(code: str, language: str) -> list[str]:
    """Returns a currency's singular and plural: the locale's own short ones, or else CLDR's."""
    from babel.numbers import get_currency_name

    if names := conventions(language).money.currencies.get(code):
        return names.unit
    return [get_currency_name(code, count, _locale(language)) for count in (1, 2)]


def is_singular(number: str, language: str) -> bool:
    """Whether a noun is singular after a number such as `1` or `1.5`."""
    from decimal import Decimal

    return bool(_locale(language).plural_form(Decimal(number)) == "one")
