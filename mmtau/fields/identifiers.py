"""Finding zip codes, ids and other codes whose value isn't known beforehand."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from mmtau.fields.dates import dates
from mmtau.fields.spelling import (
    LONGEST,
    is_plain_word,
    is_spelled,
    letter,
    reading,
    runs_on,
    spelled_before,
    stands_alone,
)
from mmtau.fields.tokens import Found, Pause, Token, Tokens
from mmtau.fields.vocabulary import (
    LETTER_NAMES,
    MONTH_NUMBERS,
    SPELLING_ALPHABET,
    UNITS,
)


class Shape(NamedTuple):
    """An identifier of fixed length, and how tools write it."""

    length: int
    pattern: str
    form: str
    initial: str = ""

    def write(self, characters: str) -> str | None:
        match = re.fullmatch(self.pattern, characters)
        return match.expand(self.form).upper() if match else None


SHAPES = {
    "zip": Shape(5, r"(\d+)", r"\1"),
    "customer_id": Shape(5, r"(c\d+)", r"\1", initial="c"),
    "order_id": Shape(8, r"(w\d+)", r"#\1", initial="w"),
    # HAT and three digits is a flight.
    "reservation_id": Shape(6, r"(?!\d+$|hat\d+$)([a-z\d]+)", r"\1"),
}
_MEASURE = re.compile(rf"\d{{1,3}}(?:{'|'.join(UNITS)})", re.IGNORECASE)
_NETWORKS = re.compile(r"\b[2-5]G\W+[2-5]G\b")
_LABELS = {*UNITS, "am", "pm", "id", "est"}
_LETTERS = {*SPELLING_ALPHABET, *LETTER_NAMES, *ascii_lowercase}


def shaped(kind: str, tokens: Tokens) -> Iterator[Found]:
    shape = SHAPES[kind]
    for first, token in enumerate(tokens):
        if is_plain_word(token) and token.text not in _LETTERS:
            continue
        # Recognisers write "see 1001", which only a known first letter makes safe to read.
        characters = _characters(token)
        if shape.initial and reading(token) == shape.initial:
            characters = shape.initial
        if not characters or not characters.startswith(shape.initial):
            continue
        stop = first + 1
        while len(characters) < shape.length and tokens[stop].pause < Pause.BREAK:
            more = _characters(tokens[stop])
            if tokens[stop].gap == ":" or not (more or tokens[stop].text in ("dash", "hyphen")):
                break
            characters, stop = characters + more, stop + 1
        value = shape.write(characters) if len(characters) == shape.length else None
        if value and kind == "zip":
            stop = _zip_extension_stop(tokens, first, stop)
        if value and stands_alone(tokens, first, stop) and not _is_prose(tokens, first, stop):
            yield Found(value, first, stop)


def _zip_extension_stop(tokens: Tokens, first: int, stop: int) -> int:
    """Where `19122-4307` stops, given where its first five digits do. Its dash must be said."""
    at = stop + (tokens[stop].text in ("dash", "hyphen"))
    dashes = [index for index in range(first + 1, stop + 1) if tokens[index].gap in ("-", "–", "‑")]
    if at == stop and dashes != [stop]:
        return stop
    digits = ""
    while len(digits) < 4 and tokens[at].kind == "number" and tokens[at].pause < Pause.BREAK:
        digits += tokens[at].text
        at += 1
    return at if len(digits) == 4 else stop


def _characters(token: Token) -> str:
    """What the token adds to a code; empty for an ordinary word."""
    if token.kind == "number":
        return token.text
    return letter(token) or (token.text if token.raw.isupper() and token.raw.isalpha() else "")


def _is_prose(tokens: Tokens, first: int, stop: int) -> bool:
    """What only adds up to an identifier: `June 1, 2024`, `1000 GB`, `4G/5G`, `PLEASE HOLD`."""
    inside = tokens[first:stop]
    written = inside[0].raw + "".join(token.gap + token.raw for token in inside[1:])
    in_date = tokens[first - 1].text in MONTH_NUMBERS and re.fullmatch(r"\d\d?,? \d{4}", written)
    ends_in_pronoun = re.search(r"\W[Ia]$", written) and not is_spelled(tokens, stop - 1, 1)
    if in_date or ends_in_pronoun or tokens[stop].text in ("dollar", "dollars"):
        return True
    if _MEASURE.fullmatch(written) or _NETWORKS.search(written):
        return True
    if re.fullmatch(r"(?:[A-Z] )?[A-Z]{5,}", written):
        neighbours = (tokens[first - 1], tokens[first].gap), (tokens[stop], tokens[stop].gap)
        return any(gap == " " and len(t.raw) > 2 and t.raw.isupper() for t, gap in neighbours)
    words = re.findall(r"\b[A-Z]{2,}\b", written) if " " in written else []
    return len(words) > 1 or any(word.lower() in _LABELS for word in words)


def codes(tokens: Tokens) -> Iterator[Found]:
    """Any identifier with a digit: `L1002`, `HAT139`, `6086499569`, `gift_card_123`."""
    dated = {date.first for date in dates(tokens)}
    stop = 0
    for at, token in enumerate(tokens):
        if at < stop or token.kind != "number":
            continue
        value, first = _prefix(tokens, at)
        stop = at + 1
        while stop < at + LONGEST and _extends_code(tokens, first, stop):
            stop += 1
        value += "".join(map(_characters, tokens[at:stop])).upper()
        is_figure = at in dated or any(part.gap in (":", ".") for part in tokens[at + 1 : stop])
        is_long = len(value) >= (5 if value.isdecimal() else 4)
        is_code = is_long and value[0].isalnum() and not is_figure
        if is_code and stands_alone(tokens, first, stop) and not _is_prose(tokens, first, stop):
            yield Found(value, first, stop)


def _prefix(tokens: Tokens, stop: int) -> tuple[str, int]:
    """The letters before a code's first digit, and where they start."""
    if tokens[stop - 1].text == "underscore":
        return spelled_before(tokens, stop)
    first = stop
    while tokens[first - 1].raw.isupper() and first > stop - LONGEST:
        if tokens[first].pause > (Pause.COMMA if letter(tokens[first - 1]) else Pause.NONE):
            break
        first -= 1
    return "".join(map(_characters, tokens[first:stop])).upper(), first


def _extends_code(tokens: Tokens, first: int, at: int) -> bool:
    if letter(tokens[at]) and tokens[at].text not in ("i", "a"):
        return tokens[at].pause <= Pause.COMMA
    return bool(_characters(tokens[at])) and runs_on(tokens, first, at)


def user_ids(tokens: Tokens) -> Iterator[Found]:
    """A first name, a last name and four digits, joined by underscores."""
    for at, token in enumerate(tokens):
        if token.kind == "number" and tokens[at - 1].text == "underscore":
            names, first = spelled_before(tokens, at)
            digits, stop = "", at
            while len(digits) < 4 and tokens[stop].kind == "number":
                digits, stop = digits + tokens[stop].text, stop + 1
            is_id = re.fullmatch(r"[a-z]+_[a-z]+_\d{4}", names + digits)
            if is_id and stands_alone(tokens, first, stop):
                yield Found(names + digits, first, stop)
