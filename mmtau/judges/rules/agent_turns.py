"""Labels the agent's turns: what each asked, what it had to ask, and whether it was needed.

A confirmation asks for a yes to an action or a value: "Shall I cancel it?" Turns alternate, so
`index - 1` is the caller's previous turn and `index - 2` is the agent's previous turn.
"""

import re
from collections.abc import Collection

from mmtau.judges.rules import clarification, cues, necessity
from mmtau.judges.rules.clarification import Need
from mmtau.judges.rules.observations import Observations, failed
from mmtau.records import AgentTurnLabel

_QUOTED_LENGTH = 160  # characters of a question that the evidence shows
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
    for_turn = necessity.need_for_turn(observed, index, is_needless_question=is_needless_question)
    to_confirm = Need(True) if consents_asked else _need_to_confirm(observed, index)
    evidence = [
        to_clarify.evidence,
        to_confirm.evidence,
        for_turn.evidence,
        question[:_QUOTED_LENGTH],
        message.asks_for_yes[:_QUOTED_LENGTH],
    ]
    return AgentTurnLabel(
        turn=index,
        evidence="; ".join(part for part in evidence if part),
        necessary=for_turn.needed,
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
    if not message.asks_for_yes or necessity.asks_again_for_a_given_yes(observed, index):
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
