"""Gives each number, amount, id, date and time one spelling, so that values can be looked up.

    "four dollars and fifty cents"     "$4.5"
    "W one two three four"             "w1234"
    "the twentieth of May"             "may20"
    "6 pm"                             "18:00"

The text must be in lower case, with single spaces and no punctuation. A figure that fits no rule
stays as it is. It then matches no value, and consent is unknown.
"""

import re

from mmtau.fields.locales.en import vocabulary
from mmtau.fields.locales.en.vocabulary import CARDINALS, DIGITS, ORDINALS
from mmtau.judges.rules.consent.patterns import either, whole_words

MONTHS = [month.lower() for month in vocabulary.MONTHS]

_MONTH = either(*MONTHS)
_DIGIT = either(*DIGITS)
_TENS = either(*(word for word, value in CARDINALS.items() if 20 <= value < 100))
_UNDER_20 = either(*(word for word, value in CARDINALS.items() if value < 20))
_UNDER_100 = rf"(?:{_TENS}(?: {_DIGIT})?|{_UNDER_20})\b"
_UNDER_1000 = f"(?:(?:a|{_UNDER_100}) hundred(?: (?:and )?{_UNDER_100})?|{_UNDER_100})"
_CARDINAL = f"(?:a|{_UNDER_1000}) thousand(?: (?:and )?{_UNDER_1000})?|{_UNDER_1000}"
_DAY = rf"(?:(?:twenty|thirty) )?{either(*ORDINALS)}|\d\d?(?:st|nd|rd|th)?"
# "One" is a number before these words. In "the blue one" and "one way" it isn't.
_COUNTED = re.compile(
    r" (?:gb|gig|dollar|cent|point|[ap] ?m\b|passenger|checked|bag|free|paid|more|extra|additional)"
)


def in_digits(number: float) -> str:
    """Formats a number with at most two decimals and no trailing zeros: 4.50 gives "4.5"."""
    return f"{number:.2f}".rstrip("0").rstrip(".")


def money(amount: float) -> str:
    return f"${in_digits(amount)}"


def _sum_of(spoken: str) -> int:
    total = 0
    for word in spoken.split():
        value = (CARDINALS | ORDINALS | {"a": 1}).get(word, 0)
        if value == 100:
            total += total % 1000 * 99
        else:
            total = total * value if value == 1000 else total + value
    return total


def _cardinal(found: re.Match[str]) -> str:
    is_pronoun = found[0] == "one" and not _COUNTED.match(found.string, found.end())
    return found[0] if is_pronoun else str(_sum_of(found[0]))


def _code(found: re.Match[str]) -> str:
    characters = [str(CARDINALS.get(word, word)) for word in found[0].split()]
    return "".join(characters) if any(map(str.isdigit, characters)) else found[0]


def _date(found: re.Match[str]) -> str:
    day = found["day"]
    return f"{found['month']}{_sum_of(day) or int(day.rstrip('stndrh'))}"


def _dollars(found: re.Match[str]) -> str:
    return money(float(found["dollars"]) + int(found["cents"] or 0) / 100)


def _time(found: re.Match[str]) -> str:
    hour = int(found["hour"]) % 12 + (12 if found["half"] == "p" else 0)
    return f"{hour:02}:{found['minute'] or '00'}"


_NUMBER = r"\d+(?:\.\d+)?"
_CHARACTER = f"(?:[a-z0-9]|{_DIGIT})"
# Applied in this order, since the later rules expect digits.
_RULES = [
    (whole_words(f"(?:{_CHARACTER} ){{3,}}(?![ai] ){_CHARACTER}"), _code),
    (whole_words(f"(?P<month>{_MONTH}) (?:the )?(?P<day>{_DAY})"), _date),
    (whole_words(f"(?:the )?(?P<day>{_DAY}) (?:of )?(?P<month>{_MONTH})"), _date),
    (whole_words(_CARDINAL), _cardinal),
    (whole_words(r"(\d+) point (\d)"), r"\1.\2"),
    (whole_words(r"(\d{3}) (\d{3}) (\d{4})"), r"\1\2\3"),
    (whole_words(r"([b-hj-z]) (\d{4,})"), r"\1\2"),
    (whole_words(rf"\$ ({_NUMBER})"), r"$\1"),
    (whole_words(rf"(?P<dollars>{_NUMBER}) dollars?(?: and (?P<cents>\d\d?) cents?)?"), _dollars),
    (whole_words(rf"({_NUMBER}) (?:more |extra |additional )?(?:gb|gigabytes?|gigs?)"), r"\1gb"),
    (whole_words(r"(?P<hour>\d\d?)(?::(?P<minute>\d\d))? (?P<half>[ap]) ?m"), _time),
]
_HAS_FIGURE = re.compile(rf"\d|\b{either(*CARDINALS, *MONTHS)}\b")


def with_standard_figures(text: str) -> str:
    """The text with every figure in its one spelling."""
    if _HAS_FIGURE.search(text):
        for pattern, replacement in _RULES:
            text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    return text
