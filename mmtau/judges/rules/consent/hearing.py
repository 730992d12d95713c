"""Checks that the caller heard what matters in a request, where the agent's speech is transcribed.

    Said:  "I will cancel order #W1. Shall I go ahead?"
    Heard: "I will check order #W1. Shall I go ahead?"

The caller's yes answers what was heard, so here it isn't a yes to the cancellation.
"""

import re

from mmtau import fields
from mmtau.judges.rules.consent.patterns import is_in
from mmtau.judges.rules.consent.phrases import Phrases
from mmtau.judges.rules.consent.text import words

_NEGATION = re.compile(r"\b(?:not|never|cannot|\w+n't)\b")


def was_heard_as_said(phrases: Phrases, said: str, heard: str) -> bool:
    """Whether the request was heard with the same verb, record, arguments and amounts of money."""
    said_words, heard_words = words(said), words(heard)
    if said_words == heard_words:
        return True
    for pattern in phrases.essentials():
        if is_in(pattern, said_words) and not is_in(pattern, heard_words):
            return False
    other_ids = phrases.target.other_ids_in
    return (
        set(other_ids(heard_words)) <= set(other_ids(said_words))
        and set(fields.find("money", heard)) == set(fields.find("money", said))
        and len(_NEGATION.findall(heard_words)) == len(_NEGATION.findall(said_words))
    )
