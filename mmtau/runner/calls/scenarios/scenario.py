"""Checks a draft against its call, and makes it a scenario that has no personal values."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from mmtau import fields
from mmtau.domains.scenarios.grading import grade_scenario
from mmtau.inputs.characters import storable
from mmtau.inputs.tool_names import is_same_tool
from mmtau.records import Assessment, Conversation
from mmtau.redaction import redact_dialogue
from mmtau.runner.calls.scenarios.draft import Draft
from mmtau.runner.calls.scenarios.personal_values import PLACEHOLDER, personal_values
from mmtau.runner.calls.scenarios.stand_ins import StandIns
from mmtau.seeds import derive_seed


@dataclass(frozen=True)
class Scenario:
    """A row of the sheet."""

    draft: Draft
    """It has stand-ins in place of personal values."""
    masked: Draft
    """The same with only the values' kinds, for finding duplicates."""
    failed: bool
    calls: tuple[str, ...]
    """The calls that it stands for. It was written from the first."""
    doubts: tuple[str, ...]
    """What its reviewer should look at."""


def findings_of_failure(assessment: Assessment) -> list[str]:
    """What the run's grade, criteria and labels hold against the agent in one call."""
    conversation, labels = assessment.conversation, assessment.labels
    findings = []
    if conversation.success is False:
        findings.append("The agent failed its task.")
    for ruling in assessment.rulings:
        if ruling.outcome == "broken":
            findings.append(f"The agent broke the criterion {ruling.name}: {ruling.evidence}")
    if labels and not conversation.grade:
        if labels.goal_achieved is False:
            findings.append(f"The caller's goal wasn't met: {labels.evidence_for('goal_achieved')}")
        if labels.escalation == "unnecessary":
            findings.append(f"The transfer was needless: {labels.evidence_for('escalation')}")
    return findings


def make_scenario(draft: Draft, assessment: Assessment, tools: Collection[str]) -> Scenario:
    """Raises a `ValueError` that tells the model what is wrong with its draft."""
    conversation = assessment.conversation
    stand_ins = StandIns(personal_values(conversation, draft), derive_seed(conversation.id))
    invented = draft.rewritten(lambda text: _safe_to_store(stand_ins.replace(text)))
    for heading, items in [
        ("failure", [invented.failure, invented.topic]),
        *invented.columns.items(),
    ]:
        if any(map(stand_ins.has_original, [heading, *items])):
            raise ValueError(f"'{heading}' has a personal value inside other text; leave it out")
    if not invented.as_sheet_row().expectations:
        raise ValueError("it has no check, so no agent could fail it")
    failed = bool(draft.failure.strip() or findings_of_failure(assessment))
    doubts = [
        *_against_the_call(draft, conversation, failed),
        *_about_checks(invented, stand_ins, tools),
    ]
    return Scenario(
        draft=invented,
        masked=draft.rewritten(lambda text: _safe_to_store(stand_ins.mask(text))),
        failed=failed,
        calls=(citation(conversation, stand_ins),),
        doubts=tuple(dict.fromkeys(doubts)),
    )


def citation(conversation: Conversation, stand_ins: StandIns) -> str:
    """The call's name and its id in the run. A name that may be personal is left out."""
    name = conversation.task_id
    words = re.sub(r"[-_/]", " ", name)
    is_personal = stand_ins.has_original(words.title()) or stand_ins.has_original(name)
    if is_personal or "@" in name or re.search(r"\d{10}", name) or fields.find("phone", words):
        return conversation.id
    return f"{name} ({conversation.id})"


def _against_the_call(draft: Draft, conversation: Conversation, failed: bool) -> Iterator[str]:
    """Grades the call itself by the draft's checks, which should give the call's own outcome."""
    try:
        row = draft.as_sheet_row()
    except ValueError:  # A real value can be malformed where its stand-in isn't.
        return
    grade = grade_scenario(
        row, conversation.turns, conversation.ending, conversation.tools_seen, {}, {}
    )
    assert grade is not None
    if failed and not grade.unmet and not grade.undecided:
        yield "The call itself meets these checks, so they miss its failure."
    if not failed and grade.unmet:
        yield "The call went well and yet misses a check, so that check may be too strict."


def _about_checks(draft: Draft, stand_ins: StandIns, tools: Collection[str]) -> Iterator[str]:
    row = draft.as_sheet_row()
    known = " ; ".join([*draft.goal, *(fact.value for fact in row.knows)])
    if row.passes_when_idle:
        yield "It requires nothing, so an agent that does nothing passes."
    cells = " ".join(item for cell in draft.columns.values() for item in cell)
    for placeholder in PLACEHOLDER.finditer(cells):
        if placeholder["number"]:
            yield f"Put a value in place of {placeholder[0]}."
    for item in row.expectations:
        if item.about == "conduct":
            yield f"'{item.column}' needs --grader."
        if item.tool and not any(is_same_tool(item.tool, name) for name in tools):
            yield f"No call of the run shows a tool named {item.tool}."
        if any(stand_in not in known for stand_in in stand_ins.used_in(item.text)):
            yield (
                f"'{item.column}' has an invented value that the caller doesn't know. Put in the "
                "one from your test data, or the check proves nothing."
            )


def _safe_to_store(text: str) -> str:
    return storable(redact_dialogue(text))
