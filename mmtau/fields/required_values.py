"""Checks that an agent said a value that its task requires: the whole value, in any form."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from mmtau.fields.comparable_words import Word, comparable_words
from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.conventions import has_conventions
from mmtau.fields.matching import is_exactly, mentions
from mmtau.fields.parsers.amounts import Amount, amounts
from mmtau.fields.parsers.prices import can_be_price
from mmtau.fields.reading import for_measures
from mmtau.fields.text.boundaries import stands_alone
from mmtau.fields.text.spelling import spelled_occurrences
from mmtau.fields.text.tokenizer import tokenize, tokens_without_edges
from mmtau.fields.text.tokens import Found, Pause, Token, Tokens

# A number as tasks write it, perhaps with a sign and a currency: 95, -$1,286.50.
_NUMBER = re.compile(rf"[-+]?[{''.join(BY_SIGN)}]?(0|[1-9]\d*(,\d{{3}})*)(\.\d+)?")
_KINDS_COMPARED_BY_MEANING = ("email", "date", "time", "money")


def tells(required: str, text: str, *, language: str = ENGLISH) -> bool:
    """Whether the text says the required amount, count, id or words in full.

    `ninety-five dollars` counts as saying `95`, but `100` doesn't count as saying `10`.
    """
    required = _as_tasks_write_it(required.strip(), language)
    if _NUMBER.fullmatch(required):
        return _tells_number(required, text, language)
    for kind in _KINDS_COMPARED_BY_MEANING:
        if is_exactly(kind, required):
            return mentions(kind, required, text, language=language)
    if not tokens_without_edges(required):
        return required in text
    if not re.search(r"\d", required):
        # Matched like an address, words may be joined or abbreviated: "Master Card", "IL".
        return mentions("address", required, text, language=language)
    if _depends_on_punctuation(required):
        return _told_in_words(required, text, language)
    if " " in required:
        is_address = mentions("address", required, text, language=language)
        return is_address or _told_in_words(required, text, language)
    return mentions("code", required, text, language=language)


def _as_tasks_write_it(required: str, language: str) -> str:
    """Rewrites `1.234,50` or `15 de mayo` in English. What English can read is left as it is."""
    if not has_conventions(language) or _is_one_value(required):
        return required
    rewritten = for_measures(required, language).text.removeprefix("at ")
    return rewritten if _is_one_value(rewritten) else required


def _is_one_value(required: str) -> bool:
    if _NUMBER.fullmatch(required):
        return True
    return any(is_exactly(kind, required) for kind in _KINDS_COMPARED_BY_MEANING)


def _depends_on_punctuation(required: str) -> bool:
    """Whether a value is a measure, a decimal or a range with its unit.

    Codes and addresses ignore punctuation, so they would take `6.4 GB` for `64 GB`.
    """
    is_measure = re.fullmatch(r"\d+ ?[^\W\d]{2,}", required) and any(amounts(tokenize(required)))
    is_decimal = re.search(r"\d\.\d", required)
    is_range = " " in required and re.search(r"\d[-–]\d", required) and "to" in _words(required)
    return bool(is_measure or is_decimal or is_range)


def _tells_number(number: str, text: str, language: str) -> bool:
    """Whether the text says a number. A number with a currency sign must be said as money."""
    is_price = any(sign in number for sign in BY_SIGN)
    if mentions("money" if is_price else "quantity", number, text, language=language):
        return True
    read = for_measures(text, language)
    tokens = tokenize(read.text)

    def is_in_words(token: Token) -> bool:
        """Another language's number words are digits by now, so the text itself is looked at."""
        return token.kind == "number" and not text[read.starts[token.start]].isdecimal()

    for found in _said_in_pieces(number, tokens, is_in_words):
        amount = Amount(Decimal(found.value), None, found.first, found.stop)
        if not is_price or can_be_price(tokens, amount, number):
            return True
    return False


def _said_in_pieces(
    number: str, tokens: Tokens, is_in_words: Callable[[Token], bool]
) -> list[Found]:
    """Finds a number read out as `one two eight six`, or a price as `fifty-four oh four`."""
    whole, _, cents = re.sub(r"[^\d.]", "", number).partition(".")
    has_cents = bool(cents.strip("0"))
    digits = whole + cents.ljust(2, "0") if has_cents else whole
    if len(digits) <= 2:
        return []
    places = spelled_occurrences(digits, tokens)
    if not has_cents:
        return [found for found in places if _reads_as_digits(tokens, found.first, found.stop)]
    in_words = [each for each in places if all(map(is_in_words, tokens[each.first : each.stop]))]
    return [found for found in in_words if _reads_as_price(tokens, found.first, found.stop)]


def _reads_as_price(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether the tokens are a price without its units: `fifty-four oh four`."""
    unbroken = all(token.gap == " " for token in tokens[first + 1 : stop])
    ends_in_cents = len(tokens[stop - 1].text) == 2 or tokens[stop - 2].raw in ("oh", "0")
    return stop - first > 1 and unbroken and ends_in_cents and stands_alone(tokens, first, stop)


def _reads_as_digits(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether the tokens are one number that was read out in groups of digits.

    False for the decimal `3.27`, the list `12, 86`, and the dollars of an amount that has cents.
    """
    pieces = tokens[first:stop]
    if any(piece.kind != "number" for piece in pieces):
        return False
    if any(piece.gap in (".", ":", "/") for piece in pieces[1:]):
        return False
    if tokens[first - 1].text == "underscore":
        return tokens[stop].kind != "number"
    is_short = sum(len(piece.text) for piece in pieces) < 5
    has_comma = any(piece.pause > Pause.SPACE and len(piece.text) > 1 for piece in pieces[1:])
    is_list = is_short and has_comma
    if len(pieces) == 1 or is_list or not stands_alone(tokens, first, stop):
        return False
    return not any(amount.first <= first and stop <= amount.stop for amount in amounts(tokens))


def _words(text: str, language: str = ENGLISH) -> list[str]:
    return [word for word, _, _ in comparable_words(text, language=language)]


def _told_in_words(required: str, text: str, language: str) -> bool:
    """Whether the text has the same words in the same order: `sixty-four gigabytes` for `64GB`."""
    if has_conventions(language):
        # A task's `30 days` is said as `treinta días`, which the locale's glossary knows.
        in_english = for_measures(text, language).text
        if _told_in_words(required, in_english, ENGLISH):
            return True
    wanted = _words(required, language)
    words = comparable_words(text, language=language)
    texts = _words(text, language)
    for first in range(len(words)):
        stop = first + len(wanted)
        if texts[first:stop] != wanted:
            continue
        if not _is_inside_a_value(words, first) and not _is_inside_a_value(words, stop):
            return True
    return False


def _is_inside_a_value(words: Sequence[Word], at: int) -> bool:
    """Whether the word at `at` continues the one before it, as each digit of `164` does."""
    if not 0 < at < len(words):
        return False
    (left, _, left_end), (right, right_start, _) = words[at - 1], words[at]
    are_numeric = all(word.isdecimal() or word == "point" for word in (left, right))
    widest_gap = 1 if are_numeric else 0
    return right_start - left_end <= widest_gap
