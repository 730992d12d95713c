"""A locale's plain yes and no, and the few other words that judging and grading listen for."""

import re
from collections.abc import Iterable
from itertools import chain

from anyascii import anyascii
from pydantic import BaseModel

from mmtau.fields.locales import ENGLISH, languages, locale_named

_CLAUSE_END = re.compile(r"[,.;:!…—]")
_QUESTION = re.compile(r"(?<![^.!?\n])[^.!?\n]*+\?")


class Answers(BaseModel, frozen=True, extra="forbid"):
    """The contents of `answers.yaml`. Phrases match whatever their case, accents or punctuation."""

    agreements: tuple[str, ...] = ()
    """Ways to say yes."""
    refusals: tuple[str, ...] = ()
    """Ways to say no that can't mean anything else."""
    prohibitions: dict[str, tuple[str, ...]] = {}
    """Ways to forbid an action, such as "don't cancel it", by a word of its tool's name."""
    requests: tuple[str, ...] = ()
    """Words with which an agent asks for consent, such as "shall I"."""
    enquiries: tuple[str, ...] = ()
    """Words with which an agent asks for a fact, and never for consent, such as "what is your"."""
    courtesies: tuple[str, ...] = ()
    """What may stand beside a yes or a no without changing it, such as "please"."""
    negations: tuple[str, ...] = ()
    """Words that reverse a sentence if a recogniser loses them."""
    greetings: tuple[str, ...] = ()
    """How an agent's first question begins, such as "how can I help". Its accents must match."""
    spelling_requests: tuple[str, ...] = ()
    """A part of each word with which an agent asks for a spelling."""
    spelling_links: tuple[str, ...] = ()
    """What stands between a letter and its example, as in "S as in Sam"."""
    false_friends: tuple[str, ...] = ()
    """English words that mean something else in the language, in lower case."""
    confusable_digits: tuple[tuple[str, str], ...] = ()
    """Pairs of digits that sound alike within a number, as 15 and 50 do in English."""

    def is_plain_yes(self, text: str) -> bool:
        """Whether the text is a yes and nothing else."""
        return self._is_only(self.agreements, text)

    def is_plain_no(self, text: str) -> bool:
        """Whether the text is a no and nothing else."""
        return self._is_only((*self.refusals, *chain(*self.prohibitions.values())), text)

    def forbids(self, tool: str, text: str) -> bool:
        """Whether the text forbids what a tool does, in a clause of its own, and has no yes."""
        phrases = [each for word, each in self.prohibitions.items() if word in tool.lower()]
        courtesy = f"(?:{_either(self.courtesies)})*"
        prohibition = re.compile(f"{courtesy}{_either(chain(*phrases))}{courtesy}")
        clauses = map(_words, _CLAUSE_END.split(text))
        return any(map(prohibition.fullmatch, clauses)) and not self.has_yes(text)

    def asks_for_consent(self, text: str) -> bool:
        return _has(self.requests, text)

    def asks_only_for_facts(self, text: str) -> bool:
        """Whether the text asks for a fact, such as an email address, and for nothing else."""
        questions = _QUESTION.findall(text) or [text]
        are_enquiries = all(_has(self.enquiries, question) for question in questions)
        return are_enquiries and not self.asks_for_consent(text)

    def opens_with_yes(self, text: str) -> bool:
        """Whether the text begins with a yes. What follows may still take it back."""
        opening = f"(?:{_either(self.courtesies)})*{_either(self.agreements)}"
        return bool(re.match(opening, _words(text)))

    def has_yes(self, text: str) -> bool:
        return _has(self.agreements, text)

    def is_greeting(self, text: str) -> bool:
        """Whether the text is only a greeting, such as "Hi! How can I help you today?"."""
        patterns = [rf"[^?]{{0,80}}{re.escape(each)}[^?]{{0,20}}\?" for each in self.greetings]
        return any(re.fullmatch(pattern, text, re.IGNORECASE) for pattern in patterns)

    def asks_for_spelling(self, text: str) -> bool:
        return any(_words(part).strip() in _words(text) for part in self.spelling_requests)

    def negations_in(self, words: Iterable[str]) -> list[str]:
        negations = set(map(_words, self.negations))
        return [word for word in words if _words(word) in negations]

    def _is_only(self, phrases: tuple[str, ...], text: str) -> bool:
        known = re.compile(rf"(?:{_either((*phrases, *self.courtesies))})*+")
        # A phrase can't span a comma: "No proceda" refuses, and "No, proceda" agrees.
        clauses = [_words(clause) for clause in _CLAUSE_END.split(text)]
        has_answer = any(re.search(rf"\b{_either(phrases)}", clause) for clause in clauses)
        return has_answer and "?" not in text and all(map(known.fullmatch, clauses))


def answers_in(language: str) -> Answers:
    """The answers of a language. A language that has no locale here has none."""
    if language not in languages():
        return Answers()
    return locale_named(language).settings("answers.yaml", Answers)


def opens_with_foreign_yes(text: str) -> bool:
    """Whether the text begins with a yes that only another language than English has."""
    if answers_in(ENGLISH).opens_with_yes(text):
        return False
    others = [answers_in(language) for language in languages() if language != ENGLISH]
    return any(answers.opens_with_yes(text) for answers in others)


def _has(phrases: Iterable[str], text: str) -> bool:
    return bool(re.search(rf"\b{_either(phrases)}", _words(text)))


def _words(text: str) -> str:
    """The text's words in lower-case ASCII, each with a space after it."""
    return "".join(f"{word} " for word in re.findall(r"\w+", anyascii(text).lower()))


def _either(phrases: Iterable[str]) -> str:
    """A pattern for the longest of these phrases that fits. With no phrases, it matches nothing."""
    longest_first = sorted(map(_words, phrases), key=len, reverse=True)
    return f"(?:{'|'.join(longest_first) or '(?!)'})"
