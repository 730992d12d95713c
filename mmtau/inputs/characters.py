"""Names the characters that an editor doesn't show, for error messages."""

import unicodedata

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
