"""Finds the irreversible actions whose request mmtau may have misheard, or can't place in time."""

from functools import partial

from mmtau.domains.grading.doubtful_hearing import (
    doubt_about_meaning,
    doubt_about_words,
    transcribed_speeches,
)
from mmtau.domains.grading.own_words import agent_tells
from mmtau.records import Conversation, ToolCall
from mmtau.records.events import HungUp

_TURNS_OF_A_REQUEST = 4
"""A request may be two turns of the agent's, with a question of the caller's between them."""


def is_request_in_doubt(conversation: Conversation, turn: int, call: ToolCall) -> bool:
    """Whether neither a judge nor the record's words can tell if the caller agreed to the call."""
    if _was_reported_after_the_call(conversation, call):
        return True
    request = conversation.turns[max(0, turn - _TURNS_OF_A_REQUEST) : turn]
    if not transcribed_speeches(request):
        return False
    values = [field.value for field in call.critical]
    language = conversation.condition.language
    if doubt_about_meaning(request, language, values):
        return True
    for value in values:
        is_in = partial(agent_tells, value, callers_language=language)
        if doubt_about_words(value, is_in, request, language):
            return True
    return False


def _was_reported_after_the_call(conversation: Conversation, call: ToolCall) -> bool:
    """Such a tool call may have been made at any time, even before the caller was asked."""
    if not call.reported or call.at_ms is None or conversation.lag is None:
        return False
    hang_ups = [event.at_ms for event in conversation.events.root if isinstance(event, HungUp)]
    return any(at_ms is not None and at_ms <= call.at_ms for at_ms in hang_ups)
