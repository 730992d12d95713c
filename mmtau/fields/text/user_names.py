"""Reads a spoken user name backwards from its end, as in `M-E-I underscore Li` or `john dot li`.

A user name is the part of an email address before the `@`, or of a user id before its digits.
"""

import re

from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, SEPARATORS, SPELLING_ALPHABET
from mmtau.fields.text.spelling import MOST_TOKENS_IN_A_CODE, is_hyphenated, is_plain_word, letter
from mmtau.fields.text.tokens import Pause, Tokens


def user_name_before(tokens: Tokens, stop: int) -> tuple[str, int]:
    """Returns the user name that ends at `stop`, and the index of its first token.

    Each part between dots or underscores may have any letters and digits, but only one word.
    """
    pieces: list[str] = []
    has_letters = False  # whether the current part has letters yet
    at = stop - 1
    while at >= 0 and stop - at < MOST_TOKENS_IN_A_CODE and tokens[at + 1].pause < Pause.BREAK:
        piece = _punctuation(tokens, at) or _piece(tokens, at)
        if _is_before_the_name(tokens, at, piece, has_letters):
            break
        gap_after = tokens[at + 1].gap
        is_dot = gap_after == "." and not _is_initial(tokens, at)
        if is_dot or is_hyphenated(tokens, at + 1):
            pieces.append(gap_after)
        pieces.append(piece)
        has_letters = piece[0].isalpha() or (has_letters and not _punctuation(tokens, at))
        at -= 1
    user_name = "".join(reversed(pieces))
    return re.sub(r"\.+", ".", user_name), at + 1


def _is_before_the_name(tokens: Tokens, at: int, piece: str, has_letters: bool) -> bool:
    """Whether a token belongs to what was said before the user name."""
    token, after = tokens[at], tokens[at + 1]
    # Recognisers join spelled letters into capitals: "ME. I underscore".
    is_letters = token.raw.isupper() and token.text != "id" and not is_plain_word(after)
    is_word = len(piece) > 1 and token.kind == "word" and not (is_letters or token.is_spelled)
    if is_word and after.pause > Pause.NONE and (has_letters or token.text in FUNCTION_WORDS):
        return True
    longest_inner_pause = Pause.COMMA if letter(after) else Pause.SPACE
    ends_other_code = token.kind == "number" or (tokens[at - 1].kind == "number" and not token.gap)
    return ends_other_code and has_letters and after.pause > longest_inner_pause


def _punctuation(tokens: Tokens, at: int) -> str:
    """Returns the punctuation that a token names (`dot` is `.`), or else an empty string.

    The `point` of `at this point` is an ordinary word.
    """
    if tokens[at].text == "point" and at > 0 and tokens[at - 1].text not in FUNCTION_WORDS:
        return "."
    return SEPARATORS.get(tokens[at].text, "")


def _piece(tokens: Tokens, at: int) -> str:
    """Returns what a token adds to the name. `Mike` is a word alone, and an M among letters."""
    among_letters = letter(tokens[at - 1]) or letter(tokens[at + 1])
    spelled = tokens[at].text in SPELLING_ALPHABET and among_letters
    if re.match(r"[^\W\d]['’]\w{3}", tokens[at].raw):
        return f"{tokens[at].text[0]}'{tokens[at].text[1:]}"  # O'Neil
    return tokens[at].text[0] if spelled else tokens[at].text


def _is_initial(tokens: Tokens, at: int) -> bool:
    """Whether a token and the next are initials, as in `M.I.A.`, whose full stops are dropped."""
    return all(len(token.raw) == 1 and token.raw.isupper() for token in tokens[at : at + 2])
