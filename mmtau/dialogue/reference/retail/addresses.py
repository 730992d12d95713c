"""The parts of a postal address in recognised text."""

import re

from mmtau import fields
from mmtau.dialogue.reference.hearing import spot_names
from mmtau.domains.people import CITIES


def hear_street(text: str) -> tuple[str, str] | None:
    """The street line and the apartment line, which may be empty."""
    if not (streets := fields.find("address", text)):
        return None
    after = re.search(r"\b(?:apartment|apt)\b\W*([^,.]*)", text, re.IGNORECASE)
    numbers = fields.find("quantity", after[1]) if after else []
    return streets[0], f"Apartment {numbers[0]}" if numbers else ""


def hear_town(text: str) -> tuple[str, str, str] | None:
    """The city, state and zip code. As in a postal directory, the code settles the other two."""
    named = spot_names(CITIES, text)
    for zip_code in fields.find("zip", text):
        for city, (state, _, prefix) in CITIES.items():
            if zip_code.startswith(prefix) and (not named or city in named):
                return city, state, zip_code
    return None
