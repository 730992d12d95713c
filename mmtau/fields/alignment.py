"""The words that a recogniser got wrong, apart from how it chose to write them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mmtau.fields import quantities
from mmtau.fields.tokens import Token, Tokens, tokenize
from mmtau.fields.vocabulary import ABBREVIATIONS, MONTHS, SEPARATORS, UNITS, word_set

_UNSAID = {*SEPARATORS, "hash", "hashtag"} - {"plus", "period"}
_SAME_WORDS = (
    UNITS
    | {f"{unit}s": unit for unit in UNITS.values()}
    | ABBREVIATIONS
    | {"cannot": "can not", "cant": "can not", "wont": "will not", "alright": "all right"}
)
_CONTRACTIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
_TAKE_IS = word_set("its thats whats theres heres hes shes")


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Mishearing(NamedTuple):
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


def word_alignment(said: str, heard: str) -> list[Mishearing]:
    """Where the errors that `word_errors` counts lie in both texts."""
    return list(_align(comparable_words(said), comparable_words(heard)))


def _align(said: Sequence[Word], heard: Sequence[Word]) -> Iterator[Mishearing]:
    reference, hypothesis = [word.text for word in said], [word.text for word in heard]
    if reference == hypothesis:
        return
    import jiwer

    # The words are ready, so jiwer's own clean-up would only cost time.
    chunks = jiwer.process_words(
        " ".join(reference), " ".join(hypothesis), lambda _: [reference], lambda _: [hypothesis]
    ).alignments[0]
    for is_equal, neighbours in groupby(chunks, lambda chunk: chunk.type == "equal"):
        if is_equal:
            continue
        group = list(neighbours)
        left = slice(group[0].ref_start_idx, group[-1].ref_end_idx)
        right = slice(group[0].hyp_start_idx, group[-1].hyp_end_idx)
        # "Wi-Fi" and "wifi" differ only on paper.
        if "".join(reference[left]) != "".join(hypothesis[right]):
            errors = sum(
                max(c.ref_end_idx - c.ref_start_idx, c.hyp_end_idx - c.hyp_start_idx) for c in group
            )
            yield Mishearing(_range(said, left), _range(heard, right), errors)


def _range(words: Sequence[Word], part: slice) -> tuple[int, int]:
    if part.stop > part.start:
        return words[part.start].start, words[part.stop - 1].end
    end = words[part.start - 1].end if part.start else 0
    return end, end


def comparable_words(text: str) -> list[Word]:
    """The text in words that are the same for all ways of writing the same speech."""
    tokens = tokenize(text)
    phrases = _phrases(tokens)
    words: list[Word] = []
    stop, spelling = 0, False
    for at, token in enumerate(tokens):
        if at < stop or token.kind == "edge":
            continue
        is_letter = len(token.text) == 1 and token.kind == "word" and at not in phrases
        if is_letter and spelling:
            words[-1] = Word(words[-1].text + token.text, words[-1].start, token.end)
        elif at in phrases:
            parts, stop = phrases[at]
            words += [Word(part, token.start, tokens[stop - 1].end) for part in parts]
        elif token.text not in _UNSAID:
            words += [Word(part, token.start, token.end) for part in _parts(token)]
        spelling = is_letter
    return words


def _parts(token: Token) -> Sequence[str]:
    if token.kind != "word":
        return token.text
    if token.text in _SAME_WORDS:
        return _SAME_WORDS[token.text].split()
    if not token.raw.isalpha():
        raw = token.raw.lower().replace("’", "'")
        if token.text in _TAKE_IS:
            return token.text[:-1], "is"
        for ending, word in _CONTRACTIONS.items():
            if raw.endswith(ending):
                return raw.removesuffix(ending), word
    return (token.text,)


def _phrases(tokens: Tokens) -> dict[int, tuple[list[str], int]]:
    """The words of each date, time and amount and where it stops, by its first token."""
    if all(token.kind in ("word", "edge") and token.text != "noon" for token in tokens):
        return {}
    candidates = []
    for found in quantities.dates(tokens):
        year, month, day = found.value.rsplit("-", 2)
        words = [MONTHS[int(month) - 1].lower(), *day.lstrip("0"), *year.strip("-")]
        candidates.append((found.first, found.stop, words))
    for found in quantities.times(tokens):
        hour, minute = int(found.value[:2]), found.value[3:]
        half = ["pm"] if 12 < hour < 24 else []
        words = [*str(hour % 12 or 12), *(minute if minute != "00" else ""), *half]
        candidates.append((found.first, found.stop, words))
    for amount in quantities.amounts(tokens):
        whole, _, fraction = f"{amount.value.normalize():f}".partition(".")
        words = [*whole, *(["point", *fraction] if fraction else [])]
        candidates.append((amount.first, amount.stop, words + [amount.currency or ""]))
    phrases = {}
    taken: set[int] = set()
    for first, stop, words in candidates:
        if taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            phrases[first] = list(filter(None, words)), stop
    return phrases
