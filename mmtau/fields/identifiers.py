"""Finding phone numbers, ids and email addresses whose value isn't known beforehand."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from mmtau.fields.moments import dates
from mmtau.fields.spelling import is_spelled, letter, reading, runs_on, stands_alone
from mmtau.fields.tokens import Found, Pause, Token, Tokens
from mmtau.fields.vocabulary import (
    FUNCTION_WORDS,
    LETTER_NAMES,
    MONTH_NUMBERS,
    SEPARATORS,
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
    "phone": Shape(10, r"(\d{3})(\d{3})(\d{4})", r"\1-\2-\3"),
    "zip": Shape(5, r"(\d+)", r"\1"),
    "customer_id": Shape(5, r"(c\d+)", r"\1", initial="c"),
    "order_id": Shape(8, r"(w\d+)", r"#\1", initial="w"),
    # HAT and three digits is a flight.
    "reservation_id": Shape(6, r"(?!\d+$|hat\d+$)([a-z\d]+)", r"\1"),
}
_EMAIL = re.compile(r"[\w.+-]+@(?!www\.)[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}")
_MEASURE = re.compile(rf"\d{{1,3}}(?:{'|'.join(UNITS)})", re.IGNORECASE)
_NETWORKS = re.compile(r"\b[2-5]G\W+[2-5]G\b")
_LABELS = {*UNITS, "am", "pm", "id", "est"}
_LETTERS = {*SPELLING_ALPHABET, *LETTER_NAMES, *ascii_lowercase}
_LONGEST = 64
"""The most tokens in a code, or on one side of an email's `at`."""


def without_country_code(tokens: Tokens) -> Tokens:
    """The 1 of `+1 555…` is no digit of the number. Without the plus, it is one too many."""
    kept = list(tokens)
    for at, token in enumerate(tokens):
        if tokens[at - 1].text == "plus" and re.fullmatch(r"1(\d{10})?", token.text):
            rest = token.text[1:]
            kept[at] = token._replace(text=rest, kind="number" if rest else "word")
    return kept


def shaped(kind: str, tokens: Tokens) -> Iterator[Found]:
    shape = SHAPES[kind]
    for first, token in enumerate(tokens):
        if _is_plain_word(token) and token.text not in _LETTERS:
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
        if value and stands_alone(tokens, first, stop) and not _is_prose(tokens, first, stop):
            yield Found(value, first, stop)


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
        while stop < at + _LONGEST and _extends_code(tokens, first, stop):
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
        return _spelled_before(tokens, stop)
    first = stop
    while tokens[first - 1].raw.isupper() and first > stop - _LONGEST:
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
            names, first = _spelled_before(tokens, at)
            digits, stop = "", at
            while len(digits) < 4 and tokens[stop].kind == "number":
                digits, stop = digits + tokens[stop].text, stop + 1
            is_id = re.fullmatch(r"[a-z]+_[a-z]+_\d{4}", names + digits)
            if is_id and stands_alone(tokens, first, stop):
                yield Found(names + digits, first, stop)


def emails(tokens: Tokens) -> Iterator[Found]:
    for at, token in enumerate(tokens):
        if token.text != "at":
            continue
        if token.raw == "@" and not token.gap and not tokens[at + 1].gap:
            found = _written_email(tokens, at)
        else:
            domain, stop = _domain(tokens, at + 1)
            local, first = _spelled_before(tokens, at) if "." in domain else ("", at)
            found = Found(f"{local}@{domain}", first, stop)
        if _EMAIL.fullmatch(found.value):
            yield found


def _written_email(tokens: Tokens, at: int) -> Found:
    def attached(index: int) -> bool:
        inside = "edge" not in (tokens[index - 1].kind, tokens[index].kind)
        return inside and tokens[index].gap in ("", ".", "-") and abs(index - at) < _LONGEST

    first, stop = at, at + 1
    while attached(first):
        first -= 1
    while attached(stop):
        stop += 1
    written = tokens[first].raw + "".join(t.gap + t.raw for t in tokens[first + 1 : stop])
    return Found(written.lower().replace("\\", ""), first, stop)


def _domain(tokens: Tokens, first: int) -> tuple[str, int]:
    domain, stop = "", first
    while stop - first < _LONGEST and tokens[stop].pause < Pause.BREAK:
        token, before = tokens[stop], tokens[stop - 1]
        ends_in_word = "." in domain and len(before.text) > 1 and before.text not in SEPARATORS
        if stop > first and token.text not in SEPARATORS and before.text not in SEPARATORS:
            spelled = 1 in (len(token.text), len(before.text)) or token.kind == "number"
            continues = spelled and not ends_in_word and token.text not in FUNCTION_WORDS
            if token.pause > Pause.NONE and not continues:
                break
        if token.text in SEPARATORS and token.text not in ("dot", "dash", "hyphen"):
            break
        dot = "." if token.gap == "." and stop > first else ""
        domain, stop = domain + dot + SEPARATORS.get(token.text, token.text), stop + 1
    return re.sub(r"\.+", ".", domain), stop


def _spelled_before(tokens: Tokens, stop: int) -> tuple[str, int]:
    """The user name that ends at `stop`, and its first token.

    Between two separators there are any letters and digits, but only one word that stands apart.
    """
    pieces: list[str] = []
    at, has_letters = stop - 1, False
    while at >= 0 and stop - at < _LONGEST and tokens[at + 1].pause < Pause.BREAK:
        token, after = tokens[at], tokens[at + 1]
        piece = SEPARATORS.get(token.text) or _piece(tokens, at)
        # Recognisers join spelled letters into capitals: "ME. I underscore".
        is_letters = token.raw.isupper() and token.text != "id" and not _is_plain_word(after)
        is_word = len(piece) > 1 and token.kind == "word" and not is_letters
        apart = after.pause > Pause.NONE
        if apart and is_word and (has_letters or token.text in FUNCTION_WORDS):
            break
        parted = after.pause > (Pause.COMMA if letter(after) else Pause.SPACE)
        ends_code = token.kind == "number" or (tokens[at - 1].kind == "number" and not token.gap)
        if ends_code and has_letters and parted:
            break
        if after.gap == "." and not _is_initial(tokens, at):
            pieces.append(".")
        pieces.append(piece)
        has_letters = piece.isalpha() or (has_letters and token.text not in SEPARATORS)
        at -= 1
    return re.sub(r"\.+", ".", "".join(reversed(pieces))), at + 1


def _is_plain_word(token: Token) -> bool:
    return token.kind == "word" and token.raw[1:].islower() and token.text not in SEPARATORS


def _piece(tokens: Tokens, at: int) -> str:
    """Mike is a name when alone, and a letter among others of his alphabet."""
    among_letters = letter(tokens[at - 1]) or letter(tokens[at + 1])
    spelled = tokens[at].text in SPELLING_ALPHABET and among_letters
    return tokens[at].text[0] if spelled else tokens[at].text


def _is_initial(tokens: Tokens, at: int) -> bool:
    """The stops of `M.I.A.` aren't dots."""
    return all(len(token.raw) == 1 and token.raw.isupper() for token in tokens[at : at + 2])
