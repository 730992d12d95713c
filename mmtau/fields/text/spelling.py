"""Reads a string of letters and digits from tokens, however it was grouped or spelled out.

For example, `Mike, see, 12` can be read as `mc12`. A *reading* is one string that a token can mean:
`see` has the readings `see` and `c`.
"""

from collections.abc import Callable, Iterator
from itertools import product

from mmtau.fields.locales.en.vocabulary import LETTER_NAMES, SEPARATORS, SPELLING_ALPHABET
from mmtau.fields.text.tokenizer import tokenize
from mmtau.fields.text.tokens import Found, Pause, Token, Tokens

Readings = Callable[[Tokens, int], set[str]]
"""A function that returns all the strings that the token at an index can mean."""

MOST_TOKENS_IN_A_CODE = 64
"""The most tokens in a code, or on one side of an email's `at`."""


def letter(token: Token) -> str:
    """Returns the letter that a token is or names (`M`, `Mike`), or else an empty string."""
    single = len(token.text) == 1 and token.text.isalpha()
    return token.text[0] if single or token.text in SPELLING_ALPHABET else ""


def spelled_reading(token: Token) -> str:
    """Returns the characters that a token means within a spelling: `see` is `c`."""
    return letter(token) or LETTER_NAMES.get(token.text, token.text)


def possible_readings(tokens: Tokens, at: int) -> set[str]:
    """Returns all the strings that a token can mean."""
    token = tokens[at]
    possible = {token.text, spelled_reading(token)}
    if token.raw.endswith(("'s", "’s")):
        possible.add(token.text[:-1])
    return possible


def plain_characters(value: str, *, read_spelling_alphabet: bool) -> str:
    """Returns a value's letters and digits in lower case, without spaces or punctuation."""
    characters = ""
    for token in tokenize(value):
        if token.text in SEPARATORS:
            continue
        if read_spelling_alphabet and letter(token):
            characters += letter(token)
        else:
            characters += token.text
    return characters


def spelled_occurrences(
    target: str, tokens: Tokens, read: Readings = possible_readings
) -> Iterator[Found]:
    """Yields every run of tokens that reads as the target, even within a longer value."""
    initial = target[:1]
    for first, token in enumerate(tokens):
        if token.text[:1] == initial or LETTER_NAMES.get(token.text) == initial:
            stop = _match_target(target, tokens, first, read)
            if stop:
                yield Found(target, first, stop)


def _match_target(target: str, tokens: Tokens, first: int, read: Readings) -> int | None:
    """Matches the target against the tokens that start at index `first`.

    Returns the index just after the last matching token, or None if they don't spell the target.
    """
    matched_lengths = {0}  # how much of the target each way of reading has matched so far
    at = first
    while matched_lengths and tokens[at].kind != "edge":  # An edge token ends the text.
        token = tokens[at]
        if at > first and token.pause == Pause.BREAK:
            break
        possible = read(tokens, at)
        if token.text in SEPARATORS and at > first:
            possible.add("")  # A spoken "dash" or "dot" within the value may be skipped.
        lengths_with_token = set()
        for length, piece in product(matched_lengths, possible):
            if target.startswith(piece, length):
                lengths_with_token.add(length + len(piece))
        matched_lengths = lengths_with_token
        at += 1
        if len(target) in matched_lengths:
            return at
    return None


def is_plain_word(token: Token) -> bool:
    """Whether a token is an ordinary word, and not a letter, capitals or a word such as `dash`."""
    return token.kind == "word" and token.raw[1:].islower() and token.text not in SEPARATORS


def is_hyphenated(tokens: Tokens, at: int) -> bool:
    """Whether a hyphen joins this word to the one before, as in `mary-jane` but not `M-I-A`."""
    if tokens[at].gap not in ("-", "‐", "‑"):
        return False
    pair = (tokens[at - 1], tokens[at])
    # Recognisers also put hyphens around the "at" of a spelled email address, as in
    # "li-at-example". That "at" is the @ sign, and not part of a hyphenated name.
    return all(is_plain_word(word) and word.text != "at" and not word.is_spelled for word in pair)
