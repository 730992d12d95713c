"""Reads the names of streets, and the abbreviations in an address, such as `N`, `St.` and `OR`."""

from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import (
    BEFORE_PLACE_NAME,
    COMPASS_POINTS,
    STATES,
    STREET_WORDS,
)
from mmtau.fields.parsers.name_words import can_be_name
from mmtau.fields.text.tokens import Pause, Tokens

ADDRESS_ABBREVIATIONS = frozenset({*STREET_WORDS, *STATES, *COMPASS_POINTS, *BEFORE_PLACE_NAME})
# Words that give a place within an address, as in "Suite 200", and so don't end a street's name.
_UNIT_WORDS = {"suite", "apartment", "building"}
# The words that end a street's name.
_STREETS = {*STREET_WORDS.values(), "way"} - _UNIT_WORDS
_MOST_WORDS_IN_A_STREET = 5


def expand_abbreviation(tokens: Tokens, at: int) -> str | None:
    """Returns what an abbreviation means here, or None: `St.` may be `street` or `saint`."""
    token = tokens[at]
    if token.text not in ADDRESS_ABBREVIATIONS or not token.raw[0].isupper():
        return None
    if is_state_code(tokens, at):
        return STATES[token.text]
    if is_compass_point(tokens, at):
        return COMPASS_POINTS[token.text]
    if token.text in BEFORE_PLACE_NAME and _starts_place_name(tokens, at):
        return BEFORE_PLACE_NAME[token.text]
    full = STREET_WORDS.get(token.text)
    if full in _UNIT_WORDS:
        return full if tokens[at + 1].kind == "number" and tokens[at + 1].gap else None
    if _ends_a_street(tokens, at) and (token.raw.istitle() or has_house_number(tokens, at)):
        return full
    return None


def is_state_code(tokens: Tokens, at: int) -> bool:
    """Whether a token is a state's code: after a town and a comma, or between a town and a zip."""
    town, code, after = tokens[at - 1], tokens[at], tokens[at + 1]
    if code.text not in STATES or code.text in ("dc", "usa") or not code.raw.isupper():
        return False
    if (
        not can_be_name(town)
        or town.text in context_words.INTERJECTIONS
        or code.gap not in (", ", " ")
    ):
        return False
    number_follows = after.kind == "number" and after.pause <= Pause.COMMA
    if number_follows and len(after.text) == 5 and after.gap:
        # Idaho's zip codes start with 83; before any other number, "ID" means "identifier".
        return code.text != "id" or after.text.startswith("83")
    if code.gap == " " or (after.kind != "edge" and after.pause == Pause.NONE):
        return False
    if after.pause > Pause.SPACE:
        return not (code.text == "id" and after.gap.startswith(":"))
    if code.text in context_words.STATE_LOOKALIKES:
        # "OK" or "OR" is a state only if the sentence goes on, as in "Tulsa, OK to ...".
        return after.text in ("to", "and", "on", "at", "for", "is", "in") and after.raw.islower()
    return not number_follows


def is_compass_point(tokens: Tokens, at: int) -> bool:
    """Whether a token is the N of `12 N Main St` or `Main St N`, unlike `12 N St` or `Unit N`."""
    token, before, after = tokens[at], tokens[at - 1], tokens[at + 1]
    if (
        token.text not in COMPASS_POINTS
        or not token.raw.isupper()
        or before.text in context_words.ROOMS
    ):
        return False
    if (before.kind != "edge" and not token.gap) or (after.kind != "edge" and not after.gap):
        return False
    if token.gap == "." and before.text in COMPASS_POINTS:
        # The second letter of "N.W." is a direction if the first is.
        return tokens[at - 2].text not in COMPASS_POINTS and is_compass_point(tokens, at - 1)
    if is_street_word(tokens, at - 1) and token.gap in (" ", ". "):
        return _ends_a_street(tokens, at - 1) and after.gap != "-"
    has_second_letter = after.gap == "." and after.text in COMPASS_POINTS  # "N.W."
    name = at + 2 if has_second_letter else at + 1
    for last in range(name, name + _MOST_WORDS_IN_A_STREET):
        if not _continues_a_street(tokens, last):
            return False
        if last > name and is_street_word(tokens, last):
            return True
    return False


def _starts_place_name(tokens: Tokens, at: int) -> bool:
    """Whether a token is the `St.` of `St. Louis`, and not of `12 Elm St. Austin`."""
    after = tokens[at + 1]
    if not can_be_name(after) or after.gap not in (" ", ". "):
        return False
    if STREET_WORDS.get(after.text, after.text) in _UNIT_WORDS or after.text in context_words.ROOMS:
        return False
    if tokens[at - 1].text in COMPASS_POINTS or tokens[at].text not in STREET_WORDS:
        return True
    is_numbered = tokens[at - 1].kind == "ordinal"
    return not (_ends_a_street(tokens, at) and (is_numbered or has_house_number(tokens, at)))


def may_lead_a_name(tokens: Tokens, at: int) -> bool:
    """Whether a token is like `St.` or `Mt.`, and a name follows it."""
    return tokens[at].text in BEFORE_PLACE_NAME and can_be_name(tokens[at + 1])


def is_street_word(tokens: Tokens, at: int) -> bool:
    """Whether a token is a word such as `Street`, `Ave` or `Way`."""
    return STREET_WORDS.get(tokens[at].text, tokens[at].text) in _STREETS


def street_start(tokens: Tokens, last: int) -> int:
    """Returns the index of a street name's first word. `last` is the index of its last word."""
    first = last
    while last - first < _MOST_WORDS_IN_A_STREET and _is_in_street_name(tokens, first - 1):
        # A recogniser may put a comma before the last word: "Maple, Drive".
        is_stray_pause = (
            first == last and tokens[last].pause < Pause.BREAK and not may_lead_a_name(tokens, last)
        )
        if not (_is_joined(tokens, first) or is_stray_pause):
            break
        first -= 1
    return first


def _is_in_street_name(tokens: Tokens, at: int) -> bool:
    token = tokens[at]
    is_point = token.text in COMPASS_POINTS and token.raw.isupper()
    is_direction = token.text in COMPASS_POINTS.values()
    return can_be_name(token) or token.kind == "ordinal" or is_point or is_direction


def _is_joined(tokens: Tokens, at: int) -> bool:
    """Whether only a space, or an abbreviation's full stop, comes before the token."""
    before = tokens[at - 1].text
    is_abbreviation = before in COMPASS_POINTS or before in BEFORE_PLACE_NAME
    return tokens[at].pause <= Pause.SPACE or (is_abbreviation and tokens[at].gap == ". ")


def _continues_a_street(tokens: Tokens, at: int) -> bool:
    in_street = _is_in_street_name(tokens, at) or is_street_word(tokens, at)
    return in_street and _is_joined(tokens, at)


def _ends_a_street(tokens: Tokens, at: int) -> bool:
    """Whether the token directly follows a word that can be part of a street's name."""
    return tokens[at].gap == " " and _is_in_street_name(tokens, at - 1)


def has_house_number(tokens: Tokens, last: int) -> bool:
    """Whether a number comes before the street whose last word is at `last`."""
    return tokens[street_start(tokens, last) - 1].kind == "number"
