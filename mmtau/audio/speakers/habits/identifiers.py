"""Finds the parts of a turn that are read out character by character, such as a phone number."""

import re
from dataclasses import dataclass

from mmtau.fields import spoken_form
from mmtau.fields.locales.en.vocabulary import DIGITS, FUNCTION_WORDS, SEPARATORS

# A shorter number is more likely an amount or a year, which mustn't be regrouped.
_FEWEST_CHARACTERS_WITH_DIGITS = 5
_CHARACTER = rf"(?:[A-Z\d]|{'|'.join(DIGITS)})(?![\w'’])"
_PUNCTUATION = "|".join(SEPARATORS)
_CANDIDATE = re.compile(
    rf"""
    (?<![^\s("“*`])
    (?:
        # Already spelled out: "M-E-I", "5 5 5" or "W, one two three". "I think" is no part of it.
        {_CHARACTER}(?:(?:-|,?[ ](?!I[ ][a-z])(?:(?:{_PUNCTUATION}),?[ ])?){_CHARACTER})++
        (?![-.:/]\d|[@%])(?![ ]\(?\d)(?!-\w)
        # A phone number, which may have spaces.
      | \+\d++(?:[ .-]\(?\d++\)?)*+
      | \(?\d{{3}}\)?[ .-]?\d{{3}}[ .-]\d{{4}}(?![\w-])
        # Any other word with a digit or an at sign.
      | \#?(?=[\w.+'-]*?[\d@])\w(?:[\w@+]|[.'-](?=\w))*+(?![,:/]\d|%)
    )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Identifier:
    """A number, code, email address or spelling in a text."""

    start: int
    end: int
    groups: tuple[str, ...]
    """What is said between pauses: digits such as `555`, one capital, or words such as `dot`."""
    is_after_another: bool
    is_before_another: bool
    """Whether other letters or digits are next to it, from which a semicolon must set it off."""

    @property
    def is_number(self) -> bool:
        """Whether it is mostly digits, as a phone number or an order's id is."""
        characters = "".join(self.groups)
        return 2 * sum(map(str.isdecimal, characters)) > len(characters)


def find_identifiers(text: str) -> list[Identifier]:
    """Returns the identifiers in the text, in order. Amounts, dates and times are none."""
    whole = spoken_form(text)
    found = []
    searched = 0
    for match in _CANDIDATE.finditer(text):
        said = spoken_form(match[0])
        # The words around it may make it something else, as "dollars" or a month does.
        position = whole.find(said, searched)
        groups = _groups(said)
        if position < 0 or not _is_identifier(groups) or _is_part_of_something(match, groups):
            continue
        searched = position + len(said)
        is_after = whole[:position].endswith("; ")
        is_before = whole.startswith(";", searched)
        found.append(Identifier(match.start(), match.end(), groups, is_after, is_before))
    return found


def is_letter(group: str) -> bool:
    return re.fullmatch("[A-Z]", group) is not None


def _groups(said: str) -> tuple[str, ...]:
    """Splits a spoken form at its pauses: `W, one two` is `W` and `12`."""
    groups: list[str] = []
    for piece in re.split(r"[,;] ", said):
        words = re.split(r"[ -]", piece)
        if not all(is_letter(word) or word in DIGITS or word in SEPARATORS for word in words):
            groups.append(piece)
            continue
        follows_digit = False
        for word in words:
            character = str(DIGITS.index(word)) if word in DIGITS else word
            if follows_digit and word in DIGITS:
                groups[-1] += character
            else:
                groups.append(character)
            follows_digit = word in DIGITS
    return tuple(groups)


def _is_identifier(groups: tuple[str, ...]) -> bool:
    characters = "".join(group for group in groups if group.isdecimal() or is_letter(group))
    if not characters.isalpha():
        return len(characters) >= _FEWEST_CHARACTERS_WITH_DIGITS
    return len(set(characters)) > 1  # "I-I" is a stammer.


def _is_part_of_something(match: re.Match[str], groups: tuple[str, ...]) -> bool:
    """Whether it continues another number, or is a bare number that counts something."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    if re.search(r"\d $", before[-2:]) or re.match(r" \d", after):
        return True
    noun = re.match(r" ([a-z]{2,})", after)
    is_count = noun is not None and noun[1] not in FUNCTION_WORDS
    return is_count and match[0].isdecimal() and len(groups) <= 2
