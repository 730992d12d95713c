"""Values that are a string of characters, however these were grouped or spelled out."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from mmtau.fields.cues import ROOMS
from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.tokens import Found, Pause, Token, Tokens
from mmtau.fields.vocabulary import (
    FUNCTION_WORDS,
    LETTER_NAMES,
    SEPARATORS,
    SPELLING_ALPHABET,
)

Readings = Callable[[Tokens, int], set[str]]

LONGEST = 64
"""The most tokens in a code, or on one side of an email's `at`."""
_WHOLE_IDENTIFIER = 5
"""So many characters, set off by a pause, are a value of their own rather than stray digits."""


def letter(token: Token) -> str:
    """The letter that the token is, or names in a spelling alphabet; else empty."""
    single = len(token.text) == 1 and token.text.isalpha()
    return token.text[0] if single or token.text in SPELLING_ALPHABET else ""


def reading(token: Token) -> str:
    """The characters that the token stands for where a value is being spelled."""
    return letter(token) or LETTER_NAMES.get(token.text, token.text)


def readings(tokens: Tokens, at: int) -> set[str]:
    """All the strings of characters that a token may stand for."""
    token = tokens[at]
    possible = {token.text, reading(token)}
    if token.raw.endswith(("'s", "’s")):
        possible.add(token.text[:-1])
    return possible


def occurrences(target: str, tokens: Tokens, read: Readings = readings) -> Iterator[Found]:
    """Every stretch of whole tokens that reads as the target, whatever surrounds it."""
    initial = target[:1]
    for first, token in enumerate(tokens):
        if token.text[:1] == initial or LETTER_NAMES.get(token.text) == initial:
            stop = _read(target, tokens, first, read)
            if stop:
                yield Found(target, first, stop)


def _read(target: str, tokens: Tokens, first: int, read: Readings) -> int | None:
    reached, at = {0}, first
    while reached and tokens[at].kind != "edge":
        token = tokens[at]
        if at > first and token.pause == Pause.BREAK:
            break
        possible = read(tokens, at)
        if token.text in SEPARATORS and at > first:
            possible.add("")
        reached = {n + len(r) for n in reached for r in possible if target.startswith(r, n)}
        at += 1
        if len(target) in reached:
            return at
    return None


def stands_alone(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether a stretch is a whole value, and not the start, middle or end of a longer one."""
    last = tokens[stop - 1]
    is_decimal = stop - first == 2 and last.gap == "." and len(last.text) <= 2
    if is_decimal and tokens[first].kind == last.kind == "number":
        return False
    return not runs_on(tokens, first, stop) and not runs_on(tokens, first, stop, step=-1)


def is_whole_address(tokens: Tokens, first: int, stop: int) -> bool:
    """Only the numbers at its ends can run on: other commas say nothing of their grouping."""
    stretch = range(first, stop)
    return not _number_runs_on(tokens, stretch, -1) and not _number_runs_on(
        tokens, stretch[::-1], 1
    )


def _number_runs_on(tokens: Tokens, inwards: range, step: int) -> bool:
    digits = sorted(takewhile(lambda at: tokens[at].kind == "number", inwards))
    if not digits:
        return False
    at = inwards[0] + step
    neighbour, joint = tokens[at], _joint(tokens, at, step)
    if neighbour.kind != "number":
        return bool(letter(neighbour)) and not joint.gap
    inner = max([Pause.SPACE, *(tokens[digit].pause for digit in digits[1:])])
    # "The new one, 943 Maple Drive" has no stray digit, and "1, 943 Maple Drive" has.
    doubted = joint.pause == Pause.COMMA and not neighbour.in_words
    return (joint.pause <= inner or doubted) and not _is_other_number(tokens, at, step, inner, True)


def runs_on(tokens: Tokens, first: int, stop: int, step: int = 1) -> bool:
    """Whether the token after a stretch, or with a step of -1 the one before, continues it."""
    at = stop if step > 0 else first - 1
    inner = max((token.pause for token in tokens[first + 1 : stop]), default=Pause.NONE)
    neighbour, joint = tokens[at], _joint(tokens, at, step)
    if neighbour.kind in ("edge", "ordinal") or joint.pause == Pause.BREAK:
        return False
    if neighbour.kind == "number":
        characters = "".join(token.text for token in tokens[first:stop])
        is_whole = len(characters) >= _WHOLE_IDENTIFIER or not characters.isdecimal()
        return not _is_other_number(tokens, at, step, inner, is_whole)
    if neighbour.text in BY_SIGN:
        return step < 0
    if neighbour.text == "underscore":
        return True
    if neighbour.text in ("dash", "hyphen", "point"):
        return tokens[at + step].kind == "number"
    if joint.pause == Pause.NONE and joint.gap in ("", "-") and neighbour.raw.isalpha():
        return not joint.gap or neighbour.raw.isupper() or len(neighbour.text) == 1
    return joint.pause <= inner and is_spelled(tokens, at, step)


def _joint(tokens: Tokens, at: int, step: int) -> Token:
    """The token whose gap lies between `at` and the token from which it was reached."""
    return tokens[at if step > 0 else at + 1]


def is_spelled(tokens: Tokens, at: int, step: int) -> bool:
    """Whether the token is a letter that is being spelled, which `I` and `a` often aren't."""
    token, after = tokens[at], tokens[at + 1]
    if token.text not in ("i", "a"):
        return len(token.text) == 1 and token.text.isalpha()
    if step < 0:
        return token.raw != "a"
    return after.kind != "word" or after.pause != Pause.SPACE or len(after.text) == 1


def _is_other_number(tokens: Tokens, at: int, step: int, inner: Pause, is_whole: bool) -> bool:
    pause = _joint(tokens, at, step).pause
    if pause <= inner:
        return False
    if step > 0 and (tokens[at + 1].gap == ":" or (pause > Pause.SPACE and counts(tokens, at))):
        return True
    flank = 0
    while tokens[at].kind == "number" or letter(tokens[at]) or not _joint(tokens, at, step).gap:
        flank += 0 if tokens[at].text == "plus" else len(reading(tokens[at]))
        at += step
        if flank >= _WHOLE_IDENTIFIER or _joint(tokens, at, step).pause > pause:
            break
    # A year after its day, or a suite's number, is complete as it is.
    labelled = (flank == 4 and tokens[at].kind == "ordinal") or tokens[at].text in ROOMS
    return is_whole and (flank >= _WHOLE_IDENTIFIER or (labelled and step < 0))


def counts(tokens: Tokens, at: int) -> bool:
    """Whether the number leads a phrase of its own, as in `2 items` or `one more thing`."""
    after = tokens[at + 1]
    is_word = after.kind == "word" and after.pause == Pause.SPACE and len(after.text) > 1
    return is_word and after.text not in FUNCTION_WORDS


def spelled_before(tokens: Tokens, stop: int) -> tuple[str, int]:
    """The user name that ends at `stop`, and its first token.

    Between two separators there are any letters and digits, but only one word that stands apart.
    """
    pieces: list[str] = []
    at, has_letters = stop - 1, False
    while at >= 0 and stop - at < LONGEST and tokens[at + 1].pause < Pause.BREAK:
        token, after = tokens[at], tokens[at + 1]
        piece = _mark(tokens, at) or _piece(tokens, at)
        # Recognisers join spelled letters into capitals: "ME. I underscore".
        is_letters = token.raw.isupper() and token.text != "id" and not is_plain_word(after)
        is_word = len(piece) > 1 and token.kind == "word" and not (is_letters or token.is_spelled)
        apart = after.pause > Pause.NONE
        if apart and is_word and (has_letters or token.text in FUNCTION_WORDS):
            break
        parted = after.pause > (Pause.COMMA if letter(after) else Pause.SPACE)
        ends_code = token.kind == "number" or (tokens[at - 1].kind == "number" and not token.gap)
        if ends_code and has_letters and parted:
            break
        if (after.gap == "." and not _is_initial(tokens, at)) or is_hyphenated(tokens, at + 1):
            pieces.append(after.gap)
        pieces.append(piece)
        has_letters = piece[0].isalpha() or (has_letters and not _mark(tokens, at))
        at -= 1
    return re.sub(r"\.+", ".", "".join(reversed(pieces))), at + 1


def is_plain_word(token: Token) -> bool:
    return token.kind == "word" and token.raw[1:].islower() and token.text not in SEPARATORS


def _mark(tokens: Tokens, at: int) -> str:
    """The punctuation that the token names, if any. The `point` of `at this point` names none."""
    if tokens[at].text == "point" and at > 0 and tokens[at - 1].text not in FUNCTION_WORDS:
        return "."
    return SEPARATORS.get(tokens[at].text, "")


def _piece(tokens: Tokens, at: int) -> str:
    """Mike is a name when alone, and a letter among others of his alphabet."""
    among_letters = letter(tokens[at - 1]) or letter(tokens[at + 1])
    spelled = tokens[at].text in SPELLING_ALPHABET and among_letters
    if re.match(r"[^\W\d]['’]\w{3}", tokens[at].raw):
        return f"{tokens[at].text[0]}'{tokens[at].text[1:]}"  # O'Neil
    return tokens[at].text[0] if spelled else tokens[at].text


def _is_initial(tokens: Tokens, at: int) -> bool:
    """The stops of `M.I.A.` aren't dots."""
    return all(len(token.raw) == 1 and token.raw.isupper() for token in tokens[at : at + 2])


def is_hyphenated(tokens: Tokens, at: int) -> bool:
    """Whether a hyphen joins this word to the one before, as in `mary-jane` but not `M-I-A`."""
    if tokens[at].gap not in ("-", "‐", "‑"):
        return False
    pair = (tokens[at - 1], tokens[at])
    return all(is_plain_word(t) and t.text != "at" and not t.is_spelled for t in pair)
