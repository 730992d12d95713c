"""Lists the units that an LLM judge must label, and converts its answer to labels.

A unit is one turn, one irreversible tool call, or one critical value that the agent passed to a
tool. The model's answer has a list for each kind of unit, with one entry for each unit.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mmtau.judges import checks
from mmtau.judges.case import Case
from mmtau.judges.llm.forms import Answer, Entry
from mmtau.judges.llm.transcript import quote
from mmtau.records import (
    AgentTurnLabel,
    CallerTurnLabel,
    FieldUseLabel,
    IrreversibleCallLabel,
    Label,
)

LABEL_TYPES: dict[str, type[Label]] = {
    "agent_turns": AgentTurnLabel,
    "caller_turns": CallerTurnLabel,
    "irreversible_calls": IrreversibleCallLabel,
    "field_uses": FieldUseLabel,
}
"""The type of label in each list. A list has the same name in a form and in `Labels`."""

_ANSWER_TOKENS = {
    "agent_turns": 180,
    "caller_turns": 80,
    "irreversible_calls": 60,
    "field_uses": 60,
}


@dataclass(frozen=True)
class Unit:
    """One thing to label."""

    list_name: str
    """The key in `LABEL_TYPES` for this kind of unit, such as "agent_turns"."""
    subject: str
    """The unit's name in the model's answer, such as "turn 3" or "call_1"."""
    description: str
    """The text that describes the unit in the prompt."""
    turn: int
    call: int | None = None
    """The position of its tool call in that turn, or None if it is the turn's message."""
    given: dict[str, Any] = field(default_factory=dict)
    """The label's fields that come from the record, not from the model."""

    @property
    def is_turn(self) -> bool:
        return self.call is None

    @property
    def answer_tokens(self) -> int:
        """A high estimate of the tokens in the model's entry for this unit."""
        return _ANSWER_TOKENS[self.list_name]

    def label(self, entry: Entry | None = None) -> Label:
        """The label that the entry gives. Without an entry, every verdict is unknown."""
        label_type = LABEL_TYPES[self.list_name]
        unknown = dict.fromkeys(label_type.model_fields) | {"evidence": ""}
        findings = entry.findings() if entry else unknown
        return label_type.model_validate(findings | self.given | {"turn": self.turn})


def turn_units(case: Case) -> list[Unit]:
    """The turns of both parties, in order."""
    units = []
    for index in sorted(case.agent_turns + case.caller_turns):
        list_name = f"{case.turns[index].speaker}_turns"
        units.append(Unit(list_name, f"turn {index}", str(index), index))
    return units


def action_units(case: Case) -> list[Unit]:
    """The irreversible tool calls, and the critical values that the agent gave to tools."""
    units = []
    for number, (turn, position, call) in enumerate(case.irreversible_calls, 1):
        name = f"call_{number}"
        description = f"{name}: {quote(call.name)}, tool call {position + 1} of turn {turn}"
        units.append(
            Unit("irreversible_calls", name, description, turn, position, {"call": position})
        )
    for number, use in enumerate(checks.check(case).field_uses, 1):
        calls = case.turns[use.turn].tool_calls
        position = next(i for i, call in enumerate(calls) if use.field in call.critical)
        name = f"value_{number}"
        description = (
            f"{name}: the {use.field.kind} {quote(use.field.value)} used in turn {use.turn}"
        )
        units.append(
            Unit("field_uses", name, description, use.turn, position, {"field": use.field})
        )
    return units


def read_labels(answer: Answer, units: Sequence[Unit]) -> list[Label]:
    """Converts the model's answer to one label for each unit.

    Raises `ValueError` unless the answer has exactly one entry for each unit. The message lists
    every problem, and is sent to the model so that it can correct its answer.
    """
    asked = [(unit.list_name, unit.subject) for unit in units]
    entries: dict[tuple[str, str], Entry] = {}
    problems = []
    for list_name in LABEL_TYPES:
        for entry in getattr(answer, list_name, ()):
            key = (list_name, entry.subject)
            if key not in asked:
                problems.append(f"{entry.subject} doesn't belong in {list_name}")
            elif key in entries:
                problems.append(f"{list_name} has {entry.subject} twice")
            entries[key] = entry
    missing = [key for key in asked if key not in entries]
    problems += [f"{list_name} lacks {subject}" for list_name, subject in missing]
    if problems:
        raise ValueError("; ".join(dict.fromkeys(problems)))
    return [unit.label(entries[unit.list_name, unit.subject]) for unit in units]
