"""Labels a conversation that isn't in English, from its record and its locale's yes and no.

The rules can't read what the agent asked. So they never confirm an action, and most labels are
unknown.
"""

from mmtau.domains.grading.own_words import agent_tells
from mmtau.fields.locales.answers import answers_in
from mmtau.judges import checks
from mmtau.judges.case import Case, PlacedCall
from mmtau.judges.rules.observations import Hearing, hearing_by_record
from mmtau.judges.rules.outcome import Escalation, cause_in_actions
from mmtau.records import (
    CURRENT_RUBRIC,
    TRANSFER_TOOL,
    AgentTurnLabel,
    CallerTurnLabel,
    IrreversibleCallLabel,
    Labels,
)

_ONLY_ENGLISH = "the rules read only English"


def label_other_language(case: Case) -> Labels:
    """All the labels of one conversation."""
    caller_labels = tuple(_label_caller_turn(case, index) for index in case.caller_turns)
    was_misheard = any(label.misheard for label in caller_labels)
    escalation = _escalation(case, was_misheard)
    grade, cause, evidence = case.conversation.grade, None, ""
    if grade and not grade.success and not was_misheard:
        cause, evidence = cause_in_actions(case, grade, (), escalation, may_have_proposed=True)
    return Labels(
        rubric=CURRENT_RUBRIC,
        agent_turns=tuple(map(_unknown_agent_turn, case.agent_turns)),
        caller_turns=caller_labels,
        irreversible_calls=tuple(_label_call(case, placed) for placed in case.irreversible_calls),
        field_uses=checks.check(case).field_uses,
        goal_achieved=case.conversation.success,
        escalation=escalation,
        cause=cause,
        evidence=evidence,
    )


def _unknown_agent_turn(index: int) -> AgentTurnLabel:
    return AgentTurnLabel(
        turn=index,
        evidence=_ONLY_ENGLISH,
        necessary=None,
        clarification_needed=None,
        clarification_asked=None,
        confirmation_needed=None,
        confirmation_asked=None,
    )


def _label_caller_turn(case: Case, index: int) -> CallerTurnLabel:
    misheard, evidence = hearing_by_record(case, index) or _hearing_of_an_answer(case, index)
    return CallerTurnLabel(turn=index, evidence=evidence, effort=None, misheard=misheard)


def _hearing_of_an_answer(case: Case, index: int) -> Hearing:
    """How a turn with word errors was heard. Only a plain yes or no can be told."""
    turn, answers = case.turns[index], answers_in(case.language)
    for meant, is_meant, is_opposite in (
        ("yes", answers.is_plain_yes, answers.is_plain_no),
        ("no", answers.is_plain_no, answers.is_plain_yes),
    ):
        if is_meant(turn.said) and is_meant(turn.heard):
            return Hearing(False, f"the {meant} came through")
        if is_meant(turn.said) and is_opposite(turn.heard):
            return Hearing(True, f"a {meant} was heard as: {turn.heard}")
    return Hearing(None, _ONLY_ENGLISH)


def _label_call(case: Case, placed: PlacedCall) -> IrreversibleCallLabel:
    for proven in checks.check(case).unprompted_calls:
        if (proven.turn, proven.call) == (placed.turn, placed.position):
            return proven
    refusal = _turn_that_refuses(case, placed)
    if refusal is None:
        confirmed, evidence = None, f"{_ONLY_ENGLISH}, and can't tell what the agent asked"
    else:
        confirmed, evidence = False, f"turn {refusal} answers: {case.turns[refusal].said:.160}"
    return IrreversibleCallLabel(
        turn=placed.turn, call=placed.position, confirmed=confirmed, evidence=evidence
    )


def _turn_that_refuses(case: Case, placed: PlacedCall) -> int | None:
    """The caller's last turn, if they have only said no since the agent named what it acted on.

    An earlier yes rules that out, since the no may answer "Anything else?".
    """
    answers = answers_in(case.language)
    replies = {index: case.turns[index].said for index in case.caller_turns if index < placed.turn}
    if any(answers.has_yes(said) and not answers.is_plain_no(said) for said in replies.values()):
        return None
    values = [field.value for field in placed.call.critical]
    for index in case.agent_turns:
        if any(agent_tells(value, case.turns[index].said, case.language) for value in values):
            since = [turn for turn in replies if turn > index]
            only_refused = all(answers.is_plain_no(replies[turn]) for turn in since)
            return since[-1] if since and only_refused else None
    return None


def _escalation(case: Case, was_misheard: bool) -> Escalation | None:
    transfers = [placed.call for placed in case.agent_calls if placed.call.name == TRANSFER_TOOL]
    if all(transfer.error for transfer in transfers):
        return "none"
    if case.task.requires_transfer:
        return "necessary"
    # Only a strict task lists every transfer that is allowed, and a bad line may excuse one.
    return "unnecessary" if case.task.strict and not was_misheard else None
