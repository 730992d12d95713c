"""Handles what differs between writing systems: accents, vowel signs and words without spaces.

A *combining mark* is a Unicode character that attaches to the letter before it, such as an accent
or a Hindi vowel sign.
"""

import re
import unicodedata

# The placeholder that regular expressions use to match any combining mark.
ANY_COMBINING_MARK = "\u0300"
_MAYBE_COMBINING_MARK = re.compile(r"[^\x00-\x7f\w]")
# The first word of a letter's Unicode name, for the scripts that put no spaces between words.
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "YI ")


def is_combining_mark(character: str) -> bool:
    """Whether a character combines with the letter before it, like an accent or a vowel sign."""
    selects_emoji = "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character) in ("Mn", "Mc") and not selects_emoji


def with_uniform_combining_marks(text: str) -> str:
    """Replaces each combining mark by ANY_COMBINING_MARK, since `re` has no class for them."""
    if text.isascii():
        return text
    return _MAYBE_COMBINING_MARK.sub(
        lambda match: ANY_COMBINING_MARK if is_combining_mark(match[0]) else match[0], text
    )


def plain_letters(word: str) -> str:
    """Returns a word's letters in lower case. Latin ones become ASCII: `Søren` is `soren`.

    Other scripts keep their letters and accents, since transliteration would merge different words.
    """
    if word.isascii():
        return "".join(filter(str.isalpha, word)).lower()
    from anyascii import anyascii

    letters = ""
    for character in unicodedata.normalize("NFKC", word).casefold():
        if unicodedata.name(character, "").startswith(("LATIN", "MODIFIER")):
            letters += "".join(filter(str.isalpha, anyascii(character))).lower()
        elif character.isalpha() or (is_combining_mark(character) and not letters.isascii()):
            letters += character
    return letters


def split_unspaced(word: str) -> list[str]:
    """Splits Chinese, Japanese, Thai and the like into characters with their combining marks."""
    pieces: list[str] = []
    previous_is_unspaced = False
    for character in word:
        if pieces and is_combining_mark(character):
            pieces[-1] += character
            continue
        is_unspaced = unicodedata.name(character, "").startswith(_UNSPACED)
        if not pieces or is_unspaced or previous_is_unspaced:
            pieces.append(character)
        else:
            pieces[-1] += character
        previous_is_unspaced = is_unspaced
    return pieces
