"""Checks and formats the digits of a phone number, with the `phonenumbers` library.

The library is imported on first use, since most numbers don't need it and it loads slowly.
"""

import re
from functools import lru_cache

AMERICAN_DIGITS = 10
# What is dialled instead of the plus: 011 in America, and 00 in most other countries.
_EXIT_CODE = re.compile(r"011|00")


@lru_cache(maxsize=1024)
def standard_phone_number(digits: str, has_plus: bool) -> str | None:
    """Returns the digits as `202-555-0143` or `+442079460958`, or None if they are invalid."""
    if not digits.isdecimal():
        return None
    if len(digits) == AMERICAN_DIGITS:
        if has_plus and digits[0] == "1":
            return None
        if has_plus and _is_valid(digits):
            return _international(digits)
        return _american(digits)
    if digits.startswith("1"):
        # Without a plus, a leading 1 may be a stray digit, unless a real number follows it.
        is_american = len(digits) == AMERICAN_DIGITS + 1 and (has_plus or _is_valid(digits))
        return _american(digits[1:]) if is_american else None
    if has_plus:
        return _international(digits)
    exit_code = _EXIT_CODE.match(digits)
    if exit_code and len(digits) > AMERICAN_DIGITS + 1 and _is_valid(digits[exit_code.end() :]):
        return standard_phone_number(digits[exit_code.end() :], has_plus=True)
    return None


@lru_cache(maxsize=256)
def dialled_forms(number: str) -> tuple[str, ...]:
    """Returns the digit strings by which a number can be dialled.

    For `+442079460958` they are `442079460958` and the national form, `02079460958`.
    """
    digits = re.sub(r"\W", "", number)
    if not number.startswith("+"):
        return (digits,)
    import phonenumbers

    style = phonenumbers.PhoneNumberFormat.NATIONAL
    local = re.sub(r"\D", "", phonenumbers.format_number(phonenumbers.parse(number), style))
    return (digits, local) if local.startswith("0") else (digits,)


def in_national_groups(number: str) -> str:
    """Writes a number that has a country code in the groups that its country uses."""
    import phonenumbers

    if not _international(number.removeprefix("+")):
        return number
    style = phonenumbers.PhoneNumberFormat.INTERNATIONAL
    return phonenumbers.format_number(phonenumbers.parse(number), style)


def _american(digits: str) -> str:
    return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"


def _international(digits: str) -> str | None:
    """Returns the number as `+442079460958`, or None if its length is wrong for its country."""
    import phonenumbers

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return None
    length = phonenumbers.is_possible_number_with_reason(number)
    national = phonenumbers.national_significant_number(number)
    # The library silently corrects many mistakes, so check that it kept every digit. It may drop
    # only the zero of "+44 (0)20".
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
