"""Text as tokens that no longer depend on how numbers and letters were written down."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from mmtau.fields import cues
from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.scripts import ANY_MARK, plain_letters, with_uniform_marks
from mmtau.fields.vocabulary import (
    CARDINALS,
    FUNCTION_WORDS,
    LETTER_NAMES,
    ORDINALS,
    SEPARATORS,
    SPELLING_ALPHABET,
    SYMBOLS,
    SYMBOLS_BEFORE_NUMBERS,
    TWO_WORD_MARKS,
)

_Kind = Literal["word", "number", "ordinal", "edge"]


class Pause(IntEnum):
    """How firmly the text between two tokens parts them."""

    NONE = 0
    """As in `555-123`, `1,286` or `W237`."""
    SPACE = 1
    COMMA = 2
    STOP = 3
    BREAK = 4
    """No value continues across it."""


class Token(NamedTuple):
    """A word in lower case without accents, or a number in digits, and where it stands."""

    text: str
    kind: _Kind
    raw: str
    start: int
    end: int
    gap: str
    """What stands between it and the token before."""
    pause: Pause

    @property
    def in_words(self) -> bool:
        return self.kind == "number" and not self.raw[0].isdecimal()

    @property
    def is_spelled(self) -> bool:
        """Whether it stands for letters said as `double n` or `P for Peter`."""
        return self.kind == "word" and " " in self.raw and len(set(self.text)) == 1

    def is_number(self, gap: str) -> bool:
        """Whether it is a number, with just that before it."""
        return self.kind == "number" and self.gap == gap

    def within(self, low: int, high: int) -> bool:
        """Whether it is one or two digits, in that range."""
        return self.text.isdecimal() and len(self.text) <= 2 and low <= int(self.text) <= high


class Found(NamedTuple):
    """A value, and the tokens from `first` up to `stop` that carry it."""

    value: str
    first: int
    stop: int


Tokens = Sequence[Token]

_EDGE = Token("", "edge", "", 0, 0, "", Pause.BREAK)
_LOOKAHEAD = 4
_WORD = rf"[^\W\d_]++(?:{ANY_MARK}++[^\W\d_]*+)*+"
_SIGNS = "".join(SYMBOLS | BY_SIGN).replace("_", "")
_TOKEN = re.compile(
    rf"""(?P<plain>(?<!['’])[A-Za-z][a-z]*+(?=[ ,.?!])(?![ ]score\b))
    |(?P<word>[xX]-[rR]ay\b|[uU]nder[ -]score\b|(?!(?<=\d['’])s\b){_WORD}(?:['’]{_WORD})*+)
    |(?P<item>(?:(?<=\n)|(?<=\n[ ][ ])|^(?=1[.)][ ].*\n))\d{{1,2}}(?=[.)][ ]))
    |(?P<ordinal>(?<![^\W_])\d{{1,3}}(?:st|nd|rd|th)\b)
    |(?P<number>\d++)
    |(?P<symbol>(?<=[^\W_])\\?_(?=[^\W_])|[{_SIGNS}]|(?<!\S)[~<>](?=[$€£]?\d))""",
    re.VERBOSE,
)
_DECORATION = re.compile(r"[*_`'“”‘’\\\u200b-\u200d\ufeff]")
_JOINERS = {"", "-", "--", "‐", "‑", "–", ".", ",", "/", ":", ")", ")-"}
_REPEATS = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4}
_NUMBER_WORDS = {*CARDINALS, *ORDINALS, "oh", "o"}
_FOLDS = {*_NUMBER_WORDS, *_REPEATS, "as", "for", "like", *(first for first, _ in TWO_WORD_MARKS)}
_HESITATION = "|".join(sorted(cues.HESITATIONS))
_ASIDE = "|".join(cues.ASIDES).replace("'", "['’]").replace(" ", "[ ]")
_MARK = "|".join([*SEPARATORS, "at"])
# "Er" and "Um" are names too: a capitalised one, or one beside "dot", needs a comma to be a filler.
_FILLER = re.compile(
    rf"""(?<![^\s…])(?:(?:{_HESITATION})(?![\w@'’]|[.-]\w|[ ](?:{_MARK})\b)
    |(?:^|(?<=[.,?!…][ ]))(?:{_HESITATION.title()}|(?i:{_ASIDE}))(?=,|…|\.\.\.))""",
    re.VERBOSE,
)


@lru_cache(maxsize=512)
def tokenize(text: str) -> Tokens:
    """Ends in edge tokens, so that looking a little past either end needs no check."""
    return _fold_phrases(_scan(text), text)


@lru_cache(maxsize=512)
def tokenize_without_fillers(text: str) -> Tokens:
    """Like `tokenize`, but `202, um, 555` is two numbers with a comma between them."""
    in_filler = {at for filler in _FILLER.finditer(text) for at in range(*filler.span())}
    if not in_filler:
        return tokenize(text)
    kept: list[Token] = []
    longest_pause = None
    for token in _scan(text):
        if token.kind != "edge" and token.start in in_filler:
            longest_pause = max(token.pause, longest_pause or Pause.SPACE)
        elif longest_pause is None or token.kind == "edge":
            kept.append(token)
        else:
            gap = text[kept[-1].end if kept else 0 : token.start]
            kept.append(token._replace(gap=gap, pause=max(longest_pause, token.pause)))
            longest_pause = None
    return _fold_phrases(kept, text)


def _fold_phrases(tokens: list[Token], text: str) -> Tokens:
    """Makes one token of each phrase such as `twenty five`, `double n` or `M as in Mike`."""
    folded: list[Token] = []
    done = 0
    for at in [at for at, token in enumerate(tokens) if token.text in _FOLDS]:
        if at >= done and _is_free(tokens, at):
            folded += tokens[done:at]
            done = _fold(tokens, at, folded, text)
    return (*folded, *tokens[done:])


def may_have_digits(digits: str, text: str) -> bool:
    """A cheap test that spares most texts from being tokenised."""
    if all(digit in text for digit in digits):
        return True
    # Words of the Latin alphabet, and digits of any other.
    pieces = re.findall(r"[a-z]+|[^\D0-9]", text.lower())
    return not _NUMBER_WORDS.isdisjoint(pieces) or not "".join(pieces).isascii()


def content(text: str) -> Tokens:
    """The tokens without the edges."""
    return tokenize(text)[:-_LOOKAHEAD]


def _scan(text: str) -> list[Token]:
    tokens = []
    end = 0
    # This loop is most of the package's time; Token(...) would add a Python call to each round.
    make, space = tuple.__new__, Pause.SPACE
    for match in _TOKEN.finditer(with_uniform_marks(text)):
        start, stop = match.span()
        gap, raw, end = text[end:start], text[start:stop], stop
        meaning = (raw.lower(), "word") if match.lastindex == 1 else _meaning(match.lastgroup, raw)
        pause = space if gap == " " else _pause(gap)
        tokens.append(make(Token, (*meaning, raw, start, end, gap, pause)))
    return tokens + [_EDGE] * _LOOKAHEAD


@lru_cache(maxsize=2048)
def _meaning(group: str, raw: str) -> tuple[str, _Kind]:
    if group == "symbol":
        return (SYMBOLS | SYMBOLS_BEFORE_NUMBERS).get(raw[-1], raw), "word"
    if group == "word":
        return plain_letters(raw) or raw, "word"
    digits = "".join(str(int(digit)) for digit in raw.rstrip("stndrh"))
    return digits, "number" if group == "number" else "ordinal"


@lru_cache(maxsize=256)
def _pause(gap: str) -> Pause:
    gap = _DECORATION.sub("", gap)
    marks = gap.strip(" \t\xa0\u202f")
    if marks == gap and marks in _JOINERS:
        return Pause.NONE
    if marks in ("", ")") or gap == "- ":
        return Pause.SPACE
    if marks in (",", ".,", "-", "–", "—", "...", "…"):
        return Pause.COMMA
    return Pause.STOP if marks == "." else Pause.BREAK


def _is_free(tokens: Tokens, at: int) -> bool:
    """The `SIX` of `A2SIX9` is three letters."""
    before, after = tokens[at - 1], tokens[at + 1]
    glued_on = before.kind != "edge" and not tokens[at].gap and before.raw not in BY_SIGN
    return not glued_on and (after.kind == "edge" or bool(after.gap) or after.raw == "%")


def _fold(tokens: Tokens, at: int, folded: list[Token], text: str) -> int:
    """Adds to `folded` what the phrase at `at` stands for, and returns where it stops."""
    token, after = tokens[at], tokens[at + 1]
    before = folded[-1] if folded else _EDGE

    def merged(first: Token, stop: int, value: str, kind: _Kind) -> Token:
        end = tokens[stop - 1].end
        return first._replace(text=value, kind=kind, raw=text[first.start : end], end=end)

    is_scale = CARDINALS.get(token.text, 0) >= 100
    is_rate = (before.text, token.text) == ("per", "second")
    is_unit = is_rate or (is_scale and before.kind == "number")
    if (token.text in CARDINALS or token.text in ORDINALS) and not is_unit:
        value, stop = _number_words(tokens, at)
        if is_scale and before.text == "a":
            token = folded.pop()
        kind: _Kind = "ordinal" if tokens[stop - 1].text in ORDINALS else "number"
        folded.append(merged(token, stop, str(value), kind))
        return stop
    if token.text in _REPEATS and after.pause <= Pause.SPACE and (said := _repeated(token, after)):
        folded.append(merged(token, at + 2, said, "number" if said.isdecimal() else "word"))
        return at + 2
    if after.gap == " " and (mark := TWO_WORD_MARKS.get((token.text, after.text))):
        folded.append(merged(token, at + 2, mark, "word"))
        return at + 2
    if example := _example(tokens, at, before):
        folded[-1] = merged(before, example + 1, tokens[example].text[0], "word")
        return example + 1
    folded.append(
        token._replace(text="0", kind="number") if _is_zero(tokens, at, before) else token
    )
    return at + 1


def _number_words(tokens: Tokens, at: int) -> tuple[int, int]:
    """The value of the longest well-formed number in words at `at`, and where it stops."""
    total = group = 0
    room = ceiling = 10**15
    stop = ahead = at
    while (value := CARDINALS.get(word := tokens[ahead].text, ORDINALS.get(word))) is not None:
        if value < 100:
            if stop > at and not _continues(tokens, ahead, value, room):
                break
            group += value
            room = 10 if value >= 20 else 0
        elif value == 100 and group < 100 and (group or stop == at):
            group, room = (group or 1) * 100, 100
        elif 100 < value < ceiling and (group or stop == at):
            total, group, room, ceiling = total + (group or 1) * value, 0, 1000, value
        else:
            break
        stop = ahead = ahead + 1
        if word in ORDINALS:
            break
        if value >= 100 and tokens[ahead].text == "and":
            ahead += 1
        # "One thousand, two hundred" is one number, but "twenty, five" is two.
        if tokens[ahead].pause > (Pause.COMMA if value > 100 else Pause.SPACE):
            break
    return total + group, stop


def _continues(tokens: Tokens, at: int, value: int, room: int) -> bool:
    """Whether a word below a hundred belongs to the number before it."""
    after = tokens[at + 1]
    following = CARDINALS.get(after.text, 100) if after.pause <= Pause.SPACE else 100
    # "Eight hundred five five five" is 800 555.
    starts_digits = room >= 100 and value < 10 and following < 10
    after_thousands = tokens[at - 1].text == "thousand" and tokens[at].pause == Pause.COMMA
    parted = after_thousands and after.text != "hundred"
    return 0 < value < room and not starts_digits and not parted


def _repeated(repeat: Token, token: Token) -> str:
    if repeat.text == "double" and token.text in ("u", "you"):
        return "w"
    is_letter_name = token.text in LETTER_NAMES and token.text not in FUNCTION_WORDS
    word = LETTER_NAMES[token.text] if is_letter_name else token.text
    character = "0" if word == "oh" else str(CARDINALS.get(word, word))
    return character * _REPEATS[repeat.text] if len(character) == 1 and character.isalnum() else ""


def _example(tokens: Tokens, at: int, letter: Token) -> int | None:
    """Where the `Mike` of `M as in Mike` is. It is surer than the letter, which it replaces."""
    if letter.kind != "word" or len(LETTER_NAMES.get(letter.text, letter.text)) != 1:
        return None
    link, after = tokens[at].text, tokens[at + 1]
    if link == "as" and after.text == "in" and tokens[at + 2].kind == "word":
        sure = len(letter.text) == 1 or tokens[at + 2].text[0] == LETTER_NAMES[letter.text]
        return at + 2 if sure else None
    example = at + 1 + (link == "like" and after.text == "in")
    if link not in ("for", "like", "as") or tokens[example].text[:1] != letter.text:
        return None
    if tokens[example].text in SPELLING_ALPHABET:
        return example
    is_prose = (letter.text, link) == ("i", "like") or tokens[example].text in FUNCTION_WORDS
    is_in_code = letter.start > 0 and not letter.gap
    return None if is_prose or is_in_code or not _ends_example(tokens[example + 1]) else example


def _ends_example(after: Token) -> bool:
    """Whether the spelling goes on or stops here, unlike in `seat A for Anna Lee`."""
    if after.pause > Pause.SPACE or after.kind != "word" or len(after.text) == 1:
        return True
    return after.text in SEPARATORS or after.text in CARDINALS or after.text in ("at", *_REPEATS)


def _is_zero(tokens: Tokens, at: int, before: Token) -> bool:
    """`Oh` among digits. A capital O may be the letter, as in `B five O D`."""
    if tokens[at].text != "oh" and tokens[at].raw != "o":
        return False
    after = tokens[at + 1]
    digit_after = after.kind == "number" or CARDINALS.get(after.text, 10) < 10 or after.text == "oh"
    behind = tokens[at].pause if before.kind == "number" else Pause.BREAK
    ahead = after.pause if digit_after else Pause.BREAK
    if tokens[at].raw == "o":
        return max(behind, ahead) <= Pause.SPACE
    state = tokens[at].raw == "OH" and before.kind != "number"
    return not state and (min(behind, ahead) <= Pause.SPACE or max(behind, ahead) <= Pause.COMMA)
