"""Writes amounts of money as they are spoken: `$1.50` is `one dollar and fifty cents`."""

from mmtau.fields.currencies import BY_CODE, BY_SIGN, BY_WORD, Currency, plain_price
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, PRICE_SUFFIXES
from mmtau.fields.rewriting import Match, Rules
from mmtau.fields.spoken.pronunciation import NUMBER, say_amount


def _with_dollar_sign(name: str, plural: str = "", cent: str = "cent", code: str = "") -> Currency:
    return Currency("$", code, name, plural or f"{name}s", cent, f"{cent}s")


# The currencies that share the dollar sign, by the letters before it.
_OTHER_DOLLARS = {
    "US": _with_dollar_sign("dollar"),
    "C": _with_dollar_sign("Canadian dollar"),
    "CA": _with_dollar_sign("Canadian dollar"),
    "A": _with_dollar_sign("Australian dollar"),
    "AU": _with_dollar_sign("Australian dollar"),
    "NZ": _with_dollar_sign("New Zealand dollar"),
    "HK": _with_dollar_sign("Hong Kong dollar"),
    "S": _with_dollar_sign("Singapore dollar"),
    "MX": _with_dollar_sign("Mexican peso", cent="centavo"),
    "R": _with_dollar_sign("real", "reais", cent="centavo", code="BRL"),
}
_PERIODS = {
    "mo": "month",
    "mth": "month",
    "yr": "year",
    "wk": "week",
    "hr": "hour",
    "min": "minute",
}
_SIGN = f"[{''.join(BY_SIGN)}]"
_CODE = "|".join(BY_CODE)
_MINUS = r"(?P<minus>(?<!\S)-)?"
# Fails before a percent sign, more digits or a noun, as after the 200 of "$15 200 minutes".
_NO_NOUN_FOLLOWS = rf"(?!%|-\d| (?!(?:{'|'.join(sorted(FUNCTION_WORDS))})\b)[A-Za-z]{{2}})"
# A number whose thousands are separated by spaces, as in "$1 000".
_SPACED_THOUSANDS = rf"\d{{1,3}}(?: 0\d\d\b| \d{{3}}\b{_NO_NOUN_FOLLOWS})++"
# The number after a sign.
_PRICE = rf"(?P<number>(?:{_SPACED_THOUSANDS}|\d++)(?:[.,]\d++)*+|\.\d++)"
# The number before a sign, where a space always marks thousands: "1 200 €".
_SPACED_PRICE = r"(?P<number>(?:\d{1,3} (?=\d{3}\b)){0,4}\d++(?:[.,]\d++)*+)"
# An optional multiplier, as in "$5K" or "$5 million".
_SCALE = r"(?P<scale>(?:[kKmMB]|bn)\b| (?:thousand|million|billion)\b)?"


def _say_price(match: Match) -> str:
    """Says a price, given the groups `minus`, `unit`, `number`, `scale` and perhaps `country`."""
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
    return f" {minus}{_say_units_and_cents(number, currency)} "


def _say_units_and_cents(number: str, currency: Currency) -> str:
    """Says `1.50` as `one dollar and fifty cents`."""
    whole, _, cents = number.partition(".")
    if len(cents) > 2 or (cents.strip("0") and not currency.cent):
        return f"{say_amount(number)} {currency.plural}"
    units = _say_with_unit(whole or "0", currency.name, currency.plural)
    if not cents.strip("0"):
        return units
    small = _say_with_unit(cents.ljust(2, "0"), currency.cent, currency.cents)
    # "Fifty cents" alone would be taken for US cents, so €0.50 is "zero euros and fifty cents".
    needs_units = whole.strip("0") or (currency.cent == "cent" and currency.sign != "$")
    return f"{units} and {small}" if needs_units else small


def _say_with_unit(number: str, singular: str, plural: str) -> str:
    words = say_amount(number)
    return f"{words} {singular if words == 'one' else plural}"


PRICE_RULES: Rules = (
    # $5/mo, $5/seat
    (rf"(?<=[\d€¢Bk]) ?/ ?({'|'.join(_PERIODS)})\b", lambda m: f" per {_PERIODS[m[1]]}"),
    (rf"({_SIGN}{NUMBER}) ?/ ?(?=[a-z]{{2}})", r"\1 per "),
    # $-16.63 becomes -$16.63.
    (rf"({_SIGN})-(?=\d)", r"-\1"),
    # The ranges $5-10 and 5-10 €
    (rf"({_SIGN})({NUMBER}[kKmM]?)-{_SIGN}?(?=\d)", r"\1\2 to \1"),
    (rf"(?<![\w.,-])({NUMBER})-(?={NUMBER} ?(?:{_SIGN}|¢))", r"\1 to "),
    # 184 €/person
    (
        r"(?<=[\d€¢])/(?=person|month|day|night|year|line|bag|passenger|hour|week|min|GB)",
        " per ",
    ),
    # 12,50 € or 20 EUR
    (
        rf"{_MINUS}(?<![\w.,$]){_SPACED_PRICE}{_SCALE} ?"
        rf"(?P<unit>{_SIGN}(?!\.?\d)|(?<= )(?:{_CODE})\b)",
        _say_price,
    ),
    # $15, C$20, GBP 3.20 or Rs. 500
    (
        rf"{_MINUS}(?:\b(?P<country>{'|'.join(_OTHER_DOLLARS)})(?=\$))?"
        rf"(?P<unit>{_SIGN}|\b(?:{_CODE})(?= )|\bRs\.?) ?{_PRICE}{_SCALE}"
        rf"(?: (?:dollars|euros|pounds|{_CODE})\b)?",
        _say_price,
    ),
    # 45¢ and 50p
    (rf"(?<![\w.,])({NUMBER}) ?¢", lambda m: _say_with_unit(m[1], "cent", "cents")),
    (r"(?<![\w.,])([1-9]\d?)p\b", lambda m: _say_with_unit(m[1], "penny", "pence")),
)
