"""Checks that the caller heard what matters in a request, where the agent's speech is transcribed.

    Said:  "I will cancel order #W1. Shall I go ahead?"
    Heard: "I will check order #W1. Shall I go ahead?"

The caller's yes answers what was heard, so here it isn't a yes to the cancellation.
"""

import re

from mmtau.judges.rules.consent.facts import Facts, Tag
from mmtau.judges.rules.consent.facts.target import descriptions, lookalike_ids
from mmtau.judges.rules.consent.text import words

_NEGATION = re.compile(r"\b(?:not|never|cannot|\w+n't)\b")
_MONEY = re.compile(r"\$\S*")


def was_heard_as_said(facts: Facts, said: str, heard: str) -> bool:
    """Whether the request was heard with the same verb, record, arguments and amounts of money."""
    said, heard, action = words(said), words(heard), facts.action
    if said == heard:
        return True
    essentials = {each[0] for each in descriptions(action.target)} | facts.methods
    essentials.update(value for each in facts.required for way in each.ways for value in way)
    lost = set(facts.tagged(said).values) - set(facts.tagged(heard).values)
    return (
        not any(v in essentials or facts.tag_of(v) in (Tag.ACT, Tag.ACTED, Tag.ID) for v in lost)
        and set(lookalike_ids(action, heard)) <= set(lookalike_ids(action, said))
        and set(_MONEY.findall(heard)) == set(_MONEY.findall(said))
        and len(_NEGATION.findall(heard)) == len(_NEGATION.findall(said))
    )
