"""Saying amounts of money."""

from mmtau.fields.currencies import BY_CODE, BY_SIGN, BY_WORD, Currency, plain_price
from mmtau.fields.spoken.basics import (
    NUMBER,
    Match,
    rules,
    say_amount,
)
from mmtau.fields.vocabulary import FUNCTION_WORDS, PRICE_SUFFIXES

_PERIODS = {
    "mo": "month",
    "mth": "month",
    "yr": "year",
    "wk": "week",
    "hr": "hour",
    "min": "minute",
}
# By the letters before a dollar sign.
_OTHER_DOLLARS = {
    letters: Currency("$", "BRL" if letters == "R" else "", name, plural, cent, f"{cent}s")
    for prefixes, name, plural, cent in (
        (("US",), "dollar", "dollars", "cent"),
        (("C", "CA"), "Canadian dollar", "Canadian dollars", "cent"),
        (("A", "AU"), "Australian dollar", "Australian dollars", "cent"),
        (("NZ",), "New Zealand dollar", "New Zealand dollars", "cent"),
        (("HK",), "Hong Kong dollar", "Hong Kong dollars", "cent"),
        (("S",), "Singapore dollar", "Singapore dollars", "cent"),
        (("MX",), "Mexican peso", "Mexican pesos", "centavo"),
        (("R",), "real", "reais", "centavo"),
    )
    for letters in prefixes
}
_SIGN = f"[{''.join(BY_SIGN)}]"
_CODE = "|".join(BY_CODE)
_MINUS = r"(?P<minus>(?<!\S)-)?"
# The " 000" of "$1 000". The " 200" of "$15 200 minutes" counts something else.
_NO_NOUN_FOLLOWS = rf"(?!-\d| (?!(?:{'|'.join(sorted(FUNCTION_WORDS))})\b)[A-Za-z]{{2}})"
_SPACED_THOUSANDS = rf"\d{{1,3}}(?: 0\d\d\b| \d{{3}}\b{_NO_NOUN_FOLLOWS})++"
_PRICE = rf"(?P<number>(?:{_SPACED_THOUSANDS}|\d++)(?:[.,]\d++)*+|\.\d++)"
_SPACED_PRICE = r"(?P<number>(?:\d{1,3} (?=\d{3}\b)){0,4}\d++(?:[.,]\d++)*+)"
_SCALE = r"(?P<scale>(?:[kKmMB]|bn)\b| (?:thousand|million|billion)\b)?"


def _price(match: Match) -> str:
    unit = match["unit"]
    currency = BY_SIGN.get(unit) or BY_WORD[unit.lower().rstrip(".")]
    sign_follows = unit in BY_SIGN and match.start("unit") > match.start("number")
    currency = _OTHER_DOLLARS.get(match.groupdict().get("country") or "", currency)
    number = plain_price(match["number"].replace(" ", ""), currency, sign_follows)
    if number is None:
        return f" {match['number']} {currency.plural} "
    minus = "minus " if match["minus"] else ""
    if scale := (match["scale"] or "").strip():
        scale = PRICE_SUFFIXES.get(scale.lower(), scale)
        return f" {minus}{say_amount(number)} {scale} {currency.plural} "
    return f" {minus}{_units_and_cents(number, currency)} "


def _units_and_cents(number: str, currency: Currency) -> str:
    whole, _, cents = number.partition(".")
    if len(cents) > 2 or (cents.strip("0") and not currency.cent):
        return f"{say_amount(number)} {currency.plural}"
    units = _count(whole or "0", currency.name, currency.plural)
    if not cents.strip("0"):
        return units
    small = _count(cents.ljust(2, "0"), currency.cent, currency.cents)
    # "Fifty cents" alone would be taken for dollars.
    needs_units = whole.strip("0") or (currency.cent == "cent" and currency.sign != "$")
    return f"{units} and {small}" if needs_units else small


def _count(number: str, singular: str, plural: str) -> str:
    words = say_amount(number)
    return f"{words} {singular if words == 'one' else plural}"


MONEY = rules(
    (rf"(?<=[\d€¢Bk]) ?/ ?({'|'.join(_PERIODS)})\b", lambda m: f" per {_PERIODS[m[1]]}"),
    (rf"({_SIGN}{NUMBER}) ?/ ?(?=[a-z]{{2}})", r"\1 per "),
    (rf"({_SIGN})-(?=\d)", r"-\1"),
    (rf"({_SIGN})({NUMBER}[kKmM]?)-{_SIGN}?(?=\d)", r"\1\2 to \1"),
    (rf"(?<![\w.,-])({NUMBER})-(?={NUMBER} ?(?:{_SIGN}|¢))", r"\1 to "),
    (
        r"(?<=[\d€¢])/(?=person|month|day|night|year|line|bag|passenger|hour|week|min|GB)",
        " per ",
    ),
    (
        rf"{_MINUS}(?<![\w.,$]){_SPACED_PRICE}{_SCALE} ?"
        rf"(?P<unit>{_SIGN}(?!\.?\d)|(?<= )(?:{_CODE})\b)",
        _price,
    ),
    (
        rf"{_MINUS}(?:\b(?P<country>{'|'.join(_OTHER_DOLLARS)})(?=\$))?"
        rf"(?P<unit>{_SIGN}|\b(?:{_CODE})(?= )|\bRs\.?) ?{_PRICE}{_SCALE}"
        rf"(?: (?:dollars|euros|pounds|{_CODE})\b)?",
        _price,
    ),
    (rf"(?<![\w.,])({NUMBER}) ?¢", lambda m: _count(m[1], "cent", "cents")),
    (r"(?<![\w.,])([1-9]\d?)p\b", lambda m: _count(m[1], "penny", "pence")),
)
