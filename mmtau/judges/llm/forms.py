"""The forms that an LLM judge fills in, and the labels that they become.

A form has one required key for each thing asked about, so a model that is held to the schema can't
skip or invent one. Evidence comes first in each, so that it is written before the verdict.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, WithJsonSchema, create_model

from mmtau.judges import checks
from mmtau.judges.case import Case
from mmtau.judges.llm.transcript import quote
from mmtau.records import (
    AgentTurnLabel,
    CallerTurnLabel,
    Cause,
    ErrorLabel,
    FieldUseLabel,
    IrreversibleCallLabel,
    Label,
    Labels,
)

Verdict = Literal["yes", "no", "unknown"]
_TRUTH = {"yes": True, "no": False, "unknown": None}


def _untitled(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        field.pop("title", None)


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra=_untitled)


class AgentTurn(Form):
    evidence: str
    necessary: Verdict
    clarification_needed: Verdict
    clarification_asked: Verdict
    confirmation_needed: Verdict
    confirmation_asked: Verdict


class CallerTurn(Form):
    evidence: str
    effort: Verdict
    misheard: Verdict


class IrreversibleCall(Form):
    evidence: str
    confirmed: Verdict


class FieldUse(Form):
    evidence: str
    right: Verdict


class Error(Form):
    evidence: str
    turn: int
    source: Literal["asr", "tool", "agent"]
    noticed_at: int | None
    repaired_at: int | None

    def label(self) -> ErrorLabel:
        """A repair is a reaction too."""
        reactions = (turn for turn in (self.noticed_at, self.repaired_at) if turn is not None)
        return ErrorLabel(**dict(self) | {"noticed_at": min(reactions, default=None)})


class Outcome(Form):
    errors: list[Error]
    goal_evidence: str
    goal_achieved: Verdict
    escalation_evidence: str
    escalation: Literal["none", "necessary", "unnecessary", "unknown"]
    caller_evidence: str
    caller_fault: Literal["none", "minor", "critical", "unknown"]
    cause_evidence: str
    cause: Literal[Cause, "none", "unknown"]

    def check_citations(self, case: Case, last_turn: int) -> None:
        for error in self.errors:
            for turn in (error.turn, error.noticed_at, error.repaired_at):
                if turn is not None and not 0 <= turn <= last_turn:
                    raise ValueError(f"there is no turn {turn}; the last is {last_turn}")
                if turn is not None and turn < error.turn:
                    raise ValueError(f"an error in turn {error.turn} can't be met in turn {turn}")
            if error.source == "asr" and not case.turns[error.turn].said:
                raise ValueError(f"nothing was said in turn {error.turn}, so it has no asr error")

    def updated(self, later: "Outcome") -> "Outcome":
        """The later answer, with any earlier error that it forgot."""
        restated = {(error.turn, error.source) for error in later.errors}
        kept = [error for error in self.errors if (error.turn, error.source) not in restated]
        return later.model_copy(update={"errors": kept + later.errors})

    def labels(self, case: Case) -> Labels:
        achieved = _TRUTH[self.goal_achieved]
        evidence = {
            "Goal": self.goal_evidence,
            "Escalation": self.escalation_evidence,
            "Caller": self.caller_evidence,
            "Cause": self.cause_evidence,
        }
        fault = self.caller_fault if case.has_caller else "unknown"
        return Labels(
            errors=tuple(e.label() for e in sorted(self.errors, key=lambda error: error.turn)),
            goal_achieved=achieved,
            escalation=None if self.escalation == "unknown" else self.escalation,
            caller_fault=None if fault == "unknown" else fault,
            cause=None if achieved or self.cause in ("none", "unknown") else self.cause,
            evidence="\n".join(f"{topic}: {text}" for topic, text in evidence.items() if text),
        )


@dataclass(frozen=True)
class Unit:
    """One thing to label."""

    key: str
    description: str
    turn: int
    call: int | None
    """With `turn`, the line of the transcript that shows it."""
    form: type[Form]
    kind: type[Label]
    given: dict[str, Any]
    """The label's fields that are no matter of judgement."""

    def label(self, answer: Form) -> Label:
        filled = {name: text if name == "evidence" else _TRUTH[text] for name, text in answer}
        return self.kind(turn=self.turn, **self.given, **filled)


def turn_units(case: Case) -> list[Unit]:
    kinds: dict[str, tuple[type[Form], type[Label]]] = {
        "agent": (AgentTurn, AgentTurnLabel),
        "caller": (CallerTurn, CallerTurnLabel),
    }
    return [
        Unit(f"turn_{index}", str(index), index, None, *kinds[case.turns[index].speaker], {})
        for index in sorted(case.agent_turns + case.caller_turns)
    ]


def action_units(case: Case) -> list[Unit]:
    """Which values are uses is a matter of record. Whether they are right is left to the judge."""
    units = []
    for number, (turn, position, call) in enumerate(case.irreversible_calls, 1):
        key, given = f"call_{number}", {"call": position}
        about = f"{key}: the call {quote([call.name, call.arguments])} in turn {turn}"
        units.append(
            Unit(key, about, turn, position, IrreversibleCall, IrreversibleCallLabel, given)
        )
    for number, use in enumerate(checks.check(case).field_uses, 1):
        calls = case.turns[use.turn].tool_calls
        position = next(at for at, call in enumerate(calls) if use.field in call.critical)
        key = f"value_{number}"
        about = f"{key}: the {use.field.kind} {quote(use.field.value)} used in turn {use.turn}"
        units.append(
            Unit(key, about, use.turn, position, FieldUse, FieldUseLabel, {"field": use.field})
        )
    return units


@lru_cache(maxsize=512)
def outcome_form(last_turn: int) -> type[Outcome]:
    """Its schema allows only turns that exist. `check_citations` tells a model that ignores it."""
    turn: Any = Annotated[
        int, WithJsonSchema({"type": "integer", "minimum": 0, "maximum": last_turn})
    ]
    error: Any = create_model(
        "Error", __base__=Error, turn=turn, noticed_at=turn | None, repaired_at=turn | None
    )
    return create_model("Outcome", __base__=Outcome, errors=list[error])


@lru_cache(maxsize=512)
def form_of(keys: tuple[tuple[str, type[Form]], ...]) -> type[Form]:
    required: dict[str, Any] = {key: (form, ...) for key, form in keys}
    return create_model("Labels", __base__=Form, **required)
