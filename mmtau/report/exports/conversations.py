"""A run's conversations for other programs, one at a time."""

import csv
import json
from typing import TextIO

from mmtau.records import Condition, Conversation
from mmtau.store import Store

COLUMNS = ("id", "task_id", "trial", *Condition.model_fields, "success", "ending", "ending_detail")
_CSV_COLUMNS = (
    *COLUMNS,
    "turns",
    "tool_calls",
    "cost",
    "why_failed",
    "flags",
    "transcript",
    "status",
)
_CELL_LIMIT = 32_000
"""Excel spills a longer cell into the next rows."""


def write_jsonl(store: Store, out: TextIO) -> None:
    for conversation in store.conversations():
        rest = conversation.model_dump(mode="json", exclude={"condition", "events"})
        rest["turns"] = [turn.model_dump(mode="json") for turn in conversation.turns]
        # ASCII, so that neither a terminal nor a reader that splits lines on U+2028 is misled.
        out.write(json.dumps(heading(conversation) | rest, separators=(",", ":")) + "\n")


def write_csv(store: Store, out: TextIO) -> None:
    writer = csv.DictWriter(out, _CSV_COLUMNS, lineterminator="\n")
    writer.writeheader()
    for conversation in store.conversations():
        grade = conversation.grade
        row = heading(conversation) | totals(conversation)
        row["why_failed"] = "\n".join(why_failed(conversation))
        row["flags"] = "\n".join([*(grade.flags if grade else ()), *conversation.warnings])
        row["transcript"] = _transcript(conversation)
        writer.writerow({name: inert(value) for name, value in row.items()})


def heading(conversation: Conversation) -> dict[str, object]:
    """What tells a conversation from the others, and how it ended."""
    known = dict(conversation) | dict(conversation.condition)
    known |= {"success": conversation.success, "ending": conversation.ending.value}
    return {name: known[name] for name in COLUMNS} | {"status": conversation.status}


def totals(conversation: Conversation) -> dict[str, object]:
    costs = [usage.cost for usage in conversation.usage.values()]
    return {
        "turns": sum(bool(turn.said) for turn in conversation.turns),
        "tool_calls": sum(len(turn.tool_calls) for turn in conversation.turns),
        "cost": None if None in costs else sum(filter(None, costs), 0.0),
    }


def why_failed(conversation: Conversation) -> list[str]:
    grade = conversation.grade
    if not grade or grade.success:
        return []
    reasons = [f"not met: {c.description}" for c in grade.criteria if c.counts and c.met is False]
    reasons += [
        f"{d.path}: expected {json.dumps(d.expected)}, found {json.dumps(d.actual)}"
        for d in grade.differences
    ]
    reasons += [f"missing call: {c.name} {json.dumps(c.arguments)}" for c in grade.missing_calls]
    reasons += [f"wrong call: {c.name} {json.dumps(c.arguments)}" for c in grade.wrong_calls]
    return reasons or [f"ended by {conversation.ending.value}"]


def _transcript(conversation: Conversation) -> str:
    lines = []
    for turn in conversation.turns:
        lines += [f"{turn.speaker} uses {call.name}" for call in turn.tool_calls]
        lines += [f"{turn.speaker}: {turn.said}"] * bool(turn.said)
        lines += [f"  heard as: {turn.heard}"] * (turn.heard != turn.said)
    return "\n".join(lines)


def inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, and a terminal obey escape codes."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in value)
    text = text if len(text) <= _CELL_LIMIT else text[:_CELL_LIMIT] + "…"
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
