"""The base class of identifiers that have a fixed length, such as order ids and zip codes."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from mmtau.fields.kind import Kind
from mmtau.fields.locales.en.vocabulary import LETTER_NAMES, SPELLING_ALPHABET
from mmtau.fields.parsers.codes import code_characters, is_ordinary_text
from mmtau.fields.text.boundaries import stands_alone
from mmtau.fields.text.spelling import is_plain_word, spelled_reading
from mmtau.fields.text.tokens import Found, Pause, Tokens

_LETTER_WORDS = {*SPELLING_ALPHABET, *LETTER_NAMES, *ascii_lowercase}


class FixedLengthKind(Kind):
    """An identifier with a fixed number of letters and digits."""

    length: int
    """The number of its letters and digits."""
    pattern: str
    """A regular expression for its letters and digits, in lower case and without punctuation."""
    first_letter: str = ""
    """The letter that all values start with, if there is one, in lower case."""
    prefix: str = ""
    """Punctuation that tools write before a value, such as `#`."""

    def find(self, tokens: Tokens) -> Iterator[Found]:
        """Yields each identifier in the tokens, written as tools take it, such as `#W0089143`."""
        for first, token in enumerate(tokens):
            if is_plain_word(token) and token.text not in _LETTER_WORDS:
                continue
            characters, stop = self._read_characters(tokens, first)
            value = self._as_tools_take_it(characters) if len(characters) == self.length else None
            if not value:
                continue
            stop = self.stop_after_suffix(tokens, first, stop)
            if stands_alone(tokens, first, stop) and not is_ordinary_text(tokens, first, stop):
                yield Found(value, first, stop)

    def normalize(self, value: str) -> str:
        characters = super().normalize(value)
        return self._as_tools_take_it(characters) or characters

    def stop_after_suffix(self, tokens: Tokens, first: int, stop: int) -> int:
        """Returns the index after the value's last token, including any optional suffix.

        By default there is no suffix. `Zip` overrides this for the `-4307` of `19122-4307`.
        """
        return stop

    def _read_characters(self, tokens: Tokens, first: int) -> tuple[str, int]:
        """Reads `length` letters and digits. Returns them, and the index after the last one."""
        characters = code_characters(tokens[first])
        # Recognisers write "see 1001" for C1001. A word is read as a letter only if the kind has a
        # fixed first letter, since ordinary words would otherwise start false values.
        if self.first_letter and spelled_reading(tokens[first]) == self.first_letter:
            characters = self.first_letter
        if not characters or not characters.startswith(self.first_letter):
            return "", first
        stop = first + 1
        while len(characters) < self.length and tokens[stop].pause < Pause.BREAK:
            more = code_characters(tokens[stop])
            if tokens[stop].gap == ":" or not (more or tokens[stop].text in ("dash", "hyphen")):
                break
            characters += more
            stop += 1
        return characters, stop

    def _as_tools_take_it(self, characters: str) -> str | None:
        """Returns the prefix and the characters in capitals, or None unless they fit `pattern`."""
        if re.fullmatch(self.pattern, characters):
            return self.prefix + characters.upper()
        return None
