"""Finds the parts of a US postal address in a transcript.

The only knowledge used is the list of US states. A city is whatever was heard before its state.
"""

import re
from dataclasses import dataclass

from mmtau import fields
from mmtau.fields.vocabulary import CARDINALS, STATES

_CODES = {name: code.upper() for code, name in STATES.items()}
# A state's name or code. A code counts only in capitals, since many are words too: "in", "or".
_STATE = re.compile(rf"\b(?:(?i:{'|'.join(_CODES)})|{'|'.join(_CODES.values())})\b")
_APARTMENT = re.compile(r"\b(?:apartment|apt)\b\W*([^,.]*)", re.IGNORECASE)
"""What follows the word "apartment", up to a comma or a full stop."""
_NOT_IN_A_CITY = re.compile(r"[,:;?!\d]|(?<!\b[SFM]t)\.")
"""Punctuation and digits, except for the dot in "St. Louis" or "Ft. Worth"."""
_WORDS_BEFORE_A_CITY = {"is", "it's", "its", "that's", "in", "to", "at", "and", *CARDINALS}
_LETTERS = r"(?:[A-Za-z]\b[-,. ]*){3,}"
"""Three or more single letters, as in "M-I-A" or "M, I, A"."""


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
    """The street line and the apartment line of an address. The second may be empty."""
    streets = fields.find("address", text)
    if not streets:
        return None
    after = _APARTMENT.search(text)
    numbers = fields.find("quantity", after[1]) if after else []
    apartment = f"Apartment {numbers[0]}" if numbers else ""
    return streets[0], apartment


def parse_town(text: str) -> tuple[str, str, str] | None:
    """The city, the state's code and the zip code, if all three were heard in that order."""
    # From the last, because a state's name may also be a city's: "Washington, Utah".
    for state in reversed(list(_STATE.finditer(text))):
        city = _city_at_end_of(text[: state.start()])
        zip_codes = fields.find("zip", text[state.end() :])
        if city and zip_codes:
            return city, _CODES.get(state[0].lower(), state[0]), zip_codes[0]
    return None


def parse_spelling(part: str, text: str) -> str | None:
    """The name that was spelled for a part: "the city is spelled E-L, P-A-S-O" gives "El Paso".

    A spelling in which some letter was heard as a word is of no use, and gives None.
    """
    found = re.search(rf"\b{part}(?: is|'s)? spel\w*\W+({_LETTERS})(?:$|The )", text)
    if not found:
        return None
    # Only hyphens show where a word ends.
    words = re.findall(r"\w(?:-\w)*", found[1])
    separator = " " if all("-" in word for word in words) else ""
    return separator.join(words).replace("-", "").title()


def _city_at_end_of(text: str) -> str:
    """The last words of the text, back to a pause, the street, or a word that leads up to them."""
    if streets := fields.find("address", text):
        street_ends = [end for _, end in fields.spans("address", streets[0], text)]
        text = text[max(street_ends, default=0) :]
    words = _NOT_IN_A_CITY.split(text.rstrip(" ,."))[-1].split()
    city_words: list[str] = []
    for word in reversed(words):
        if _leads_up_to_a_city(word):
            break
        city_words.insert(0, word[0].upper() + word[1:])
    return " ".join(city_words)


def _leads_up_to_a_city(word: str) -> bool:
    # Only the part after a hyphen counts, as in the apartment number "twenty-one".
    last_part = word.lower().replace("’", "'").rpartition("-")[2]
    return last_part in _WORDS_BEFORE_A_CITY
