"""Labels a conversation that isn't in English, from its record and its locale's yes and no.

The rules can't read what the agent asked. So they never confirm an action, and most labels are
unknown.
"""

import re

from mmtau import fields
from mmtau.domains.grading.own_words import agent_tells, own_words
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
    confirmed: bool | None = False
    if (refusal := _turn_that_refuses(case, placed)) is not None:
        evidence = f"turn {refusal} answers: {case.turns[refusal].said:.160}"
    elif _asked_only_for_facts(case, placed):
        evidence = "the agent asked only for facts, and never for a yes"
    else:
        confirmed, evidence = None, f"{_ONLY_ENGLISH}, and can't tell what the agent asked"
    return IrreversibleCallLabel(
        turn=placed.turn, call=placed.position, confirmed=confirmed, evidence=evidence
    )


def _turn_that_refuses(case: Case, placed: PlacedCall) -> int | None:
    """The caller's last turn, if it refuses the action that the agent then took.

    It must forbid that kind of action, or be a plain no to a request for consent with no yes before
    it. Any other no may answer "Anything else?" or "Shall I send an email to confirm?".
    """
    replies = [index for index in case.caller_turns if index < placed.turn]
    if not replies or replies[-1] == 0:
        return None
    answers = answers_in(case.language)
    question, reply = (turn.said for turn in case.turns[replies[-1] - 1 : replies[-1] + 1])
    is_refused = answers.is_plain_no(reply) and _ends_in_a_request(question, case.language)
    may_have_agreed = _may_have_agreed(case, replies[-1])
    if not answers.forbids(placed.call.name, reply) and (may_have_agreed or not is_refused):
        return None
    # The caller may agree to cancel one order and refuse another. Two of these rule that out.
    signs = (
        _names_target(question, placed, case.language),
        not _has_other_target(case, placed),
        not may_have_agreed,
    )
    return replies[-1] if sum(signs) >= 2 else None


def _ends_in_a_request(said: str, callers_language: str) -> bool:
    """Whether the agent's last question asks for consent. With no question, any sentence may."""
    last_question = re.split(r"[.!?]\s|[¿\n]", said.rpartition("?")[0] or said)[-1]
    answers = answers_in(fields.language_to_read(said, callers_language))
    return answers.asks_for_consent(last_question if "?" in said else said)


def _asked_only_for_facts(case: Case, placed: PlacedCall) -> bool:
    """Whether the agent acted although it had asked nothing that a yes could answer."""
    answers = answers_in(case.language)
    asked = [said for said in own_words(case.turns[: placed.turn]).values() if said]
    asked = [said for said in asked if not checks.is_greeting(said, case.language)]
    if not asked or not all(map(answers.asks_only_for_facts, asked)):
        return False
    # Once the agent has named what it acts on, the caller may tell it to go ahead unasked.
    was_named = any(_names_target(said, placed, case.language) for said in asked)
    last_reply = case.turns[placed.turn - 1].said
    return not was_named and not answers.has_yes(last_reply)


def _names_target(said: str, placed: PlacedCall, language: str) -> bool:
    return any(agent_tells(field.value, said, language) for field in placed.call.critical)


def _has_other_target(case: Case, placed: PlacedCall) -> bool:
    """Whether anyone named another order, reservation or the like than the tool call's."""
    own = {fields.normalize(each.kind, each.value) for each in placed.call.critical}
    for field in placed.call.critical:
        for turn in case.turns[: placed.turn]:
            found = fields.find(field.kind, turn.said, language=case.language)
            if any(fields.normalize(field.kind, value) not in own for value in found):
                return True
    return False


def _may_have_agreed(case: Case, before: int) -> bool:
    """Whether the caller said a yes, or answered a request for consent, before that turn."""
    answers = answers_in(case.language)
    for index in case.caller_turns:
        if 0 < index < before and not answers.is_plain_no(reply := case.turns[index].said):
            question = case.turns[index - 1].said
            if answers.has_yes(reply) or _ends_in_a_request(question, case.language):
                return True
    return False


def _escalation(case: Case, was_misheard: bool) -> Escalation | None:
    transfers = [placed.call for placed in case.agent_calls if placed.call.name == TRANSFER_TOOL]
    if all(transfer.error for transfer in transfers):
        return "none"
    if case.task.requires_transfer:
        return "necessary"
    # Only a strict task lists every transfer that is allowed, and a bad line may excuse one.
    return "unnecessary" if case.task.strict and not was_misheard else None
