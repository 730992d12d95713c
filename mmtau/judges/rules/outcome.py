"""Labels the conversation as a whole: any transfer, any fault of the caller, and why it failed.

An escalation is a transfer to a person. The grade says whether the task succeeded, and lists the
expected tool calls that are missing and the calls that shouldn't have been made.
"""

from collections.abc import Sequence
from typing import Literal

from mmtau.judges.case import Case
from mmtau.judges.rules import cues
from mmtau.judges.rules.errors import FALSE_CLAIM, wrong_calls
from mmtau.judges.rules.observations import Observations
from mmtau.records import TRANSFER_TOOL, Cause, Ending, ErrorLabel, Grade, Labels

Escalation = Literal["none", "necessary", "unnecessary"]

# The endings at which neither party broke down.
_ORDINARY_ENDINGS = (Ending.USER_STOP, Ending.AGENT_STOP, Ending.MAX_STEPS)


def label_outcome(observed: Observations, errors: Sequence[ErrorLabel]) -> Labels:
    """The labels of the whole conversation. The lists of turn and tool call labels are empty."""
    case, grade = observed.case, observed.case.conversation.grade
    escalation = _escalation(observed, errors)
    if grade is None:
        return Labels(escalation=escalation)
    caller_fault = _caller_fault(observed, grade)
    if grade.success:
        slips = [error.evidence for error in errors if error.source == "caller"]
        caller_fault = caller_fault or next(iter(slips), "")
        severity: Literal["minor", "none"] = "minor" if caller_fault else "none"
        return Labels(
            goal_achieved=True,
            escalation=escalation,
            caller_fault=severity if case.has_caller else None,
            evidence=caller_fault,
        )
    if caller_fault:
        return Labels(
            goal_achieved=False,
            escalation=escalation,
            caller_fault="critical",
            cause="caller_fault",
            evidence=caller_fault,
        )
    cause, evidence = _cause(observed, grade, errors, escalation)
    # The rules can't tell whether the caller followed its instructions, so its fault is normally
    # unknown. These two causes explain the failure without the caller, so its fault is "none".
    caller_is_blameless = case.has_caller and cause in ("misheard_field", "needless_escalation")
    return Labels(
        goal_achieved=False,
        escalation=escalation,
        caller_fault="none" if caller_is_blameless else None,
        cause=cause,
        evidence=evidence,
    )


def _escalation(observed: Observations, errors: Sequence[ErrorLabel]) -> Escalation | None:
    """Whether the agent transferred the caller to a person, and whether it had to."""
    case, grade = observed.case, observed.case.conversation.grade
    transfers = [placed.call for placed in case.agent_calls if placed.call.name == TRANSFER_TOOL]
    if all(transfer.error for transfer in transfers):
        return "none"
    if case.task.requires_transfer:
        return "necessary"
    if _heard_nothing_repeatedly(observed, errors):
        return None  # After asking again in vain, a transfer may be reasonable.
    if grade and grade.success and not case.task.strict and _caller_insisted(observed):
        return "necessary"
    # Official tasks don't list every transfer that the policy allows, as when a caller insists.
    # So unless the task is strict, a transfer is only unnecessary if work was left undone.
    if case.task.strict or (grade and grade.missing_calls):
        return "unnecessary"
    return None


def _heard_nothing_repeatedly(observed: Observations, errors: Sequence[ErrorLabel]) -> bool:
    """Whether a mishearing was never repaired, and a later turn was misheard too."""
    unrepaired = [each.turn for each in errors if each.source == "asr" and each.repaired_at is None]
    misheard = [turn for turn, hearing in observed.hearings.items() if hearing.misheard]
    return bool(unrepaired) and max(misheard) > min(unrepaired)


def _caller_insisted(observed: Observations) -> bool:
    """Whether the caller asked for a person after the agent had said what it couldn't do."""
    case = observed.case
    transfer = max(each.turn for each in case.agent_calls if each.call.name == TRANSFER_TOOL)
    demand = transfer - 1
    had_refused = any(message.refuses for turn, message in observed.agent.items() if turn < demand)
    return had_refused and cues.asks_for_person(observed.turns[demand].said)


def _caller_fault(observed: Observations, grade: Grade) -> str:
    """Describes what the caller did wrong, or returns "" if the record shows nothing."""
    case, conversation = observed.case, observed.case.conversation
    if conversation.ending == Ending.USER_ERROR:
        return conversation.ending_detail or "the caller gave no usable reply"
    work_was_left = any(call.name != TRANSFER_TOOL for call in grade.missing_calls)
    was_transferred = any(placed.call.name == TRANSFER_TOOL for placed in case.agent_calls)
    if conversation.ending != Ending.USER_STOP or not work_was_left or was_transferred:
        return ""
    last = max(case.caller_turns, default=0)
    question = observed.question_before(last)
    said_yes = question and question.proposes and cues.answer(observed.turns[last].said) == "yes"
    if said_yes and _agent_could_not_act_after(observed, last):
        return f"the caller said yes in turn {last} and hung up before the agent could act"
    return ""


def _agent_could_not_act_after(observed: Observations, turn: int) -> bool:
    """Whether the conversation ended at `turn`, or the agent's reply only asked for another yes."""
    if turn == len(observed.turns) - 1:
        return True
    reply = observed.agent.get(turn + 1)
    return bool(reply and reply.asks_for_yes and not observed.turns[turn + 1].tool_calls)


def _cause(
    observed: Observations,
    grade: Grade,
    errors: Sequence[ErrorLabel],
    escalation: Escalation | None,
) -> tuple[Cause | None, str]:
    """Why the conversation failed, and the evidence. The first explanation that fits is taken."""
    for error in errors:
        if _is_fatal_mishearing(observed, error):
            return "misheard_field", f"turn {error.turn}: {error.evidence}"
    last_messages = [observed.agent[index] for index in observed.case.agent_turns[-2:]]
    had_proposed = any(message.proposes for message in last_messages)
    return cause_in_actions(
        observed.case, grade, errors, escalation, may_have_proposed=had_proposed
    )


def cause_in_actions(
    case: Case,
    grade: Grade,
    errors: Sequence[ErrorLabel],
    escalation: Escalation | None,
    *,
    may_have_proposed: bool,
) -> tuple[Cause | None, str]:
    """The cause and the evidence for a failure that no mishearing explains.

    `may_have_proposed`: the agent's last messages may have put an action to the caller.
    """
    missing = [call.name for call in grade.missing_calls]
    wrong = [placed.call for placed in wrong_calls(case) if placed.call.name != TRANSFER_TOOL]
    if mistaken := [call.name for call in wrong if call.name in missing]:
        return "wrong_information", f"{mistaken[0]} had other arguments than the task's"
    if forbidden := [call.name for call in wrong if call.effect == "irreversible"]:
        return "wrong_decision", f"the task has no such {forbidden[0]}"
    if escalation == "unnecessary":
        return "needless_escalation", "the task needed no transfer"
    ending = case.conversation.ending
    if ending not in _ORDINARY_ENDINGS:
        return None, f"it ended early: {ending}"
    return _cause_in_what_was_left_undone(
        case, grade, errors, [call.name for call in wrong], may_have_proposed
    )


def _cause_in_what_was_left_undone(
    case: Case,
    grade: Grade,
    errors: Sequence[ErrorLabel],
    wrong_tools: Sequence[str],
    may_have_proposed: bool,
) -> tuple[Cause | None, str]:
    """The cause and the evidence for a failure with a normal ending and no serious wrong action."""
    missing = [call.name for call in grade.missing_calls]
    if claims := [error for error in errors if error.evidence == FALSE_CLAIM]:
        return "wrong_information", f"turn {claims[0].turn} {FALSE_CLAIM}"
    if missing:
        never_done = ", ".join(dict.fromkeys(missing))
        return _cause_of_omission(case, missing, may_have_proposed), f"never done: {never_done}"
    if grade.untold:
        return "wrong_information", f"never told: {grade.untold[0]}"
    if wrong_tools:
        return "wrong_decision", f"the task has no such {wrong_tools[0]}"
    return None, ""


def _is_fatal_mishearing(observed: Observations, error: ErrorLabel) -> bool:
    """Whether it is a mishearing that was never repaired, and that had some effect."""
    if error.source != "asr" or error.repaired_at is not None:
        return False
    led_to_call = any(placed.turn == error.turn + 1 for placed in wrong_calls(observed.case))
    return led_to_call or error.noticed_at is not None or bool(observed.lost_fields(error.turn))


def _cause_of_omission(case: Case, missing: Sequence[str], may_have_proposed: bool) -> Cause | None:
    """Why the tools named in `missing` were never used."""
    callers_steps = {action.name for action in case.task.actions if action.requestor == "user"}
    if case.has_caller and callers_steps.issuperset(missing):
        return "poor_guidance"
    changes_made: set[str] = set()
    for turn in case.turns:
        changes = [call for call in turn.tool_calls if call.effect != "read"]
        changes_made.update(call.name for call in changes if not call.error)
    was_begun = any(action.name in changes_made for action in case.task.actions)
    if was_begun and TRANSFER_TOOL not in missing:
        return "partly_resolved"
    # If the agent had just proposed an action, it may have been cut off, so the cause is unknown.
    return None if may_have_proposed else "wrong_decision"
