"""Spells a value aloud, and reads a spelled value from a transcript. Both sides of a call use it.

A value is spelled by its letters ("L-I"), or in the *spelling alphabet* ("Lima, India"), which is
slower and much harder to mishear.
"""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.call.participants.reference.fuzzy_matching import split_at_meanings
from mmtau.fields.locales.en.vocabulary import SEPARATORS, SPELLING_ALPHABET
from mmtau.fields.text.disfluencies import corrected
from mmtau.fields.text.spelling import spelled_reading
from mmtau.fields.text.tokenizer import tokenize_without_fillers
from mmtau.fields.text.tokens import Pause, Token
from mmtau.records import FieldKind

_ALPHABET = sorted(SPELLING_ALPHABET)
_WORD_FOR_LETTER = {word[0]: word.title() for word in reversed(_ALPHABET)}
_WORD_FOR_LETTER |= {"a": "Alpha", "j": "Juliet", "x": "X-ray"}
_WORD_FOR_MARK = {" ": "space", "-": "hyphen", "'": "apostrophe", ".": "dot", "_": "underscore"}
_MARK_FOR_WORD = SEPARATORS | {"space": " "}
_SAME_INITIAL_BONUS = 10
_MIN_ALPHABET_SIMILARITY = 50
"""The least score, of about 100, at which a word may be a misheard word of the alphabet."""
_DIGIT_KINDS = ("phone", "zip", "quantity", "order_id", "customer_id", "birth_date")
_END_OF_READ_BACK = "is that right"
_NEXT_STATEMENT = re.compile(r"[.,][^.,]*\bis\b")
"""The start of another value whose label was misheard, as in ". Susit code is 33100"."""


@dataclass(frozen=True)
class Field:
    """A value that must be exactly right, such as a last name."""

    label: str
    """What both sides call it, as in "The last name is …". It must not be part of another label."""
    kind: FieldKind
    """Use "name" for any value made of words, and "quantity" for any plain number."""

    @property
    def is_digits(self) -> bool:
        """Whether it is a number, which is repeated and never spelled."""
        return self.kind in _DIGIT_KINDS

    def say(self, value: str) -> str:
        """The value as it is said when it isn't spelled."""
        if self.kind == "birth_date":
            born = dt.date.fromisoformat(value)
            return f"{born:%B} {born.day}, {born.year}"
        return value

    def spell(self, value: str, *, in_alphabet: bool = False) -> str:
        """The value as it is dictated. Ids and emails are left to the synthesiser to spell."""
        if self.is_digits:
            return self.say(value)
        if in_alphabet:
            return _in_alphabet(value)
        return _by_letters(value) if self.kind == "name" else value

    def read(self, text: str) -> str | None:
        """The value that a text dictates, or None. The text must hold nothing else."""
        if self.kind == "name":
            return _characters(_tokens(text)).strip(" -'").title() or None
        if self.kind == "quantity":
            return re.sub(r"\D", "", _characters(_tokens(text))) or None
        # Where the spelling alphabet is used, this file's reading forgives more than `fields.find`.
        readings = [text, _as_written(text)]
        if uses_alphabet(text):
            readings.reverse()
        for reading in readings:
            if values := fields.find(self.kind, reading):
                return values[0]
        return None

    def read_unspelled(self, text: str) -> str | None:
        """Like `read`, for a text in which a name is said as words."""
        if self.kind == "name":
            return " ".join(re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", text)).title() or None
        return self.read(text)


FIRST_NAME = Field("first name", "name")
LAST_NAME = Field("last name", "name")
EMAIL = Field("email address", "email")
ZIP_CODE = Field("zip code", "zip")
BIRTH_DATE = Field("date of birth", "birth_date")


def dictated_parts(wanted: Iterable[Field], text: str) -> dict[Field, str]:
    """Finds what follows each field's label, as in "The first name is L-I. The zip code is …"."""
    by_label = {field.label: field for field in wanted}
    cues = {_END_OF_READ_BACK: [_END_OF_READ_BACK]}
    for label in by_label:
        cues[label] = [f"the {label} is", f"{label} is", f"the {label}", label]
    parts = {}
    for label, part in split_at_meanings(cues, text):
        if label in by_label:
            parts[by_label[label]] = _NEXT_STATEMENT.split(part)[0]
    return parts


def uses_alphabet(text: str) -> bool:
    """Whether the text spells something in the spelling alphabet."""
    # The words of a written id, such as mike_lima_4821, are names.
    return len(text.split()) > 1 and _is_in_alphabet(_tokens(text))


def _by_letters(name: str) -> str:
    """Spells a name: "El Paso" gives "E-L, space, P-A-S-O"."""
    pieces = re.findall(r"[^\W_]+|.", name.upper())
    return ", ".join(_WORD_FOR_MARK.get(piece, "-".join(piece)) for piece in pieces)


def _in_alphabet(value: str) -> str:
    """Spells a value: "li42@example.com" gives "Lima, India, 4 2, at example.com"."""
    spelled, _, mail_domain = value.lower().partition("@")
    words = []
    for piece in re.findall(r"\d+|.", spelled):
        words.append((_WORD_FOR_LETTER | _WORD_FOR_MARK).get(piece, " ".join(piece)))
    if mail_domain:
        words.append(f"at {mail_domain}")
    return ", ".join(words)


def _tokens(text: str) -> list[Token]:
    """The words and numbers of a text, without hesitations and what the speaker took back."""
    tokens = tokenize_without_fillers(corrected(text).text)
    return [token for token in tokens if token.kind != "edge"]


def _as_written(text: str) -> str:
    """Joins a dictated id or email: "Lima, India, at example dot com" gives "li@example.com"."""
    tokens = _tokens(text)
    at_signs = [index for index, token in enumerate(tokens) if token.text == "at"]
    if not at_signs:
        return _characters(tokens).upper()
    mail_domain = [token.text for token in tokens[at_signs[-1] + 1 :] if token.text != "dot"]
    return f"{_characters(tokens[: at_signs[-1]])}@{'.'.join(mail_domain)}"


def _characters(tokens: Sequence[Token]) -> str:
    """The characters that the tokens stand for, in lower case."""
    in_alphabet = _is_in_alphabet(tokens)
    characters = ""
    for token in _with_split_words_joined(tokens):
        if token.text in _MARK_FOR_WORD:
            characters += _MARK_FOR_WORD[token.text]
        elif token.kind != "word" or token.is_spelled:
            characters += token.text
        elif in_alphabet and len(token.text) > 1:
            characters += max(_ALPHABET, key=partial(_similarity, token.text))[0]
        else:
            characters += spelled_reading(token)
    return characters


def _is_in_alphabet(tokens: Sequence[Token]) -> bool:
    """Whether two tokens are words of the spelling alphabet, or all of them sound like such."""
    words = [token.text for token in _with_split_words_joined(tokens)]
    if sum(word in SPELLING_ALPHABET for word in words) >= 2:
        return True
    return len(words) >= 2 and all(map(_sounds_like_alphabet_word, words))


def _sounds_like_alphabet_word(heard: str) -> bool:
    if len(heard) < 4 or heard in _MARK_FOR_WORD:
        return False
    return any(_similarity(heard, word) >= _MIN_ALPHABET_SIMILARITY for word in _ALPHABET)


def _similarity(heard: str, word: str) -> float:
    """How like a word of the spelling alphabet another is. Its first sound is seldom misheard."""
    return fuzz.ratio(heard, word) + _SAME_INITIAL_BONUS * (heard[0] == word[0])


def _with_split_words_joined(tokens: Sequence[Token]) -> list[Token]:
    """Joins the halves of a word of the alphabet that was written as two, such as "fox trot"."""
    joined: list[Token] = []
    for token in tokens:
        before = joined[-1].text if joined and token.pause == Pause.SPACE else ""
        whole = before + token.text
        are_halves = 2 <= len(before) <= 3 and len(token.text) > 1
        starts_word = any(word[:3] == whole[:3] for word in _ALPHABET)
        if are_halves and starts_word and token.text not in SPELLING_ALPHABET:
            joined[-1] = joined[-1]._replace(text=whole)
        else:
            joined.append(token)
    return joined
