"""Splits text into tokens that are the same however its numbers and letters were written.

*Fillers* are hesitations such as `um` and asides such as `let me see`. *Edge tokens* are empty
tokens that pad the end of the list (see `tokens.py`).
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import (
    CARDINALS,
    ORDINALS,
    SEPARATORS,
    SYMBOLS,
    SYMBOLS_BEFORE_NUMBERS,
)
from mmtau.fields.text.phrases import merge_phrases
from mmtau.fields.text.tokens import EDGE, EDGE_TOKENS, Pause, Token, Tokens, TokenType
from mmtau.fields.text.writing_systems import (
    ANY_COMBINING_MARK,
    plain_letters,
    with_uniform_combining_marks,
)

# Letters, with any accents or vowel signs among them.
_WORD = rf"[^\W\d_]++(?:{ANY_COMBINING_MARK}++[^\W\d_]*+)*+"
_SIGNS = "".join(SYMBOLS | BY_SIGN).replace("_", "")
# One token. The name of the group that matched gives its type.
_TOKEN = re.compile(
    rf"""
    # An ordinary English word. This is the common case, so it is tried first.
    (?P<plain>(?<!['’])[A-Za-z][a-z]*+(?=[ ,.?!])(?![ ]score\b))
    # Any other word: x-ray, under score, O'Neil or café, but not the s of 1990's.
    |(?P<word>[xX]-[rR]ay\b|[uU]nder[ -]score\b|(?!(?<=\d['’])s\b){_WORD}(?:['’]{_WORD})*+)
    # The number of a list item, at the start of a line: the 2 of "2. Restart".
    |(?P<item>(?:(?<=\n)|(?<=\n[ ][ ])|^(?=1[.)][ ].*\n))\d{{1,2}}(?=[.)][ ]))
    # An ordinal, such as 21st.
    |(?P<ordinal>(?<![^\W_])\d{{1,3}}(?:st|nd|rd|th)\b)
    |(?P<number>\d++)
    # An underscore within a word, a sign such as $ or @, or the ~, < or > before a number.
    |(?P<symbol>(?<=[^\W_])\\?_(?=[^\W_])|[{_SIGNS}]|(?<!\S)[~<>](?=[$€£]?\d))
    """,
    re.VERBOSE,
)
# Markdown symbols, quotes and invisible characters, which are ignored when a pause is measured.
_DECORATION = re.compile(r"[*_`'“”‘’\\\u200b-\u200d\ufeff]")
# Gaps that join the parts of one value, as in 555-123 or 1,286.
_JOINERS = {"", "-", "--", "‐", "‑", "–", ".", ",", "/", ":", ")", ")-"}
_NUMBER_WORDS = {*CARDINALS, *ORDINALS, "oh", "o"}
_HESITATION = "|".join(sorted(context_words.HESITATIONS))
_ASIDE = "|".join(context_words.ASIDES).replace("'", "['’]").replace(" ", "[ ]")
_PUNCTUATION_NAME = "|".join([*SEPARATORS, "at"])
# A hesitation or an aside. "Er" and "Um" are names too, so a capitalised one, or one beside "dot",
# needs a comma after it to be a filler.
_FILLER = re.compile(
    rf"""
    (?<![^\s…])
    (?:
        # A hesitation in lower case, unless it is part of a word or an email address.
        (?:{_HESITATION})(?![\w@'’]|[.-]\w|[ ](?:{_PUNCTUATION_NAME})\b)
        # "Um" or "let me see", with punctuation on both sides.
        |(?:^|(?<=[.,?!…][ ]))(?:{_HESITATION.title()}|(?i:{_ASIDE}))(?=,|…|\.\.\.)
    )
    # Between numerals, where a recogniser may write "202 Um 555" or "202-um-555".
    |(?:(?<=\d[ -])|(?<=\d[,.][ ]))[Uu][mh](?=[,.]?[ -]\d)
    """,
    re.VERBOSE,
)
_ANSWER_IN_SOUNDS = re.compile(r"\b(?:uh huh|uh uh|[mu]m hmm?)\b", re.IGNORECASE)


@lru_cache(maxsize=512)
def tokenize(text: str) -> Tokens:
    """Splits a text into tokens, followed by edge tokens. `Twenty five` is one token, `25`."""
    return merge_phrases(_scan(text), text)


@lru_cache(maxsize=512)
def tokenize_without_fillers(text: str) -> Tokens:
    """Like `tokenize`, but `202, um, 555` is two numbers with a comma between them."""
    in_filler: set[int] = set()  # positions of characters
    for filler in _FILLER.finditer(text):
        in_filler.update(range(*filler.span()))
    if not in_filler:
        return tokenize(text)
    kept: list[Token] = []
    longest_pause = None  # the longest pause before the fillers just skipped; None if none were
    for token in _scan(text):
        if token.kind != "edge" and token.start in in_filler:
            longest_pause = max(token.pause, longest_pause or Pause.SPACE)
        elif longest_pause is None or token.kind == "edge":
            kept.append(token)
        else:
            gap = text[kept[-1].end if kept else 0 : token.start]
            kept.append(token._replace(gap=gap, pause=max(longest_pause, token.pause)))
            longest_pause = None
    return merge_phrases(kept, text)


def hesitations(text: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each `um` or `uh`. The answers `uh huh` and `uh uh` are none."""
    for filler in _FILLER.finditer(text):
        start, end = filler.span()
        is_answer = _ANSWER_IN_SOUNDS.search(text, max(0, start - 3), end + 4)
        if filler[0].lower() in context_words.HESITATIONS and not is_answer:
            yield start, end


def tokens_without_edges(text: str) -> Tokens:
    """Returns a text's tokens without the edge tokens at the end."""
    return tokenize(text)[:-EDGE_TOKENS]


def may_have_digits(digits: str, text: str) -> bool:
    """Returns False if the text can't contain these digits, as numerals or as words.

    This quick check avoids tokenising most texts.
    """
    if all(digit in text for digit in digits):
        return True
    # Words of the Latin alphabet, and digits of any other.
    pieces = re.findall(r"[a-z]+|[^\D0-9]", text.lower())
    return not _NUMBER_WORDS.isdisjoint(pieces) or not "".join(pieces).isascii()


def _scan(text: str) -> list[Token]:
    """Makes a token of each word, number and symbol."""
    tokens = []
    end = 0
    # This loop takes most of the package's time, and tuple.__new__ is quicker than Token(...).
    new_tuple, space = tuple.__new__, Pause.SPACE
    for match in _TOKEN.finditer(with_uniform_combining_marks(text)):
        start, stop = match.span()
        gap, raw, end = text[end:start], text[start:stop], stop
        meaning = (raw.lower(), "word") if match.lastindex == 1 else _meaning(match.lastgroup, raw)
        pause = space if gap == " " else _pause(gap)
        tokens.append(new_tuple(Token, (*meaning, raw, start, end, gap, pause)))
    return tokens + [EDGE] * EDGE_TOKENS


@lru_cache(maxsize=2048)
def _meaning(group: str, raw: str) -> tuple[str, TokenType]:
    """Returns a token's standard text and its type, given the group of `_TOKEN` that matched."""
    if group == "symbol":
        return (SYMBOLS | SYMBOLS_BEFORE_NUMBERS).get(raw[-1], raw), "word"
    if group == "word":
        return plain_letters(raw) or raw, "word"
    digits = "".join(str(int(digit)) for digit in raw.rstrip("stndrh"))
    return digits, "number" if group == "number" else "ordinal"


@lru_cache(maxsize=256)
def _pause(gap: str) -> Pause:
    """Returns the pause that the spaces and punctuation between two tokens make."""
    gap = _DECORATION.sub("", gap)
    punctuation = gap.strip(" \t\xa0\u202f")
    if punctuation == gap and punctuation in _JOINERS:
        return Pause.NONE
    if punctuation in ("", ")") or gap == "- ":
        return Pause.SPACE
    if punctuation in (",", ".,", "-", "–", "—", "...", "…"):
        return Pause.COMMA
    return Pause.STOP if punctuation == "." else Pause.BREAK
