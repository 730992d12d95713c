"""Finds misheard names in a call whose task doesn't list the caller's name among its facts.

A phone number can be picked out of a caller's instructions, but a name can't. So the name is
worked out from a tool call: the agent used one that it heard and that the caller didn't say.
"""

import string

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.records import Assessment, FieldHearing, FieldValue, Turn


def hearings_of_untracked_names(assessment: Assessment) -> list[FieldHearing]:
    """Each time that the caller said such a name, and whether it was heard correctly."""
    if any(hearing.field.kind == "name" for hearing in assessment.checks.hearings):
        return []
    turns = assessment.conversation.turns
    language = assessment.conversation.condition.language
    by_caller = {index: turn for index, turn in enumerate(turns) if turn.speaker == "caller"}
    names = []
    for use in assessment.checks.field_uses:
        if use.field.kind == "name" and use.right is False:
            names += _said_instead(use.field.value, list(by_caller.values()), language)
    hearings = []
    for index, turn in by_caller.items():
        for name in dict.fromkeys(names):
            if fields.mentions("name", name, turn.said, language=language):
                hearings.append(_hearing(name, index, turn, language))
    return hearings


def _said_instead(wrong_name: str, turns: list[Turn], language: str) -> list[str]:
    """The caller's words that were heard as this name, in each turn in which that happened."""
    length = len(wrong_name.split())
    found = []
    for turn in turns:
        if fields.mentions("name", wrong_name, turn.heard, language=language):
            words = [word.strip(string.punctuation + "¿¡") for word in turn.said.split()]
            phrases = [" ".join(words[at : at + length]) for at in range(len(words))]
            found.append(max(phrases, key=lambda phrase: fuzz.ratio(phrase, wrong_name)))
    return found


def _hearing(name: str, index: int, turn: Turn, language: str) -> FieldHearing:
    return FieldHearing(
        turn=index,
        evidence=turn.heard,
        field=FieldValue(kind="name", value=name),
        right=fields.mentions("name", name, turn.heard, language=language),
        heard_as=None,
    )
