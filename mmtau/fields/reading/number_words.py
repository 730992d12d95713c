"""Rewrites numbers in words as digits: `treinta y cuatro, cero cinco` becomes `34, 0 5`.

text2num reads the words. It is lenient, and takes `cien cinco` for 105 although those are the
digits 100 and 5. So a reading counts only if num2words writes that number in the same words.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from mmtau.fields.locales import cldr
from mmtau.fields.locales.conventions import conventions
from mmtau.fields.reading.glossary import cue_follows, name_particles
from mmtau.fields.reading.rewritten import (
    WORD_END,
    WORD_START,
    Edit,
    Rewritten,
    any_of,
    compiled,
    key_of,
)
from mmtau.fields.rewriting import Match
from mmtau.fields.spoken.pronunciation import in_words

_MOST_WORDS = 24
_CHARACTERS_OF_CONTEXT = 30
_SCALES = {10**3: "thousand", 10**6: "million"}


def with_digits(text: Rewritten, language: str, keep: frozenset[str]) -> Rewritten:
    """Rewrites each number in words. A word in `keep` is left, as is the `dos` of a name."""
    numbers = _numbers(language)
    left_alone = name_particles(text.plain)
    edits: list[Edit] = []
    for run in compiled(numbers.run).finditer(text.plain):
        words = list(compiled(numbers.word).finditer(text.plain, *run.span()))
        for start, end, new in numbers.edits(words):
            if start not in left_alone and key_of(text.text[start:end]) not in keep:
                edits.append((start, end, new))
    return text.edited(edits)


@cache
def scale_words(language: str) -> dict[str, int]:
    """Returns the words for a thousand and a million, in the singular and the plural."""
    scales = {}
    for scale in _SCALES:
        for count in (1, 2):
            scales[in_words(count * scale, language=language).split()[-1]] = scale
    return scales


class _Numbers:
    """The number words of one language."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._rules = rules = conventions(language).numbers
        samples = [*range(102), *range(200, 1000, 100), 1000, 2000, 10**6, 2 * 10**6, 10**9, 10**10]
        written = {word for number in samples for way in self._written(number) for word in way}
        self._spellings = {key_of(word): word for word in written}
        self._spellings |= {key_of(other): word for other, word in rules.variants.items()}
        self._scales = {key_of(word): scale for word, scale in scale_words(language).items()}
        self._digits = {key_of(in_words(digit, language=language)) for digit in range(10)}
        self.word = any_of(self._spellings) + r"\b"
        self.run = rf"{WORD_START}{self.word}(?:[ -]{self.word})*{WORD_END}"

        nouns = list(rules.article_counts_before)
        for names in cldr.units(language).values():
            nouns += names
        for currency in conventions(language).money.currencies.values():
            nouns += currency.unit + currency.cent
        self._counted_noun = rf" {any_of(nouns)}\b"
        self._counting_word = rf"\b{any_of(rules.article_counts_after)} $"
        self._decimal_word = rf"\b{any_of(rules.decimal_marks.values())} $"

    def edits(self, words: Sequence[Match]) -> Iterator[Edit]:
        """Divides consecutive number words into numbers, and yields an edit for each."""
        at = 0
        # In "dos coma cinco millones", the millions multiply the whole number.
        in_decimals = self._precedes(self._decimal_word, words[0])
        while at < len(words):
            first = words[at]
            scale = self._scales.get(key_of(first[0]))
            if scale and ((in_decimals and at > 0) or self._precedes(r"\d $", first)):
                yield *first.span(), _SCALES[scale]
                at += 1
                continue
            value, count = self._longest(words[at : at + _MOST_WORDS], in_decimals)
            if count > 1 or (count == 1 and self._is_number_alone(words, at)):
                end = words[at + count - 1].end()
                # Digits are taken back one by one, and a number in English words as a whole.
                is_slip = value > 9 and cue_follows(first.string, end, self._language)
                yield first.start(), end, in_words(value) if is_slip and at else str(value)
            at += max(count, 1)

    def _longest(self, words: Sequence[Match], in_decimals: bool) -> tuple[int, int]:
        """Returns the longest number at the start, and how many words it has, which may be 0."""
        keys = [key_of(word[0]) for word in words]
        best, shorter = (0, 0), (0, 0)
        for count, key in enumerate(keys, 1):
            if count - best[1] > 3 or (in_decimals and key in self._scales):
                break
            value = _value(self, tuple(keys[:count]))
            if value is not None:
                best, shorter = (value, count), best
        # "Ochocientos cinco cinco cinco" is 800 555.
        ends_in_digit = shorter[0] >= 100 and 0 < best[0] - shorter[0] < 10
        digit_follows = not self._digits.isdisjoint(keys[best[1] : best[1] + 1])
        return shorter if ends_in_digit and digit_follows else best

    def value(self, keys: tuple[str, ...]) -> int | None:
        """Returns the number that the words are, or None if they aren't exactly one number."""
        from text_to_num import text2num

        words = [self._spellings[key] for key in keys]
        try:
            value = int(text2num(" ".join(words), self._language))
        except ValueError:
            return None
        for way in self._written(value):
            if words == [self._spellings.get(key_of(word)) for word in way]:
                return value
        return None

    def _written(self, number: int) -> list[list[str]]:
        """Returns the number's words in the language, and in each region that has its own."""
        codes = [self._language, *self._rules.regions]
        return [re.split("[ -]", in_words(number, language=code)) for code in codes]

    def _is_number_alone(self, words: Sequence[Match], at: int) -> bool:
        """Whether one word is a number, unlike the article `un` or the `uno` of `cada uno`."""
        word = words[at]
        start = max(0, word.start() - _CHARACTERS_OF_CONTEXT)
        end = word.end() + _CHARACTERS_OF_CONTEXT
        for pattern in self._rules.not_numbers:
            for phrase in compiled(rf"\b(?:{pattern})\b").finditer(word.string, start, end):
                if phrase.start() <= word.start() < phrase.end() and at == 0:
                    return False
        if key_of(word[0]) not in map(key_of, self._rules.articles):
            return True
        if compiled(self._counted_noun).match(word.string, word.end()):
            return True
        return self._precedes(self._counting_word, word) or self._is_read_out(words, at)

    def _is_read_out(self, words: Sequence[Match], at: int) -> bool:
        """Whether an article that is also the name of the digit 1 stands for that digit here."""
        word = words[at]
        if key_of(word[0]) not in self._digits:
            return False
        noun_follows = (
            compiled(r" (?-i:[a-z])").match(word.string, word.end()) and word is words[-1]
        )
        is_decimal = self._precedes(self._decimal_word, word) or compiled(
            rf" {any_of(self._rules.decimal_marks.values())}\b"
        ).match(word.string, word.end())
        follows_digit = at > 0 and key_of(words[at - 1][0]) in self._digits
        return not noun_follows or follows_digit or bool(is_decimal)

    def _precedes(self, pattern: str, word: Match) -> bool:
        start = max(0, word.start() - _CHARACTERS_OF_CONTEXT)
        return compiled(pattern).search(word.string, start, word.start()) is not None


_numbers = cache(_Numbers)
_value = lru_cache(maxsize=4096)(_Numbers.value)
