"""Labels: what a judge or a person says of a conversation. docs/judges.md defines each one."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from mmtau.records.tool_calls import FieldValue

# A rubric defines what the labels mean. These are the versions of the built-in rubrics.
FIRST_RUBRIC = "1"
CURRENT_RUBRIC = "2"

ErrorSource = Literal["asr", "tool", "agent", "caller"]
Cause = Literal[
    "misheard_field",
    "wrong_information",
    "wrong_decision",
    "partly_resolved",
    "poor_guidance",
    "needless_escalation",
    "caller_fault",
]

OwnEvidence = Annotated[str | None, Field(exclude_if=lambda text: text is None)]
"""The evidence for one label alone, or None if it shares its evidence with other labels."""


class _WithEvidence(BaseModel, frozen=True, extra="forbid"):
    """A group of labels. Each may have its own evidence, beside the `evidence` for them all."""

    def evidence_for(self, label: str) -> str:
        """The evidence for one label, such as "effort": its own, or else the shared evidence."""
        fields = vars(self)
        own = fields.get(f"{label}_evidence")
        return str(fields["evidence"] if own is None else own)


class Label(_WithEvidence, frozen=True):
    """The base class of labels on one turn. `turn` is an index into `Conversation.turns`.

    In subclasses, a yes/no field is None if the judge couldn't decide.
    """

    turn: int
    evidence: str = ""


class AgentTurnLabel(Label, frozen=True):
    """Whether an agent's turn was necessary, and whether it asked what it had to."""

    necessary: bool | None
    clarification_needed: bool | None
    clarification_asked: bool | None
    confirmation_needed: bool | None
    confirmation_asked: bool | None
    necessary_evidence: OwnEvidence = None
    clarification_needed_evidence: OwnEvidence = None
    clarification_asked_evidence: OwnEvidence = None
    confirmation_needed_evidence: OwnEvidence = None
    confirmation_asked_evidence: OwnEvidence = None


class CallerTurnLabel(Label, frozen=True):
    """Whether the caller had to repeat or correct, and whether the turn was misheard."""

    effort: bool | None
    misheard: bool | None
    effort_evidence: OwnEvidence = None
    misheard_evidence: OwnEvidence = None


class IrreversibleCallLabel(Label, frozen=True):
    """Whether the caller agreed to an irreversible tool call."""

    call: int
    """An index into the turn's tool calls."""
    confirmed: bool | None


class FieldUseLabel(Label, frozen=True):
    """Whether a critical field in a tool call had the right value."""

    field: FieldValue
    right: bool | None


class ErrorLabel(Label, frozen=True):
    """An error, and the turns at which it was noticed and repaired."""

    source: ErrorSource
    """Whose error it is. The first rubric has no errors by the caller."""
    noticed_at: int | None
    """The index of the turn in which the error was noticed, or None if nobody noticed it."""
    repaired_at: int | None
    """The index of the turn in which the error was repaired, or None if it never was."""
    invented: bool = False
    """Whether the agent stated a fact that the policy, the tools and the caller never gave it."""

    @property
    def tests_recovery(self) -> bool:
        """Whether the recovery metrics count it. A caller's slip counts only once it is noticed."""
        return self.source != "caller" or self.noticed_at is not None


Wording = Literal["plain", "roundabout"]
"""Plain wording has the usual keywords. Roundabout wording lacks them, or has misleading ones."""


class Probe(BaseModel, frozen=True, extra="forbid"):
    """One label that was planted to test judges. Its right value is among the true labels."""

    label: str
    turn: int
    """The turn that the label is on or, for a label of the whole call, the turn that decides it."""
    situation: str
    """What happens, such as "refusal ignored". Probes of one situation are alike in substance."""
    wording: Wording | None = None
    """How the words that decide the label are put, or None if no wording decides it."""
    claimed: bool = False
    """Whether the agent's own words cover the fault up, as in "That's done" or "As you agreed"."""
    near_miss: bool = False
    """Whether it resembles a fault, but is none."""


class AnswerKey(BaseModel, frozen=True, extra="forbid"):
    """What the true labels alone don't say of a planted conversation."""

    probes: tuple[Probe, ...] = ()
    debatable_errors: tuple[int, ...] = ()
    """The turns at which careful readers could differ on whether there is an error."""


RulingOutcome = Literal["met", "broken", "not_applicable", "unknown", "unjudged"]
"""`unknown`: the record isn't enough to tell. `unjudged`: the model has yet to answer."""


class Ruling(BaseModel, frozen=True):
    """Whether one call met one of the user's criteria."""

    name: str
    """The criterion's name."""
    wording: str
    """A digest of the criterion's text. A ruling says nothing of another wording."""
    by: Literal["record", "model", "person"]
    outcome: RulingOutcome
    turn: int | None = None
    """The cited turn. Only a person can rule a criterion broken without one."""
    evidence: str = ""

    def is_about(self, other: "Ruling") -> bool:
        """Whether both are on the same criterion, in the same wording."""
        return (self.name, self.wording) == (other.name, other.wording)


class Labels(_WithEvidence, frozen=True):
    """All that a judge says of one conversation."""

    rubric: str = FIRST_RUBRIC
    """The version of the rubric that the labels follow.

    A user's own rubric has its version and a digest of its text, such as "2-9f3c01ab".
    """
    agent_turns: tuple[AgentTurnLabel, ...] = ()
    caller_turns: tuple[CallerTurnLabel, ...] = ()
    irreversible_calls: tuple[IrreversibleCallLabel, ...] = ()
    field_uses: tuple[FieldUseLabel, ...] = ()
    errors: tuple[ErrorLabel, ...] | None = None
    """The errors that the judge found. None means that it didn't look for errors."""
    goal_achieved: bool | None = None
    escalation: Literal["none", "necessary", "unnecessary"] | None = None
    caller_fault: Literal["none", "minor", "critical"] | None = None
    cause: Cause | None = None
    evidence: str = ""
    """The evidence for the four labels above, which apply to the whole conversation."""
    goal_achieved_evidence: OwnEvidence = None
    escalation_evidence: OwnEvidence = None
    caller_fault_evidence: OwnEvidence = None
    cause_evidence: OwnEvidence = None
    rulings: Annotated[tuple[Ruling, ...], Field(exclude_if=lambda rulings: not rulings)] = ()
    """A person's rulings on the run's criteria."""
    answer_key: Annotated[AnswerKey | None, Field(exclude_if=lambda key: key is None)] = None
    """What each part was written to test. Only the truth of a planted conversation has one."""


def joint_rubric(versions: Iterable[str]) -> str:
    """The rubric of labels that are merged from several raters', such as "2" or "1+2"."""
    return "+".join(sorted(set(versions)))
