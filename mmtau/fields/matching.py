"""Finds and compares the values of a kind of field, given the kind's name."""

from collections.abc import Iterable
from functools import lru_cache

from mmtau.fields.kind import ParsedKind
from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.conventions import has_conventions
from mmtau.fields.reading import for_characters, for_measures, words_of
from mmtau.fields.reading.rewritten import Rewritten
from mmtau.fields.registry import kind_named, when_kinds_change
from mmtau.fields.text.disfluencies import Shortened, corrected
from mmtau.fields.text.self_corrections import has_cue, without_replaced
from mmtau.fields.text.tokenizer import may_have_digits, tokenize_without_fillers
from mmtau.fields.text.tokens import Found

Span = tuple[int, int]


def find(kind: str, text: str, *, language: str = ENGLISH) -> list[str]:
    """Returns the distinct values of a kind in a text, in order, written as tools take them."""
    text = _as_meant(kind, _read(kind, text, language).text).text
    all_found = _still_standing(kind, kind_named(kind).find(tokenize_without_fillers(text)), text)
    # `dict.fromkeys` drops duplicates and keeps the order.
    return list(dict.fromkeys(found.value for found in all_found))


@lru_cache(maxsize=1024)
def normalize(kind: str, value: str) -> str:
    """Returns a string that is the same for all ways of writing a value.

    A malformed value is not corrected or shortened. For example, a phone number with an extra digit
    keeps that digit, and so differs from the right number.
    """
    return kind_named(kind).normalize(value)


when_kinds_change(normalize.cache_clear)


def mentions(kind: str, value: str, text: str, *, language: str = ENGLISH) -> bool:
    """Whether the text contains exactly that value, however it is spelled or spoken."""
    value = _readable(kind, value, language)
    text = _read(kind, text, language, value).text
    digits = kind_named(kind).required_digits(normalize(kind, value))
    if not may_have_digits(digits, text):
        return False
    return any(_locate(kind, value, _as_meant(kind, text).text))


def spans(kind: str, value: str, text: str, *, language: str = ENGLISH) -> list[Span]:
    """Returns the (start, end) character positions of each mention of that value in the text."""
    value = _readable(kind, value, language)
    read = _read(kind, text, language, value)
    meant = _as_meant(kind, read.text)
    tokens = tokenize_without_fillers(meant.text)
    places = set()
    for found in _locate(kind, value, meant.text):
        place = meant.in_original(tokens[found.first].start, tokens[found.stop - 1].end)
        places.add(read.in_original(*place))
    return sorted(places)


def is_exactly(kind: str, text: str, *, language: str = ENGLISH) -> bool:
    """Whether the text is one value of that kind and nothing else."""
    read = _read(kind, text, language)
    tokens = tokenize_without_fillers(read.text)
    for found in kind_named(kind).find(tokens):
        # Several tokens may come from the same words, as "at 15:00" does from "las tres".
        starts_text = read.starts[tokens[found.first].start] == read.starts[tokens[0].start]
        if starts_text and tokens[found.stop].kind == "edge":  # the end of the text
            return True
    return False


def _read(kind: str, text: str, language: str, value: str = "") -> Rewritten:
    """Rewrites a text in the parsers' notation, but for the words of the value that is wanted."""
    if not has_conventions(language):
        return Rewritten.unchanged(text)
    its_kind = kind_named(kind)
    if isinstance(its_kind, ParsedKind) and not its_kind.is_read_out:
        return for_measures(text, language)
    return for_characters(text, language, its_kind.own_words | words_of(value))


def _readable(kind: str, value: str, language: str) -> str:
    """Rewrites a value such as `15 de mayo`, which means nothing in English. Others are left."""
    its_kind = kind_named(kind)
    if has_conventions(language) and isinstance(its_kind, ParsedKind) and not its_kind.parse(value):
        return _read(kind, value, language).text
    return value


def _as_meant(kind: str, text: str) -> Shortened:
    """Returns the text after the speaker's own corrections, if they apply to this kind."""
    if kind_named(kind).is_read_out:
        return corrected(text)
    return Shortened.whole(text)


def _locate(kind: str, value: str, text: str) -> Iterable[Found]:
    normal_form = normalize(kind, value)
    if not normal_form:
        return ()
    located = kind_named(kind).locate(value, normal_form, tokenize_without_fillers(text))
    return _still_standing(kind, located, text)


def _still_standing(kind: str, candidates: Iterable[Found], text: str) -> Iterable[Found]:
    """Leaves out the values that the speaker replaced with another at once."""
    if not has_cue(text):
        return candidates
    its_kind = kind_named(kind)
    all_found = its_kind.find(tokenize_without_fillers(text))
    return without_replaced(candidates, all_found, text, by_any_number=not its_kind.is_read_out)
