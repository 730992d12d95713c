"""Finding phone numbers, ids and email addresses whose value isn't known beforehand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mmtau.fields.spelling import letter, reading, stands_alone
from mmtau.fields.tokens import Found, Pause, Token, Tokens
from mmtau.fields.vocabulary import FUNCTION_WORDS, SEPARATORS, SPELLING_ALPHABET


class Shape(NamedTuple):
    """An identifier of fixed length, and how tools write it."""

    length: int
    pattern: str
    form: str

    def write(self, characters: str) -> str | None:
        match = re.fullmatch(self.pattern, characters)
        return match.expand(self.form).upper() if match else None


SHAPES = {
    "phone": Shape(10, r"(\d{3})(\d{3})(\d{4})", r"\1-\2-\3"),
    "zip": Shape(5, r"(\d+)", r"\1"),
    "customer_id": Shape(5, r"(c\d+)", r"\1"),
    "order_id": Shape(8, r"(w\d+)", r"#\1"),
    # HAT and three digits is a flight.
    "reservation_id": Shape(6, r"(?!\d+$|hat\d+$)([a-z\d]+)", r"\1"),
}
_EMAIL = re.compile(r"[\w.+-]+@(?!www\.)[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}")
_LONGEST_ADDRESS = 80
"""In tokens, on either side of the `at`."""


def without_country_code(tokens: Tokens) -> Tokens:
    """The 1 of `+1 555…` is no digit of the number. Without the plus, it is one too many."""
    if not any(token.text == "plus" for token in tokens):
        return tokens
    return [
        token._replace(kind="ordinal")
        if token.text == "1" and tokens[at - 1].text == "plus"
        else token._replace(text=token.text[1:])
        if len(token.text) == 11 and token.text[0] == "1" and tokens[at - 1].text == "plus"
        else token
        for at, token in enumerate(tokens)
    ]


def shaped(kind: str, tokens: Tokens) -> Iterator[Found]:
    shape = SHAPES[kind]
    for first, token in enumerate(tokens):
        characters = reading(token) if kind.endswith(("er_id", "order_id")) else _characters(token)
        if not (token.kind == "number" or len(characters) == 1 or token.raw.isupper()):
            continue
        stop = first + 1
        while len(characters) < shape.length and tokens[stop].pause < Pause.BREAK:
            more = _characters(tokens[stop])
            if not more and tokens[stop].text not in ("dash", "hyphen"):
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
    """Capitals that are words, as in `PLEASE HOLD` or `JFK to LAX`, and sums of money."""
    if tokens[stop].text in ("dollar", "dollars"):
        return True
    inside = tokens[first:stop]
    if len(inside) == 1 and inside[0].kind == "word":
        return any(
            len(tokens[at].raw) > 2 and tokens[at].raw.isupper() and joint.pause == Pause.SPACE
            for at, joint in ((first - 1, tokens[first]), (stop, tokens[stop]))
        )
    words = [token for token in inside if token.kind == "word" and not letter(token)]
    return len(words) > 1 and any(token.gap for token in inside[1:])


def codes(tokens: Tokens) -> Iterator[Found]:
    """Any identifier with a digit: `L1002`, `HAT139`, `6086499569`, `gift_card_123`."""
    stop = 0
    for at, token in enumerate(tokens):
        if at < stop or token.kind != "number":
            continue
        if tokens[at - 1].text == "underscore":
            value, first = _spelled_before(tokens, at)
        else:
            first = at
            while first > stop and _leads_code(tokens, first - 1):
                first -= 1
            value = "".join(map(_characters, tokens[first:at])).upper()
        stop = at + 1
        while _characters(tokens[stop]) and not stands_alone(tokens, at, stop) and stop < at + 30:
            stop += 1
        value += "".join(map(_characters, tokens[at:stop])).upper()
        is_code = len(value) >= (5 if value.isdigit() else 4)
        if is_code and not any(token.gap in (":", ".") for token in tokens[at + 1 : stop]):
            if stands_alone(tokens, first, stop):
                yield Found(value, first, stop)


def _leads_code(tokens: Tokens, at: int) -> bool:
    token, pause = tokens[at], tokens[at + 1].pause
    if letter(token):
        return token.raw.isupper() and pause <= Pause.COMMA
    return bool(_characters(token)) and pause == Pause.NONE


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
        return inside and tokens[index].gap in ("", ".", "-") and abs(index - at) < _LONGEST_ADDRESS

    first, stop = at, at + 1
    while attached(first):
        first -= 1
    while attached(stop):
        stop += 1
    written = tokens[first].raw + "".join(t.gap + t.raw for t in tokens[first + 1 : stop])
    return Found(written.lower().replace("\\", ""), first, stop)


def _domain(tokens: Tokens, first: int) -> tuple[str, int]:
    domain, stop = "", first
    while stop - first < _LONGEST_ADDRESS and tokens[stop].pause < Pause.BREAK:
        token, before = tokens[stop], tokens[stop - 1]
        ends_in_word = "." in domain and len(before.text) > 1 and before.text not in SEPARATORS
        if stop > first and token.text not in SEPARATORS and before.text not in SEPARATORS:
            spelled = len(token.text) == 1 or token.kind == "number"
            if token.pause > Pause.NONE and (ends_in_word or not spelled):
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
    while at >= 0 and stop - at < _LONGEST_ADDRESS and tokens[at + 1].pause < Pause.BREAK:
        token, after = tokens[at], tokens[at + 1]
        piece = SEPARATORS.get(token.text) or _piece(tokens, at)
        is_word = len(piece) > 1 and token.kind == "word"
        apart = after.pause > Pause.NONE
        if apart and is_word and (has_letters or token.text in FUNCTION_WORDS):
            break
        if token.kind == "number" and has_letters and after.pause == Pause.STOP:
            break
        if after.gap == "." and not _is_initial(tokens, at):
            pieces.append(".")
        pieces.append(piece)
        has_letters = piece.isalpha() or (has_letters and token.text not in SEPARATORS)
        at -= 1
    return re.sub(r"\.+", ".", "".join(reversed(pieces))), at + 1


def _piece(tokens: Tokens, at: int) -> str:
    """Mike is a name when alone, and a letter among others of his alphabet."""
    among_letters = letter(tokens[at - 1]) or letter(tokens[at + 1])
    spelled = tokens[at].text in SPELLING_ALPHABET and among_letters
    return tokens[at].text[0] if spelled else tokens[at].text


def _is_initial(tokens: Tokens, at: int) -> bool:
    """The stops of `M.I.A.` aren't dots."""
    return all(len(token.raw) == 1 and token.raw.isupper() for token in tokens[at : at + 2])
