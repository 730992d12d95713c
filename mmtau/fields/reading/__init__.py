"""Reads a language other than English, by rewriting its text in the notation of the parsers.

That notation is English with digits. `Son cuarenta y cinco dólares con diez` becomes
`are 45.10 dollars`. Each character remembers where it came from, so positions can be mapped back.
English text is returned unchanged.

A text is rewritten for what is looked for in it, since `5.10.2024` is a date only as a measure: as
a code, its digits keep their order.
"""

import re
import unicodedata
from functools import lru_cache

from mmtau.fields.locales.conventions import conventions, has_conventions
from mmtau.fields.reading.amounts import (
    with_american_numbers,
    with_decimal_points,
    with_whole_amounts,
)
from mmtau.fields.reading.dates import with_english_months, with_month_first
from mmtau.fields.reading.glossary import with_english_fillers, with_english_words
from mmtau.fields.reading.letters import with_capitals
from mmtau.fields.reading.number_words import with_digits
from mmtau.fields.reading.rewritten import Rewritten, key_of
from mmtau.fields.reading.times import with_clock_times

_NO_WORDS: frozenset[str] = frozenset()


@lru_cache(maxsize=512)
def for_characters(text: str, language: str, keep: frozenset[str] = _NO_WORDS) -> Rewritten:
    """Rewrites a text for finding ids, names and addresses. The words in `keep` stay."""
    if not has_conventions(language):
        return Rewritten.unchanged(text)
    read = with_digits(_prepared(text, language), language, keep)
    read = _with_own_rules(with_capitals(read, language, keep), language)
    read = with_english_words(read, language, keep)
    # A hint about a spelling has an article in English: "Sara with an H".
    return read.sub(r"\bwith (?=(?-i:[A-Z])(?![\w'-]))", "with an ")


@lru_cache(maxsize=512)
def for_measures(text: str, language: str) -> Rewritten:
    """Rewrites a text for finding amounts, dates and times."""
    if not has_conventions(language):
        return Rewritten.unchanged(text)
    return _finished(_with_own_rules(_with_measures(text, language), language), language)


def for_comparing(text: str, language: str) -> Rewritten:
    """Rewrites both measures and spelled letters, for counting word errors."""
    return _finished(with_capitals(_with_measures(text, language), language, _NO_WORDS), language)


def words_of(value: str) -> frozenset[str]:
    """Returns a value's whole words, for `keep`. An id or an email address has none."""
    words = (key_of(word.strip(",.")) for word in unicodedata.normalize("NFC", value).split())
    return frozenset(word for word in words if re.fullmatch(r"[^\W\d_]+", word))


def _prepared(text: str, language: str) -> Rewritten:
    """Joins letters with their accents, drops Markdown's bold, and rewrites the fillers."""
    marked = re.finditer(r"\w[\u0300-\u036f]+", text)
    composed = [(*match.span(), unicodedata.normalize("NFC", match[0])) for match in marked]
    read = Rewritten.unchanged(text).edited(composed)
    bold = re.finditer(r"(?<![\w*])\*\*(?=[^\s*])[^*\n]++(?<!\s)\*\*(?![\w*])", read.text)
    stars = [(at, at + 2, "") for match in bold for at in (match.start(), match.end() - 2)]
    return with_english_fillers(read.edited(stars), language)


def _with_measures(text: str, language: str) -> Rewritten:
    read = with_american_numbers(_prepared(text, language), language)
    # Months come before numbers too, since a short name such as "sept." may also be a number word.
    read = with_english_months(read, language)
    read = with_decimal_points(with_digits(read, language, _NO_WORDS), language)
    return with_clock_times(with_english_months(read, language), language)


def _with_own_rules(read: Rewritten, language: str) -> Rewritten:
    for pattern, replacement in conventions(language).before_reading.items():
        read = read.sub(pattern, replacement)
    return read


def _finished(read: Rewritten, language: str) -> Rewritten:
    read = with_whole_amounts(with_english_words(read, language, _NO_WORDS))
    return with_month_first(read, language)
