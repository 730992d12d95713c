"""Finds email addresses, also those that a recogniser has garbled."""

import re
from collections.abc import Iterator

from mmtau.fields import kind_named
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, SEPARATORS, word_set
from mmtau.fields.text.tokens import Pause, Tokens
from mmtau.ingest.calls.redacting.labels import kinds_named
from mmtau.ingest.calls.redacting.passages import Mention, Passage

EMAIL = "email"

_ENDINGS = word_set("com org net edu gov io co uk ca de fr au info biz")
_PROVIDERS = word_set("gmail yahoo hotmail outlook icloud aol protonmail")
_BEFORE_AN_ADDRESS = (FUNCTION_WORDS | context_words.SENDING) - {
    "at",
    "um",
    "uh",
    "oh",
    "as",
    "for",
}
_BRACKETS = frozenset("()[]")  # As in john(at)example.com.
_MOST_TOKENS = 48
_MOST_TOKENS_IN_A_DOMAIN = 12


def find_emails(passage: Passage) -> Iterator[Mention]:
    """Yields the well-formed addresses, and then the words around anything like a mail domain."""
    tokens = passage.tokens
    for found in kind_named(EMAIL).find(tokens):
        yield passage.mention_of(EMAIL, found)
    is_expected = EMAIL in passage.topics or EMAIL in kinds_named(passage.text)
    for at, token in enumerate(tokens):
        if token.raw == "@" or token.text in _PROVIDERS or _is_ending(tokens, at):
            sign = _at_sign(tokens, at)
            is_website = sign is None or tokens[sign - 1].text in context_words.BEFORE_WEBSITE
            first = _start(tokens, at if sign is None else sign)
            is_a_provider = token.text in _PROVIDERS and _is_ending(tokens, _stop(tokens, at) - 1)
            if (
                token.raw == "@"
                or is_a_provider
                or (first != sign and (is_expected or not is_website))
            ):
                yield passage.mention(EMAIL, first, _stop(tokens, at))
        elif (
            token.text == "at" and EMAIL in passage.requested and (first := _start(tokens, at)) < at
        ):
            yield passage.mention(EMAIL, first, _stop(tokens, at))


def _is_ending(tokens: Tokens, at: int) -> bool:
    """Whether this is the `com` of `.com` or `dot com`."""
    after_a_dot = tokens[at].gap == "." or tokens[at - 1].text in ("dot", "period")
    return tokens[at].text == "com" or (tokens[at].text in _ENDINGS and after_a_dot)


def _at_sign(tokens: Tokens, in_domain: int) -> int | None:
    nearest_first = range(in_domain, max(-1, in_domain - _MOST_TOKENS_IN_A_DOMAIN), -1)
    return next((at for at in nearest_first if tokens[at].text == "at"), None)


def _start(tokens: Tokens, sign: int) -> int:
    """Goes back from the at sign to the words that introduce the address, such as "it's"."""
    first = sign
    while first > max(0, sign - _MOST_TOKENS):
        is_attached = _is_attached(tokens, first) or tokens[first - 2].text in SEPARATORS
        if not is_attached and tokens[first - 1].text in _BEFORE_AN_ADDRESS:
            break
        is_after_a_break = tokens[first].pause == Pause.BREAK and not is_attached
        if is_after_a_break or _is_whole_address(tokens, first, sign):
            break
        first -= 1
    return first


def _is_whole_address(tokens: Tokens, first: int, sign: int) -> bool:
    """Whether a written address begins here, with nothing before it that is spelled or joined."""
    is_written = tokens[sign].raw == "@" and not tokens[sign].gap and first < sign
    if not is_written or _is_attached(tokens, first):
        return False
    follows_a_number = tokens[first - 1].kind == "number" and tokens[first].pause >= Pause.STOP
    return follows_a_number or bool(re.fullmatch(r"[^\W\d]{2,}", tokens[first - 1].text))


def _stop(tokens: Tokens, in_domain: int) -> int:
    stop = in_domain + 1
    while tokens[stop].kind != "edge" and stop - in_domain < _MOST_TOKENS_IN_A_DOMAIN:
        if not (_is_attached(tokens, stop) or tokens[stop - 1].text == "at"):
            break
        stop += 1
    return stop


def _is_attached(tokens: Tokens, at: int) -> bool:
    """Whether punctuation, written or said, joins a token to the one before."""
    is_said = tokens[at].text in SEPARATORS or tokens[at - 1].text in SEPARATORS
    in_brackets = (
        "at" in (tokens[at].text, tokens[at - 1].text) and tokens[at].gap.strip() in _BRACKETS
    )
    return is_said or in_brackets or tokens[at].pause == Pause.NONE
