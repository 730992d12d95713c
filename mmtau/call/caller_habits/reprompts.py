"""Recognises a *re-prompt*: what an agent says only because the caller hasn't answered yet."""

import re

from rapidfuzz import fuzz

from mmtau.call.caller_habits.questions import sentences_in

_REPROMPT = re.compile(
    r"(?:(?:hello|hi|hey|so|well|okay|(?:i'm |i am )?sorry|but|please|just checking)\b ?)*"
    r"(?:(?:are )?you (?:still )?(?:there|with me|on the line)|is anyone there"
    r"|can you (?:still )?hear me|(?:i'm|i am) (?:still )?(?:here|listening)|take your time"
    r"|(?:when|whenever) you(?:'re| are) ready|go ahead"
    r"|i (?:didn't|did not|couldn't|can't|cannot) (?:quite )?(?:catch|hear|get)"
    r" (?:that|you|anything|a response|your answer)"
    r"|(?:can|could) you (?:please )?(?:repeat that|say that again)(?: please)?)? ?"
)
_SAME_SENTENCE = 90  # Out of 100, since a recogniser seldom hears a sentence the same way twice.


def has_news(later: str, earlier: str) -> bool:
    """Whether `later` does more than prompt the caller, and repeat sentences of `earlier`."""
    said_before = [_plain(sentence) for sentence in sentences_in(earlier)]
    for sentence in map(_plain, sentences_in(later)):
        is_repeat = any(_is_same(sentence, before) for before in said_before)
        if not is_repeat and not _REPROMPT.fullmatch(sentence):
            return True
    return False


def _plain(sentence: str) -> str:
    return " ".join(re.findall(r"[\w']+", sentence.lower().replace("’", "'")))


def _is_same(one: str, other: str) -> bool:
    decisive = r"\d|\bnot?\b|n't"
    is_close = fuzz.ratio(one, other) >= _SAME_SENTENCE
    return is_close and re.findall(decisive, one) == re.findall(decisive, other)
