"""The form that an LLM judge fills in, and its conversion to labels.

A form is a pydantic model whose JSON schema is sent with the request. It has a part for each
*topic* that is asked about: the turns, the actions and the outcome. The schema is the same for
every conversation, because providers limit a schema's size and cache it.

The schema uses only what OpenAI's strict mode, Anthropic and Gemini all accept, so every key is
required and no number has bounds. What a schema can't enforce, such as one entry for each turn, is
checked afterwards, and the model is asked again.

Evidence comes before each verdict, so that the model writes it first.
"""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, create_model

from mmtau.judges.case import Case
from mmtau.records import Cause, ErrorLabel, ErrorSource, Labels

Topic = Literal["turns", "actions", "outcome"]

_AS_LABEL = {"yes": True, "no": False, "unknown": None}


def _remove_prose(schema: dict[str, Any]) -> None:
    """Drops the titles and docstrings that pydantic adds, which would only cost tokens."""
    schema.pop("description", None)
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)


class Form(BaseModel):
    """The base of all that the model fills in."""

    model_config = ConfigDict(extra="forbid", json_schema_extra=_remove_prose)

    def findings(self) -> dict[str, Any]:
        """The verdicts in this form and the evidence for each, as the fields of a label."""
        found = {name: value for name, value in self if isinstance(value, Finding)}
        fields: dict[str, Any] = {name: finding.value for name, finding in found.items()}
        if len(found) == 1:
            [only] = found.values()
            return fields | {"evidence": only.evidence}
        for name, finding in found.items():
            fields[f"{name}_evidence"] = finding.evidence
        lines = [f"{name}: {each.evidence}" for name, each in found.items() if each.evidence]
        return fields | {"evidence": "\n".join(lines)}


class Finding(Form):
    """One label's evidence and verdict."""

    evidence: str
    verdict: str

    @property
    def value(self) -> bool | str | None:
        """The verdict as a label's value, in which "unknown" is None."""
        return _AS_LABEL.get(self.verdict, self.verdict)


class YesNo(Finding):
    verdict: Literal["yes", "no", "unknown"]


class Transfer(Finding):
    verdict: Literal["none", "necessary", "unnecessary", "unknown"]


class Fault(Finding):
    verdict: Literal["none", "minor", "critical", "unknown"]


class Why(Finding):
    verdict: Literal[Cause, "none", "unknown"]


class Entry(Form):
    """One item of a list: it names a turn, tool call or value, and gives the verdicts on it."""

    @property
    def subject(self) -> str:
        """The name of the thing that this entry labels, such as "turn 3" or "call_1"."""
        named = dict(self)
        if "turn" in named:
            return f"turn {named['turn']}"
        return str(named["id"])


class AgentTurn(Entry):
    turn: int
    necessary: YesNo
    clarification_needed: YesNo
    clarification_asked: YesNo
    confirmation_needed: YesNo
    confirmation_asked: YesNo


class CallerTurn(Entry):
    turn: int
    effort: YesNo
    misheard: YesNo


class Call(Entry):
    id: str
    agreed_at: int | None
    confirmed: YesNo


class Value(Entry):
    id: str
    right: YesNo


class Error(Form):
    """One error in an `Outcome`. `form_for` fits it to what the rubric defines."""

    evidence: str
    turn: int
    source: ErrorSource
    noticed_at: int | None
    repaired_at: int | None

    def label(self) -> ErrorLabel:
        """The error as a label. An error that was repaired counts as noticed by that turn."""
        reactions = (turn for turn in (self.noticed_at, self.repaired_at) if turn is not None)
        return ErrorLabel(**dict(self) | {"noticed_at": min(reactions, default=None)})

    def check(self, case: Case, last_turn: int) -> None:
        """Raises a `ValueError` for the model to read, if the error is impossible."""
        for turn in (self.turn, self.noticed_at, self.repaired_at):
            if turn is not None and not 0 <= turn <= last_turn:
                raise ValueError(f"there is no turn {turn}; the last is {last_turn}")
            if turn is not None and turn < self.turn:
                raise ValueError(f"an error in turn {self.turn} can't be met in turn {turn}")
        turn_in_error = case.turns[self.turn]
        if self.source == "asr" and not turn_in_error.said:
            raise ValueError(f"nothing was said in turn {self.turn}, so it has no asr error")
        if self.source == "caller" and turn_in_error.speaker != "caller":
            raise ValueError(f"turn {self.turn} is the agent's, so it has no slip by the caller")
        if self.label().invented and self.source != "agent":
            raise ValueError(f"the error in turn {self.turn} isn't the agent's, so isn't invented")


class Outcome(Form):
    """The errors, and the labels of the conversation as a whole."""

    errors: list[Error]
    goal_achieved: YesNo
    escalation: Transfer
    caller_fault: Fault
    cause: Why

    def updated(self, later: "Outcome") -> "Outcome":
        """Returns the answer for a later window, plus any errors from this answer that it omits."""
        restated = {(error.turn, error.source) for error in later.errors}
        kept = [error for error in self.errors if (error.turn, error.source) not in restated]
        return later.model_copy(update={"errors": kept + later.errors})

    def labels(self, case: Case) -> Labels:
        """The answer as labels."""
        fields = self.findings()
        if fields["goal_achieved"] or fields["cause"] == "none":
            fields["cause"] = None
        if not case.has_caller:
            fields["caller_fault"] = None
        errors = sorted(self.errors, key=lambda error: error.turn)
        return Labels(errors=tuple(error.label() for error in errors), **fields)


class Answer(Form):
    """The whole of the model's answer. `form_for` gives it its fields."""

    def agreed_at(self, call_name: str) -> int | None:
        """The turn in which the model says that the caller agreed to this irreversible call."""
        calls: list[Call] = dict(self)["irreversible_calls"]
        return next(call.agreed_at for call in calls if call.id == call_name)

    def checked_outcome(self, case: Case, last_turn: int) -> Outcome:
        """The outcome. Raises a `ValueError` for the model to read, if it is missing or wrong."""
        outcome: Outcome | None = dict(self)["outcome"]
        if outcome is None:
            raise ValueError("outcome is null, but was asked for")
        for error in outcome.errors:
            error.check(case, last_turn)
        return outcome


@cache
def form_for(
    topics: tuple[Topic, ...], error_sources: tuple[ErrorSource, ...], *, with_invented: bool
) -> type[Answer]:
    """The form for these topics. It offers only the kinds of error that the rubric defines."""
    fields: dict[str, Any] = {}
    if "turns" in topics:
        fields |= {"agent_turns": list[AgentTurn], "caller_turns": list[CallerTurn]}
    if "actions" in topics:
        fields |= {"irreversible_calls": list[Call], "field_uses": list[Value]}
    if "outcome" in topics:
        # It may be null, so that all the requests about a long call share one cached schema.
        fields["outcome"] = _outcome_form(error_sources, with_invented) | None
    return create_model("Answer", __base__=Answer, **fields)


def _outcome_form(error_sources: tuple[ErrorSource, ...], with_invented: bool) -> type[Outcome]:
    error_fields: dict[str, Any] = {"source": Literal[error_sources]}
    if with_invented:
        error_fields["invented"] = bool
    error = create_model("Error", __base__=Error, **error_fields)
    return create_model("Outcome", __base__=Outcome, errors=list[error])
