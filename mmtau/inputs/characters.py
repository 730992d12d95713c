"""Deals with characters that an editor doesn't show, and with those that UTF-8 can't store."""

import json
import unicodedata
from typing import Any

# Unicode has no names for control characters, so the common ones are named here.
_CONTROL_NAMES = {"\t": "tab", "\n": "line break"}


def is_invisible(character: str) -> bool:
    """True for tabs, control characters, zero-width marks and every space but the plain one."""
    return not character.isprintable()


def name_character(character: str) -> str:
    """Names a character in words, such as "a no-break space (U+00A0)"."""
    name = _CONTROL_NAMES.get(character) or unicodedata.name(character, "control character").lower()
    article = "an" if name[0] in "aeiou" else "a"
    return f"{article} {name} (U+{ord(character):04X})"


def first_invisible(text: str) -> str | None:
    """The name of the first invisible character in `text`, if it has one."""
    for character in text:
        if is_invisible(character):
            return name_character(character)
    return None


def storable(text: str) -> str:
    """The text with "?" for each lone surrogate, which UTF-8 can't hold.

    They come from JSON that ends in half an emoji, and from file names that aren't UTF-8.
    """
    return text.encode(errors="replace").decode()


def storable_json(value: Any) -> Any:
    """A copy of a JSON value in which all text is `storable`."""
    return json.loads(storable(json.dumps(value, ensure_ascii=False)))
