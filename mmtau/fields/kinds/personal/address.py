"""Street addresses, such as `943 North Maple Drive`."""

from collections.abc import Iterator

from mmtau.fields.kind import Kind
from mmtau.fields.locales.en.vocabulary import (
    BEFORE_PLACE_NAME,
    COMPASS_POINTS,
    FUNCTION_WORDS,
    STATES,
    STREET_WORDS,
)
from mmtau.fields.parsers.streets import (
    ADDRESS_ABBREVIATIONS,
    expand_abbreviation,
    has_house_number,
    is_compass_point,
    is_state_code,
    is_street_word,
    may_lead_a_name,
    street_start,
)
from mmtau.fields.text.boundaries import is_whole_address
from mmtau.fields.text.spelling import possible_readings, spelled_occurrences
from mmtau.fields.text.tokenizer import tokenize
from mmtau.fields.text.tokens import Found, Pause, Tokens

# Keeps the house number apart from a numbered street: "12 1st St" isn't "1 21st St".
_BOUNDARY = "|"


class Address(Kind):
    """A street address. A known value may also be another part of an address, such as a town."""

    name = "address"
    title = "Street address"
    critical = True
    order = 80

    def find(self, tokens: Tokens) -> Iterator[Found]:
        """Yields each house number with its street, with abbreviations written out."""
        for last in range(len(tokens)):
            if is_street_word(tokens, last) and (found := _address_ending_at(tokens, last)):
                yield found

    def normalize(self, value: str) -> str:
        return _address_forms(value)[0]

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        """Yields each place where the address occurs, with or without its abbreviations."""
        for target in _address_forms(value):
            for found in spelled_occurrences(target, tokens, _address_readings):
                # "12 Main Street NW" is a different address from "12 Main Street".
                last = found.stop - 1
                is_other_street = is_street_word(tokens, last) and _has_direction_after(
                    tokens, last
                )
                if not is_other_street and is_whole_address(tokens, found.first, found.stop):
                    yield found


def _address_ending_at(tokens: Tokens, last: int) -> Found | None:
    """Reads an address backwards from a word such as `Street`. It needs a number and a name."""
    street_word = STREET_WORDS.get(tokens[last].text, tokens[last].text)
    if expand_abbreviation(tokens, last) not in (None, street_word):
        return None  # It has another meaning here, like the "St." of "St. Louis".
    first = first_of_name = street_start(tokens, last)
    # A comma separates a house number from a numbered street: "twenty, First Street".
    longest_pause = Pause.COMMA if tokens[first].kind == "ordinal" else Pause.SPACE
    while tokens[first - 1].kind == "number" and tokens[first].pause <= longest_pause:
        first -= 1
        longest_pause = Pause.SPACE
    has_number_and_name = first < first_of_name < last
    if not has_number_and_name:
        return None
    house_number = "".join(token.text for token in tokens[first:first_of_name])
    street_name = [_as_in_address(tokens, at) for at in range(first_of_name, last)]
    words = [house_number, *street_name, street_word.title()]
    stop = last + 1
    if _has_direction_after(tokens, last):
        words.append(_as_in_address(tokens, stop))
        stop += 1
    return Found(" ".join(words), first, stop)


def _as_in_address(tokens: Tokens, at: int) -> str:
    """Returns a token written out and capitalised."""
    word = expand_abbreviation(tokens, at) or tokens[at].raw
    return word[0].upper() + word[1:]


def _has_direction_after(tokens: Tokens, last: int) -> bool:
    """Whether a direction follows the street and belongs to it, as in `Main Street NW`.

    The `North` of `Main Street North Bend` starts a town's name, so it doesn't count.
    """
    direction, after = tokens[last + 1], tokens[last + 2]
    if direction.text in COMPASS_POINTS:
        return is_compass_point(tokens, last + 1)
    ends_there = after.pause > Pause.SPACE or after.text in FUNCTION_WORDS
    return direction.text in COMPASS_POINTS.values() and direction.gap == " " and ends_there


def _address_forms(address: str) -> list[str]:
    """Returns up to three ways of saying an address, in lower case and without spaces.

    The first has all abbreviations written out. The second keeps state codes such as `TX`. The
    third reads an ambiguous `St.` as `Saint`.
    """
    tokens = tokenize(address)
    in_full, with_codes, with_saints = "", "", ""
    for at, token in enumerate(tokens):
        boundary = _BOUNDARY if _follows_house_number(tokens, at) else ""
        word = expand_abbreviation(tokens, at) or STREET_WORDS.get(token.text, token.text)
        is_state = token.text in STATES and (token.raw.isupper() or tokens[at + 1].kind == "edge")
        if is_state and not is_compass_point(tokens, at) and not _is_court(tokens, at):
            in_full += STATES[token.text]
            with_codes += token.text
            with_saints += STATES[token.text]
            continue
        in_full += boundary + word
        with_codes += boundary + word
        could_be_saint = may_lead_a_name(tokens, at) and not has_house_number(tokens, at)
        with_saints += boundary + (BEFORE_PLACE_NAME[token.text] if could_be_saint else word)
    forms = (form.replace(" ", "") for form in (in_full, with_codes, with_saints))
    return list(dict.fromkeys(forms))


def _is_court(tokens: Tokens, at: int) -> bool:
    """Whether a `CT` is short for Court, and not for Connecticut."""
    is_street_word = tokens[at].text in STREET_WORDS and tokens[at].gap == " "
    return is_street_word and not is_state_code(tokens, at)


def _follows_house_number(tokens: Tokens, at: int) -> bool:
    return tokens[at].kind == "ordinal" and tokens[at - 1].kind == "number"


def _address_readings(tokens: Tokens, at: int) -> set[str]:
    """Returns all the strings that a token can mean, including an abbreviation's full forms."""
    word = tokens[at].text
    if _follows_house_number(tokens, at):
        return {_BOUNDARY + word}
    possible = possible_readings(tokens, at)
    if word in ADDRESS_ABBREVIATIONS:
        full = expand_abbreviation(tokens, at)
        if full:
            possible.add(full.replace(" ", ""))
        elif word in BEFORE_PLACE_NAME:
            possible.add(BEFORE_PLACE_NAME[word])
        possible.add(STREET_WORDS.get(word, word))
    return possible


KIND = Address()
