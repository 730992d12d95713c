"""Finds what a speaker takes back within a number or a spelling, as in `five, sorry, nine`.

A *cue* is the `sorry`. A *run* is the letters and digits just before it, or just after it. What was
taken back is decided from the text alone, and never from the value that is looked for, so a text
has only one reading. It is decided on the characters, because a recogniser groups them as it likes.
"""

import re
from collections.abc import Iterable, Iterator

from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.locales.en.vocabulary import word_set
from mmtau.fields.text.boundaries import counts_something, is_spelled_letter
from mmtau.fields.text.spelling import MOST_TOKENS_IN_A_CODE, letter
from mmtau.fields.text.tokenizer import tokenize_without_fillers
from mmtau.fields.text.tokens import Found, Pause, Token, Tokens

_ONE_CUE = r"(?:no[, ]+)?(?:sorry|oops|excuse me|I meant?|no[, ]+wait)"
_CUE = re.compile(rf"\b{_ONE_CUE}(?:[,. ]+{_ONE_CUE})?\b", re.IGNORECASE)
# Between two whole values, more words show that the second replaces the first.
_CUE_BETWEEN_VALUES = re.compile(
    rf"\b(?:{_CUE.pattern}|no,|actually,|make that|or rather)(?:[, ]+(?:it|that)(?:['’]s| is))?",
    re.IGNORECASE,
)
# With fewer digits, a number is more likely an amount: "150, sorry, 90" is not 1590.
_FEWEST_DIGITS_OF_AN_IDENTIFIER = 5
# This many digits after the cue are a whole value, such as a phone number.
_DIGITS_OF_A_WHOLE_VALUE = 10
# The fewest characters that show a speaker to have gone back: "one two four, sorry, one two three".
_FEWEST_CHARACTERS_SAID_AGAIN = 3
# Before these, a number starts a new sentence: "19122. Sorry, two are missing."
_PROSE = word_set("is are was were has have of or more other last sec second")


def has_cue(text: str) -> bool:
    return _CUE_BETWEEN_VALUES.search(text) is not None


def retracted_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each slip with its cue, such as `five, sorry, `."""
    cues = list(_CUE.finditer(text))
    if not cues:
        return
    tokens = tokenize_without_fillers(text)
    ending_by = 0  # the number of tokens that end before the cue
    for cue in cues:
        while tokens[ending_by].kind != "edge" and tokens[ending_by].end <= cue.start():
            ending_by += 1
        after = _first_from(tokens, ending_by, cue.end())
        is_one_line = "\n" not in text[tokens[ending_by - 1].end : tokens[after].start]
        if is_one_line and (count := _characters_retracted(tokens, ending_by - 1, after)):
            start = _start_of_last(tokens, ending_by - 1, count)
            yield start, _end_of_deletion(text, start, tokens[after])


def without_replaced(
    candidates: Iterable[Found], all_found: Iterable[Found], text: str, *, by_any_number: bool
) -> Iterable[Found]:
    """Leaves out the candidates that are replaced as a whole, like the $15 of `$15, sorry, $50`.

    `all_found` are all the values of their kind in the text. With `by_any_number`, a bare number
    replaces a value too, as in `fifteen dollars, sorry, fifty`.
    """
    tokens = tokenize_without_fillers(text)
    starts_of_values = {found.first for found in all_found}
    for found in candidates:
        if _after_cue(_CUE_BETWEEN_VALUES, found, tokens, text) in starts_of_values:
            continue
        first = _after_cue(_CUE, found, tokens, text)
        if not (by_any_number and first and _is_bare_number(tokens, first)):
            yield found


def _is_bare_number(tokens: Tokens, at: int) -> bool:
    return tokens[at].kind in ("number", "ordinal") and not _starts_new_sentence(tokens, at, 1)


def _after_cue(pattern: re.Pattern[str], found: Found, tokens: Tokens, text: str) -> int | None:
    """The index of the token after a cue that follows the value in its sentence, if any does."""
    cue = pattern.match(text, tokens[found.stop].start)
    if cue is None:
        return None
    first = _first_from(tokens, found.stop, cue.end())
    is_one_sentence = max(tokens[found.stop].pause, tokens[first].pause) <= Pause.COMMA
    return first if is_one_sentence else None


def _first_from(tokens: Tokens, at: int, position: int) -> int:
    """Returns the index of the first token from `at` on that starts at or after the position."""
    while tokens[at].kind != "edge" and tokens[at].start < position:
        at += 1
    return at


def _characters_retracted(tokens: Tokens, last: int, first: int) -> int:
    """How many characters are taken back by a cue between the tokens at `last` and `first`."""
    before, after = _run(tokens, last, step=-1), _run(tokens, first, step=1)
    if not before or not after or _starts_new_sentence(tokens, first, len(after)):
        return 0
    old = "".join(_characters(tokens[at]) for at in reversed(before))
    new = "".join(_characters(tokens[at]) for at in after)
    if tokens[before[-1] - 1].text in BY_SIGN:
        return 0
    if count := _characters_said_again(old, new):
        return count
    if old[-1].isdecimal() != new[0].isdecimal():
        return 0
    if len(old) in (1, len(new)) or (new.isdecimal() and len(new) >= _DIGITS_OF_A_WHOLE_VALUE):
        return len(old)
    repaired = old[:-1] + new
    is_short_number = repaired.isdecimal() and len(repaired) < _FEWEST_DIGITS_OF_AN_IDENTIFIER
    if is_short_number and tokens[before[-1] - 1].text != "underscore":
        return 0
    return 1


def _characters_said_again(old: str, new: str) -> int:
    """The length of the longest end of `old` that `new` starts with, but for one character."""
    for count in range(min(len(old), len(new)), _FEWEST_CHARACTERS_SAID_AGAIN - 1, -1):
        if sum(a != b for a, b in zip(old[-count:], new, strict=False)) <= 1:
            return count
    return 0


def _starts_new_sentence(tokens: Tokens, first: int, length: int) -> bool:
    """Whether the run after a cue is prose, as in `sorry, 2 items` and `sorry, I, uh, forgot`."""
    last = first + length - 1
    if length == 1 and tokens[first].raw == "I":
        return True
    if tokens[last].kind != "number" or tokens[last + 1].text in ("at", "dot", "underscore"):
        return False
    after = tokens[last + 1]
    goes_on = after.pause == Pause.SPACE and (after.text in _PROSE or after.kind == "ordinal")
    is_short = sum(len(token.text) for token in tokens[first : last + 1]) <= 2
    return counts_something(tokens, last) or (goes_on and is_short)


def _run(tokens: Tokens, at: int, step: int) -> list[int]:
    """Returns the indexes of the letters and digits from `at` on, going in the step's direction."""
    run: list[int] = []
    while len(run) < MOST_TOKENS_IN_A_CODE and _characters(tokens[at]):
        if tokens[at].raw in ("I", "a") and not is_spelled_letter(tokens, at, step):
            break
        run.append(at)
        if tokens[max(at, at + step)].pause == Pause.BREAK:
            break
        at += step
    return run


def _characters(token: Token) -> str:
    """The letters or digits that a token spells. A recogniser may join letters into capitals."""
    if token.kind == "number" or token.is_spelled:
        return token.text
    is_capitals = token.raw.isalpha() and token.raw.isupper() and token.text not in ("id", "ok")
    return letter(token) or (token.text if is_capitals else "")


def _start_of_last(tokens: Tokens, last: int, count: int) -> int:
    """Returns where the last `count` characters start. A word such as `forty` goes as a whole."""
    while count > len(_characters(tokens[last])):
        count -= len(_characters(tokens[last]))
        last -= 1
    token = tokens[last]
    return token.end - count if token.raw.lower() == _characters(token) else token.start


def _end_of_deletion(text: str, start: int, repair: Token) -> int:
    """Returns where the repair starts, or the space before it if two words would be joined."""
    is_word = repair.raw.lower() != _characters(repair)
    return repair.start - 1 if is_word and text[start - 1 : start].isalnum() else repair.start
