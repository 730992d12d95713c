"""Currencies, and the ways in which an amount of money is written."""

import re
from typing import NamedTuple


class Currency(NamedTuple):
    """A currency's sign, ISO code and English names. `cent` is its hundredth part, if named."""

    sign: str
    code: str
    name: str
    plural: str
    cent: str = ""
    cents: str = ""


DOLLAR = Currency("$", "USD", "dollar", "dollars", "cent", "cents")
POUND = Currency("£", "GBP", "pound", "pounds", "penny", "pence")
RUPEE = Currency("₹", "INR", "rupee", "rupees", "paisa", "paise")
CURRENCIES = (
    DOLLAR,
    POUND,
    RUPEE,
    Currency("€", "EUR", "euro", "euros", "cent", "cents"),
    Currency("¥", "JPY", "yen", "yen"),
    Currency("₩", "KRW", "won", "won"),
    Currency("₽", "RUB", "ruble", "rubles"),
    Currency("₱", "PHP", "peso", "pesos"),
    Currency("₺", "TRY", "lira", "lira"),
    Currency("₪", "ILS", "shekel", "shekels"),
    Currency("₦", "NGN", "naira", "naira"),
    Currency("₫", "VND", "dong", "dong"),
    Currency("฿", "THB", "baht", "baht"),
    Currency("", "CHF", "franc", "francs"),
    Currency("", "CNY", "yuan", "yuan"),
)
BY_SIGN = {currency.sign: currency for currency in CURRENCIES if currency.sign}
# TRY, RUB and PHP are more often words than codes.
BY_CODE = {c.code: c for c in CURRENCIES if c.code not in ("TRY", "RUB", "PHP")}
BY_WORD = (
    {word: currency for currency in CURRENCIES for word in (currency.name, currency.plural)}
    | {code.lower(): currency for code, currency in BY_CODE.items()}
    | {"bucks": DOLLAR, "quid": POUND, "rs": RUPEE}
)
BY_CENT = {word: c for c in (DOLLAR, POUND, RUPEE) for word in (c.cent, c.cents)}

# The currencies of countries that write a thousand as 1.000.
_POINT_FOR_THOUSANDS = ("EUR", "BRL", "TRY", "VND")
_DECIMAL_COMMA = re.compile(r"(\d{1,3}(?:\.\d{3})+|\d+),(\d\d?)")
_THOUSANDS_BY_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_DECIMAL_POINT = re.compile(r"(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?")


def plain_price(written: str, currency: Currency, sign_follows: bool) -> str | None:
    """A price's number as `1234.50`, from `1,234.50`, `1.234,50` or `1,23,450`; None if malformed.

    `1.234` is a decimal in `$1.234`, and over a thousand in `1.234 €`, where the sign follows,
    and in `€1.234`.
    """
    point_marks_thousands = sign_follows or currency.code in _POINT_FOR_THOUSANDS
    if match := _DECIMAL_COMMA.fullmatch(written):
        return f"{match[1].replace('.', '')}.{match[2]}"
    if _THOUSANDS_BY_POINTS.fullmatch(written) and (
        point_marks_thousands or written.count(".") > 1
    ):
        return written.replace(".", "")
    return written.replace(",", "") if _DECIMAL_POINT.fullmatch(written) else None
