"""Rewrites amounts in American notation: `1.234,50` and `45 euros with 99` get a point."""

import re

from mmtau.fields.currencies import BY_CENT, BY_SIGN, BY_WORD
from mmtau.fields.locales.conventions import conventions
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, UNITS
from mmtau.fields.reading.rewritten import Rewritten, any_of, compiled
from mmtau.fields.rewriting import Match

_SIGN = f"[{''.join(BY_SIGN)}]"
_CURRENCY = any_of(BY_WORD)
_CENT = any_of(BY_CENT)
_NUMBER_START = r"(?<![\d.,:/])"
# A plural or a unit, which shows that the number before it isn't cents: "con 2 maletas".
_COUNTED = rf" ?%| (?!{any_of([*FUNCTION_WORDS, 'plus', 'minus'])}\b|{_CURRENCY}\b)[a-z]+s\b"
_COUNTED += rf"| ?(?:{any_of(UNITS)}|percent|of [a-z]+\b(?<!total))\b"
_ANY_NOUN = rf" ?%| (?!{any_of(FUNCTION_WORDS)}\b)[a-z]"


def plain_number(written: str, language: str) -> str | None:
    """Rewrites `1.234,50` or `1,234.50` as `1234.50`. Returns None if it isn't one number."""
    rules = conventions(language).numbers
    for thousands in rules.thousands_marks:
        decimal = any_of(set(rules.decimal_marks) - {thousands})
        groups = rf"[1-9]\d{{0,2}}(?:{re.escape(thousands)}\d{{3}})++"
        if match := re.fullmatch(rf"({groups})(?:{decimal}(\d++))?", written):
            whole = match[1].replace(thousands, "")
            return f"{whole}.{match[2]}" if match[2] else whole
    if match := re.fullmatch(rf"(\d++){any_of(rules.decimal_marks)}(\d++)", written):
        return f"{match[1]}.{match[2]}"
    return written if written.isdecimal() else None


def spaced_thousands(language: str) -> str:
    """Returns a pattern for the `1 234` of `1 234,50 €`, where the space surely marks thousands."""
    currencies = conventions(language).money.currencies.values()
    currency = any_of(name for each in currencies for name in each.unit)
    start = r"(?<![\w.,:/+-])(?<!\d\s)[1-9]\d{0,2}"
    fixed = r"(?:[\xa0\u202f\u2009]\d{3}){1,4}\b"
    plain = rf"(?: \d{{3}}){{1,4}}\b(?=[.,]\d\d?\b|\s?{_SIGN}|\s{currency}\b)"
    return rf"{start}(?:{fixed}|{plain}|(?: \d{{3}}){{0,3}} 000\b(?![ -]\d))"


def with_american_numbers(text: Rewritten, language: str) -> Rewritten:
    """Rewrites the numbers that were written in digits."""
    text = text.sub(spaced_thousands(language), lambda match: re.sub(r"\s", "", match[0]))
    text = text.sub(r"[\xa0\u202f\u2009]", " ")
    return text.sub(r"(?<![\d.,])\d++(?:[.,]\d++)++", lambda match: _american(match[0], language))


def _american(written: str, language: str) -> str | None:
    plain = plain_number(written, language)
    # With a comma, the parsers take 1,985 for an amount and never for a year.
    return f"{int(plain):,}" if plain and plain.isdecimal() and len(plain) < 20 else plain


def with_decimal_points(text: Rewritten, language: str) -> Rewritten:
    """Rewrites `2 coma 0 5` as `2.05`."""
    words = any_of(conventions(language).numbers.decimal_marks.values())
    return text.sub(rf"(?<=\d) {words}((?: \d++)++)", lambda match: f".{match[1].replace(' ', '')}")


def with_whole_amounts(text: Rewritten) -> Rewritten:
    """Joins the parts of an amount, once its words are English."""
    text = text.sub(r"(?<=\d)000000 and a half\b", "500000")
    text = text.sub(rf"(?:(?<=000)|(?<=million)) of(?= {_CURRENCY}\b)", "")
    scales = r"(?:(\d{1,3}) million )?(?:(\d{1,3}) thousand\b ?)?((?<= )\d{1,3}\b(?![.,]\d))?"
    text = text.sub(rf"{_NUMBER_START}(?=\d{{1,3}} (?:million|thousand) \d){scales}", _sum)
    text = text.sub(rf"{_NUMBER_START}(\d++) ([a-z]++) and a half\b", _with_half)
    units = (
        rf"{_NUMBER_START}(?P<units>\d{{1,12}}(?:,\d{{3}})*+)(?P<currency> {_CURRENCY}| ?{_SIGN})?"
    )
    cents = rf"(?P<cents>0 \d|\d\d?)\b(?![.,:/ ]?\d)(?P<cent> {_CENT}\b)?"
    return text.sub(rf"{units},? (?P<link>with |and |)(?<!\d ){cents}", _with_cents)


def _sum(match: Match) -> str:
    """Adds up `2 million 500 thousand`."""
    millions, thousands, rest = (int(part or 0) for part in match.groups())
    trailing_space = " " if match[0].endswith(" ") else ""
    return f"{millions * 10**6 + thousands * 10**3 + rest}{trailing_space}"


def _with_half(match: Match) -> str:
    """Rewrites `2 hours and a half` as `2.5 hours`."""
    return f"{match[1]}.5 {match[2]}"


def _with_cents(match: Match) -> str | None:
    """Rewrites `45 dollars with 99`, `45 with 99` and `$45 and 99 cents` with a decimal point."""
    cents = match["cents"].replace(" ", "")
    if not match["cent"]:
        is_list = ", " in match[0] or match["link"] == "and "
        counted = _ANY_NOUN if cents == "1" else _COUNTED
        counts = compiled(counted).match(match.string, match.end())
        is_price = match["currency"] or (match["link"] and len(cents) == 2)
        has_own_currency = compiled(rf" {_CURRENCY}\b| ?{_SIGN}").match(match.string, match.end())
        if is_list or counts or not is_price or (match["currency"] and has_own_currency):
            return None
    has_sign = match.string[match.start() - 1 : match.start()] in BY_SIGN
    if not (match["currency"] or has_sign or match["link"] == "with "):
        return None  # "option 2, 50 cents"
    currency = match["currency"] or (" dollars" if match["cent"] and not has_sign else "")
    return f"{match['units']}.{cents:0>2}{currency}"
