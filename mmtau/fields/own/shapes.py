"""A kind of code that is defined by its *shape*: a pattern such as `RX-#######`."""

import re
from collections.abc import Iterable
from functools import partial

from mmtau.fields.locales import ENGLISH
from mmtau.fields.pattern_kind import PatternKind
from mmtau.fields.rewriting import Match, Rules
from mmtau.fields.spoken.pronunciation import mark_identifier, spell

MAX_CHARACTERS = 30

_PLACEHOLDERS = {"#": r"\d", "?": "[A-Z]", "*": r"[A-Z\d]"}
_KEY = "# for a digit, ? for a letter and * for either"
# A value is spelled out only if it stands alone, and isn't part of a price, a date or a word.
_NOTHING_BEFORE = r"(?<![\w$€£@])(?<!\w[-/.:])"
_NOTHING_AFTER = r"(?![\w@%])(?![-/.:]\w)"


def check_shape(shape: str) -> str:
    """Returns the shape, or raises a ValueError that says how to write one."""
    if len(shape) > MAX_CHARACTERS:
        raise ValueError(f"the limit is {MAX_CHARACTERS} characters for a pattern")
    if unknown := re.search(r"[^A-Za-z0-9#?*_/. -]", shape):
        raise ValueError(
            f'{shape!r} has the character {unknown[0]!r}; write {_KEY}, as in "RX-#######", or '
            "give a regular expression under 'regex'"
        )
    if not _PLACEHOLDERS.keys() & set(shape):
        raise ValueError(
            f'{shape!r} fits only itself; write {_KEY}, and put it in quotes: "RX-#######"'
        )
    return shape


def as_regex(shapes: Iterable[str]) -> str:
    """A regular expression that matches a value of any of these shapes."""
    return "|".join("".join(map(_regex_for, shape)) for shape in shapes)


def _regex_for(character: str) -> str:
    return _PLACEHOLDERS.get(character) or re.escape(character)


class SpelledKind(PatternKind):
    """A `PatternKind` whose values are said character by character, whatever they look like."""

    def __init__(self, name: str, pattern: str) -> None:
        super().__init__(name, pattern)
        flags = re.match(r"(\(\?[a-z]+\))?", pattern)
        assert flags
        value = pattern[flags.end() :].removeprefix("^").removesuffix("$")
        self._whole_value = f"{flags[0]}{_NOTHING_BEFORE}(?:{value}){_NOTHING_AFTER}"
        self.speech_rules = self.speech_rules_in(ENGLISH)

    def speech_rules_in(self, language: str) -> Rules:
        return ((self._whole_value, partial(_say, language=language)),)


def _say(match: Match, language: str) -> str:
    # A bare number may be a year or an amount, and bare letters a word. The general rules decide.
    if match[0].isdecimal() or not re.search(r"\d", match[0]):
        return match[0]
    parts = re.findall(r"[^\W_]+", match[0])
    return mark_identifier(", ".join(spell(part, language=language) for part in parts))
