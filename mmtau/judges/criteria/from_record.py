"""Rules on a criterion that lists phrases or tools. They are matched as a scenario's cells are."""

from functools import partial
from typing import NamedTuple

from mmtau.domains.grading.doubtful_hearing import doubt_about_words, transcribed_speeches
from mmtau.domains.grading.translation import doubt_about_translation
from mmtau.domains.scenarios.grading import TOOLS_UNSEEN
from mmtau.domains.scenarios.phrases import is_said
from mmtau.domains.scenarios.row import Expectation, SheetRow
from mmtau.domains.scenarios.tool_calls import call_matches, doubt_about
from mmtau.judges.case import Case
from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.records import GREETING, Conversation, Ending, Ruling, RulingOutcome
from mmtau.wording import capitalised

VERSION = "3"
"""Raise it when the same call could get another ruling, so that stored runs are ruled on again."""

_WORST_FIRST: tuple[RulingOutcome, ...] = ("broken", "unknown", "met", "not_applicable")
_WITHOUT_A_REPLY = (Ending.AGENT_ERROR, Ending.TIMEOUT)


class _Finding(NamedTuple):
    outcome: RulingOutcome
    evidence: str = ""
    turn: int | None = None


def rule_from_record(criterion: CallCriterion, case: Case) -> Ruling:
    """The ruling is that of the criterion's worst item."""
    findings = [_check(item, case) for item in criterion.expectations]
    worst = min(findings, key=lambda each: (_WORST_FIRST.index(each.outcome), each.turn or 0))
    return Ruling(name=criterion.name, wording=criterion.wording, by="record", **worst._asdict())


def own_turns(conversation: Conversation) -> list[int]:
    """The turns in which the agent said or did something. The greeting is mmtau's."""
    found = []
    for index, turn in enumerate(conversation.turns):
        spoke = bool(turn.said) and not (index == 0 and GREETING.startswith(turn.said))
        spoke |= bool(transcribed_speeches([turn]))
        if turn.speaker == "agent" and (spoke or turn.tool_calls):
            found.append(index)
    return found


def _check(item: Expectation, case: Case) -> _Finding:
    if item.about == "words" and (doubt := _why_words_are_unknown(item, case)):
        return _Finding("unknown", doubt)
    turn = _turn_with(item, case)
    if turn is not None:
        verb = "Said" if item.about == "words" else "Called"
        return _Finding("broken" if item.forbids else "met", f"{verb} “{item.text}”", turn)
    if item.about == "tools" and (doubt := _why_tools_are_unknown(item, case)):
        return _Finding("unknown", doubt)
    if item.forbids:
        return _Finding("met")
    if case.conversation.status == "outage":
        return _Finding("not_applicable", "An outage cut the call short")
    verb = "said" if item.about == "words" else "called"
    return _Finding("broken", f"Never {verb} “{item.text}”", own_turns(case.conversation)[-1])


def _turn_with(item: Expectation, case: Case) -> int | None:
    """The agent's first turn that has the phrase or the tool call."""
    row = case.task.sheet_row or SheetRow()
    for index in own_turns(case.conversation):
        turn = case.turns[index]
        if item.about == "words":
            is_found = is_said(item, turn.said, case.language)
        else:
            # A required tool call must succeed. A forbidden one counts even if it was refused.
            calls = [call for call in turn.tool_calls if item.forbids or not call.error]
            is_found = any(call_matches(row, item, call) for call in calls)
        if is_found:
            return index
    return None


def _why_words_are_unknown(item: Expectation, case: Case) -> str:
    is_in = partial(is_said, item, callers_language=case.language)
    if doubt := doubt_about_words(item.text, is_in, case.turns, case.language):
        return doubt
    if doubt_about_translation(item.text, is_in, case.turns, case.language):
        return f"“{item.text}” may have been translated. A model can judge a criterion's sentence"
    return ""


def _why_tools_are_unknown(item: Expectation, case: Case) -> str:
    if not case.conversation.tools_seen:
        return TOOLS_UNSEEN.capitalize()
    if case.conversation.backend and case.conversation.ending in _WITHOUT_A_REPLY:
        return "The agent's last turn failed, so its tool calls weren't reported"
    calls = [placed.call for placed in case.agent_calls]
    doubt = doubt_about(case.task.sheet_row or SheetRow(), item, calls)
    return capitalised(doubt)
