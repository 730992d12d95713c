"""Guesses the tokens that Whisper will write next, from the text that was said."""

import re
from collections.abc import Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from mmtau.audio.asr.tokenizer import Tokenizer
from mmtau.fields import spoken_form
from mmtau.fields.locales import ENGLISH

_MAX_CHARACTERS = 4000  # Some five minutes of speech. It bounds the time of a search.
_CONTEXT_CHARACTERS = 8
_GUESSES_BY_DISTANCE = (12, 8, 6, 4)
"""How many tokens to guess when the transcript's end is 0, 1, 2, or more edits from the draft."""

_SPELLED = re.compile(r"\b\w(?:[ ,.-]+\w\b)+")  # Single letters or digits in a row.
_SEPARATORS = ("-", " ", ", ")


class Draft:
    """What a clip probably says, in the ways that Whisper might write it."""

    def __init__(self, text: str, tokenizer: Tokenizer, language: str = ENGLISH) -> None:
        self._tokenizer = tokenizer
        # For each place in the draft: the text just before it, and the tokens after it.
        self._continuations: dict[str, list[int]] = {}
        for wording in _wordings(text[:_MAX_CHARACTERS], language):
            tokens = tokenizer.encode(f" {wording}")
            for place in range(len(tokens) + 1):
                following = tokens[place : place + max(_GUESSES_BY_DISTANCE)]
                self._continuations.setdefault(self._ending(tokens[:place]), following)

    def guess(self, written: Sequence[int]) -> list[int]:
        """Some tokens that may follow those written so far.

        They come from the place in the draft that is most like the end of the transcript, so a
        misheard or reworded stretch doesn't spoil the guesses after it.
        """
        if not self._continuations:
            return []
        places = self._continuations.keys()
        nearest, edits, _ = process.extractOne(
            self._ending(written), places, scorer=Levenshtein.distance
        )
        count = _GUESSES_BY_DISTANCE[min(edits, len(_GUESSES_BY_DISTANCE) - 1)]
        return self._continuations[nearest][:count]

    def _ending(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens[-_CONTEXT_CHARACTERS:])[-_CONTEXT_CHARACTERS:]


def _wordings(text: str, language: str) -> list[str]:
    """The text as written, as spoken, and with its spelling as "A-B-1", "a b 1" and so on."""
    spoken = spoken_form(text, language=language)
    wordings = [" ".join(text.replace("’", "'").split()), spoken]
    digits = _digits_by_name(language)
    with_numerals = re.sub(r"\w+", lambda word: digits.get(word[0], word[0]), spoken)
    for separator in _SEPARATORS:
        respelled = _respell(with_numerals.replace(",", ""), separator)
        wordings += [respelled, respelled.lower()]
    return [wording for wording in dict.fromkeys(wordings) if wording]


@cache
def _digits_by_name(language: str) -> dict[str, str]:
    return {spoken_form(digit, language=language): digit for digit in "0123456789"}


def _respell(text: str, separator: str) -> str:
    return _SPELLED.sub(lambda run: separator.join(re.findall(r"\w", run[0])), text)
