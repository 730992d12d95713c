"""The words that a recogniser got wrong, apart from how it chose to write them."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from mmtau.fields import quantities
from mmtau.fields.addresses import ABBREVIATED, written_out
from mmtau.fields.dates import dates
from mmtau.fields.fractions import FRACTION_SIGNS
from mmtau.fields.keypad import keys
from mmtau.fields.scripts import split_unspaced
from mmtau.fields.spoken import spoken_form
from mmtau.fields.times import times
from mmtau.fields.tokens import Tokens, content, tokenize
from mmtau.fields.vocabulary import (
    ABBREVIATIONS,
    MONTHS,
    SEPARATORS,
    STREET_WORDS,
    UNITS,
    WEEKDAYS,
    word_set,
)

_UNSAID = {*SEPARATORS, "colon", "hash", "hashtag"} - {"plus", "period"}
_SAME_WORDS = (
    UNITS
    | {f"{unit}s": unit for unit in UNITS.values()}
    | ABBREVIATIONS
    | STREET_WORDS
    | WEEKDAYS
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
_DASHES = ("-", "–")
_WEEKDAYS = {*WEEKDAYS, *WEEKDAYS.values()}
_STARTS_PHRASE = {"noon", "half", *FRACTION_SIGNS}
_SPECIAL = {*_UNSAID, *_SAME_WORDS, *_TAKE_IS}

Word = tuple[str, int, int]
"""A word, and the start and end of the characters that it comes from."""


class Mismatch(NamedTuple):
    """Neighbouring words that differ, as ranges of characters. One of the two may be empty."""

    said: tuple[int, int]
    heard: tuple[int, int]
    errors: int


def word_errors(said: str, heard: str) -> tuple[int, int]:
    """Returns the number of words substituted, dropped or added, and the number of words said.

    Each digit is a word. The recogniser got the spoken form of `said`, and may write it down in
    either way, so the errors are counted against whichever of the two gives fewer.
    """
    errors = _count(_mismatches(said, heard))
    if errors:
        errors = min(errors, _count(_mismatches(spoken_form(said), heard)))
    return errors, len(comparable_words(said))


def word_alignment(said: str, heard: str) -> list[Mismatch]:
    """Returns where the errors that `word_errors` counts lie in both texts."""
    against_written = _mismatches(said, heard)
    if not against_written:
        return []
    against_spoken = _mismatches(spoken_form(said), heard)
    if _count(against_spoken) >= _count(against_written):
        return list(against_written)
    # Positions in the spoken form are of no use to the reader, so they only select mismatches.
    return [mismatch for mismatch in against_written if _touches_any(mismatch, against_spoken)]


def _count(mismatches: Sequence[Mismatch]) -> int:
    return sum(mismatch.errors for mismatch in mismatches)


def _touches_any(mismatch: Mismatch, others: Sequence[Mismatch]) -> bool:
    """Whether a mismatch overlaps or adjoins one of the others in the heard text."""
    start, end = mismatch.heard
    return any(other.heard[0] <= end and start <= other.heard[1] for other in others)


@lru_cache(maxsize=64)
def _mismatches(said: str, heard: str) -> Sequence[Mismatch]:
    if said == heard:
        return ()
    # A recogniser may leave accents out, but "bán" heard as "bạn" is another word.
    accented = _accented(said).keys() & _accented(heard).keys()
    said_words = _with_accents(said, accented)
    heard_words = _with_accents(heard, accented)
    return tuple(_align(said_words, _read_dashes(heard, heard_words, said_words)))


def _read_dashes(
    heard: str, heard_words: Sequence[Word], said_words: Sequence[Word]
) -> Sequence[Word]:
    """Returns the heard words, with a dash read as `to` just where a `to` was said.

    A recogniser writes `2-4` both for `two to four` and for the digits `two four`.
    """
    if "-" not in heard and "–" not in heard:
        return heard_words
    texts = [word[0] for word in said_words]
    said_ranges = {
        (texts[at - 1], texts[at + 1]) for at in range(1, len(texts) - 1) if texts[at] == "to"
    }
    said_pairs = set(pairwise(texts))
    words: list[Word] = []
    dash_looks_like_range = False
    for word in heard_words:
        text, start, end = word
        if text == "to" and heard[start:end].strip() in _DASHES:
            dash_looks_like_range = True
            continue
        if words and heard[words[-1][2] : start].strip() in _DASHES:
            ends = (words[-1][0], text)
            if ends in said_ranges or (dash_looks_like_range and ends not in said_pairs):
                words.append(("to", words[-1][2], start))
        words.append(word)
        dash_looks_like_range = False
    return words


def _accented(text: str) -> dict[str, dict[int, str]]:
    """For each Latin word that has accents somewhere in the text, its spellings by position."""
    spellings: dict[str, dict[int, str]] = {}
    for token in () if text.isascii() else content(text):
        raw = token.raw.replace("’", "")
        if token.kind == "word" and token.text.isascii() and raw[0].isalpha() and not raw.isascii():
            spelling = unicodedata.normalize("NFKC", raw).casefold()
            spellings.setdefault(token.text, {})[token.start] = spelling
    return spellings


def _with_accents(text: str, accented: set[str]) -> Sequence[Word]:
    """The text's comparable words, of which those in `accented` keep their accents."""
    words = comparable_words(text)
    if not accented:
        return words
    spellings = _accented(text)
    return [
        (spellings[word].get(start, word) if word in accented else word, start, end)
        for word, start, end in words
    ]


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
    for at, (word, kind, raw, start, end, gap, _) in enumerate(content(text)):
        if at < stop:
            continue
        if gap != " " and _follows_range_dash(tokens, at, at == stop and at in phrases):
            words.append(("to", start - len(gap), start))
        place = written_out(tokens, at) if word in ABBREVIATED else None
        is_letter = len(word) == 1 and "a" <= word <= "z" and at not in phrases and not place
        if is_letter and spelling:
            words[-1] = words[-1][0] + word, words[-1][1], end
        elif at in phrases:
            parts, stop = phrases[at]
            words += [(part, start, tokens[stop - 1].end) for part in parts]
        elif kind != "word":
            words += [(digit, start, end) for digit in word]
        elif place or not word.isascii():
            parts = place.split() if place else split_unspaced(word)
            words += [(part, start, end) for part in parts]
        elif word not in _SPECIAL and raw.isalpha():
            words.append((word, start, end))
        elif word not in _UNSAID:
            words += [(part, start, end) for part in _parts(word, raw)]
        spelling = is_letter
    return sorted([*words, *keys(text)], key=lambda word: word[1])


def _follows_range_dash(tokens: Tokens, at: int, between_phrases: bool) -> bool:
    """Whether the dash before a token is said as `to`, as in `5-7` but not `555-0196`."""
    low, high, after = tokens[at - 1], tokens[at], tokens[at + 1]
    if at == 0 or high.gap.strip() not in _DASHES:
        return False
    if between_phrases:
        return True
    if low.text.isdecimal() and high.text.isdecimal():
        has_more_groups = low.gap in _DASHES or after.gap in _DASHES
        if has_more_groups or low.in_words:
            return False
        return after.text in ("am", "pm") or quantities.is_range(low.text, high.text, after.text)
    return low.text in _WEEKDAYS and high.text in _WEEKDAYS


def _parts(word: str, raw: str) -> Sequence[str]:
    if word in _SAME_WORDS:
        return _SAME_WORDS[word].split()
    if word in _TAKE_IS:
        return word[:-1], "is"
    raw = raw.lower().replace("’", "'")
    for ending, full in _CONTRACTIONS.items():
        if raw.endswith(ending) and raw != ending:
            return raw.removesuffix(ending), full
    return word.split()


def _phrases(tokens: Tokens) -> dict[int, tuple[list[str], int]]:
    """The words of each date, time and amount and where it stops, by its first token."""
    if not [token for token in tokens if token.text.isdecimal() or token.text in _STARTS_PHRASE]:
        return {}
    candidates = []
    for found in dates(tokens):
        year, month, day = found.value.rsplit("-", 2)
        words = [MONTHS[int(month) - 1].lower(), *day.lstrip("0"), *year.strip("-")]
        candidates.append((found.first, found.stop, words))
    for found in times(tokens):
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
