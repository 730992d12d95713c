"""Removes disfluencies from a text: fillers, repeats, restarts and corrected slips."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Self

from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.conventions import basics
from mmtau.fields.locales.en.context_words import REPEATABLE
from mmtau.fields.reading import for_characters
from mmtau.fields.text.self_corrections import retracted_ranges
from mmtau.fields.text.tokenizer import hesitations

Range = tuple[int, int]

_PUNCTUATION_AFTER_FILLER = re.compile(r"[,.…]*+ *+")
_CHARACTERS_OF_CONTEXT = 30
_WORD = "|".join(sorted(REPEATABLE)).replace("'", "['’]")
# A common word and a comma at the end of a text. The comma after an answer or a name is kept.
_COMMA_WITHIN_CLAUSE = re.compile(
    rf"\b(?!(?:yes|yeah|no|nope|okay|sure|right|I)\b)(?:[a-z]{{2,}}|(?i:{_WORD})), $"
)


class Shortened(NamedTuple):
    """A text with parts removed, which remembers where its characters were in the original."""

    text: str
    positions: Sequence[int]

    @classmethod
    def whole(cls, text: str) -> Self:
        return cls(text, range(len(text)))

    def without(self, ranges: Iterable[Range], language: str = ENGLISH) -> Self:
        """Removes the ranges. A capital that started a sentence moves on to the next word."""
        characters = list(self.text)
        removed: set[int] = set()
        for start, end in ranges:
            removed.update(range(start, end))
            if _passes_capital_on(self.text, start, end, language):
                characters[end] = characters[end].upper()
        if not removed:
            return self
        kept = [at for at in range(len(characters)) if at not in removed]
        text = "".join(characters[at] for at in kept)
        return self._replace(text=text, positions=[self.positions[at] for at in kept])

    def in_original(self, start: int, end: int) -> Range:
        """Returns the range of the original text that a range of this one comes from."""
        original_end = self.positions[end - 1] + 1 if end else 0
        return self.positions[start] if start < end else original_end, original_end


def without_disfluencies(text: str, *, language: str = ENGLISH) -> str:
    """Returns the text as a fluent speaker would have said it.

    `Um, my, my zip is 1915, sorry, 22` becomes `My zip is 19122`.
    """
    return fluent(text, language=language).text


@lru_cache(maxsize=256)
def fluent(text: str, *, is_transcript: bool = False, language: str = ENGLISH) -> Shortened:
    """Like `without_disfluencies`, and with the characters' original positions.

    A writer marks a repeat with a pause, unlike the "had had" of a fluent sentence. A recogniser
    may not, so in a transcript every repeat counts.
    """
    shortened = corrected(text, language=language)
    shortened = shortened.without(_found_by(_filler_ranges, shortened.text, language), language)
    repeats = _said_twice(language).finditer(shortened.text)
    ranges = [each.span() for each in repeats if each["pause"] or is_transcript]
    return shortened.without(ranges, language)


@lru_cache(maxsize=256)
def without_fillers(text: str, *, language: str = ENGLISH) -> Shortened:
    """Returns the text without its "um" and "uh"."""
    return Shortened.whole(text).without(_found_by(_filler_ranges, text, language), language)


@lru_cache(maxsize=512)
def corrected(text: str, *, language: str = ENGLISH) -> Shortened:
    """Returns the text without the digits and letters that its speaker took back."""
    return Shortened.whole(text).without(_found_by(retracted_ranges, text, language), language)


def _filler_ranges(text: str) -> Iterator[Range]:
    """Yields each "um" with the punctuation that it brought along."""
    for start, end in hesitations(text):
        punctuation = _PUNCTUATION_AFTER_FILLER.match(text, end)
        yield start, punctuation.end() if punctuation else end
        if _COMMA_WITHIN_CLAUSE.search(text, max(0, start - _CHARACTERS_OF_CONTEXT), start):
            yield start - 2, start - 1


def _passes_capital_on(text: str, start: int, end: int, language: str) -> bool:
    """Whether the range starts a sentence, and a common word in lower case follows it."""
    follows_stop = start == 0 or text[start - 2 : start] in (". ", "? ", "! ")
    starts_sentence = follows_stop and text[start].isupper()
    word = re.match(r"[a-zà-ÿ']+(?=[ ,.!?]|$)", text[end : end + _CHARACTERS_OF_CONTEXT])
    common_words = {*basics(language).repeatable.split(), "yes", "no"}
    return starts_sentence and word is not None and word[0] in common_words


@cache
def _said_twice(language: str) -> re.Pattern[str]:
    """Matches one to four words that then come again: "my, my" or "I want to... I want to"."""
    word = "|".join(sorted(basics(language).repeatable.split())).replace("'", "['’]")
    return re.compile(
        rf"""
        (?<![\w'’-])(?<!\b[A-Z],[ ])(?<!\b[A-HJ-Z][ ])  # not within a word or a spelling
        (?P<words>(?i:(?:{word})(?:[ ](?:{word})){{0,3}}))
        (?:(?P<pause>,|\.\.\.|…|[ ]?[-–—])|\.)?[ ]
        (?=(?i:(?P=words))(?![\w'’-]))
        """,
        re.VERBOSE,
    )


def _found_by(
    finder: Callable[[str], Iterable[Range]], text: str, language: str
) -> Iterator[Range]:
    """Applies a finder to the text in the parsers' notation, and yields the original's ranges."""
    read = for_characters(text, language)
    for first, stop in finder(read.text):
        start, end = read.in_original(first, stop)
        # Without "5, perdón, ", "1915, perdón, dos" must not become "191dos".
        is_rewritten = text[end : end + 1] != read.text[stop : stop + 1]
        joins_words = is_rewritten and text[start - 1 : start].isalnum() and text[end - 1] == " "
        yield start, end - 1 if joins_words else end
