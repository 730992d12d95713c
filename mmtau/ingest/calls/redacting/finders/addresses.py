"""Finds street addresses, with the flat, town and zip code that follow them."""

from collections.abc import Iterator

from faker.providers.address.en_US import Provider

from mmtau.fields import kind_named
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, STATES, STREET_WORDS
from mmtau.fields.text.tokens import Pause, Token, Tokens
from mmtau.ingest.calls.redacting.labels import kinds_before, kinds_named
from mmtau.ingest.calls.redacting.passages import Mention, Passage

ADDRESS = "address"

_STREETS = {*STREET_WORDS, *STREET_WORDS.values(), "way", "turnpike"} - context_words.ROOMS
_RARE_STREETS = {*Provider.street_suffixes, "Close"}
"""These are also ordinary words, such as "View", so they count only with a capital."""
_MOST_WORDS_IN_A_STREET = 4
_MOST_TOKENS = 20


def find_addresses(passage: Passage) -> Iterator[Mention]:
    """Yields each number that a street follows, or that comes after a label such as "address"."""
    tokens = passage.tokens
    for found in kind_named(ADDRESS).find(tokens):
        yield passage.mention(ADDRESS, found.first, _with_town(tokens, found.stop), found.value)
    for at, token in enumerate(tokens):
        if token.kind != "number" or tokens[at - 1].kind == "number":
            continue
        name = at
        while tokens[name].kind == "number":
            name += 1
        labels = kinds_before(passage.text, token.start)[:1] or passage.requested
        if tokens[at - 1].text == "box":
            yield passage.mention(ADDRESS, at, _with_town(tokens, name))
        elif stop := _street_stop(tokens, name, is_expected=ADDRESS in labels):
            yield passage.mention(ADDRESS, at, _with_town(tokens, stop))


def _street_stop(tokens: Tokens, first: int, *, is_expected: bool) -> int | None:
    """The index after a street's name. Where one is expected, it needs no word such as "Road"."""
    stop = first
    while stop - first <= _MOST_WORDS_IN_A_STREET and _can_be_in_a_name(tokens[stop]):
        stop += 1
        last = tokens[stop - 1]
        if stop - first > 1 and (last.text in _STREETS or last.raw in _RARE_STREETS):
            return stop
    return stop if is_expected and stop > first and tokens[first].pause < Pause.STOP else None


def _can_be_in_a_name(token: Token) -> bool:
    is_a_word = token.kind in ("word", "ordinal") and token.text not in FUNCTION_WORDS
    return is_a_word and token.pause < Pause.BREAK


def _with_town(tokens: Tokens, street_stop: int) -> int:
    """The index after the numbers and capitalised words that follow a street."""
    stop = street_stop
    for at in range(street_stop, min(street_stop + _MOST_TOKENS, len(tokens))):
        token = tokens[at]
        ends_sentence = token.pause >= Pause.STOP and tokens[at - 1].text not in STREET_WORDS
        if (
            token.kind == "edge"
            or (ends_sentence and "#" not in token.gap)
            or kinds_named(token.raw)
        ):
            break
        is_state = token.raw.isupper() and token.text in STATES
        is_name = token.raw[0].isupper() and token.text not in FUNCTION_WORDS and token.raw != "I"
        if is_state or is_name or token.kind == "number":
            stop = at + 1
        elif token.text not in ("in", *context_words.ROOMS):
            break
    return stop
