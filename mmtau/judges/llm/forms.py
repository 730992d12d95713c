"""The forms that an LLM judge fills in, and their conversion to labels.

A form is a pydantic model whose JSON schema is sent with the request. There are three: `Turns`,
`Actions` and `Outcome`. Each schema is the same for every conversation, because providers limit a
schema's size and cache it.

The schemas use only what OpenAI's strict mode, Anthropic and Gemini all accept, so every key is
required and no number has bounds. What a schema can't enforce, such as one entry for each turn, is
checked afterwards, and the model is asked again.

Evidence comes before each verdict, so that the model writes it first. The classes in a schema have
comments instead of docstrings, because pydantic would send a docstring to the model.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from mmtau.judges.case import Case
from mmtau.records import Cause, ErrorLabel, Labels

Verdict = Literal["yes", "no", "unknown"]
_AS_BOOL = {"yes": True, "no": False, "unknown": None}


def _remove_titles(schema: dict[str, Any]) -> None:
    """Drops the titles that pydantic makes from field names, which would only cost tokens."""
    for field in schema["properties"].values():
        field.pop("title", None)


class Form(BaseModel):
    """The base of all that the model fills in."""

    model_config = ConfigDict(extra="forbid", json_schema_extra=_remove_titles)


class Entry(Form):
    """One item of a list: it names a turn, tool call or value, and gives the verdicts on it."""

    @property
    def subject(self) -> str:
        """The name of the thing that this entry labels, such as "turn 3" or "call_1"."""
        named = dict(self)
        if "turn" in named:
            return f"turn {named['turn']}"
        return str(named["id"])

    def findings(self) -> dict[str, Any]:
        """The entry's evidence and verdicts, as the fields of a label."""
        verdicts = self.model_dump(exclude={"turn", "id"})
        evidence = verdicts.pop("evidence")
        return {"evidence": evidence} | {name: _AS_BOOL[word] for name, word in verdicts.items()}


class AgentTurn(Entry):
    turn: int
    evidence: str
    necessary: Verdict
    clarification_needed: Verdict
    clarification_asked: Verdict
    confirmation_needed: Verdict
    confirmation_asked: Verdict


class CallerTurn(Entry):
    turn: int
    evidence: str
    effort: Verdict
    misheard: Verdict


class IrreversibleCall(Entry):
    id: str = Field(description="As in the question, such as call_1.")
    evidence: str
    confirmed: Verdict


class FieldUse(Entry):
    id: str = Field(description="As in the question, such as value_1.")
    evidence: str
    right: Verdict


# The form for the turns of both parties.
class Turns(Form):
    agent_turns: list[AgentTurn] = Field(description="One for each agent turn asked about.")
    caller_turns: list[CallerTurn] = Field(description="One for each caller turn asked about.")


# The form for irreversible actions and for the critical values given to tools.
class Actions(Form):
    irreversible_calls: list[IrreversibleCall] = Field(description="One for each call asked about.")
    field_uses: list[FieldUse] = Field(description="One for each value asked about.")


# One error in an `Outcome`.
class Error(Form):
    evidence: str
    turn: int
    source: Literal["asr", "tool", "agent"]
    noticed_at: int | None
    repaired_at: int | None

    def label(self) -> ErrorLabel:
        """The error as a label. An error that was repaired counts as noticed by that turn."""
        reactions = (turn for turn in (self.noticed_at, self.repaired_at) if turn is not None)
        return ErrorLabel(**dict(self) | {"noticed_at": min(reactions, default=None)})


# The form for the errors and for the conversation as a whole.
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
        """Raises a `ValueError` for the model to read, if an error cites an impossible turn."""
        for error in self.errors:
            for turn in (error.turn, error.noticed_at, error.repaired_at):
                if turn is not None and not 0 <= turn <= last_turn:
                    raise ValueError(f"there is no turn {turn}; the last is {last_turn}")
                if turn is not None and turn < error.turn:
                    raise ValueError(f"an error in turn {error.turn} can't be met in turn {turn}")
            if error.source == "asr" and not case.turns[error.turn].said:
                raise ValueError(f"nothing was said in turn {error.turn}, so it has no asr error")

    def updated(self, later: "Outcome") -> "Outcome":
        """Returns the answer for a later window, plus any errors from this answer that it omits."""
        restated = {(error.turn, error.source) for error in later.errors}
        kept = [error for error in self.errors if (error.turn, error.source) not in restated]
        return later.model_copy(update={"errors": kept + later.errors})

    def labels(self, case: Case) -> Labels:
        """The answer as labels, in which "unknown" becomes None."""
        achieved = _AS_BOOL[self.goal_achieved]
        evidence = {
            "Goal": self.goal_evidence,
            "Escalation": self.escalation_evidence,
            "Caller": self.caller_evidence,
            "Cause": self.cause_evidence,
        }
        fault = self.caller_fault if case.has_caller else "unknown"
        errors = sorted(self.errors, key=lambda error: error.turn)
        return Labels(
            errors=tuple(error.label() for error in errors),
            goal_achieved=achieved,
            escalation=None if self.escalation == "unknown" else self.escalation,
            caller_fault=None if fault == "unknown" else fault,
            cause=None if achieved or self.cause in ("none", "unknown") else self.cause,
            evidence="\n".join(f"{topic}: {text}" for topic, text in evidence.items() if text),
        )
