"""Exports a run's conversations as JSON Lines or CSV, one at a time."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import TextIO

from mmtau.domains.grading.own_backend import CHECKED_BY_HOOK
from mmtau.domains.tasks import Task
from mmtau.metrics.criteria import final_rulings
from mmtau.records import FACTORS, Assessment, Conversation, Criterion, Ruling, TaskKey, Turn
from mmtau.report.exports.spreadsheet_text import safe_cell
from mmtau.report.exports.timed_text import circumstances
from mmtau.store import Store

KEY_COLUMNS = ("id", "task_id", "trial", *FACTORS, "success", "ending", "ending_detail")
"""The columns with which every export begins."""

SPEAKER_COLUMNS = ("speaker_name", "speaker_group")

_CSV_COLUMNS = (
    *KEY_COLUMNS,
    "turns",
    "tool_calls",
    "cost",
    "why_failed",
    "flags",
    "transcript",
    "status",
    *SPEAKER_COLUMNS,
    "tags",
)


def write_jsonl(store: Store, out: TextIO) -> None:
    """Writes each conversation whole, as one line of JSON."""
    tasks = store.tasks()
    for assessment, rulings in with_rulings(store, store.assessments()):
        conversation = assessment.conversation
        record = key_fields(conversation)
        record.update(conversation.model_dump(mode="json", exclude={"condition", "events"}))
        record["tags"] = tags_of(conversation, tasks)
        if rulings:
            record["criteria"] = {
                each.name: each.model_dump(exclude={"name", "wording"}) for each in rulings
            }
        record["turns"] = [_turn_fields(turn) for turn in conversation.turns]
        # json.dumps escapes non-ASCII characters. That keeps them from affecting a terminal, or a
        # reader that splits lines on U+2028.
        out.write(json.dumps(record, separators=(",", ":")) + "\n")


def _turn_fields(turn: Turn) -> dict[str, object]:
    fields = turn.model_dump(mode="json")
    if turn.parts:
        fields["parts"] = [
            part.model_dump(mode="json", exclude={"tool_calls"}) for part in turn.parts
        ]
    return fields


def write_csv(store: Store, out: TextIO) -> None:
    """Writes a row for each conversation, with why it failed and its transcript."""
    writer = csv.DictWriter(out, (*_CSV_COLUMNS, *criteria_columns(store)), lineterminator="\n")
    writer.writeheader()
    tasks = store.tasks()
    for assessment, rulings in with_rulings(store, store.assessments()):
        conversation = assessment.conversation
        flags = conversation.grade.flags if conversation.grade else ()
        row = key_fields(conversation) | totals(conversation) | speaker_fields(conversation)
        row["why_failed"] = "\n".join(why_failed(conversation))
        row["flags"] = "\n".join([*flags, *conversation.warnings])
        row["tags"] = ", ".join(tags_of(conversation, tasks))
        row |= criteria_fields(rulings)
        row["transcript"] = _transcript(conversation)
        writer.writerow({name: _csv_value(value) for name, value in row.items()})


def with_rulings(
    store: Store, assessments: Iterable[Assessment]
) -> Iterator[tuple[Assessment, tuple[Ruling, ...]]]:
    """Each conversation with the rulings that count, after people's corrections."""
    people = store.labels_by_people().values()
    for assessment in assessments:
        id = assessment.conversation.id
        yield assessment, final_rulings(assessment, [each[id] for each in people if id in each])


def criteria_columns(store: Store) -> list[str]:
    """A column for each of the user's criteria. The prefix keeps it apart from the others."""
    return [f"criterion_{name}" for name in store.manifest().criteria.versions]


def criteria_fields(rulings: Iterable[Ruling]) -> dict[str, object]:
    return {f"criterion_{ruling.name}": ruling.outcome for ruling in rulings}


def key_fields(conversation: Conversation) -> dict[str, object]:
    """The values of `KEY_COLUMNS` and the status: which conversation it is, and how it ended."""
    return {
        "id": conversation.id,
        "task_id": conversation.task_id,
        "trial": conversation.trial,
        **dict(conversation.condition),
        "success": conversation.success,
        "ending": conversation.ending.value,
        "ending_detail": conversation.ending_detail,
        "status": conversation.status,
    }


def tags_of(conversation: Conversation, tasks: Mapping[TaskKey, Task]) -> tuple[str, ...]:
    task = tasks.get((conversation.condition.domain, conversation.task_id))
    return task.tags if task else ()


def speaker_fields(conversation: Conversation) -> dict[str, object]:
    """The values of `SPEAKER_COLUMNS`. They are None if no speaker was dealt."""
    speaker = conversation.dealt_speaker
    if speaker is None:
        return dict.fromkeys(SPEAKER_COLUMNS)
    return {"speaker_name": speaker.name, "speaker_group": speaker.group}


def totals(conversation: Conversation) -> dict[str, object]:
    """Returns the conversation's number of spoken turns, number of tool calls, and total cost.

    The cost is None if any part of it is unknown.
    """
    costs = [usage.cost for usage in conversation.usage.values()]
    known_costs = [cost for cost in costs if cost is not None]
    return {
        "turns": sum(bool(turn.said) for turn in conversation.turns),
        "tool_calls": sum(len(turn.tool_calls) for turn in conversation.turns),
        "cost": None if None in costs else sum(known_costs, 0.0),
    }


def why_failed(conversation: Conversation) -> list[str]:
    """The grader's reasons for failing the conversation. Empty if it didn't fail."""
    grade = conversation.grade
    if not grade or grade.success:
        return []
    reasons = [_unmet_in_words(criterion) for criterion in grade.unmet]
    for difference in grade.differences:
        expected, actual = json.dumps(difference.expected), json.dumps(difference.actual)
        reasons.append(f"{difference.path}: expected {expected}, found {actual}")
    for fault, calls in (("missing", grade.missing_calls), ("wrong", grade.wrong_calls)):
        reasons += [f"{fault} call: {call.name} {json.dumps(call.arguments)}" for call in calls]
    return reasons or [f"ended by {conversation.ending.value}"]


def _unmet_in_words(criterion: Criterion) -> str:
    if criterion.column:
        return f"{criterion.cell} ({criterion.reason})"
    # For a value that the agent had to say, the description is only the value.
    fault = "never told the caller" if criterion.part == "COMMUNICATE" else "not met"
    hooks_reason = criterion.reason if criterion.description == CHECKED_BY_HOOK else ""
    return f"{fault}: {criterion.description}" + (f" ({hooks_reason})" if hooks_reason else "")


def _transcript(conversation: Conversation) -> str:
    lines = []
    for turn in conversation.events.sounds:
        lines += [f"{turn.speaker} uses {call.name}" for call in turn.tool_calls]
        if turn.said:
            lines.append(f"{turn.speaker}{circumstances(turn)}: {turn.said}")
        if turn.spoken:
            lines.append(f"  spoken as: {turn.spoken}")
        if turn.heard != turn.voiced and (turn.is_message or turn.heard):
            lines.append(f"  heard as: {turn.heard}")
    return "\n".join(lines)


def _csv_value(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return safe_cell(value) if isinstance(value, str) else value
