"""Finds where the words of a person's name start and stop."""

from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS
from mmtau.fields.text.spelling import is_hyphenated
from mmtau.fields.text.tokens import Pause, Token, Tokens
from mmtau.fields.text.writing_systems import plain_letters

# The most words in a name, counting particles such as "de la".
MOST_WORDS_IN_A_NAME = 6
# The most words that are taken for a name when it is read backwards from its spelling.
_MOST_WORDS_BACKWARDS = 4


def can_be_name(token: Token) -> bool:
    """Whether a token is capitalised as a name is, and is not a common word."""
    capitalised = token.raw[:1].isupper() and not token.raw.isupper()
    return capitalised and token.kind == "word" and token.text not in context_words.NOT_NAMES


def name_start(tokens: Tokens, stop: int) -> int:
    """Returns the index of the first word of the name that ends just before index `stop`.

    In a lower-case transcript, capitals can't show where a name starts, so at most two words are
    taken.
    """
    in_lower_case = tokens[stop - 1].raw.islower()
    first = stop
    most_words = 2 if in_lower_case else _MOST_WORDS_BACKWARDS
    while stop - first < most_words:
        word = tokens[first - 1]
        if in_lower_case:
            belongs = (
                word.kind == "word"
                and len(word.text) > 1
                and word.text not in context_words.NOT_NAMES
            )
        else:
            belongs = can_be_name(word) or word.raw in context_words.NAME_PARTICLES
        if not belongs or (first < stop and tokens[first].pause > Pause.SPACE):
            break
        first -= 1
    return first


def name_stop(tokens: Tokens, first: int) -> int:
    """Returns the index just after the name that starts at `first`.

    The name includes hyphenated parts, and particles such as the `de la` of `Ana de la Cruz`.
    """
    stop = at = first + 1
    while at - first < MOST_WORDS_IN_A_NAME and tokens[at].gap in (" ", "-"):
        is_label = tokens[at + 1].text == "name" or tokens[at].text == "surname"
        continues_hyphen = is_hyphenated(tokens, at) and tokens[at].text not in FUNCTION_WORDS
        if (can_be_name(tokens[at]) or continues_hyphen) and not is_label:
            stop = at + 1
        elif tokens[at].raw not in context_words.NAME_PARTICLES:
            break
        at += 1
    return stop


def written_name(tokens: Tokens, first: int, stop: int) -> str:
    """Returns the words of a name as they were written, with their hyphens and without `'s`."""
    name = ""
    for token in tokens[first:stop]:
        name += ("-" if token.gap == "-" else " ") + token.raw
    return name[1:].removesuffix("'s").removesuffix("’s")


def plain_words(name: str) -> list[str]:
    """Returns a name's words in lower case, without accents or hyphens."""
    return [plain_letters(word) for word in name.split()]
