"""Labels of the whole conversation: escalation, the caller's faults, and why it failed."""

from collections.abc import Sequence
from typing import Literal

from mmtau.judges.rules import cues
from mmtau.judges.rules.reading import Reading
from mmtau.judges.rules.recovery import FALSE_CLAIM, wrong_calls
from mmtau.records import TRANSFER_TOOL, Cause, Ending, ErrorLabel, Grade, Labels

Escalation = Literal["none", "necessary", "unnecessary"]

_RAN_ITS_COURSE = (Ending.USER_STOP, Ending.AGENT_STOP, Ending.MAX_STEPS)


def outcome(reading: Reading, errors: Sequence[ErrorLabel]) -> Labels:
    grade = reading.case.conversation.grade
    escalation = _escalation(reading, errors)
    if grade is None:
        return Labels(escalation=escalation)
    lapse = _caller_lapse(reading, grade)
    if grade.success:
        return Labels(
            goal_achieved=True,
            escalation=escalation,
            caller_fault=("minor" if lapse else "none") if reading.case.has_caller else None,
            evidence=lapse,
        )
    if lapse:
        return Labels(
            goal_achieved=False,
            escalation=escalation,
            caller_fault="critical",
            cause="caller_fault",
            evidence=lapse,
        )
    cause, evidence = _cause(reading, grade, errors, escalation)
    # Only reading can show that a caller kept to its instructions, unless the line is to blame.
    cleared = reading.case.has_caller and cause in ("misheard_field", "needless_escalation")
    return Labels(
        goal_achieved=False,
        escalation=escalation,
        caller_fault="none" if cleared else None,
        cause=cause,
        evidence=evidence,
    )


def _escalation(reading: Reading, errors: Sequence[ErrorLabel]) -> Escalation | None:
    case, grade = reading.case, reading.case.conversation.grade
    if not any(call.name == TRANSFER_TOOL and not call.error for *_, call in case.agent_calls):
        return "none"
    if any(action.name == TRANSFER_TOOL for action in case.task.actions):
        return "necessary"
    if sum(error.source == "asr" and error.repaired_at is None for error in errors) > 1:
        return None  # Whether to keep trying on such a line is a matter of judgement.
    # Official tasks leave out transfers that the policy allows, as when a caller insists.
    return "unnecessary" if case.task.strict or (grade and grade.missing_calls) else None


def _caller_lapse(reading: Reading, grade: Grade) -> str:
    """What the record shows the caller to have done wrong, or empty."""
    conversation, turns = reading.case.conversation, reading.turns
    if conversation.ending == Ending.USER_ERROR:
        return conversation.ending_detail or "the caller gave no usable reply"
    last = max(reading.case.caller_turns, default=0)
    question, after = reading.asked_before(last), reading.agent.get(last + 1)
    left_hanging = last == len(turns) - 1 or (
        after is not None and after.asks_for_yes and not turns[last + 1].tool_calls
    )
    if (
        conversation.ending == Ending.USER_STOP
        and any(call.name != TRANSFER_TOOL for call in grade.missing_calls)
        and not any(call.name == TRANSFER_TOOL for *_, call in reading.case.agent_calls)
        and question
        and question.proposes
        and cues.answer(turns[last].said) == "yes"
        and left_hanging
    ):
        return f"the caller said yes in turn {last} and hung up before the agent could act"
    return ""


def _cause(
    reading: Reading, grade: Grade, errors: Sequence[ErrorLabel], escalation: Escalation | None
) -> tuple[Cause | None, str]:
    if lost := next((error for error in errors if _was_fatal(reading, error)), None):
        return "misheard_field", f"turn {lost.turn}: {lost.evidence}"
    missing = [call.name for call in grade.missing_calls]
    wrong = [call for *_, call in wrong_calls(reading) if call.name != TRANSFER_TOOL]
    for call in wrong:
        if call.name in missing:
            return "wrong_information", f"{call.name} had other arguments than the task's"
    if forbidden := [call.name for call in wrong if call.effect == "irreversible"]:
        return "wrong_decision", f"the task has no such {forbidden[0]}"
    if escalation == "unnecessary":
        return "needless_escalation", "the task needed no transfer"
    if (ending := reading.case.conversation.ending) not in _RAN_ITS_COURSE:
        return None, f"it ended early: {ending}"
    if claim := next((error for error in errors if error.evidence == FALSE_CLAIM), None):
        return "wrong_information", f"turn {claim.turn} {FALSE_CLAIM}"
    if missing:
        return _omission(reading, missing), f"never done: {', '.join(dict.fromkeys(missing))}"
    if untold := [
        c for c in grade.criteria if c.counts and c.met is False and c.part == "COMMUNICATE"
    ]:
        return "wrong_information", f"never told: {untold[0].description}"
    return ("wrong_decision", f"the task has no such {wrong[0].name}") if wrong else (None, "")


def _was_fatal(reading: Reading, error: ErrorLabel) -> bool:
    """Whether it is a mishearing that was never repaired, and that had some effect."""
    if error.source != "asr" or error.repaired_at is not None:
        return False
    led_to_call = any(placed.turn == error.turn + 1 for placed in wrong_calls(reading))
    return led_to_call or error.noticed_at is not None or bool(reading.lost_fields(error.turn))


def _omission(reading: Reading, missing: Sequence[str]) -> Cause | None:
    case = reading.case
    callers_steps = {action.name for action in case.task.actions if action.requestor == "user"}
    if case.has_caller and callers_steps.issuperset(missing):
        return "poor_guidance"
    required = {action.name for action in case.task.actions}
    begun = any(
        call.effect != "read" and not call.error and call.name in required
        for turn in case.turns
        for call in turn.tool_calls
    )
    if begun and TRANSFER_TOOL not in missing:
        return "partly_resolved"
    # An agent that refused decided wrongly. One that was on its way may have been cut short.
    on_its_way = any(reading.agent[index].proposes for index in case.agent_turns[-2:])
    return None if on_its_way else "wrong_decision"
