"""Counts and locates the words that a recogniser got wrong.

`said` is the speaker's text and `heard` is the transcript. Differences in notation alone, such as
`$15` and `fifteen dollars`, are not errors. Nor is it an error to leave out a disfluency: a filler,
a repeated word or a slip that the speaker corrected.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from mmtau.fields.comparable_words import DASHES, FULL_FORMS, Word, comparable_words
from mmtau.fields.locales import ENGLISH
from mmtau.fields.spoken.form import spoken_form
from mmtau.fields.text.disfluencies import Shortened, fluent, without_fillers
from mmtau.fields.text.tokenizer import tokens_without_edges


class Mismatch(NamedTuple):
    """Consecutive words that differ between the two texts.

    `said` and `heard` are (start, end) character positions in each text. One of the ranges is empty
    if words were only dropped or only added.
    """

    said: tuple[int, int]
    heard: tuple[int, int]
    errors: int


def word_errors(said: str, heard: str, *, language: str = ENGLISH) -> tuple[int, int]:
    """Returns the number of words substituted, dropped or added, and the number of words said.

    Each digit is a word, and disfluencies are none.
    """
    errors = min(
        _errors(one.text, other.text, language) for one, other in _versions(said, heard, language)
    )
    return errors, _length(fluent(said, language=language).text, language)


def word_alignment(said: str, heard: str, *, language: str = ENGLISH) -> list[Mismatch]:
    """Returns where the errors that `word_errors` counts lie in both texts."""
    one, other = min(
        _versions(said, heard, language),
        key=lambda pair: _errors(pair[0].text, pair[1].text, language),
    )
    found = []
    for mismatch in _located_errors(one.text, other.text, language):
        in_said, in_heard = one.in_original(*mismatch.said), other.in_original(*mismatch.heard)
        found.append(Mismatch(in_said, in_heard, mismatch.errors))
    return found


def _versions(said: str, heard: str, language: str) -> Iterator[tuple[Shortened, Shortened]]:
    """Yields both texts as they are, then without fillers, and then without any disfluencies.

    A recogniser may keep or drop each kind, so the pair with the fewest errors counts.
    """
    yield Shortened.whole(said), Shortened.whole(heard)
    if said == heard or fluent(said, language=language).text == said:
        return
    unfilled_said = without_fillers(said, language=language)
    unfilled_heard = without_fillers(heard, language=language)
    yield unfilled_said, unfilled_heard
    fluent_said = fluent(said, language=language)
    fluent_heard = fluent(heard, is_transcript=True, language=language)
    yield fluent_said, unfilled_heard
    # A recogniser that loops, as in "I want I want I want", makes errors of its own.
    removed_from_heard = _words_removed(unfilled_heard, fluent_heard, language)
    if removed_from_heard <= _words_removed(unfilled_said, fluent_said, language):
        yield fluent_said, fluent_heard


def _words_removed(before: Shortened, after: Shortened, language: str) -> int:
    return _length(before.text, language) - _length(after.text, language)


def _length(text: str, language: str) -> int:
    return len(comparable_words(text, language=language))


def _errors(said: str, heard: str, language: str) -> int:
    """Counts the errors against `said` or its spoken form, whichever gives fewer.

    The recogniser got the spoken form, and may write it down in either way.
    """
    errors = _count(_mismatches(said, heard, language))
    if errors:
        errors = min(
            errors, _count(_mismatches(spoken_form(said, language=language), heard, language))
        )
    return errors


def _located_errors(said: str, heard: str, language: str) -> list[Mismatch]:
    against_written = _mismatches(said, heard, language)
    if not against_written:
        return []
    against_spoken = _mismatches(spoken_form(said, language=language), heard, language)
    if _count(against_spoken) >= _count(against_written):
        return list(against_written)
    # The result must point into the written text, so keep those of its mismatches that the
    # comparison with the spoken form found too.
    return [mismatch for mismatch in against_written if _touches_any(mismatch, against_spoken)]


def _count(mismatches: Sequence[Mismatch]) -> int:
    return sum(mismatch.errors for mismatch in mismatches)


def _touches_any(mismatch: Mismatch, others: Sequence[Mismatch]) -> bool:
    """Whether a mismatch overlaps or adjoins one of the others in the heard text."""
    start, end = mismatch.heard
    return any(other.heard[0] <= end and start <= other.heard[1] for other in others)


@lru_cache(maxsize=64)
def _mismatches(said: str, heard: str, language: str) -> Sequence[Mismatch]:
    """Compares two texts word by word, and returns the places where they differ."""
    if said == heard:
        return ()
    # A recogniser may leave accents out, so a word's accents are compared only if both texts write
    # it with accents: "bán" heard as "bạn" is an error, but heard as "ban" is not.
    accented = _accented(said).keys() & _accented(heard).keys()
    said_words = _with_accents(said, accented, language)
    heard_words = _with_accents(heard, accented, language)
    return tuple(_align(said_words, _read_dashes(heard, heard_words, said_words)))


def _read_dashes(
    heard: str, heard_words: Sequence[Word], said_words: Sequence[Word]
) -> Sequence[Word]:
    """Returns the heard words, with a dash read as `to` just where a `to` was said.

    A recogniser writes `2-4` both for `two to four` and for the digits `two four`.
    """
    if not any(dash in heard for dash in DASHES):
        return heard_words
    said = [text for text, _, _ in said_words]
    said_pairs = set(pairwise(said))
    said_triples = set(zip(said, said[1:], said[2:], strict=False))
    words: list[Word] = []
    looks_like_range = False
    for text, start, end in heard_words:
        if text == "to" and heard[start:end].strip() in DASHES:
            looks_like_range = True
            continue
        previous, _, previous_end = words[-1] if words else ("", start, start)
        if heard[previous_end:start].strip() in DASHES:
            was_said_with_to = (previous, "to", text) in said_triples
            was_said_without = (previous, text) in said_pairs
            if was_said_with_to or (looks_like_range and not was_said_without):
                words.append(("to", previous_end, start))
        words.append((text, start, end))
        looks_like_range = False
    return words


def _accented(text: str) -> dict[str, dict[int, str]]:
    """Finds the Latin words that are written with accents.

    Returns {plain word: {position: accented spelling}}, such as `{"cafe": {0: "café"}}`.
    """
    if text.isascii():
        return {}
    spellings: dict[str, dict[int, str]] = {}
    for token in tokens_without_edges(text):
        raw = token.raw.replace("’", "")
        is_latin_word = token.kind == "word" and token.text.isascii() and raw[0].isalpha()
        if is_latin_word and not raw.isascii():
            spelling = unicodedata.normalize("NFKC", raw).casefold()
            spellings.setdefault(token.text, {})[token.start] = spelling
    return spellings


def _with_accents(text: str, accented: set[str], language: str) -> Sequence[Word]:
    """Returns the text's comparable words, with accents restored on the words in `accented`."""
    words = comparable_words(text, language=language)
    if not accented:
        return words
    spellings = _accented(text)
    restored = []
    for word, start, end in words:
        spelling = spellings[word].get(start, word) if word in accented else word
        restored.append((spelling, start, end))
    return restored


def _align(said: Sequence[Word], heard: Sequence[Word]) -> Iterator[Mismatch]:
    """Aligns two lists of words with jiwer, and yields each run of errors."""
    reference = [text for text, _, _ in said]
    hypothesis = [text for text, _, _ in heard]
    if reference == hypothesis:
        return
    import jiwer

    split = jiwer.ReduceToListOfListOfWords()
    compared = jiwer.process_words(" ".join(reference), " ".join(hypothesis), split, split)
    for is_equal, run in groupby(compared.alignments[0], lambda chunk: chunk.type == "equal"):
        if is_equal:
            continue
        chunks = list(run)
        in_said = slice(chunks[0].ref_start_idx, chunks[-1].ref_end_idx)
        in_heard = slice(chunks[0].hyp_start_idx, chunks[-1].hyp_end_idx)
        if _joined(reference[in_said]) == _joined(hypothesis[in_heard]):
            continue  # "Wi-Fi" and "wifi" sound the same.
        errors = 0
        for chunk in chunks:
            errors += max(
                chunk.ref_end_idx - chunk.ref_start_idx, chunk.hyp_end_idx - chunk.hyp_start_idx
            )
        yield Mismatch(_character_range(said, in_said), _character_range(heard, in_heard), errors)


def _joined(words: Sequence[str]) -> str:
    """Joins words without spaces, after writing out their abbreviations."""
    return "".join(FULL_FORMS.get(word, word) for word in words).replace(" ", "")


def _character_range(words: Sequence[Word], part: slice) -> tuple[int, int]:
    """Returns the start and end position of `words[part]`. They are equal if it is empty."""
    if part.stop > part.start:
        return words[part.start][1], words[part.stop - 1][2]
    end = words[part.start - 1][2] if part.start else 0
    return end, end
