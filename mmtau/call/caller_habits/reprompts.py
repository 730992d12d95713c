"""Recognises a *re-prompt*: what an agent says only because the caller hasn't answered yet."""

import re

from rapidfuzz import fuzz

from mmtau.call.caller_habits.caller_words import RepromptCues, caller_words
from mmtau.call.caller_habits.questions import sentences_in
from mmtau.fields.locales import ENGLISH

_SAME_SENTENCE = 90  # Out of 100, since a recogniser seldom hears a sentence the same way twice.


def has_news(later: str, earlier: str, language: str = ENGLISH) -> bool:
    """Whether `later` does more than prompt the caller, and repeat sentences of `earlier`."""
    # An agent may prompt any caller in English.
    all_cues = [caller_words(each).reprompts for each in {language, ENGLISH}]
    said_before = [_plain(sentence) for sentence in sentences_in(earlier, language)]
    for sentence in map(_plain, sentences_in(later, language)):
        is_repeat = any(_is_same(sentence, before, all_cues) for before in said_before)
        if not is_repeat and not any(_is_reprompt(sentence, cues) for cues in all_cues):
            return True
    return False


def _plain(sentence: str) -> str:
    return " ".join(re.findall(r"[\w']+", sentence.lower().replace("’", "'")))


def _is_reprompt(sentence: str, cues: RepromptCues) -> bool:
    pattern = rf"(?:{cues.lead_ins.pattern}\b ?)*{cues.phrases.pattern}? ?"
    return bool(re.fullmatch(pattern, sentence))


def _is_same(one: str, other: str, all_cues: list[RepromptCues]) -> bool:
    decisive = "|".join([r"\d", *(cues.negations.pattern for cues in all_cues)])
    in_one, in_other = (
        [match[0] for match in re.finditer(decisive, each)] for each in (one, other)
    )
    return fuzz.ratio(one, other) >= _SAME_SENTENCE and in_one == in_other
