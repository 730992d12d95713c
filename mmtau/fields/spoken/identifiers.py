"""Saying links, email addresses, ids, phone numbers and keys character by character."""

import re

from mmtau.fields.keypad import keys
from mmtau.fields.phones import grouped
from mmtau.fields.spoken.basics import (
    Match,
    mark_identifier,
    rules,
    say_digits,
    spell,
)
from mmtau.fields.spoken.layout import URL
from mmtau.fields.vocabulary import (
    FUNCTION_WORDS,
)

_DIGITS_FOLLOW = r"extension|ext\.?|code|pin|cvv|cvc|passcode|last (?:four|4)(?: digits)?"
_FEWEST_PHONE_DIGITS = 8
_SERVICE_NUMBER = r"[2-9]11|988|999|112"


def _url(match: Match) -> str:
    return spell(match[0], keep_words=True).replace(", dot, ", " dot ")


def _email(match: Match) -> str:
    domain = spell(match[2].lower(), keep_words=True).replace(", dot, ", " dot ")
    return mark_identifier(f"{spell(match[1])}, at {domain}")


def _snake_case(match: Match) -> str:
    """A user id is spelled; `gift_card_123` keeps its words; `toggle_data` is only words."""
    if not re.search(r"\d$", match[0]):
        return match[0].replace("_", " ")
    is_user = re.fullmatch(r"[^_]+_[^_]+_\d{4}", match[0])
    return mark_identifier(spell(match[0], keep_words=not is_user))


def say_keys(line: str) -> str:
    """Names the phone's star and pound keys."""
    for name, start, end in reversed(list(keys(line))):
        before = re.sub(r"\d+$", lambda digits: say_digits(digits[0]), line[:start])
        after = re.sub(r"^\d+", lambda digits: say_digits(digits[0]), line[end:])
        line = f"{before} {name} {after}"
    return line


def _american_phone(match: Match) -> str:
    return "plus one " * bool(match[1]) + mark_identifier(say_digits("".join(match.groups()[1:])))


def _foreign_phone(match: Match) -> str:
    """In the groups in which it was written or, without any, in those of its country."""
    written = match[0].replace("(0)", " ")
    if sum(map(str.isdecimal, written)) < _FEWEST_PHONE_DIGITS:
        return match[0]
    groups = re.findall(r"\d+", grouped(written) if written[1:].isdecimal() else written)
    return "plus " + mark_identifier(", ".join(map(say_digits, groups)))


def _phone_with_letters(match: Match) -> str:
    """Says `1-800-FLOWERS` as `one, eight hundred, flowers`."""
    said = []
    for piece in re.findall(r"\d+|[A-Z]+", match[0]):
        if piece == "800":
            said.append("eight hundred")
        elif piece.isdecimal():
            said.append(say_digits(piece))
        else:
            said.append(piece.lower())
    return ", ".join(said)


def _labelled_digits(match: Match) -> str:
    label = re.sub(r"(?i)^ext\b\.?", "extension", match[1])
    return label + mark_identifier(say_digits(match[2]))


def _service_number(match: Match) -> str:
    """`911` is said digit by digit, unless it counts something, as in `911 points`."""
    next_word = re.match(r" ([a-z]+)", match.string[match.end() :])
    is_dialled = re.search(
        r"(?i)\b(?:call|dial|text)\w* (?:\d{3},? (?:or )?){0,3}$", match.string[: match.start()]
    )
    is_count = next_word and next_word[1] not in FUNCTION_WORDS
    if is_dialled or (match[0] == "911" and not is_count):
        return mark_identifier(say_digits(match[0]))
    return match[0]


WRITTEN_ADDRESSES = rules(
    (URL.pattern, _url),
    (r"(?<![\w.+-])([\w.+-]++(?:'[\w.+-]++){0,3})@([\w-]++(?:\.[\w-]++)++)", _email),
    (r"\b[^\W_]++(?:_++[^\W_]++)++", _snake_case),
)
PHONES_AND_CODES = rules(
    (
        r"(?<![\w-])(?:1-\d{3}|8\d\d)-(?=[\d-]*+[A-Z]{2})[A-Z\d][A-Z\d-]{5,10}[A-Z\d]\b",
        _phone_with_letters,
    ),
    (
        r"(?<![\w+])\+[2-9]\d*+(?:[ -]?\(\d++\)[ -]?\d++|[ .-]\d{2,}+|[ .-]\d(?=[ .-]\d)){0,6}",
        _foreign_phone,
    ),
    (r"(?<![\w.,$-])(\+1[ -]?)?\(?(\d{3})\)?[ .-]?(\d{3})[ .-](\d{4})\b(?!-\d)", _american_phone),
    (
        r"(?<![\w.,$-])(\d{5})-(\d{4})\b(?![-.]\d)",
        lambda m: mark_identifier(f"{say_digits(m[1])}, dash, {say_digits(m[2])}"),
    ),
    (rf"(?i)\b((?:{_DIGITS_FOLLOW})(?: is| are|:)? )(\d{{3,}}+)\b(?![-.,:/]\d)", _labelled_digits),
    (
        r"(?i)\b((?:card|visa|mastercard|number|account) end(?:ing|s) (?:in|with) )"
        r"(\d{3,4})\b(?![-.,:/]\d)",
        _labelled_digits,
    ),
    (
        rf"(?<![^\s(])(?<!\d )(?:{_SERVICE_NUMBER})\b(?![-.,:/ ]\d|%| ?[^\x00-\x7f])",
        _service_number,
    ),
)
