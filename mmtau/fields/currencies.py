"""The currencies, and the notations in which the number of a price is written."""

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
# TRY, RUB and PHP are left out, because they are more often ordinary words than currency codes.
BY_CODE = {each.code: each for each in CURRENCIES if each.code not in ("TRY", "RUB", "PHP")}
BY_WORD = (
    {currency.name: currency for currency in CURRENCIES}
    | {currency.plural: currency for currency in CURRENCIES}
    | {code.lower(): currency for code, currency in BY_CODE.items()}
    | {"bucks": DOLLAR, "quid": POUND, "rs": RUPEE}
)
# The currency that each name of a hundredth part belongs to.
BY_CENT = {
    "cent": DOLLAR,
    "cents": DOLLAR,
    "penny": POUND,
    "pence": POUND,
    "paisa": RUPEE,
    "paise": RUPEE,
}

# The currencies of countries that write a thousand as 1.000.
_POINT_FOR_THOUSANDS = ("EUR", "BRL", "TRY", "VND")
# 12,50 or 1.234,50
_DECIMAL_COMMA = re.compile(r"(\d{1,3}(?:\.\d{3})+|\d+),(\d\d?)")
# 1.234 or 1.234.567
_THOUSANDS_BY_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
# 1,234.50 or the Indian 1,23,450
_DECIMAL_POINT = re.compile(r"(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?")


def plain_price(written: str, currency: Currency, sign_follows: bool) -> str | None:
    """Rewrites `1,234.50` or `1.234,50` as `1234.50`. Returns None if the number is malformed.

    A single point before three digits is a decimal point in `$1.234`. It separates thousands in
    `€1.234`, and whenever the currency sign comes after the number (`sign_follows`).
    """
    point_marks_thousands = sign_follows or currency.code in _POINT_FOR_THOUSANDS
    if match := _DECIMAL_COMMA.fullmatch(written):
        return f"{match[1].replace('.', '')}.{match[2]}"
    if _THOUSANDS_BY_POINTS.fullmatch(written) and (
        point_marks_thousands or written.count(".") > 1
    ):
        return written.replace(".", "")
    return written.replace(",", "") if _DECIMAL_POINT.fullmatch(written) else None
