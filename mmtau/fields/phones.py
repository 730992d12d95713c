"""Phone numbers. American ones are written `202-555-0143`, and all others `+442079460958`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mmtau.fields.spelling import occurrences, stands_alone
from mmtau.fields.tokens import Found, Pause, Tokens

_AMERICAN_DIGITS = 10
_FEWEST_DIGITS = 8
_MOST_DIGITS = 18
_EXIT_CODE = re.compile(r"011|00")


def phones(tokens: Tokens) -> Iterator[Found]:
    """American numbers, and numbers that start with a country code."""
    tokens = _join_area_codes(tokens)
    stop = 0
    for at, token in enumerate(tokens):
        if token.kind == "number" and at >= stop and (found := _longest_number(tokens, at)):
            stop = found.stop
            yield found


def normal_phone(characters: str, has_plus: bool) -> str:
    """The usual form of a number; a malformed one stays as it is."""
    return _read(characters, has_plus) or characters


def phone_occurrences(number: str, tokens: Tokens) -> Iterator[Found]:
    """Where a number, given in its usual form, is said."""
    tokens = _join_area_codes(tokens)
    whole_numbers = list(phones(tokens))
    yield from (found for found in whole_numbers if found.value == number)
    for digits in _other_forms(number):
        for found in occurrences(digits, tokens):
            taken = any(n.first < found.stop and found.first < n.stop for n in whole_numbers)
            is_bare_foreign = number.startswith("+") and not _has_plus(tokens, found.first)
            if (is_bare_foreign or not taken) and stands_alone(tokens, found.first, found.stop):
                yield found


def grouped(number: str) -> str:
    """A number with a country code, in the groups that its country uses."""
    import phonenumbers

    if not _international(number.removeprefix("+")):
        return number
    style = phonenumbers.PhoneNumberFormat.INTERNATIONAL
    return phonenumbers.format_number(phonenumbers.parse(number), style)


def _join_area_codes(tokens: Tokens) -> Tokens:
    """A bracket ends a value, but not the one in `+44 (0)20` or `+1 (202)`."""
    joined = list(tokens)
    for at, token in enumerate(tokens):
        if token.gap in (" (", "(", "-(") and tokens[at - 2].text == "plus":
            joined[at] = token._replace(pause=Pause.SPACE)
    return joined


def _has_plus(tokens: Tokens, first: int) -> bool:
    return tokens[first - 1].text == "plus" and tokens[first].pause < Pause.BREAK


def _longest_number(tokens: Tokens, first: int) -> Found | None:
    has_plus = _has_plus(tokens, first)
    longest = None
    digits, stop = "", first
    while tokens[stop].kind == "number" and len(digits) < _MOST_DIGITS:
        digits += tokens[stop].text
        stop += 1
        is_candidate = len(digits) >= (_FEWEST_DIGITS if has_plus else _AMERICAN_DIGITS)
        value = _read(digits, has_plus) if is_candidate else None
        is_price = tokens[stop].text in ("dollar", "dollars")
        if value and not is_price and stands_alone(tokens, first, stop):
            longest = Found(value, first - (has_plus and value.startswith("+")), stop)
        if tokens[stop].text in ("dash", "hyphen", "dot"):
            stop += 1
        if tokens[stop].pause == Pause.BREAK or tokens[stop].gap == ":":
            break
    return longest


@lru_cache(maxsize=1024)
def _read(digits: str, has_plus: bool) -> str | None:
    if not digits.isdecimal():
        return None
    if len(digits) == _AMERICAN_DIGITS:
        if has_plus and digits[0] == "1":
            return None
        return _international(digits) if has_plus and _is_valid(digits) else _american(digits)
    if digits.startswith("1"):
        # Without a plus, a leading 1 may be a stray digit, unless a real number follows it.
        is_american = len(digits) == _AMERICAN_DIGITS + 1 and (has_plus or _is_valid(digits))
        return _american(digits[1:]) if is_american else None
    if has_plus:
        return _international(digits)
    exit_code = _EXIT_CODE.match(digits)
    if exit_code and len(digits) > _AMERICAN_DIGITS + 1 and _is_valid(digits[exit_code.end() :]):
        return _read(digits[exit_code.end() :], has_plus=True)
    return None


def _american(digits: str) -> str:
    return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"


def _international(digits: str) -> str | None:
    """The number in E.164 form, if its length is one that its country has."""
    import phonenumbers

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return None
    length = phonenumbers.is_possible_number_with_reason(number)
    national = phonenumbers.national_significant_number(number)
    # The parser repairs much. Only the zero of "+44 (0)20" may be left out.
    is_exact = digits in (f"{number.country_code}{national}", f"{number.country_code}0{national}")
    if is_exact and length == phonenumbers.ValidationResult.IS_POSSIBLE:
        return f"+{number.country_code}{national}"
    return None


def _is_valid(digits: str) -> bool:
    """Whether digits that start with a country code are in a range that the country gives out."""
    import phonenumbers

    if not _international(digits):
        return False
    return phonenumbers.is_valid_number(phonenumbers.parse(f"+{digits}"))


@lru_cache(maxsize=256)
def _other_forms(number: str) -> tuple[str, ...]:
    """The digits alone and, for a foreign number, those with a leading zero that locals dial."""
    digits = re.sub(r"\W", "", number)
    if not number.startswith("+"):
        return (digits,)
    import phonenumbers

    style = phonenumbers.PhoneNumberFormat.NATIONAL
    local = re.sub(r"\D", "", phonenumbers.format_number(phonenumbers.parse(number), style))
    return (digits, local) if local.startswith("0") else (digits,)
