"""The words that a recogniser got wrong, apart from how it chose to write them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from mmtau.fields import moments, quantities
from mmtau.fields.tokens import Tokens, content, tokenize
from mmtau.fields.vocabulary import ABBREVIATIONS, MONTHS, SEPARATORS, STREET_WORDS, UNITS, word_set

_UNSAID = {*SEPARATORS, "colon", "hash", "hashtag"} - {"plus", "period"}
_SAME_WORDS = (
    UNITS
    | {f"{unit}s": unit for unit in UNITS.values()}
    | ABBREVIATIONS
    | STREET_WORDS
    | {"cannot": "can not", "cant": "can not", "wont": "will not", "alright": "all right"}
)
_CONTRACTIONS = {
    "n't": "not",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
}
_TAKE_IS = word_set("its thats whats theres heres hes shes")
_SPECIAL = {*_UNSAID, *_SAME_WORDS, *_TAKE_IS, "to"}

Word = tuple[str, int, int]
"""A word, and the start and end of the characters that it comes from."""


class Mismatch(NamedTuple):
    """Neighbouring words that differ, as ranges of characters. One of the two may be empty."""

    said: tuple[int, int]
    heard: tuple[int, int]
    errors: int


def word_errors(said: str, heard: str) -> tuple[int, int]:
    """The words substituted, dropped or added, and the words said. Each digit is a word."""
    words = comparable_words(said)
    if said == heard:
        return 0, len(words)
    return sum(wrong.errors for wrong in _align(words, comparable_words(heard))), len(words)


def word_alignment(said: str, heard: str) -> list[Mismatch]:
    """Where the errors that `word_errors` counts lie in both texts."""
    return list(_align(comparable_words(said), comparable_words(heard)))


def _align(said: Sequence[Word], heard: Sequence[Word]) -> Iterator[Mismatch]:
    reference, hypothesis = [word[0] for word in said], [word[0] for word in heard]
    if reference == hypothesis:
        return
    import jiwer

    split = jiwer.ReduceToListOfListOfWords()
    compared = jiwer.process_words(" ".join(reference), " ".join(hypothesis), split, split)
    for is_equal, neighbours in groupby(
        compared.alignments[0], lambda chunk: chunk.type == "equal"
    ):
        if is_equal:
            continue
        group = list(neighbours)
        left = slice(group[0].ref_start_idx, group[-1].ref_end_idx)
        right = slice(group[0].hyp_start_idx, group[-1].hyp_end_idx)
        # "Wi-Fi" and "wifi" differ only on paper.
        if _joined(reference[left]) != _joined(hypothesis[right]):
            errors = sum(
                max(c.ref_end_idx - c.ref_start_idx, c.hyp_end_idx - c.hyp_start_idx) for c in group
            )
            yield Mismatch(_range(said, left), _range(heard, right), errors)


def _joined(words: Sequence[str]) -> str:
    return "".join(_SAME_WORDS.get(word, word) for word in words).replace(" ", "")


def _range(words: Sequence[Word], part: slice) -> tuple[int, int]:
    if part.stop > part.start:
        return words[part.start][1], words[part.stop - 1][2]
    end = words[part.start - 1][2] if part.start else 0
    return end, end


@lru_cache(maxsize=256)
def comparable_words(text: str) -> Sequence[Word]:
    """The text in words that are the same for all ways of writing the same speech."""
    tokens = tokenize(text)
    phrases = _phrases(tokens)
    words: list[Word] = []
    stop, spelling = 0, False
    for at, (word, kind, raw, start, end, _, _) in enumerate(content(text)):
        if at < stop:
            continue
        is_letter = len(word) == 1 and kind == "word" and at not in phrases
        if is_letter and spelling:
            words[-1] = words[-1][0] + word, words[-1][1], end
        elif at in phrases:
            parts, stop = phrases[at]
            words += [(part, start, tokens[stop - 1].end) for part in parts]
        elif kind != "word":
            words += [(digit, start, end) for digit in word]
        elif word not in _SPECIAL and raw.isalpha():
            words.append((word, start, end))
        elif word not in _UNSAID and not _is_range(tokens, at):
            words += [(part, start, end) for part in _parts(word, raw)]
        spelling = is_letter
    return words


def _is_range(tokens: Tokens, at: int) -> bool:
    """The `to` of `five to seven`, which may be written as a dash."""
    return tokens[at].text == "to" and tokens[at - 1].kind == tokens[at + 1].kind == "number"


def _parts(word: str, raw: str) -> Sequence[str]:
    if word in _SAME_WORDS:
        return _SAME_WORDS[word].split()
    if word in _TAKE_IS:
        return word[:-1], "is"
    raw = raw.lower().replace("’", "'")
    for ending, full in _CONTRACTIONS.items():
        if raw.endswith(ending) and raw != ending:
            return raw.removesuffix(ending), full
    return (word,)


def _phrases(tokens: Tokens) -> dict[int, tuple[list[str], int]]:
    """The words of each date, time and amount and where it stops, by its first token."""
    if not [token for token in tokens if token.text.isdecimal() or token.text == "noon"]:
        return {}
    candidates = []
    for found in moments.dates(tokens):
        year, month, day = found.value.rsplit("-", 2)
        words = [MONTHS[int(month) - 1].lower(), *day.lstrip("0"), *year.strip("-")]
        candidates.append((found.first, found.stop, words))
    for found in moments.times(tokens):
        hour, minute = int(found.value[:2]), found.value[3:]
        # Without a half of the day, 9:00 was read as morning and 12:30 as afternoon.
        half = ["pm"] if hour > 12 else ["am"] if hour == 0 else []
        words = [*str(hour % 12 or 12), *(minute if minute != "00" else ""), *half]
        candidates.append((found.first, found.stop, words))
    for amount in quantities.amounts(tokens):
        whole, _, fraction = f"{amount.value.normalize():f}".partition(".")
        words = [*whole, *(["point", *fraction] if fraction else [])]
        candidates.append((amount.first, amount.stop, [*words, amount.currency or ""]))
    phrases = {}
    taken: set[int] = set()
    for first, stop, words in candidates:
        if taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            phrases[first] = list(filter(None, words)), stop
    return phrases
