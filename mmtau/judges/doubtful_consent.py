"""Finds the irreversible actions whose request mmtau may have misheard."""

from collections.abc import Sequence
from functools import partial

from mmtau import fields
from mmtau.domains.grading.doubtful_hearing import (
    doubt_about_meaning,
    doubt_about_words,
    transcribed_speeches,
)
from mmtau.records import ToolCall, Turn

_TURNS_OF_A_REQUEST = 4
"""A request may be two turns of the agent's, with a question of the caller's between them."""


def is_request_in_doubt(turns: Sequence[Turn], turn: int, call: ToolCall) -> bool:
    """Whether neither a judge nor the record's words can tell if the caller agreed to the call."""
    request = turns[max(0, turn - _TURNS_OF_A_REQUEST) : turn]
    if not transcribed_speeches(request):
        return False
    values = [field.value for field in call.critical]
    if doubt_about_meaning(request, values):
        return True
    return any(doubt_about_words(each, partial(fields.tells, each), request) for each in values)
