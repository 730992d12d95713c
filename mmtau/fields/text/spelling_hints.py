"""Reads hints about a spelling, such as `Shayne with a Y` or `Anna with two Ns`."""

from collections.abc import Iterator

from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS
from mmtau.fields.text.tokens import Found, Pause, Tokens


def spelling_hints(tokens: Tokens) -> Iterator[Found]:
    """Yields each hint. Its value is the letters that the word must have, such as `y` or `nn`."""
    for first, token in enumerate(tokens):
        if token.text != "with":
            continue
        letters, stop = _hinted_letters(tokens, first + 1)
        after = tokens[stop]
        # "With a T-Mobile plan" is not a hint.
        ends_there = after.pause > Pause.SPACE or after.text in FUNCTION_WORDS
        if letters and ends_there:
            yield Found(letters, first, stop)


def fits_hint(word: str, hint: Found) -> bool:
    """Whether a word has the hinted letter at least as often as the hint says.

    The letters needn't be adjacent: `Johansson` fits `with two Os`.
    """
    return word.count(hint.value[0]) >= len(hint.value)


def _hinted_letters(tokens: Tokens, at: int) -> tuple[str, int]:
    """Reads `a Y`, `double N` or `two Ns`.

    Returns the letters and the index after them, or `("", at)` if there is no hint.
    """
    count, letter = tokens[at], tokens[at + 1]
    if count.is_spelled:
        return count.text, at + 1
    if letter.kind != "word":
        return "", at
    if count.text in ("a", "an") and (len(letter.text) == 1 or letter.is_spelled):
        return letter.text, at + 2
    if count.text == "2" and letter.text[1:] == "s" and letter.raw[0].isupper():
        return letter.text[0] * 2, at + 2
    return "", at
