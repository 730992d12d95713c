"""Reads a name that is given in labelled parts: `first name Mei, last name Li`."""

from typing import NamedTuple

from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS
from mmtau.fields.parsers.name_spelling import letter_runs, respell, stop_of_spelled_word
from mmtau.fields.parsers.name_words import can_be_name, name_stop, plain_words, written_name
from mmtau.fields.text.spelling import is_hyphenated, letter
from mmtau.fields.text.tokens import Found, Pause, Tokens


class LabelledName(NamedTuple):
    """A name given in two labelled parts, as in `first name Mei, last name Li`."""

    heard: list[str]
    """Its words before any spelling corrected them."""
    name: Found
    words_in_first_name: int

    def has_part(self, letters: str) -> bool:
        """Whether the letters are the whole first name, the whole last name, or both."""
        words = plain_words(self.name.value)
        first_name = "".join(words[: self.words_in_first_name])
        last_name = "".join(words[self.words_in_first_name :])
        return letters in (first_name, last_name, first_name + last_name)


def labelled_name(tokens: Tokens) -> LabelledName | None:
    """Returns the name if both its parts are given, in either order, with any spelling applied."""
    parts: dict[str, Found] = {}
    for at in range(len(tokens)):
        label = _label(tokens, at)
        if label and label not in parts and (part := _labelled_part(tokens, at)):
            parts[label] = part
    if len(parts) < 2:
        return None
    first_name = parts["first"].value.split()
    words = heard = [*first_name, *parts["last"].value.split()]
    first = min(part.first for part in parts.values())
    stop = max(part.stop for part in parts.values())
    for run in letter_runs(tokens):
        is_inside = first <= run.first and stop_of_spelled_word(tokens, run) <= stop
        if is_inside and (corrected := respell(tokens, run, words)):
            words = corrected
            stop = max(stop, run.stop)
    return LabelledName(heard, Found(" ".join(words), first, stop), len(first_name))


def _label(tokens: Tokens, at: int) -> str | None:
    """Returns `first` or `last` if a label such as `given name` or `surname` ends at this token."""
    if tokens[at].text == "surname":
        return "last"
    if tokens[at].text not in ("name", "names"):
        return None
    word_before = tokens[at - 1].raw.lower()
    if word_before in context_words.FIRST_NAME_LABELS:
        return "first"
    return "last" if word_before in context_words.LAST_NAME_LABELS else None


def _labelled_part(tokens: Tokens, label: int) -> Found | None:
    """Reads the name in `Mei is my first name` or `first name Mei`."""
    name = label - 4  # the index of "Mei" in "Mei is my first name"
    is_before = name >= 0 and (tokens[name + 1].text, tokens[name + 2].text) == ("is", "my")
    if is_before and can_be_name(tokens[name]):
        first = name - 1 if is_hyphenated(tokens, name) else name
        return Found(written_name(tokens, first, name + 1), first, name + 1)
    return _part_after(tokens, label)


def _part_after(tokens: Tokens, label: int) -> Found | None:
    """Reads the name, said or spelled, that follows the words `first name` or `last name`."""
    first = label + 1
    while tokens[first].text in ("is", "was", "spelled", "spelt"):
        first += 1
    if (letter(tokens[first]) and letter(tokens[first + 1])) or tokens[first + 1].is_spelled:
        for run in letter_runs(tokens):
            if run.first == first:
                return run._replace(value=run.value.title())
    token = tokens[first]
    if can_be_name(token) or token.raw in context_words.NAME_PARTICLES:
        stop = name_stop(tokens, first)
        return Found(written_name(tokens, first, stop), first, stop)
    after = tokens[first + 1]
    ends_there = after.pause > Pause.SPACE or after.text in ("and", "last")
    is_word = token.kind == "word" and token.raw.islower() and token.text not in FUNCTION_WORDS
    # A word in lower case is a name only if the whole text is in lower case. Otherwise "My last
    # name is missing" would give the name Missing.
    if is_word and (ends_there or after.raw == "first") and not _has_capitals(tokens):
        return Found(token.raw.title(), first, first + 1)
    return None


def _has_capitals(tokens: Tokens) -> bool:
    return any(token.raw[:1].isupper() for token in tokens)
