"""Finds words in a recogniser's transcript that may be a wanted value or phrase, misheard.

All its tolerances are assumptions. benchmarks/agents_words.py measures what they let through.
"""

import re
from collections.abc import Sequence
from os.path import commonprefix

from rapidfuzz.distance import Levenshtein

from mmtau.fields.comparable_words import Word, comparable_words
from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.answers import answers_in
from mmtau.fields.locales.en.vocabulary import word_set

_UNSTRESSED = word_set("a an the and is are has have will you your our of to in on")
_WITHIN_A_NUMBER = word_set("point dollar dollars cent cents and")
_DIGIT_NAMES = ("zero", "won", "to", "three", "for", "five", "six", "seven", "ate", "nine")
_FEWEST_DIGITS_TO_STAND_ALONE = 3
_FEWEST_DIGITS_TO_CHANGE_ONE = 5
_FEWEST_SOUNDS_TO_STAND_ALONE = 4
_SOUNDS_FOR_EACH_ERROR = 5
# Spellings of one sound, and sounds that a phone line makes alike, in the order of replacement.
_SOUNDS = {
    r"(?<=\w[^aeiou\W])e\b|(?<=\w)[hw]|\bw(?=r)| ": "",
    r"c(?=[eiy])|z": "s",
    r"x": "ks",
    r"[cqg]": "k",
    r"[vbp]": "f",
    r"d": "t",
    r"m": "n",
    r"[aeiouy]": "a",
    r"(.)\1+": r"\1",
}


def near_miss(wanted: str, transcript: str, language: str = ENGLISH) -> str | None:
    """The transcript's words that sound much like `wanted`, or None if there are none."""
    target = [word for word, _, _ in comparable_words(wanted)]
    words = comparable_words(transcript, language=language)
    found = _similar_number(target, words, language) or _similar_words(target, words)
    return transcript[found[0][1] : found[-1][2]] if found else None


def _similar_number(target: Sequence[str], words: Sequence[Word], language: str) -> Sequence[Word]:
    wanted = _digits(target)
    for number in _numbers(words) if wanted else ():
        if _could_be_misheard(wanted, _digits([word for word, _, _ in number]), language):
            return number
    return ()


def _could_be_misheard(wanted: str, heard: str, language: str) -> bool:
    for pair in answers_in(language).confusable_digits:
        if _is_swapped(heard, wanted, *pair) or _is_swapped(wanted, heard, *pair):
            return True
    if min(len(wanted), len(heard)) < _FEWEST_DIGITS_TO_STAND_ALONE:
        return False
    errors = Levenshtein.distance(heard, wanted)
    is_what_is_left = errors == len(wanted) - len(heard)
    return is_what_is_left or (errors == 1 and len(wanted) >= _FEWEST_DIGITS_TO_CHANGE_ONE)


def _numbers(words: Sequence[Word]) -> list[list[Word]]:
    """The runs of digits."""
    runs: list[list[Word]] = [[]]
    for word in words:
        if word[0].isdecimal():
            runs[-1].append(word)
        elif word[0] not in _WITHIN_A_NUMBER:
            runs.append([])
    return [run for run in runs if run]


def _digits(words: Sequence[str]) -> str:
    return "".join(word for word in words if word.isdecimal())


def _is_swapped(one: str, other: str, digits: str, similar: str) -> bool:
    """Whether two numbers differ only in that one has `digits` where the other has `similar`."""
    places = re.finditer(digits, one)
    return any(one[: each.start()] + similar + one[each.end() :] == other for each in places)


def _similar_words(target: list[str], words: Sequence[Word]) -> Sequence[Word]:
    plain = [word for word, _, _ in words]
    # A recogniser joins words, and spells an unknown one as several that it knows.
    for length in range(max(1, len(target) - 2), len(target) + 4):
        for start in range(len(words) - length + 1):
            if _sounds_alike(target, plain[start : start + length]):
                return words[start : start + length]
    return ()


def _sounds_alike(wanted: list[str], heard: list[str]) -> bool:
    """Whether two phrases differ, and only in sounds. "Is not ready" is no miss of "is ready"."""
    same_start = len(commonprefix([wanted, heard]))  # noqa: RUF071 - these are words.
    wanted, heard = wanted[same_start:], heard[same_start:]
    same_end = len(commonprefix([wanted[::-1], heard[::-1]]))  # noqa: RUF071
    wanted, heard = wanted[: len(wanted) - same_end], heard[: len(heard) - same_end]
    has_context = same_start + same_end > 0
    if not (wanted or (same_start and same_end and heard)):
        return False  # The phrase is there whole, so it wasn't its sound that failed to match.
    if _UNSTRESSED.issuperset(wanted + heard):
        return has_context
    if _digits(wanted) and _digits(heard) and _digits(wanted) != _digits(heard):
        return False
    one, other = _sounds(wanted), _sounds(heard)
    is_close = Levenshtein.distance(one, other) <= len(one) // _SOUNDS_FOR_EACH_ERROR
    return is_close and (has_context or len(one) >= _FEWEST_SOUNDS_TO_STAND_ALONE)


def _sounds(words: Sequence[str]) -> str:
    """A rough spelling by sound, in which "lisinopril" and "lice in a pril" are the same."""
    text = re.sub(r"\d", lambda digit: _DIGIT_NAMES[int(digit[0])], " ".join(words))
    for spelling, sound in _SOUNDS.items():
        text = re.sub(spelling, sound, text)
    return text
