"""Finds the words to highlight in a transcript: those that were misheard, and critical fields."""

from collections.abc import Iterable
from typing import Literal

from mmtau.fields import language_to_read, spans, word_alignment
from mmtau.records import Assessment, FieldHearing, Turn

Mark = tuple[int, int, Literal["changed", "field"]]
"""The start and end of a range of characters, and why it is highlighted."""
Marks = dict[Literal["said", "heard"], list[Mark]]
"""One turn's highlighted ranges, in the words said aloud and in the text that was heard."""


def highlights(assessment: Assessment) -> dict[int, Marks]:
    """Returns the ranges to highlight, by turn index. Turns with none are left out."""
    by_turn, language = {}, assessment.conversation.condition.language
    for index, turn in enumerate(assessment.conversation.turns):
        marks = marks_in(turn, hearings_in(assessment, index), language)
        if marks["said"] or marks["heard"]:
            by_turn[index] = marks
    return by_turn


def hearings_in(assessment: Assessment, turn: int) -> list[FieldHearing]:
    return [hearing for hearing in assessment.checks.hearings if hearing.turn == turn]


def marks_in(turn: Turn, hearings: Iterable[FieldHearing], callers_language: str) -> Marks:
    """Returns the ranges to highlight in one turn, or in one part of it.

    A different way of writing the same words, such as "2" for "two", doesn't count as misheard.
    """
    marks: Marks = {"said": [], "heard": []}
    language = callers_language
    if turn.speaker == "agent":
        language = language_to_read(turn.said, callers_language)
    if turn.voiced != turn.heard:
        for change in word_alignment(turn.voiced, turn.heard, language=language):
            marks["said"].append((*change.said, "changed"))
            marks["heard"].append((*change.heard, "changed"))
    for hearing in hearings:
        field = hearing.field
        marks["said"] += _field_marks(field.kind, field.value, turn.voiced, language)
        heard_value = field.value if hearing.right else hearing.heard_as
        if heard_value and turn.voiced != turn.heard:
            marks["heard"] += _field_marks(field.kind, heard_value, turn.heard, language)
    return marks


def _field_marks(kind: str, value: str, text: str, language: str) -> list[Mark]:
    return [(start, end, "field") for start, end in spans(kind, value, text, language=language)]
