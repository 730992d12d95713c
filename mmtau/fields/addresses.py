"""Street addresses, and the abbreviations in them."""

from collections.abc import Iterator

from mmtau.fields import cues
from mmtau.fields.name_spelling import is_name
from mmtau.fields.spelling import is_whole_address, occurrences, readings
from mmtau.fields.tokens import Found, Pause, Tokens, tokenize
from mmtau.fields.vocabulary import (
    BEFORE_PLACE_NAME,
    COMPASS_POINTS,
    FUNCTION_WORDS,
    STATES,
    STREET_WORDS,
)

ABBREVIATED = frozenset({*STREET_WORDS, *STATES, *COMPASS_POINTS, *BEFORE_PLACE_NAME})
_INDOORS = {"suite", "apartment", "building"}
_STREETS = {*STREET_WORDS.values(), "way"} - _INDOORS
_MOST_WORDS_IN_A_STREET = 5
# Keeps the house number apart from a numbered street: "12 1st St" isn't "1 21st St".
_BOUNDARY = "|"


def written_out(tokens: Tokens, at: int) -> str | None:
    """What an abbreviation of an address stands for here: `St.` may be `street` or `saint`."""
    token = tokens[at]
    if token.text not in ABBREVIATED or not token.raw[0].isupper():
        return None
    if _is_state(tokens, at):
        return STATES[token.text]
    if _is_compass_point(tokens, at):
        return COMPASS_POINTS[token.text]
    if token.text in BEFORE_PLACE_NAME and _leads_a_name(tokens, at):
        return BEFORE_PLACE_NAME[token.text]
    full = STREET_WORDS.get(token.text)
    if full in _INDOORS:
        return full if tokens[at + 1].kind == "number" and tokens[at + 1].gap else None
    if _ends_a_street(tokens, at) and (token.raw.istitle() or _has_house_number(tokens, at)):
        return full
    return None


def _is_state(tokens: Tokens, at: int) -> bool:
    """A code after a town and a comma, or between a town and a zip code."""
    town, code, after = tokens[at - 1], tokens[at], tokens[at + 1]
    if code.text not in STATES or code.text in ("dc", "usa") or not code.raw.isupper():
        return False
    if not is_name(town) or town.text in cues.INTERJECTIONS or code.gap not in (", ", " "):
        return False
    number_follows = after.kind == "number" and after.pause <= Pause.COMMA
    if number_follows and len(after.text) == 5 and after.gap:
        # Idaho's zip codes start with 83; any other number after ID is an id.
        return code.text != "id" or after.text.startswith("83")
    if code.gap == " " or (after.kind != "edge" and after.pause == Pause.NONE):
        return False
    if after.pause > Pause.SPACE:
        return not (code.text == "id" and after.gap.startswith(":"))
    if code.text in cues.STATE_LOOKALIKES:
        return after.text in ("to", "and", "on", "at", "for", "is", "in") and after.raw.islower()
    return not number_follows


def _is_compass_point(tokens: Tokens, at: int) -> bool:
    """The N of `12 N Main St` or `Main St N`, but not of `12 N St` or `Unit N`."""
    token, before, after = tokens[at], tokens[at - 1], tokens[at + 1]
    if token.text not in COMPASS_POINTS or not token.raw.isupper() or before.text in cues.ROOMS:
        return False
    if (before.kind != "edge" and not token.gap) or (after.kind != "edge" and not after.gap):
        return False
    if token.gap == "." and before.text in COMPASS_POINTS:
        return tokens[at - 2].text not in COMPASS_POINTS and _is_compass_point(tokens, at - 1)
    if _is_street_word(tokens, at - 1) and token.gap in (" ", ". "):
        return _ends_a_street(tokens, at - 1) and after.gap != "-"
    name = at + 1 + (after.gap == "." and after.text in COMPASS_POINTS)
    for last in range(name, name + _MOST_WORDS_IN_A_STREET):
        if not _continues_a_street(tokens, last):
            return False
        if last > name and _is_street_word(tokens, last):
            return True
    return False


def _leads_a_name(tokens: Tokens, at: int) -> bool:
    """The `St.` of `St. Louis`, but not of `12 Elm St. Austin`."""
    after = tokens[at + 1]
    if not is_name(after) or after.gap not in (" ", ". "):
        return False
    if STREET_WORDS.get(after.text, after.text) in _INDOORS or after.text in cues.ROOMS:
        return False
    if tokens[at - 1].text in COMPASS_POINTS or tokens[at].text not in STREET_WORDS:
        return True
    is_numbered = tokens[at - 1].kind == "ordinal"
    return not (_ends_a_street(tokens, at) and (is_numbered or _has_house_number(tokens, at)))


def _is_street_word(tokens: Tokens, at: int) -> bool:
    return STREET_WORDS.get(tokens[at].text, tokens[at].text) in _STREETS


def _is_in_street_name(tokens: Tokens, at: int) -> bool:
    token = tokens[at]
    is_point = token.text in COMPASS_POINTS and token.raw.isupper()
    is_direction = token.text in COMPASS_POINTS.values()
    return is_name(token) or token.kind == "ordinal" or is_point or is_direction


def _is_joined(tokens: Tokens, at: int) -> bool:
    """Whether only a space, or the stop of an abbreviation, stands before the token."""
    before = tokens[at - 1].text
    is_abbreviation = before in COMPASS_POINTS or before in BEFORE_PLACE_NAME
    return tokens[at].pause <= Pause.SPACE or (is_abbreviation and tokens[at].gap == ". ")


def _continues_a_street(tokens: Tokens, at: int) -> bool:
    in_street = _is_in_street_name(tokens, at) or _is_street_word(tokens, at)
    return in_street and _is_joined(tokens, at)


def _ends_a_street(tokens: Tokens, at: int) -> bool:
    return tokens[at].gap == " " and _is_in_street_name(tokens, at - 1)


def _street_start(tokens: Tokens, last: int) -> int:
    first = last
    while last - first < _MOST_WORDS_IN_A_STREET and _is_in_street_name(tokens, first - 1):
        # A recogniser may put a comma before the last word: "Maple, Drive".
        is_stray_pause = (
            first == last
            and tokens[last].pause < Pause.BREAK
            and not _may_lead_a_name(tokens, last)
        )
        if not (_is_joined(tokens, first) or is_stray_pause):
            break
        first -= 1
    return first


def _may_lead_a_name(tokens: Tokens, at: int) -> bool:
    return tokens[at].text in BEFORE_PLACE_NAME and is_name(tokens[at + 1])


def _has_house_number(tokens: Tokens, last: int) -> bool:
    return tokens[_street_start(tokens, last) - 1].kind == "number"


def addresses(tokens: Tokens) -> Iterator[Found]:
    """Street lines, such as `943 North Maple Drive`, with abbreviations written out."""
    for last, token in enumerate(tokens):
        street = STREET_WORDS.get(token.text, token.text)
        if street not in _STREETS or written_out(tokens, last) not in (None, street):
            continue
        first = named = _street_start(tokens, last)
        # A comma parts a house number from a numbered street: "twenty, First Street".
        pause = Pause.COMMA if tokens[named].kind == "ordinal" else Pause.SPACE
        while tokens[first - 1].kind == "number" and tokens[first].pause <= pause:
            first, pause = first - 1, Pause.SPACE
        if first < named < last:
            number = "".join(digit.text for digit in tokens[first:named])
            name = [_as_in_address(tokens, at) for at in range(named, last)]
            stop = last + 1 + _has_direction_after(tokens, last)
            direction = [_as_in_address(tokens, at) for at in range(last + 1, stop)]
            yield Found(" ".join([number, *name, street.title(), *direction]), first, stop)


def _as_in_address(tokens: Tokens, at: int) -> str:
    word = written_out(tokens, at) or tokens[at].raw
    return word[0].upper() + word[1:]


def _has_direction_after(tokens: Tokens, last: int) -> bool:
    """Whether the street is like `Main Street NW`. In `Main Street North Bend`, it is a town."""
    direction, after = tokens[last + 1], tokens[last + 2]
    if direction.text in COMPASS_POINTS:
        return _is_compass_point(tokens, last + 1)
    ends_there = after.pause > Pause.SPACE or after.text in FUNCTION_WORDS
    return direction.text in COMPASS_POINTS.values() and direction.gap == " " and ends_there


def address_forms(address: str) -> list[str]:
    """The address as strings of characters. The first has all abbreviations written out."""
    tokens = tokenize(address)
    in_full, with_codes, with_saints = "", "", ""
    for at, token in enumerate(tokens):
        boundary = _BOUNDARY if _follows_house_number(tokens, at) else ""
        word = written_out(tokens, at) or STREET_WORDS.get(token.text, token.text)
        is_state = token.text in STATES and (token.raw.isupper() or tokens[at + 1].kind == "edge")
        if is_state and not _is_compass_point(tokens, at) and not _is_court(tokens, at):
            in_full += STATES[token.text]
            with_codes += token.text
            with_saints += STATES[token.text]
            continue
        in_full += boundary + word
        with_codes += boundary + word
        could_be_saint = _may_lead_a_name(tokens, at) and not _has_house_number(tokens, at)
        with_saints += boundary + (BEFORE_PLACE_NAME[token.text] if could_be_saint else word)
    forms = (form.replace(" ", "") for form in (in_full, with_codes, with_saints))
    return list(dict.fromkeys(forms))


def _is_court(tokens: Tokens, at: int) -> bool:
    is_street_word = tokens[at].text in STREET_WORDS and tokens[at].gap == " "
    return is_street_word and not _is_state(tokens, at)


def _follows_house_number(tokens: Tokens, at: int) -> bool:
    return tokens[at].kind == "ordinal" and tokens[at - 1].kind == "number"


def address_occurrences(address: str, tokens: Tokens) -> Iterator[Found]:
    """Where an address, or a part of one such as a town, is said whole."""
    for target in address_forms(address):
        for found in occurrences(target, tokens, _address_readings):
            last = found.stop - 1
            is_other_street = _is_street_word(tokens, last) and _has_direction_after(tokens, last)
            if not is_other_street and is_whole_address(tokens, found.first, found.stop):
                yield found


def _address_readings(tokens: Tokens, at: int) -> set[str]:
    word = tokens[at].text
    if _follows_house_number(tokens, at):
        return {_BOUNDARY + word}
    possible = readings(tokens, at)
    if word in ABBREVIATED:
        full = written_out(tokens, at)
        if full:
            possible.add(full.replace(" ", ""))
        elif word in BEFORE_PLACE_NAME:
            possible.add(BEFORE_PLACE_NAME[word])
        possible.add(STREET_WORDS.get(word, word))
    return possible
