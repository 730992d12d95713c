"""Phone numbers. American ones are written `202-555-0143`, and all others `+442079460958`."""

import re
from collections.abc import Iterator

from mmtau.fields.kind import Kind
from mmtau.fields.parsers.phone_numbers import (
    AMERICAN_DIGITS,
    dialled_forms,
    in_national_groups,
    standard_phone_number,
)
from mmtau.fields.rewriting import Match
from mmtau.fields.spoken.pronunciation import mark_identifier, say_digits
from mmtau.fields.text.boundaries import stands_alone
from mmtau.fields.text.spelling import spelled_occurrences
from mmtau.fields.text.tokenizer import tokenize
from mmtau.fields.text.tokens import Found, Pause, Tokens, overlap

# The fewest digits of a number with a country code.
_FEWEST_DIGITS = 8
_MOST_DIGITS = 18
# With or without its country code, a number ends in the same six digits.
_LOCAL_DIGITS = 6

# 1-800-FLOWERS
_WITH_LETTERS = r"(?<![\w-])(?:1-\d{3}|8\d\d)-(?=[\d-]*+[A-Z]{2})[A-Z\d][A-Z\d-]{5,10}[A-Z\d]\b"
# +44 (0)20 7946 0958
FOREIGN_PHONE = (
    r"(?<![\w+])\+[2-9]\d*+"  # a plus and a country code other than 1
    r"(?:[ -]?\(\d++\)[ -]?\d++"  # then up to six groups: "(0)20",
    r"|[ .-]\d{2,}+"  # two or more digits,
    r"|[ .-]\d(?=[ .-]\d)){0,6}"  # or a single digit that isn't the last
)
# +1 (202) 555-0143
AMERICAN_PHONE = r"(?<![\w.,$-])(\+1[ -]?)?\(?(\d{3})\)?[ .-]?(\d{3})[ .-](\d{4})\b(?!-\d)"


def _say_with_letters(match: Match) -> str:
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


def foreign_groups(written: str) -> list[str]:
    """Returns a number's written groups, or else its country's usual ones. Empty if too short."""
    written = written.replace("(0)", " ")
    if sum(map(str.isdecimal, written)) < _FEWEST_DIGITS:
        return []
    return re.findall(r"\d+", in_national_groups(written) if written[1:].isdecimal() else written)


def _say_foreign(match: Match) -> str:
    groups = foreign_groups(match[0])
    if not groups:
        return match[0]
    return "plus " + mark_identifier(", ".join(map(say_digits, groups)))


def _say_american(match: Match) -> str:
    country_code, *groups = match.groups()
    said = mark_identifier(say_digits("".join(groups)))
    return f"plus one {said}" if country_code else said


class Phone(Kind):
    """An American number of ten digits, or any number that starts with a country code."""

    name = "phone"
    title = "Phone number"
    critical = True
    order = 10
    speech_rules = (
        (_WITH_LETTERS, _say_with_letters),
        (FOREIGN_PHONE, _say_foreign),
        (AMERICAN_PHONE, _say_american),
    )

    def find(self, tokens: Tokens) -> Iterator[Found]:
        tokens = _join_area_codes(tokens)
        stop = 0
        for at, token in enumerate(tokens):
            if token.kind == "number" and at >= stop and (found := _longest_number(tokens, at)):
                stop = found.stop
                yield found

    def normalize(self, value: str) -> str:
        characters = super().normalize(value)
        has_plus = tokenize(value)[0].text == "plus"
        return standard_phone_number(characters, has_plus) or characters

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        """Yields each place where a known number occurs, with or without its country code."""
        tokens = _join_area_codes(tokens)
        whole_numbers = list(self.find(tokens))
        yield from (found for found in whole_numbers if found.value == normal_form)
        for digits in dialled_forms(normal_form):
            for found in spelled_occurrences(digits, tokens):
                # A foreign number without its plus may have been mistaken for an American one.
                is_bare_foreign = normal_form.startswith("+") and not _has_plus(tokens, found.first)
                is_other_number = any(overlap(found, number) for number in whole_numbers)
                if is_other_number and not is_bare_foreign:
                    continue
                if stands_alone(tokens, found.first, found.stop):
                    yield found

    def required_digits(self, normal_form: str) -> str:
        return super().required_digits(normal_form)[-_LOCAL_DIGITS:]


def _join_area_codes(tokens: Tokens) -> Tokens:
    """Returns the tokens with the bracket of `+44 (0)20` or `+1 (202)` treated as a space.

    An opening bracket would otherwise end the number.
    """
    joined = list(tokens)
    for at, token in enumerate(tokens):
        if token.gap in (" (", "(", "-(") and tokens[at - 2].text == "plus":
            joined[at] = token._replace(pause=Pause.SPACE)
    return joined


def _has_plus(tokens: Tokens, first: int) -> bool:
    return tokens[first - 1].text == "plus" and tokens[first].pause < Pause.BREAK


def _longest_number(tokens: Tokens, first: int) -> Found | None:
    """Returns the longest whole phone number whose digits start at `first`, if there is one."""
    has_plus = _has_plus(tokens, first)
    longest = None
    digits, stop = "", first
    while tokens[stop].kind == "number" and len(digits) < _MOST_DIGITS:
        digits += tokens[stop].text
        stop += 1
        is_candidate = len(digits) >= (_FEWEST_DIGITS if has_plus else AMERICAN_DIGITS)
        value = standard_phone_number(digits, has_plus) if is_candidate else None
        is_price = tokens[stop].text in ("dollar", "dollars")
        if value and not is_price and stands_alone(tokens, first, stop):
            includes_plus = has_plus and value.startswith("+")
            longest = Found(value, first - 1 if includes_plus else first, stop)
        if tokens[stop].text in ("dash", "hyphen", "dot"):
            stop += 1
        if tokens[stop].pause == Pause.BREAK or tokens[stop].gap == ":":
            break
    return longest


KIND = Phone()
