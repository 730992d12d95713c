"""Finds people's names, and passwords: words that only their context shows to be personal."""

import re
from collections.abc import Iterator
from functools import cache

from faker.providers.person.en_US import Provider

from mmtau.fields import kind_named
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import MONTH_NUMBERS, WEEKDAYS, word_set
from mmtau.fields.parsers.name_words import can_be_name, name_stop
from mmtau.fields.text.spelling import letter
from mmtau.fields.text.tokens import Pause, Token, Tokens
from mmtau.ingest.calls.redacting.labels import WORDS_BY_KIND, kinds_named
from mmtau.ingest.calls.redacting.passages import Mention, Passage

NAME = "name"
PASSWORD = "password"

_NOT_NAMES = {
    *context_words.HESITATIONS,
    *context_words.NOT_NAMES,
    *context_words.TITLES,
    *WEEKDAYS.values(),
} | word_set(
    """i a an first last full middle dont cant wont know want need give tell hold wait moment course
    wrong misspelled incorrect different same changed missing required mm mmm mhm huh
    of date remember unfortunately certainly absolutely alright should would could might"""
)
_BEFORE_ANY_NAME = re.compile(r"\b(name is|names|name was|mr|mrs|ms|dr)$")
_BEFORE_A_CAPITALISED_NAME = re.compile(
    r"\b(this is|im|i am|its|miss|call me|speaking (to|with)|hi|hello|hey|dear|thanks|thank you"
    r"|bye|goodbye|welcome|wife|husband|son|daughter|mother|father|under)$"
)
_MOST_WORDS = 4
_MOST_WORDS_BEFORE_AN_ANSWER = 6
_PASSWORD = re.compile(
    rf"\b(?:{WORDS_BY_KIND[PASSWORD]})(?: is\b| was\b| ?[:=])[ ,:]*+"
    r"(?!(?:not|wrong|incorrect|expired|too|being|now?|a|the|reset|changed)\b)"
    r"(?P<secret>\S.*?)(?=\.?$|\.\s|\n|,? and\b)",
    re.IGNORECASE,
)


def find_names(passage: Passage) -> Iterator[Mention]:
    """Yields the names that are introduced or asked for, and those with a common first name."""
    tokens = passage.tokens
    # The usual finder takes any "Status Bar" for a name, and agents and tools write many of them.
    are_likely = passage.speaker == "caller" or NAME in kinds_named(passage.text)
    for found in kind_named(NAME).find(tokens):
        is_all = found.first == 0 and tokens[found.stop].kind == "edge"
        first = tokens[found.first]
        if (are_likely or is_all) and (may_be_name(first) or letter(first)):
            yield passage.mention_of(NAME, found)
    for at, token in enumerate(tokens):
        if not may_be_name(token):
            continue
        before = f"{tokens[at - 2].text} {tokens[at - 1].text}"
        is_in_sentence = token.pause <= Pause.COMMA or tokens[at - 1].text in context_words.TITLES
        is_labelled = tokens[at - 1].text == NAME and token.gap in (" ", ": ")
        if is_labelled or (is_in_sentence and _BEFORE_ANY_NAME.search(before)):
            yield passage.mention(NAME, at, _stop(tokens, at))
        elif can_be_name(token):
            is_introduced = is_in_sentence and _BEFORE_A_CAPITALISED_NAME.search(before)
            is_the_answer = is_in_sentence and at > 0 and NAME in passage.requested
            if is_introduced or is_the_answer or is_a_first_name(token.text):
                yield passage.mention(NAME, at, name_stop(tokens, at))
    if NAME in passage.requested:
        opening = enumerate(tokens[:_MOST_WORDS_BEFORE_AN_ANSWER])
        words = [at for at, token in opening if may_be_name(token) and tokens[at - 1].text != "my"]
        if words:
            yield passage.mention(NAME, words[0], _stop(tokens, words[0]))


def find_passwords(passage: Passage) -> Iterator[Mention]:
    """Yields what follows "my password is", and the whole first turn after a request for one."""
    text = passage.text
    spans = [said.span("secret") for said in _PASSWORD.finditer(text)]
    if PASSWORD in passage.requested and not spans:
        spans.append((0, passage.pieces[0].end))
    for start, end in spans:
        yield Mention(PASSWORD, start, end, re.sub(r"[\W_]", "", text[start:end].lower()))


def may_be_name(token: Token) -> bool:
    """Whether a word, in any letter case, could be part of a name."""
    is_word = token.kind == "word" and token.raw[0].isalpha() and len(token.text) > 1
    return is_word and token.text not in _NOT_NAMES and not kinds_named(token.raw)


def is_a_first_name(word: str) -> bool:
    """Whether a word in lower case is one of the common American first names."""
    return word in _first_names()


def _stop(tokens: Tokens, first: int) -> int:
    """The index after a name. In lower case, where it ends can only be guessed."""
    stop = first + 1
    while stop - first < _MOST_WORDS and tokens[stop].pause <= Pause.COMMA:
        token = tokens[stop]
        is_initial = len(token.raw) == 1 and token.raw.isupper() and token.raw != "I"
        is_new_clause = token.pause == Pause.COMMA and not can_be_name(token)
        if is_new_clause or not (may_be_name(token) or is_initial):
            break
        stop += 1
    return max(stop, name_stop(tokens, first))


@cache
def _first_names() -> frozenset[str]:
    return frozenset(map(str.lower, Provider.first_names)).difference(MONTH_NUMBERS)
