"""Finds the words to highlight in a transcript: those that were misheard, and critical fields."""

from collections import defaultdict
from typing import Literal

from mmtau.fields import spans, word_alignment
from mmtau.records import Assessment

Mark = tuple[int, int, Literal["changed", "field"]]
"""The start and end of a range of characters, and why it is highlighted."""
Marks = dict[Literal["said", "heard"], list[Mark]]
"""One turn's highlighted ranges, in the words said aloud and in the text that was heard."""


def highlights(assessment: Assessment) -> dict[int, Marks]:
    """Returns the ranges to highlight, by turn index. Turns with none are left out.

    A different way of writing the same words, such as "2" for "two", doesn't count as misheard.
    """
    turns = assessment.conversation.turns
    marks: dict[int, Marks] = defaultdict(lambda: {"said": [], "heard": []})
    for index, turn in enumerate(turns):
        if turn.voiced != turn.heard:
            for change in word_alignment(turn.voiced, turn.heard):
                marks[index]["said"].append((*change.said, "changed"))
                marks[index]["heard"].append((*change.heard, "changed"))
    for hearing in assessment.checks.hearings:
        field, turn = hearing.field, turns[hearing.turn]
        marks[hearing.turn]["said"] += _field_marks(field.kind, field.value, turn.voiced)
        heard_value = field.value if hearing.right else hearing.heard_as
        if heard_value and turn.voiced != turn.heard:
            marks[hearing.turn]["heard"] += _field_marks(field.kind, heard_value, turn.heard)
    return dict(marks)


def _field_marks(kind: str, value: str, text: str) -> list[Mark]:
    return [(start, end, "field") for start, end in spans(kind, value, text)]
