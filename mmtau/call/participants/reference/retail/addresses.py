"""Finds the parts of a US postal address in a transcript.

The only knowledge used is the US states and the types of street, such as "Road". A city is whatever
was heard before its state.
"""

import re
from dataclasses import dataclass

from mmtau import fields
from mmtau.call.participants.reference.spelling import Field
from mmtau.fields.locales.en.vocabulary import CARDINALS, STATES, STREET_WORDS

_CODE_BY_STATE_NAME = {name: code.upper() for code, name in STATES.items()}
_ANY_STATE_NAME = "|".join(_CODE_BY_STATE_NAME)
_ANY_STATE_CODE = "|".join(_CODE_BY_STATE_NAME.values())
_STATE = re.compile(rf"\b(?:(?i:{_ANY_STATE_NAME})|{_ANY_STATE_CODE})\b")
"""A state's name in any case ("texas"), or its code in capitals ("TX").

Codes must be in capitals because many of them are also words, such as "in" and "or".
"""
_APARTMENT = re.compile(r"\b(?:apartment|apt)\b\W*([^,.]*)", re.IGNORECASE)
"""What follows the word "apartment", up to a comma or a full stop."""
_STREET_TYPES = sorted(set(STREET_WORDS.values()) - {"suite", "apartment", "building"})
_GARBLED_STREET = re.compile(
    rf"\b(\d{{1,5}})\W+([^\W\d][^?!\d]{{0,30}}?)\W+({'|'.join(_STREET_TYPES)})\b", re.IGNORECASE
)
"""A house number, any few words, and a type of street such as "Road"."""
_NOT_IN_A_CITY = re.compile(r"[,:;?!\d]|(?<!\b[SFM]t)\.")
"""Punctuation and digits, except for the dot in "St. Louis" or "Ft. Worth"."""
_WORDS_BEFORE_A_CITY = {"is", "it's", "its", "that's", "in", "to", "at", "and", *CARDINALS}
"""Words that can come just before a city's name, as in "it's Boston" or "apartment two Boston"."""

HOUSE_NUMBER = Field("house number", "quantity")
STREET_NAME = Field("street name", "name")
CITY = Field("city name", "name")
NEW_ZIP_CODE = Field("postal code", "zip")


@dataclass(frozen=True)
class HeardAddress:
    """An address as the agent heard it. Its fields have the names of the tools' arguments."""

    address1: str
    address2: str
    city: str
    state: str
    zip: str
    country: str = "USA"

    def __str__(self) -> str:
        parts = (self.address1, self.address2, self.city, f"{state_name(self.state)} {self.zip}")
        return ", ".join(filter(None, parts))


def state_name(code: str) -> str:
    """The name of a state: "TX" gives "Texas". An unknown code is returned as it is."""
    return STATES[code.lower()].title() if code.lower() in STATES else code


def parse_street(text: str) -> tuple[str, str] | None:
    """Returns (street line, apartment line), or None if no street was heard.

    The apartment line is empty if no apartment was heard.
    """
    streets = fields.find("address", text) or _garbled_streets(text)
    if not streets:
        return None
    after = _APARTMENT.search(text)
    numbers = fields.find("quantity", after[1]) if after else []
    apartment = f"Apartment {numbers[0]}" if numbers else ""
    return streets[0], apartment


def parse_town(text: str) -> tuple[str, str, str] | None:
    """Returns (city, state code, zip code) if all three were heard in that order, or else None."""
    # Try the last state first, because a city can have a state's name: "Washington, Utah".
    for state in reversed(list(_STATE.finditer(text))):
        city = _city_at_end_of(text[: state.start()])
        zip_codes = fields.find("zip", text[state.end() :])
        if city and zip_codes:
            return city, _CODE_BY_STATE_NAME.get(state[0].lower(), state[0]), zip_codes[0]
    return None


def split_street(line: str) -> tuple[str, str, str]:
    """Splits "12 Old Mill Road" into ("12", "Old Mill", "Road"). The third part may be empty."""
    number, _, street = line.partition(" ")
    name, _, street_type = street.rpartition(" ")
    return (number, name, street_type) if name else (number, street, "")


def exact_parts(street_line: str, city: str, zip_code: str) -> dict[Field, str]:
    """The parts of an address that are read back one by one, since they could be anything."""
    number, name, _ = split_street(street_line)
    return {HOUSE_NUMBER: number, STREET_NAME: name, CITY: city, NEW_ZIP_CODE: zip_code}


def _garbled_streets(text: str) -> list[str]:
    """Street lines whose name doesn't look like one: "682 and the Lani Drive"."""
    streets = []
    for number, name, street_type in _GARBLED_STREET.findall(text):
        words = re.findall(r"[\w'-]+", name)
        streets.append(" ".join([number, *words, street_type]).title())
    return streets


def _city_at_end_of(text: str) -> str:
    """Returns the city name that the text ends with: "I moved to El Paso," gives "El Paso".

    It collects words backwards from the end. It stops at punctuation, a digit, the street address,
    or a word such as "in" or "to".
    """
    if streets := fields.find("address", text):
        street_ends = [end for _, end in fields.spans("address", streets[0], text)]
        text = text[max(street_ends, default=0) :]
    words = _NOT_IN_A_CITY.split(text.rstrip(" ,."))[-1].split()
    city_words: list[str] = []
    for word in reversed(words):
        if _can_precede_city(word):
            break
        city_words.insert(0, word[0].upper() + word[1:])
    return " ".join(city_words)


def _can_precede_city(word: str) -> bool:
    # Only the part after a hyphen counts, as in the apartment number "twenty-one".
    last_part = word.lower().replace("’", "'").rpartition("-")[2]
    return last_part in _WORDS_BEFORE_A_CITY
