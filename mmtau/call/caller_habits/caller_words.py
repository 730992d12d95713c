"""A locale's `caller.yaml`: what a duplex caller says by itself, and the cues that it listens for.

The English file explains each key.
"""

from pydantic import BaseModel

from mmtau.fields.locales import locale_named
from mmtau.fields.locales.cue_types import AnyOf, WordSet


class _Section(BaseModel, frozen=True, extra="forbid"):
    pass


class Phrases(_Section, frozen=True):
    backchannels: tuple[str, ...]
    prompts: tuple[str, ...]
    asides: tuple[str, ...]
    check_call: str


class SentenceCues(_Section, frozen=True):
    titles: WordSet
    lead_ins: WordSet
    question_words: WordSet
    auxiliaries: WordSet = frozenset()
    subjects: WordSet = frozenset()
    step_verbs: WordSet


class RepromptCues(_Section, frozen=True):
    lead_ins: AnyOf
    phrases: AnyOf
    negations: AnyOf


class KeypadCues(_Section, frozen=True):
    invitations: AnyOf
    negations: AnyOf
    ends_with_pound: AnyOf
    words_around_a_number: WordSet


class CallerWords(_Section, frozen=True):
    says: Phrases
    sentences: SentenceCues
    reprompts: RepromptCues
    keypad: KeypadCues


def caller_words(language: str) -> CallerWords:
    return locale_named(language).settings("caller.yaml", CallerWords)
