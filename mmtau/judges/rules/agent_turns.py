"""Labels the agent's turns: what each asked, what it had to ask, and whether it was needed.

A confirmation asks for a yes to an action or a value: "Shall I cancel it?" Turns alternate, so
`index - 1` is the caller's previous turn and `index - 2` is the agent's previous turn.
"""

import re
from collections.abc import Collection

from rapidfuzz import fuzz

from mmtau.judges.rules import clarification, cues
from mmtau.judges.rules.clarification import Need
from mmtau.judges.rules.observations import Observations, failed, shared_words
from mmtau.records import AgentTurnLabel, ToolCall

_QUOTED_LENGTH = 160  # characters of a question that the evidence shows
_SAME_ANSWER = 0.75  # A message with this share of the last one's words says nothing new.
# A question about an action that usually can't be undone: "Shall I book it?"
_BINDING_ACTION = re.compile(
    r"\b(?:cancel|book|exchang|swap|return|refund|refuel|top up|upgrad|downgrad|charge|modif"
    r"|address change|suspend|add(?:ing)? (?:\S+ ){0,3}(?:gb|gigabytes?|bags?)\b)"
)
# A question about something else: "Shall I search for flights to book?"
_OTHER_STEP = re.compile(
    r"\b(?:transfer|search|look|check|explore|see|troubleshoot|wait|help|use\b)"
)
_DENIAL = re.compile(r"\b(?:not|never|cannot|unable)\b|n't\b")
_BARE_QUESTION = re.compile(r"\b(?:go ahead|proceed|confirm|yes)")
# A price or an id, which shows that an action's details have been worked out.
_SETTLED_DETAIL = re.compile(r"\$ ?\d|\bdollars\b|\b(?=\w*\d)(?=\w*[a-z])\w{5,}")


def label_agent_turn(
    observed: Observations, index: int, consents_asked: Collection[bool | None]
) -> AgentTurnLabel:
    """Labels one of the agent's turns.

    `consents_asked` has an entry for each irreversible action that this turn had to get consent
    for: True if the turn asked for it, False if it didn't, and None if that is unknown.
    """
    message = observed.agent[index]
    question = clarification.question_asked(observed, index)
    to_clarify = clarification.need_to_ask(observed, index, asked=bool(question))
    is_needless_question = bool(question) and to_clarify.needed is False
    why_unnecessary = _why_unnecessary(observed, index, is_needless_question=is_needless_question)
    to_confirm = Need(True) if consents_asked else _need_to_confirm(observed, index)
    evidence = [
        to_clarify.evidence,
        to_confirm.evidence,
        why_unnecessary,
        question[:_QUOTED_LENGTH],
        message.asks_for_yes[:_QUOTED_LENGTH],
    ]
    return AgentTurnLabel(
        turn=index,
        evidence="; ".join(part for part in evidence if part),
        necessary=not why_unnecessary,
        clarification_needed=to_clarify.needed,
        clarification_asked=bool(question),
        confirmation_needed=to_confirm.needed,
        confirmation_asked=_confirmation_asked(observed, index, consents_asked),
    )


def _confirmation_asked(
    observed: Observations, index: int, consents_asked: Collection[bool | None]
) -> bool | None:
    """Whether the turn asked for a yes, or None if that is unknown.

    If the turn had to get consent for an action, only a request for that action counts.
    """
    message = observed.agent[index]
    if False in consents_asked:
        return False
    if consents_asked:
        # Whether the request was complete is a matter for `confirmed`.
        return True if all(consents_asked) or _puts_binding_action(message) else None
    if message.reads_back:
        return True
    if not message.proposes:
        return False
    if _had_doubtful_value(observed, index):
        return None
    # "Would you like to try that?" and "Shall I look it up?" put no action of the agent's.
    return _puts_binding_action(message) or "transfer" in message.proposes


def _need_to_confirm(observed: Observations, index: int) -> Need:
    """Whether a turn had to ask for a yes, although no irreversible tool call followed from it."""
    message = observed.agent[index]
    if _had_doubtful_value(observed, index):
        return Need(True, "a value had been misheard")
    if not message.asks_for_yes or _asks_again_for_a_given_yes(observed, index):
        return Need(False)
    if _puts_binding_action(message):
        if _SETTLED_DETAIL.search(message.text) and not message.asks_openly:
            return Need(True, "it puts a settled action to the caller")
        return Need(None)
    # In voice, reading a value back may be a sensible precaution.
    in_voice = observed.case.conversation.condition.modality == "voice"
    return Need(None if message.reads_back and in_voice else False)


def _puts_binding_action(message: cues.AgentCues) -> bool:
    """Whether the message asks for a yes to something like a booking or a cancellation."""
    if not message.proposes or _OTHER_STEP.search(message.proposes):
        return False
    is_bare = _BARE_QUESTION.search(message.proposes)
    sentences = message.without_reports.splitlines() if is_bare else [message.proposes]
    return any(_BINDING_ACTION.search(each) and not _DENIAL.search(each) for each in sentences)


def _had_doubtful_value(observed: Observations, index: int) -> bool:
    """Whether the turn reads back, or acts on, a value that was just misheard."""
    if not observed.lost_fields(index - 1):
        return False
    calls = observed.turns[index].tool_calls
    used_wrong_value = any(observed.wrong_values(call) and not failed(call) for call in calls)
    return bool(observed.agent[index].reads_back) or used_wrong_value


def _why_unnecessary(observed: Observations, index: int, *, is_needless_question: bool) -> str:
    """The reason why the turn was unnecessary, or "" if it was necessary."""
    message, previous = observed.agent[index], observed.agent.get(index - 2)
    if _asks_again_for_a_given_yes(observed, index):
        return "it asks again for a yes that was given"
    if is_needless_question and not message.asks_for_yes and not _next_calls(observed, index):
        return "it asks for what was already given"
    if _makes_caller_repeat_a_step(observed, index):
        return "it has the caller repeat a step, with nothing changed since"
    if observed.turns[index].tool_calls or observed.hearing_of(index - 1).misheard is not False:
        return ""
    if message.is_filler and not (message.asks_for or message.asks_for_yes or message.asks_again):
        return "it only asks the caller to wait"
    if message.is_waiting and cues.is_busy(observed.turns[index - 1].said):
        return "it only waits for the caller"
    if previous and message.is_farewell and previous.is_farewell:
        return "it says goodbye again"
    if previous and _repeats_last_message(observed, index):
        return "it repeats its last message"
    return ""


def _repeats_last_message(observed: Observations, index: int) -> bool:
    """Whether the turn says what the agent's last one said, although nothing has happened since."""
    message, previous = observed.agent[index], observed.agent[index - 2]
    if observed.turns[index - 1].tool_calls:
        return False
    if message.text == previous.text:
        return True
    # A request is rightly put again after a change, and so is whatever the caller didn't get.
    was_missed = observed.turns[index - 2].heard != observed.turns[index - 2].voiced
    was_asked_for = cues.asks_to_restate(observed.turns[index - 1].said)
    if message.asks_for_yes or was_missed or was_asked_for:
        return False
    return shared_words(message.text, previous.text) >= _SAME_ANSWER


def _asks_again_for_a_given_yes(observed: Observations, index: int) -> bool:
    message, previous = observed.agent[index], observed.agent.get(index - 2)
    if not message.asks_for_yes or observed.turns[index].tool_calls or previous is None:
        return False
    was_heard_exactly = observed.hearings.get(index - 1) == (False, "")
    if not was_heard_exactly or cues.answer(observed.turns[index - 1].said) != "yes":
        return False
    return fuzz.ratio(message.text, previous.text) >= cues.REPEAT_SIMILARITY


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
