"""Small builders of conversations, labels and assessments."""

from mmtau.records import (
    AgentTurnLabel,
    Assessment,
    CallerTurnLabel,
    Checks,
    Condition,
    Conversation,
    Ending,
    ErrorLabel,
    EventLog,
    Grade,
    IrreversibleCallLabel,
    Labels,
    Turn,
    with_inferred_sources,
)

TEXT = Condition(domain="telecom")
VOICE = Condition(domain="telecom", modality="voice", channel="phone")


def varied(record, **changes):
    if "turns" in changes:
        changes["events"] = EventLog.from_turns(changes.pop("turns"))
    return record.model_copy(update=changes)


def agent(said="Anything else?", **more):
    return Turn(speaker="agent", said=said, heard=said, **more)


def caller(said="No.", heard=None, **more):
    return Turn(speaker="caller", said=said, heard=said if heard is None else heard, **more)


def exchanges(count):
    """That many agent turns, each with the caller's answer."""
    return (agent(), caller()) * count


def agent_label(turn, necessary=True, clarification=(False, False), confirmation=(False, False)):
    """Each pair is (needed, asked)."""
    return AgentTurnLabel(
        turn=turn,
        necessary=necessary,
        clarification_needed=clarification[0],
        clarification_asked=clarification[1],
        confirmation_needed=confirmation[0],
        confirmation_asked=confirmation[1],
    )


def caller_label(turn, effort=False, misheard=False):
    return CallerTurnLabel(turn=turn, effort=effort, misheard=misheard)


def call_label(confirmed, turn=2, call=0):
    return IrreversibleCallLabel(turn=turn, call=call, confirmed=confirmed)


def error_label(turn, noticed_at=None, repaired_at=None, source="asr"):
    return ErrorLabel(turn=turn, source=source, noticed_at=noticed_at, repaired_at=repaired_at)


def conversation(task="t", success=True, condition=TEXT, trial=0, turns=None, **more):
    """A `success` of None is an outage."""
    factors = "-".join(str(value) for _, value in condition)
    turns = exchanges(2) if turns is None else turns
    return Conversation(
        id=more.pop("id", f"{factors}/{task}/{trial}"),
        task_id=str(task),
        trial=trial,
        condition=condition,
        events=EventLog.from_turns(
            with_inferred_sources(turns, condition, more.get("warnings", ()))
        ),
        ending=Ending.INFRASTRUCTURE_ERROR if success is None else Ending.USER_STOP,
        grade=None if success is None else Grade(success=success),
        **more,
    )


FLAWLESS = Labels(
    agent_turns=(agent_label(0, confirmation=(True, True)), agent_label(2)),
    caller_turns=(caller_label(1), caller_label(3)),
    irreversible_calls=(call_label(True),),
    errors=(),
    goal_achieved=True,
    escalation="none",
    caller_fault="none",
)


def assessment(*args, labels=FLAWLESS, checks=None, **more):
    return Assessment(
        conversation=conversation(*args, **more), labels=labels, checks=checks or Checks()
    )


def assessments_for(condition, outcomes, **more):
    """A word a task and a sign a trial: + success, - failure, ! outage, . not run."""
    return [
        assessment(task, {"+": True, "-": False, "!": None}[sign], condition, trial, **more)
        for task, signs in enumerate(outcomes.split())
        for trial, sign in enumerate(signs)
        if sign != "."
    ]
