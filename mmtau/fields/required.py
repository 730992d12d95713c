"""Whether an agent told what a task requires: the whole value, in whatever form."""

import re
from decimal import Decimal

from mmtau.fields.alignment import comparable_words
from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.matching import Kind, is_exactly, mentions
from mmtau.fields.money import can_be_price
from mmtau.fields.quantities import Amount, amounts
from mmtau.fields.spelling import occurrences, stands_alone
from mmtau.fields.tokens import Found, Pause, Tokens, content, tokenize

_NUMBER = re.compile(rf"[-+]?[{''.join(BY_SIGN)}]?(0|[1-9]\d*(,\d{{3}})*)(\.\d+)?")
_KINDS: tuple[Kind, ...] = ("email", "date", "time", "money")


def tells(required: str, text: str) -> bool:
    """Whether an amount, a count, an id or some words are told whole."""
    required = required.strip()
    if _NUMBER.fullmatch(required):
        return _tells_number(required, text)
    if kind := next((kind for kind in _KINDS if is_exactly(kind, required)), None):
        return mentions(kind, required, text)
    if not content(required):
        return required in text
    if not re.search(r"\d", required):
        # Matched like an address, words may be joined or abbreviated: "Master Card", "IL".
        return mentions("address", required, text)
    # The other matchers ignore decimal points, and would take 6.4 GB for 64 GB.
    is_measure = re.fullmatch(r"\d+ ?[^\W\d]{2,}", required) and any(amounts(tokenize(required)))
    if is_measure or re.search(r"\d\.\d", required):
        return _told_in_words(required, text)
    if " " in required:
        if re.search(r"\d[-–]\d", required) and "to" in _words(required):
            return _told_in_words(required, text)  # As an address, `5-7 days` would be `57 days`.
        return _told_in_words(required, text) or mentions("address", required, text)
    return mentions("code", required, text)


def _tells_number(number: str, text: str) -> bool:
    """Whether a number is told. With a currency sign, it must be told as money."""
    is_price = any(sign in number for sign in BY_SIGN)
    if mentions("money" if is_price else "quantity", number, text):
        return True
    tokens = tokenize(text)
    for found in _said_in_pieces(number, tokens):
        amount = Amount(Decimal(found.value), None, found.first, found.stop)
        if not is_price or can_be_price(tokens, amount, number):
            return True
    return False


def _said_in_pieces(number: str, tokens: Tokens) -> list[Found]:
    """Finds a number read out as `one two eight six`, or a price as `fifty-four oh four`."""
    whole, _, cents = re.sub(r"[^\d.]", "", number).partition(".")
    if cents.strip("0"):
        digits, reads_so = whole + cents.ljust(2, "0"), _reads_as_price
    else:
        digits, reads_so = whole, _reads_as_digits
    if len(digits) <= 2:
        return []
    places = occurrences(digits, tokens)
    return [found for found in places if reads_so(tokens, found.first, found.stop)]


def _reads_as_price(tokens: Tokens, first: int, stop: int) -> bool:
    in_words = stop - first > 1 and all(token.in_words for token in tokens[first:stop])
    unbroken = all(token.gap == " " for token in tokens[first + 1 : stop])
    ends_in_cents = len(tokens[stop - 1].text) == 2 or tokens[stop - 2].raw == "oh"
    return in_words and unbroken and ends_in_cents and stands_alone(tokens, first, stop)


def _reads_as_digits(tokens: Tokens, first: int, stop: int) -> bool:
    """Not `3.27`, the list `12, 86`, or the dollars of an amount that has cents too."""
    pieces = tokens[first:stop]
    if any(piece.kind != "number" for piece in pieces):
        return False
    if any(piece.gap in (".", ":", "/") for piece in pieces[1:]):
        return False
    if tokens[first - 1].text == "underscore":
        return tokens[stop].kind != "number"
    is_short = sum(len(piece.text) for piece in pieces) < 5
    is_list = is_short and any(p.pause > Pause.SPACE and len(p.text) > 1 for p in pieces[1:])
    if len(pieces) == 1 or is_list or not stands_alone(tokens, first, stop):
        return False
    return not any(amount.first <= first and stop <= amount.stop for amount in amounts(tokens))


def _words(text: str) -> list[str]:
    return [word for word, _, _ in comparable_words(text)]


def _told_in_words(required: str, text: str) -> bool:
    """The same words in the same order, as in `64GB` and `sixty-four gigabytes`."""
    wanted = _words(required)
    words = comparable_words(text)
    texts = [word for word, _, _ in words]

    def splits_value(at: int) -> bool:
        if not 0 < at < len(words):
            return False
        (left, _, end), (right, start, _) = words[at - 1 : at + 1]
        numeric = all(word.isdecimal() or word == "point" for word in (left, right))
        return start - end <= (1 if numeric else 0)

    return any(
        texts[at : at + len(wanted)] == wanted
        and not splits_value(at)
        and not splits_value(at + len(wanted))
        for at, word in enumerate(texts)
        if word == wanted[0]
    )
