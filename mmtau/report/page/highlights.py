"""What to mark in a turn: the words that changed on the way, and the critical fields."""

from typing import Literal

from mmtau.fields import spans, word_alignment
from mmtau.records import Assessment

Mark = tuple[int, int, Literal["changed", "field"]]
"""A range of characters."""
Marks = dict[Literal["said", "heard"], list[Mark]]


def highlights(assessment: Assessment) -> dict[int, Marks]:
    """By turn. A turn that differs only in how it is written has no `changed` mark."""
    turns = assessment.conversation.turns
    found: dict[int, Marks] = {}

    def of(index: int) -> Marks:
        return found.setdefault(index, {"said": [], "heard": []})

    for index, turn in enumerate(turns):
        for wrong in word_alignment(turn.said, turn.heard) if turn.said != turn.heard else ():
            of(index)["said"].append((*wrong.said, "changed"))
            of(index)["heard"].append((*wrong.heard, "changed"))
    for hearing in assessment.checks.hearings:
        kind, turn, marks = hearing.field.kind, turns[hearing.turn], of(hearing.turn)
        marks["said"] += [(*span, "field") for span in spans(kind, hearing.field.value, turn.said)]
        heard = hearing.field.value if hearing.right else hearing.heard_as
        if heard and turn.said != turn.heard:
            marks["heard"] += [(*span, "field") for span in spans(kind, heard, turn.heard)]
    return found
