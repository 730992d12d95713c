"""Decides whether an agent's turn was necessary, or the task would have gone as well without it.

Turns alternate, so `index - 1` is the caller's previous turn and `index - 2` is the agent's.
"""

import re

from rapidfuzz import fuzz

from mmtau.judges.rules import cues
from mmtau.judges.rules.clarification import LISTED_RECORDS, Need
from mmtau.judges.rules.observations import Observations, shared_words
from mmtau.judges.rules.records import SeenRecords
from mmtau.records import ToolCall

_SAME_ANSWER = 0.75  # A message with this share of the last one's words says nothing new.
_FIGURE = re.compile(r"\w*\d\w*")  # An amount, a date or an id.


def need_for_turn(observed: Observations, index: int, *, is_needless_question: bool) -> Need:
    """Whether the turn was necessary. The evidence says why it wasn't, or may not have been."""
    message = observed.agent[index]
    if asks_again_for_a_given_yes(observed, index):
        return Need(False, "it asks again for a yes that was given")
    if is_needless_question and not message.asks_for_yes and not _next_calls(observed, index):
        if message.text.count("?") > 1:
            return Need(None, "one of its questions asks for what was already given")
        return Need(False, "it asks for what was already given")
    if _makes_caller_repeat_a_step(observed, index):
        return Need(False, "it has the caller repeat a step, with nothing changed since")
    if observed.turns[index].tool_calls or observed.hearing_of(index - 1).misheard is not False:
        return Need(True)
    for find in (_only_waits, _insists_on_an_id, _says_goodbye_again, _repeats_itself):
        if found := find(observed, index):
            return found
    return Need(True)


def asks_again_for_a_given_yes(observed: Observations, index: int) -> bool:
    """Whether the turn repeats a request, in nearly the same words, although it got a yes."""
    if not _follows_a_yes(observed, index):
        return False
    message, previous = observed.agent[index], observed.agent[index - 2]
    return fuzz.ratio(message.text, previous.text) >= cues.REPEAT_SIMILARITY


def _follows_a_yes(observed: Observations, index: int) -> bool:
    """Whether the turn only asks for a yes, straight after the agent heard one."""
    message = observed.agent[index]
    if not message.asks_for_yes or observed.turns[index].tool_calls:
        return False
    if index - 2 not in observed.agent or observed.hearings.get(index - 1) != (False, ""):
        return False
    return cues.answer(observed.turns[index - 1].said) == "yes"


def _only_waits(observed: Observations, index: int) -> Need | None:
    message = observed.agent[index]
    if message.is_filler and not (message.asks_for or message.asks_for_yes or message.asks_again):
        return Need(False, "it only asks the caller to wait")
    if not message.is_waiting or not cues.is_busy(observed.turns[index - 1].said):
        return None
    if message.invites_another_call and not _next_calls(observed, index):
        return Need(None, "it waits for the caller, or says goodbye")
    return Need(False, "it only waits for the caller")


def _insists_on_an_id(observed: Observations, index: int) -> Need | None:
    """Finds a second request for an order's or a reservation's id, which the caller lacks."""
    message, previous = observed.agent[index], observed.agent.get(index - 2)
    kinds = message.asks_for & previous.asks_for & LISTED_RECORDS if previous else None
    if not kinds or not cues.lacks_a_value(observed.turns[index - 1].said):
        return None
    if not any(field.kind == "user_id" for field in observed.values_told_before(index)):
        return None
    # Any result in the call, even a later one, shows that a tool lists the caller's records.
    seen = SeenRecords(placed.call.result for placed in observed.case.agent_calls)
    if any(seen.listed_ids(kind) for kind in kinds):
        return Need(False, "it asks again for an id that it could look up")
    return Need(None, "it asks again for an id that it might have looked up")


def _says_goodbye_again(observed: Observations, index: int) -> Need | None:
    message, previous = observed.agent[index], observed.agent.get(index - 2)
    if not (previous and previous.is_farewell and message.is_farewell):
        return None
    if "?" in observed.turns[index - 1].said:
        return None  # It answers a last question.
    if observed.turns[index - 2].tool_calls:
        return Need(None, "it says goodbye after a report that ended with one")
    return Need(False, "it says goodbye again")


def _repeats_itself(observed: Observations, index: int) -> Need | None:
    """Finds a turn that says what the agent's last one said, with nothing done since."""
    message, previous = observed.agent[index], observed.agent.get(index - 2)
    if previous is None or observed.turns[index - 1].tool_calls:
        return None
    if message.text == previous.text:
        return Need(False, "it repeats its last message")
    if _puts_the_same_values_again(observed, index):
        return Need(None, "it asks for another yes, with no new value")
    # A request is rightly put again after a change, and so is whatever the caller didn't get.
    said = observed.turns[index - 1].said
    was_missed = observed.turns[index - 2].heard != observed.turns[index - 2].voiced
    if message.asks_for_yes or was_missed or cues.asks_to_restate(said):
        return None
    if shared_words(message.text, previous.text) < _SAME_ANSWER:
        return None
    if "?" in said:
        return Need(None, "it answers a question in the words of its last message")
    return Need(False, "it repeats its last message")


def _puts_the_same_values_again(observed: Observations, index: int) -> bool:
    """Whether the turn follows a yes with another proposal, whose figures were all in the first."""
    message, previous = observed.agent[index], observed.agent[index - 2]
    if not (message.proposes and previous.proposes and _follows_a_yes(observed, index)):
        return False
    figures = set(_FIGURE.findall(message.text))
    return bool(figures) and figures <= set(_FIGURE.findall(previous.text))


def _next_calls(observed: Observations, index: int) -> tuple[ToolCall, ...]:
    """The steps that the caller took on their own device in answer to the turn."""
    return observed.turns[index + 1].tool_calls if index + 1 < len(observed.turns) else ()


def _makes_caller_repeat_a_step(observed: Observations, index: int) -> bool:
    """Whether the caller's next tool calls only repeat checks with already reported results."""
    next_calls = _next_calls(observed, index)
    if not next_calls or any(call.effect != "read" for call in next_calls):
        return False
    known = _results_since_last_change(observed, index)
    return all((call.name, call.result) in known for call in next_calls)


def _results_since_last_change(observed: Observations, index: int) -> set[tuple[str, str]]:
    """The (tool name, result) of each check that the caller made since anything last changed.

    A check is a read-only tool call on the caller's side, such as looking at the phone's status
    bar. It only counts if the agent heard that turn correctly.
    """
    known: set[tuple[str, str]] = set()
    for earlier in range(index, -1, -1):
        hearing = observed.hearings.get(earlier)
        for call in reversed(observed.turns[earlier].tool_calls):
            if call.effect != "read":
                return known
            if hearing is not None and hearing.misheard is False:
                known.add((call.name, call.result))
    return known
