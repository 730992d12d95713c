"""Finds the numbers that aren't personal, and that a judge needs: amounts, dates and times."""

import re
from bisect import bisect_left

from mmtau.fields.locales.en.vocabulary import UNITS, word_set
from mmtau.fields.parsers.amounts import amounts
from mmtau.fields.parsers.dates import dates
from mmtau.fields.parsers.times import times
from mmtau.fields.text.spelling import letter
from mmtau.fields.text.tokens import EDGE_TOKENS
from mmtau.ingest.calls.redacting.passages import Passage

_UNITS = {*UNITS, *UNITS.values()} | word_set(
    "percent second minute hour day week month year mile point item time business gig"
)
_BEFORE_A_YEAR = word_set("in since until from before after")
_LOOKS_LIKE_A_CODE = re.compile(
    r"\b([2-5]G|e\.g|i\.e|20\d\d-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[+-]\d\d:\d\d)?)\b"
)
_MOST_DIGITS = 7
"""An amount has no more before its decimal point. A recogniser can put a $ before any number."""


def measure_tokens(passage: Passage) -> set[int]:
    """The indices of the tokens that are part of an amount, a date or a time."""
    tokens = passage.tokens
    spans = [(found.first, found.stop) for found in (*dates(tokens), *times(tokens))]
    for amount in amounts(tokens):
        written = "".join(token.gap + token.raw for token in tokens[amount.first : amount.stop])
        after = tokens[amount.stop]
        has_unit = after.gap in ("", " ", "-") and _is_unit(after.text)
        # In "5550143 minutes ago" the number is too exact for a measure.
        has_unit &= not re.search(r"\d{5}(?<!00)$", written)
        has_cents = re.search(r"(?<![\d.])\d{1,3}\.\d\d$", written)
        is_year = tokens[amount.first - 1].text in _BEFORE_A_YEAR and 1990 <= amount.value < 2040
        is_year &= tokens[amount.first - 2].text not in ("ending", "ends")
        is_short = amount.value < 10**_MOST_DIGITS
        is_in_a_code = tokens[amount.first].gap in ("", "-") and letter(tokens[amount.first - 1])
        if is_short and not is_in_a_code and (amount.currency or has_unit or has_cents or is_year):
            spans.append((amount.first, amount.stop + has_unit))
    starts = [token.start for token in tokens[:-EDGE_TOKENS]]
    for match in _LOOKS_LIKE_A_CODE.finditer(passage.text):
        spans.append((bisect_left(starts, match.start()), bisect_left(starts, match.end())))
    return {at for first, stop in spans for at in range(first, stop)}


def _is_unit(word: str) -> bool:
    return word in _UNITS or word.removesuffix("s") in _UNITS
