"""Rewrites spelled letters as capitals: `eme, e, i` and `be de Barcelona` become `M, E, I` and `B`.

Some letters' names are also words, as `de` and `a` are. What stands beside one decides which it is.
Numbers must already be in digits.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from mmtau.fields.locales.conventions import conventions
from mmtau.fields.reading.glossary import glossary_of
from mmtau.fields.reading.rewritten import (
    WORD_END,
    WORD_START,
    Edit,
    Rewritten,
    any_of,
    compiled,
    key_of,
    without_accents,
)
from mmtau.fields.rewriting import Match

_SPELLING_GAPS = (", ", ",", "-", ". ", "; ", " ")
# How many pieces before a word are searched for a letter that shows it to be in a spelling.
_PIECES_OF_CONTEXT = 4


class _Piece(NamedTuple):
    """A word or a number.

    A `name` is surely a letter's name, and a `maybe` is also a word. A `lookalike` is a word that
    is written as a letter whose name is another, such as `y`.
    """

    kind: Literal["name", "maybe", "lookalike", "capital", "number", "sign", "word"]
    text: str
    start: int
    end: int
    gap: str
    """The characters between it and the piece before."""


_NOTHING = _Piece("word", "", 0, 0, "")


def with_capitals(text: Rewritten, language: str, keep: frozenset[str]) -> Rewritten:
    """Rewrites each letter that is said by its name. A word in `keep` is left."""
    text = _without_examples(text, language)
    letters = _letters(language)
    pieces = [*_pieces(text, language), _NOTHING, _NOTHING]
    edits: list[Edit] = []
    for at, piece in enumerate(pieces):
        is_ambiguous = piece.kind in ("maybe", "lookalike")
        is_letter = piece.kind == "name" or (is_ambiguous and _is_spelled(pieces, at))
        if is_letter and (piece.text not in keep or len(piece.text) == 1):
            edits.append((piece.start, piece.end, letters.get(piece.text, piece.text.upper())))
    return text.edited(edits)


@cache
def _letters(language: str) -> dict[str, str]:
    """Returns the capital, without its accent, that each name stands for."""
    letters: dict[str, str] = {}
    for letter, names in conventions(language).letters.items():
        letters |= dict.fromkeys(map(key_of, names), without_accents(letter))
    return letters


def _without_examples(text: Rewritten, language: str) -> Rewritten:
    """Rewrites `be de Barcelona` as `B`, if the example starts with that letter or one like it."""
    letters, spelling = _letters(language), conventions(language).spelling

    def letter(match: Match) -> str | None:
        said = letters.get(key_of(match["letter"]), match["letter"].upper())
        example, initial = key_of(match["example"]), match["example"][0].upper()
        sounds_alike = any(said in group and initial in group for group in spelling.sound_alike)
        is_example = example not in letters and example not in glossary_of(language)
        return initial if is_example and (said == initial or sounds_alike) else None

    link = rf",? {any_of(spelling.before_example)}(?: |(?<='))"
    name = rf"{WORD_START}(?P<letter>{any_of(letters)}|[a-z])"
    return text.sub(rf"{name}{link}(?P<example>[a-z]{{3,}}){WORD_END}", letter)


def _pieces(read: Rewritten, language: str) -> Iterator[_Piece]:
    rules, text = conventions(language), read.plain
    # An accent can set a letter's name apart from a word.
    accented = {name for names in rules.letters.values() for name in names if not name.isascii()}
    also_words = set(map(key_of, rules.spelling.also_words))
    signs = any_of(name for sign in "._-+@'" for name in rules.signs[sign])
    names = any_of([*_letters(language), *also_words])
    pattern = rf"{WORD_START}(?:(?P<sign>{signs})|(?P<name>{names})){WORD_END}(?!')|\d+|\w+|@"
    end = 0
    for match in compiled(pattern).finditer(text):
        word, key = match[0], match[0].lower()
        piece = _Piece("word", key, *match.span(), gap=text[end : match.start()])
        end = match.end()
        if word.isdecimal():
            yield piece._replace(kind="number")
        elif len(word) == 1 and word.isupper():
            yield piece._replace(kind="capital")
        elif match["sign"] or word == "@":
            yield piece._replace(kind="sign")
        elif not match["name"] or word.isupper():  # "DE" is two letters.
            yield piece
        elif key not in _letters(language):
            yield piece._replace(kind="lookalike")
        elif key in also_words and read.text[piece.start : piece.end].lower() not in accented:
            yield piece._replace(kind="maybe")
        else:
            yield piece._replace(kind="name")


def _is_spelled(pieces: Sequence[_Piece], at: int) -> bool:
    """Whether a word such as `de` or `a` is a letter here."""
    before, piece, after = pieces[at - 1], pieces[at], pieces[at + 1]
    follows_character = before.kind != "word" and piece.gap in _SPELLING_GAPS
    if before.kind == "sign" and piece.gap == " " and len(piece.text) > 1:
        # "Punto de" ends a domain, unless more letters follow.
        return _is_spelled_without_pauses(pieces, at)
    if after.gap.strip(" ") or after is _NOTHING:
        # A pause follows, as in "dos, te, nueve". No preposition or conjunction ends a clause.
        return follows_character or (after.kind != "word" and after.gap in _SPELLING_GAPS)
    if piece.kind == "lookalike":
        return False
    if after.kind == "sign":
        return len(piece.text) == 1 or (follows_character and before.kind != "number")
    return _is_spelled_without_pauses(pieces, at)


def _is_spelled_without_pauses(pieces: Sequence[_Piece], at: int) -> bool:
    """Whether a word is a letter as in `a ene a` or `ka 2 te 9`, unlike in `de 5 a 7`."""
    before, piece, after, later = pieces[at - 1], *pieces[at : at + 3]
    is_joined = before.kind != "word" and piece.gap == " "
    if before.kind == "number" and (len(before.text) > 2 or not is_joined):
        return False
    if after.kind == "number":
        nearby = pieces[max(0, at - _PIECES_OF_CONTEXT) : at + _PIECES_OF_CONTEXT]
        is_among_characters = len(after.text) == 1 or before.kind in ("name", "maybe")
        return is_joined and is_among_characters and any(each.kind == "name" for each in nearby)
    # The "de" of "la reserva de erre, ka, 2" comes before a spelling that has pauses.
    starts_other_spelling = not is_joined and later.kind != "word" and later.gap == ", "
    if starts_other_spelling:
        return False
    if after.kind == "maybe":
        return (is_joined and before.kind != "number") or later.kind == "name"
    return after.kind == "name"
