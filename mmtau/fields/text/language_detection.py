"""Tells which language a turn is in, with py3langid.

Names, ids and lists of items are left out first, since they stay English in every language.
benchmarks/language_of_turns.py measures the result.
"""

import re
import string
from functools import cache, lru_cache
from typing import Any

from mmtau.fields.locales import ENGLISH, languages

# The model knows 139 languages. Among them all, a short Spanish turn is as likely to be Galician.
_WIDELY_SPOKEN = "ar ca de en es fr hi id it ja ko nl pl pt ro ru sv tl tr vi zh"
_LEAST_PROBABILITY = 0.6
_FEWEST_WORDS = 3
_FEWEST_LETTERS = 8
_WORDS_OF_A_CLAUSE = 5
"""Fewer words in a row may be a product's name or options."""
_MIXED_SHARE = 0.25
"""A turn is mixed if sentences or clauses in other languages have this share of its words."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。]")
_CLAUSE_END = re.compile(r"[.!?,;:]\s+|[\n。|()]")
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*•] |\d+[.)] |\|).*", re.MULTILINE)
_PART_OF_AN_ID = re.compile(r"[\d_@#/]|\w\.\w")
_PUNCTUATION = string.punctuation + "¿¡«»“”‘’…—–"


@lru_cache(maxsize=4096)
def language_of(text: str) -> str | None:
    """The code of the text's language, such as "es". None if it is too short or mixed to tell."""
    prose = _LIST_ITEM.sub(_if_a_sentence, text.lower() if text.isupper() else text)
    sentences = [_ordinary_words(sentence) for sentence in _SENTENCE_END.split(prose)]
    words = [word for sentence in sentences for word in sentence]
    language = _classify(words)
    if language is None:
        return None
    clauses = [_ordinary_words(clause) for clause in _CLAUSE_END.split(prose)]
    long_clauses = [clause for clause in clauses if len(clause) >= _WORDS_OF_A_CLAUSE]
    for parts in (sentences, long_clauses):
        in_others = [each for each in parts if _classify(each) not in (language, None)]
        if sum(map(len, in_others)) >= _MIXED_SHARE * len(words):
            return None
    return language


def language_to_read(text: str, callers_language: str) -> str:
    """The language to read or speak an agent's turn in: the caller's, unless it is English."""
    if callers_language == ENGLISH or language_of(text) == ENGLISH:
        return ENGLISH
    return callers_language


def _if_a_sentence(item: re.Match[str]) -> str:
    """A list item if it reads as a sentence, unlike "Keyboard: clicky switches, full size"."""
    longest = max(len(_ordinary_words(clause)) for clause in _CLAUSE_END.split(item[0]))
    return item[0] if longest >= _WORDS_OF_A_CLAUSE else ""


def _ordinary_words(sentence: str) -> list[str]:
    """A sentence's words without its names, ids and numbers."""
    words = []
    for position, written in enumerate(sentence.split()):
        word = written.strip(_PUNCTUATION)
        is_name = position > 0 and word[:1].isupper() and word.partition("'")[0] != "I"
        if word and not is_name and not _PART_OF_AN_ID.search(word):
            words.append(word)
    return words


def _classify(words: list[str]) -> str | None:
    text = " ".join(words)
    has_spaces = text.lower() != text.upper()  # Chinese and Japanese have neither case nor spaces.
    letters_in_words = sum(len(word) for word in words if len(word) > 1)  # Not spelled letters.
    if (has_spaces and len(words) < _FEWEST_WORDS) or letters_in_words < _FEWEST_LETTERS:
        return None
    language, probability = _identifier().classify(text)
    return str(language) if probability >= _LEAST_PROBABILITY else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # It takes a second to load.

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    candidates = {*_WIDELY_SPOKEN.split(), *languages()}
    identifier.set_languages(candidates.intersection(identifier.labels))
    return identifier
