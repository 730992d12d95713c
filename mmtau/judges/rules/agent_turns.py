"""Labels the agent's turns: what each asked, what it had to ask, and whether it was needed.

A clarification asks the caller to repeat or specify something: "Could you spell that?" A
confirmation asks for a yes to an action or a value: "Shall I cancel it?" Turns alternate, so `index
- 1` is the caller's previous turn and `index - 2` is the agent's previous turn.
"""

from collections.abc import Collection

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.judges import checks
from mmtau.judges.rules import cues
from mmtau.judges.rules.observations import Observations, failed
from mmtau.records import AgentTurnLabel, FieldKind

_QUOTED_LENGTH = 160  # characters of a question that the evidence shows
# A caller may have several of these, so asking for one again isn't necessarily a repeat.
_MAY_HAVE_SEVERAL = {"order_id", "reservation_id", "address"}


def label_agent_turn(
    observed: Observations, index: int, consents_asked: Collection[bool | None]
) -> AgentTurnLabel:
    """Labels one of the agent's turns.

    `consents_asked` has an entry for each irreversible action that this turn had to get consent
    for: True if the turn asked for it, False if it didn't, and None if that is unknown.
    """
    message = observed.agent[index]
    question = message.asks_again or message.asks_to_specify
    needed, why_needed = _clarification_needed(observed, index)
    is_needless_question = bool(question) and needed is False
    why_unnecessary = _why_unnecessary(observed, index, is_needless_question=is_needless_question)
    had_doubtful_value = _needed_to_confirm_value(observed, index)
    evidence = [
        why_needed,
        why_unnecessary,
        question[:_QUOTED_LENGTH],
        message.asks_for_yes[:_QUOTED_LENGTH],
    ]
    return AgentTurnLabel(
        turn=index,
        evidence="; ".join(part for part in evidence if part),
        necessary=not why_unnecessary,
        clarification_needed=needed,
        clarification_asked=bool(question),
        confirmation_needed=True if consents_asked else had_doubtful_value,
        confirmation_asked=_confirmation_asked(
            message, consents_asked, had_doubtful_value=bool(had_doubtful_value)
        ),
    )


def _confirmation_asked(
    message: cues.AgentCues, consents_asked: Collection[bool | None], *, had_doubtful_value: bool
) -> bool | None:
    """Whether the turn asked for a yes, or None if that is unknown.

    If the turn had to get consent for an action, only a request for that action counts.
    """
    if False in consents_asked:
        return False
    if consents_asked:
        return True if all(consents_asked) else None
    if had_doubtful_value and message.proposes and not message.reads_back:
        return None
    return bool(message.asks_for_yes)


def _clarification_needed(observed: Observations, index: int) -> tuple[bool | None, str]:
    """Whether the agent had to ask the caller to repeat or specify, and the evidence."""
    message, calls = observed.agent[index], observed.turns[index].tool_calls
    asked = message.asks_again or message.asks_to_specify
    look_ups = [call for call in calls if call.critical and call.effect == "read"]
    if look_ups and failed(look_ups[-1]):
        return True, f"{look_ups[-1].name} failed"
    hearing = observed.hearing_of(index - 1)
    if hearing.misheard:
        is_visible = _could_notice_mishearing(observed, index, looked_up=bool(look_ups))
        if is_visible or (asked and not look_ups):
            return True, hearing.evidence
        return None, hearing.evidence
    if not asked:
        return False, ""
    if message.asks_for:
        return _still_needed(observed, index, message.asks_for)
    if message.asks_again and hearing.misheard is False and _is_plain_answer(observed, index - 1):
        return False, "the caller's answer was plain"
    return None, ""


def _could_notice_mishearing(observed: Observations, index: int, *, looked_up: bool) -> bool:
    """Whether the agent could tell that it had misheard the turn before this one."""
    if not observed.turns[index - 1].heard:
        return True
    # The agent can't tell if what it heard is a well-formed value, or if the look-up succeeded.
    if looked_up or observed.agent[index].reads_back:
        return False
    return any(not lost.heard_as for lost in observed.lost_fields(index - 1))


def _still_needed(
    observed: Observations, index: int, kinds: Collection[FieldKind]
) -> tuple[bool | None, str]:
    """Whether the agent still lacked the kinds of value that it asks for, and the evidence."""
    case = observed.case
    given: set[FieldKind] = set()
    for earlier in case.caller_turns:
        if earlier < index:
            told = checks.values_told(case, observed.turns[earlier].heard)
            given.update(field.kind for field in told if field.kind in kinds)
    if not given:
        return True, f"no {' or '.join(sorted(kinds))} had been heard"
    if not case.conversation.hearing_known:
        return None, ""
    calls_so_far = [placed.call for placed in case.agent_calls if placed.turn <= index]
    value_was_rejected = any(failed(call) and call.critical for call in calls_so_far)
    asks_which = "which" in observed.agent[index].asks_to_specify
    if value_was_rejected or given != set(kinds) or given & _MAY_HAVE_SEVERAL or asks_which:
        return None, ""
    return False, f"the {' and '.join(sorted(given))} had been given and understood"


def _is_plain_answer(observed: Observations, index: int) -> bool:
    """Whether a caller's turn gave just what was asked for."""
    question = observed.question_before(index)
    if question is None or index not in observed.hearings:
        return False
    heard = observed.turns[index].heard
    if question.asks_for_yes:
        return cues.answer(fields.without_disfluencies(heard)) in ("yes", "no")
    return any(fields.find(kind, heard) for kind in question.asks_for)


def _needed_to_confirm_value(observed: Observations, index: int) -> bool | None:
    """Whether the turn had to confirm a misheard value, or None if that is unknown.

    Consent to irreversible actions is handled separately, through `consents_asked`.
    """
    message = observed.agent[index]
    if observed.lost_fields(index - 1):
        calls = observed.turns[index].tool_calls
        used_wrong_value = any(observed.wrong_values(call) and not failed(call) for call in calls)
        if message.reads_back or used_wrong_value:
            return True
    if not message.asks_for_yes:
        return False
    # In voice, reading a value back may be a sensible precaution.
    if message.reads_back and observed.case.conversation.condition.modality == "voice":
        return None
    # After anything but a yes, the record can't show what the agent would have done.
    reply = observed.turns[index + 1].said if index + 1 in observed.hearings else ""
    return False if cues.answer(reply) == "yes" else None


def _why_unnecessary(observed: Observations, index: int, *, is_needless_question: bool) -> str:
    """The reason why the turn was unnecessary, or "" if it was necessary."""
    message, previous = observed.agent[index], observed.agent.get(index - 2)
    if _asks_again_for_a_given_yes(observed, index):
        return "it asks again for a yes that was given"
    if is_needless_question and not message.asks_for_yes:
        return "it asks for what was already given"
    if _makes_caller_repeat_a_step(observed, index):
        return "it has the caller repeat a step, with nothing changed since"
    if observed.turns[index].tool_calls or observed.hearing_of(index - 1).misheard is not False:
        return ""
    if message.is_filler and not (message.asks_for or message.asks_for_yes or message.asks_again):
        return "it only asks the caller to wait"
    if previous and message.is_farewell and previous.is_farewell:
        return "it says goodbye again"
    if previous and not observed.turns[index - 1].tool_calls and message.text == previous.text:
        return "it repeats its last message"
    return ""


def _asks_again_for_a_given_yes(observed: Observations, index: int) -> bool:
    message, previous = observed.agent[index], observed.agent.get(index - 2)
    if not message.asks_for_yes or observed.turns[index].tool_calls or previous is None:
        return False
    was_heard_exactly = observed.hearings.get(index - 1) == (False, "")
    if not was_heard_exactly or cues.answer(observed.turns[index - 1].said) != "yes":
        return False
    return fuzz.ratio(message.text, previous.text) >= cues.REPEAT_SIMILARITY


def _makes_caller_repeat_a_step(observed: Observations, index: int) -> bool:
    """Whether the caller's next tool calls only repeat checks with already reported results."""
    if index + 1 >= len(observed.turns):
        return False
    next_calls = observed.turns[index + 1].tool_calls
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
