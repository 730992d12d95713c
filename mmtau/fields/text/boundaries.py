"""Decides whether a run of tokens is a whole value, or only a part of a longer one.

A *run* is `tokens[first:stop]`. For example, `555-123-2002` is whole in `555-123-2002, 2 lines`,
but not in `555-123-2002, 5`, where the 5 may be an extra digit.

A `step` of 1 looks at what follows the run, and a `step` of -1 at what comes before it.
"""

from itertools import takewhile

from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, SPELLING_ALPHABET, SPELLING_ONLY
from mmtau.fields.text.spelling import letter, spelled_reading
from mmtau.fields.text.tokens import Pause, Token, Tokens

# A neighbour with at least this many characters is a separate value, and not extra digits.
_WHOLE_IDENTIFIER = 5


def stands_alone(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether a run is a whole value, and not the start, middle or end of a longer one."""
    last = tokens[stop - 1]
    is_decimal = stop - first == 2 and last.gap == "." and len(last.text) <= 2
    if is_decimal and tokens[first].kind == last.kind == "number":
        return False
    return not runs_on(tokens, first, stop) and not runs_on(tokens, first, stop, step=-1)


def runs_on(tokens: Tokens, first: int, stop: int, step: int = 1) -> bool:
    """Whether the token beside a run continues it."""
    at = stop if step > 0 else first - 1
    inner_pause = max((token.pause for token in tokens[first + 1 : stop]), default=Pause.NONE)
    neighbour, link = tokens[at], _token_with_gap(tokens, at, step)
    if neighbour.kind in ("edge", "ordinal") or link.pause == Pause.BREAK:
        return False
    if neighbour.kind == "number":
        characters = "".join(token.text for token in tokens[first:stop])
        is_whole = len(characters) >= _WHOLE_IDENTIFIER or not characters.isdecimal()
        return not _is_other_number(tokens, at, step, inner_pause, is_whole)
    if neighbour.text in BY_SIGN:
        return step < 0
    if neighbour.text == "underscore":
        return True
    if neighbour.text in ("dash", "hyphen", "point"):
        return tokens[at + step].kind == "number"
    if link.pause == Pause.NONE and link.gap in ("", "-") and neighbour.raw.isalpha():
        return not link.gap or neighbour.raw.isupper() or len(neighbour.text) == 1
    if link.pause > inner_pause:
        return False
    return is_spelled_letter(tokens, at, step) or _names_a_letter(neighbour, tokens[first:stop])


def _names_a_letter(neighbour: Token, run: Tokens) -> bool:
    """Whether the word beside a run is a letter in the spelling alphabet.

    `Mike` is an M in `Mike, Kilo, seven`, and a name in `Mike, one nine one two two`.
    """
    if neighbour.text in SPELLING_ONLY:
        return True
    run_uses_alphabet = len(run) > 2 and any(token.text in SPELLING_ALPHABET for token in run)
    return run_uses_alphabet and neighbour.text in SPELLING_ALPHABET


def is_whole_address(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether a run is a whole address, with no extra digits before or after it.

    Commas within an address are ignored here. In a code they would show how digits are grouped.
    """
    indexes = range(first, stop)
    if _number_runs_on(tokens, indexes, step=-1):
        return False
    return not _number_runs_on(tokens, indexes[::-1], step=1)


def _number_runs_on(tokens: Tokens, inwards: range, step: int) -> bool:
    """Whether a number at one end of a run continues outside the run.

    `inwards` lists the run's indexes, starting from that end.
    """
    digits = sorted(takewhile(lambda at: tokens[at].kind == "number", inwards))
    if not digits:
        return False
    at = inwards[0] + step
    neighbour, link = tokens[at], _token_with_gap(tokens, at, step)
    if neighbour.kind != "number":
        return bool(letter(neighbour)) and not link.gap
    inner_pause = max([Pause.SPACE, *(tokens[digit].pause for digit in digits[1:])])
    # "The new one, 943 Maple Drive" has no extra digit, but "1, 943 Maple Drive" does.
    may_be_stray = link.pause == Pause.COMMA and not neighbour.in_words
    is_close = link.pause <= inner_pause or may_be_stray
    return is_close and not _is_other_number(tokens, at, step, inner_pause, is_whole=True)


def _token_with_gap(tokens: Tokens, at: int, step: int) -> Token:
    """Returns the token whose `gap` and `pause` separate the run from its neighbour at `at`."""
    return tokens[at if step > 0 else at + 1]


def is_spelled_letter(tokens: Tokens, at: int, step: int) -> bool:
    """Whether a token is a spelled letter, and not the word `I` or `a`."""
    token, after = tokens[at], tokens[at + 1]
    if token.text not in ("i", "a"):
        return len(token.text) == 1 and token.text.isalpha()
    if step < 0:
        return token.raw != "a"
    return after.kind != "word" or after.pause != Pause.SPACE or len(after.text) == 1


def _is_other_number(
    tokens: Tokens, at: int, step: int, inner_pause: Pause, is_whole: bool
) -> bool:
    """Whether the number beside a run is a separate value, and not extra digits of the run.

    `inner_pause` is the longest pause within the run. `is_whole` says that the run is long enough
    to be a value by itself.
    """
    pause = _token_with_gap(tokens, at, step).pause
    if pause <= inner_pause:
        return False
    if step > 0:
        is_clock = tokens[at + 1].gap == ":"
        if is_clock or (pause > Pause.SPACE and counts_something(tokens, at)):
            return True
    length = 0  # the number of characters in the neighbouring value
    while (
        tokens[at].kind == "number"
        or letter(tokens[at])
        or not _token_with_gap(tokens, at, step).gap
    ):
        if tokens[at].text != "plus":
            length += len(spelled_reading(tokens[at]))
        at += step
        if length >= _WHOLE_IDENTIFIER or _token_with_gap(tokens, at, step).pause > pause:
            break
    # A year after its day, or a suite's number, is complete although it is short.
    is_year = length == 4 and tokens[at].kind == "ordinal"
    is_labelled = step < 0 and (is_year or tokens[at].text in context_words.ROOMS)
    return is_whole and (length >= _WHOLE_IDENTIFIER or is_labelled)


def counts_something(tokens: Tokens, at: int) -> bool:
    """Whether a noun follows a number, as in `2 items` or `one more thing`."""
    after = tokens[at + 1]
    is_word = after.kind == "word" and after.pause == Pause.SPACE and len(after.text) > 1
    return is_word and after.text not in FUNCTION_WORDS
