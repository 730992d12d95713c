"""Turns text into words that are the same for all ways of writing down the same speech.

For example, `$15` and `fifteen dollars` both become the words `1`, `5` and `dollar`. Word errors
are counted on these words.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase
from typing import NamedTuple

from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.conventions import conventions, has_conventions
from mmtau.fields.locales.en.vocabulary import (
    ABBREVIATIONS,
    MONTHS,
    SEPARATORS,
    STREET_WORDS,
    UNITS,
    WEEKDAYS,
    word_set,
)
from mmtau.fields.parsers.amounts import Amount, amounts, is_range
from mmtau.fields.parsers.dates import dates
from mmtau.fields.parsers.fractions import FRACTION_SIGNS
from mmtau.fields.parsers.streets import ADDRESS_ABBREVIATIONS, expand_abbreviation
from mmtau.fields.parsers.times import times
from mmtau.fields.reading import for_comparing
from mmtau.fields.reading.glossary import glossary_of
from mmtau.fields.reading.rewritten import key_of
from mmtau.fields.text.keypad import keypad_keys
from mmtau.fields.text.tokenizer import tokenize, tokens_without_edges
from mmtau.fields.text.tokens import Found, Tokens
from mmtau.fields.text.writing_systems import split_unspaced

Word = tuple[str, int, int]
"""A word, and the start and end of the characters that it comes from."""
DASHES = ("-", "–")
# Short forms, and the words that they are compared as.
FULL_FORMS = (
    UNITS
    | {f"{unit}s": unit for unit in UNITS.values()}
    | ABBREVIATIONS
    | STREET_WORDS
    | WEEKDAYS
    | {"cannot": "can not", "cant": "can not", "wont": "will not", "alright": "all right"}
)
# Names of punctuation marks, which a recogniser may write as a word or as the mark.
_PUNCTUATION_NAMES = {*SEPARATORS, "colon", "hash", "hashtag"} - {"plus", "period"}
_CONTRACTIONS = {
    "n't": "not",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
}
_CONTRACTED_WITH_IS = word_set("its thats whats theres heres hes shes")
_LETTERS = set(ascii_lowercase)
_WEEKDAYS = {*WEEKDAYS, *WEEKDAYS.values()}
_NUMERIC_WORDS = {"noon", "half", *FRACTION_SIGNS}
# The words that are dropped or written out before they are compared.
_WORDS_TO_REWRITE = {*_PUNCTUATION_NAMES, *FULL_FORMS, *_CONTRACTED_WITH_IS}


class _Phrase(NamedTuple):
    """A date, time or amount: its words in one standard form, and the tokens that it covers."""

    words: list[str]
    first: int
    stop: int


@lru_cache(maxsize=256)
def comparable_words(text: str, *, language: str = ENGLISH) -> Sequence[Word]:
    """Splits a text into the words that word errors are counted on.

    Each digit is a word, spelled letters make one word, and short forms are written out.
    """
    if has_conventions(language):
        return _words_in_locale(text, language)
    return _english_words(text)


def _words_in_locale(text: str, language: str) -> Sequence[Word]:
    """Returns values in the same words as English has for them, and all else in its own words."""
    read = for_comparing(text, language)
    glossary = glossary_of(language)
    short_forms = {
        key_of(short): full for short, full in conventions(language).abbreviations.items()
    }
    english = [
        (word, *read.in_original(start, end)) for word, start, end in _english_words(read.text)
    ]
    words: list[Word] = []
    for (start, end), group in groupby(english, key=lambda word: word[1:]):
        parts = [word for word, _, _ in group]
        written = key_of(unicodedata.normalize("NFC", text[start:end]))
        written = key_of(short_forms.get(f"{written}.", written))
        is_range = parts == ["to"] and bool(words) and words[-1][0].isdecimal()
        if (written in glossary and not is_range) or parts == ["um"]:
            parts = re.findall(r"\w+", written)
        words += [(part, start, end) for part in parts]
    return words


def _english_words(text: str) -> Sequence[Word]:
    tokens = tokenize(text)
    phrases = _phrases(tokens)
    words: list[Word] = []
    phrase_stop = 0
    follows_letter = False
    for at, token in enumerate(tokens_without_edges(text)):
        if at < phrase_stop:
            continue
        phrase = phrases.get(at)
        joins_phrases = phrase is not None and at == phrase_stop
        if token.gap != " " and _follows_range_dash(tokens, at, joins_phrases):
            words.append(("to", token.start - len(token.gap), token.start))

        end = token.end
        if phrase:
            parts: Sequence[str] = phrase.words
            phrase_stop = phrase.stop
            end = tokens[phrase_stop - 1].end
        else:
            parts = _words_of_token(tokens, at)
        is_letter = not phrase and token.text in _LETTERS and parts[0] == token.text
        if is_letter and follows_letter:
            letters, start, _ = words[-1]
            words[-1] = (letters + token.text, start, end)
        else:
            words += [(part, token.start, end) for part in parts]
        follows_letter = is_letter
    return sorted([*words, *keypad_keys(text)], key=lambda word: word[1])


def _words_of_token(tokens: Tokens, at: int) -> Sequence[str]:
    """Returns the comparable words of a token that is not part of a date, time or amount."""
    token = tokens[at]
    if token.kind != "word":
        return list(token.text)
    if token.text in ADDRESS_ABBREVIATIONS and (place := expand_abbreviation(tokens, at)):
        return place.split()
    if not token.text.isascii():
        return split_unspaced(token.text)
    if token.text not in _WORDS_TO_REWRITE and token.raw.isalpha():
        return [token.text]
    if token.text in _PUNCTUATION_NAMES:
        return []
    return _expand(token.text, token.raw)


def _follows_range_dash(tokens: Tokens, at: int, between_phrases: bool) -> bool:
    """Whether the dash before a token is said as `to`, as in `5-7` but not `555-0196`."""
    low, high, after = tokens[at - 1], tokens[at], tokens[at + 1]
    if at == 0 or high.gap.strip() not in DASHES:
        return False
    if between_phrases:
        return True
    if low.text.isdecimal() and high.text.isdecimal():
        has_more_groups = low.gap in DASHES or after.gap in DASHES
        if has_more_groups or low.in_words:
            return False
        return after.text in ("am", "pm") or is_range(low.text, high.text, after.text)
    return low.text in _WEEKDAYS and high.text in _WEEKDAYS


def _expand(word: str, raw: str) -> Sequence[str]:
    """Writes out an abbreviation or a contraction: `don't` is `do not`."""
    if word in FULL_FORMS:
        return FULL_FORMS[word].split()
    if word in _CONTRACTED_WITH_IS:
        return word[:-1], "is"
    raw = raw.lower().replace("’", "'")
    for ending, full in _CONTRACTIONS.items():
        if raw.endswith(ending) and raw != ending:
            return raw.removesuffix(ending), full
    return word.split()


def _phrases(tokens: Tokens) -> dict[int, _Phrase]:
    """Returns the dates, times and amounts, keyed by the index of their first token.

    Where two overlap, a date is preferred to a time, and a time to an amount.
    """
    if not any(token.text.isdecimal() or token.text in _NUMERIC_WORDS for token in tokens):
        return {}
    candidates = [
        *map(_date_phrase, dates(tokens)),
        *(_time_phrase(time) for time in times(tokens) if not _ends_in_zeros(tokens, time)),
        *map(_amount_phrase, amounts(tokens)),
    ]
    phrases = {}
    taken: set[int] = set()
    for phrase in candidates:
        covered = range(phrase.first, phrase.stop)
        if taken.isdisjoint(covered):
            taken.update(covered)
            phrases[phrase.first] = phrase
    return phrases


def _date_phrase(found: Found) -> _Phrase:
    year, month, day = found.value.rsplit("-", 2)
    words = [MONTHS[int(month) - 1].lower(), *day.lstrip("0"), *year.strip("-")]
    return _Phrase(words, found.first, found.stop)


def _ends_in_zeros(tokens: Tokens, time: Found) -> bool:
    """Whether the minutes are said as in `one oh oh`, which is the digits 100 and not 1:00."""
    last = tokens[time.stop - 1]
    return time.value.endswith("00") and last.text in ("0", "00") and not last.raw.isdecimal()


def _time_phrase(found: Found) -> _Phrase:
    hour, minute = int(found.value[:2]), found.value[3:]
    words = list(str(hour % 12 or 12))
    if minute != "00":
        words += list(minute)
    # 9:00 is also 9 AM, and 12:30 also 12:30 PM, so "am" or "pm" is added only for other hours.
    if hour > 12:
        words.append("pm")
    elif hour == 0:
        words.append("am")
    return _Phrase(words, found.first, found.stop)


def _amount_phrase(amount: Amount) -> _Phrase:
    whole, _, decimals = f"{amount.value.normalize():f}".partition(".")
    words = list(whole)
    if decimals:
        words += ["point", *decimals]
    if amount.currency:
        words.append(amount.currency)
    return _Phrase(words, amount.first, amount.stop)
