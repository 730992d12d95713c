"""Flattens a rater's labels into one dictionary, so that any two raters can be compared.

A *unit* is the thing that a label is about: a turn, a tool call, a critical field, or the whole
conversation.

A *rater* is a judge, a person, or the known truth of conversations with planted faults. The
*record* is the stored conversation, which proves some labels without any rater.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import NamedTuple

from mmtau.judges.case import mask_unknown_hearing
from mmtau.judges.checks import identity
from mmtau.records import (
    Assessment,
    CallerTurnLabel,
    Checks,
    Conversation,
    FieldUseLabel,
    IrreversibleCallLabel,
    Label,
    Labels,
    Ruling,
)

Value = bool | str

RECORD = "\0record"
"""The name under which the labels that the record proves are listed. No rater can have it."""

UNIT_LABELS = {
    "agent_turns": (
        "necessary",
        "clarification_needed",
        "clarification_asked",
        "confirmation_needed",
        "confirmation_asked",
    ),
    "caller_turns": ("effort", "misheard"),
    "irreversible_calls": ("confirmed",),
    "field_uses": ("right",),
}
"""For each list in `Labels`, the labels that its items have."""

_ERROR_LABELS = ("error", "error_source", "error_noticed", "error_repaired")
CONVERSATION_LABELS = ("goal_achieved", "escalation", "caller_fault", "cause")
LABELS = (*chain(*UNIT_LABELS.values()), *_ERROR_LABELS, *CONVERSATION_LABELS)


@dataclass(frozen=True)
class Rated:
    """A conversation, with every rater's labels."""

    conversation: Conversation
    checks: Checks
    labels: Mapping[str, Sequence[Labels]]
    """Each rater's judgements: the first, then any repeats. A rater with none may be absent."""
    spoiled: bool = False
    """Whether it is an attempt that ended in an outage before the run was resumed."""
    rulings: tuple[Ruling, ...] = ()
    """The rulings on the user's criteria, by the record or a model."""

    def by(self, rater: str) -> Labels | None:
        """The rater's first judgement, if there is one."""
        judgements = self.labels.get(rater)
        return judgements[0] if judgements else None

    def by_each(self, raters: Iterable[str]) -> list[Labels]:
        """The first judgement of each of these raters who has one."""
        return [self.labels[rater][0] for rater in raters if self.labels.get(rater)]

    def assessed_by(self, rater: str) -> Assessment:
        """The conversation with that rater's labels alone."""
        return Assessment(
            conversation=self.conversation,
            checks=self.checks,
            labels=self.by(rater),
            rulings=self.rulings,
        )


class Panel(NamedTuple):
    """A judge whose labels are the majority vote of other judges."""

    name: str
    members: Sequence[str]


@dataclass(frozen=True)
class Raters:
    """The names of a run's raters, by their role."""

    judges: Sequence[str]
    """The judges. The report's metrics use the labels of the first."""
    people: Sequence[str] = ()
    """The people. Their labels may cover only a part of a conversation."""
    truth: str | None = None
    """The rater that holds the true labels of planted conversations."""
    panel: Panel | None = None
    informed: Sequence[str] = ()
    """The judges that copy some labels from the record, and so can't get those wrong."""

    @property
    def names(self) -> list[str]:
        names = [*self.judges, *self.people]
        if self.truth:
            names.append(self.truth)
        return names

    @property
    def independent(self) -> list[str]:
        """Every rater but the panel."""
        return [name for name in self.names if not self.panel or name != self.panel.name]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The pairs of raters to compare. A panel isn't paired with its own members."""
        left_out = []
        if self.panel:
            left_out = [{self.panel.name, member} for member in self.panel.members]
        return [pair for pair in combinations(self.names, 2) if set(pair) not in left_out]


class Rating(NamedTuple):
    """The value that a rater gave to one label of one unit."""

    value: Value
    turn: int | None
    evidence: str


RatingKey = tuple[str, str]
"""A unit and a label, such as ("turn 3", "necessary")."""

FlatLabels = dict[RatingKey, Rating]
"""One rater's labels of one conversation."""


def unit_of(label: Label) -> str:
    """Names what a label is about, such as "turn 3".

    All raters get the same name, even if they spell a field differently or cite another use of it.
    """
    if isinstance(label, IrreversibleCallLabel):
        return f"call {label.turn}.{label.call}"
    if isinstance(label, FieldUseLabel):
        return " ".join(identity(label.field))
    return f"turn {label.turn}"


def flatten(labels: Labels, *, partial: bool = False) -> FlatLabels:
    """Every label that isn't unknown, by unit and name.

    A turn at which no error is listed is rated as free of errors, unless the labels are `partial`.
    """
    flat = _flatten_errors(labels, partial=partial)
    for part, names in UNIT_LABELS.items():
        for label in getattr(labels, part):
            unit = unit_of(label)
            for name in names:
                if (value := getattr(label, name)) is not None:
                    flat[unit, name] = Rating(value, label.turn, label.evidence_for(name))
    for name in CONVERSATION_LABELS:
        if (value := getattr(labels, name)) is not None:
            flat["conversation", name] = Rating(value, None, labels.evidence_for(name))
    return flat


def flatten_by_rater(rated: Rated, raters: Raters) -> dict[str, FlatLabels]:
    """The labels of each rater who labelled the conversation."""
    by_rater = {}
    for name in raters.names:
        if labels := rated.by(name):
            known = mask_unknown_hearing(labels, rated.conversation)
            by_rater[name] = flatten(known, partial=name in raters.people)
    return by_rater


def all_keys(flat_labels: Iterable[FlatLabels]) -> list[RatingKey]:
    """Every key that any of them has, once, in the order in which they appear."""
    # `dict.fromkeys` drops duplicates and keeps the order.
    return list(dict.fromkeys(chain.from_iterable(flat_labels)))


def proven_labels(rated: Rated) -> FlatLabels:
    """The labels that the record of the conversation proves, with no judge."""
    misheard = {hearing.turn for hearing in rated.checks.hearings if not hearing.right}
    caller_turns = []
    for index, turn in enumerate(rated.conversation.turns):
        # Where words changed but no critical field did, only a judge can say if that mattered.
        is_certain = index in misheard or turn.voiced == turn.heard
        if turn.speaker == "caller" and turn.said and is_certain:
            label = CallerTurnLabel(turn=index, effort=None, misheard=index in misheard)
            caller_turns.append(label)
    labels = Labels(
        caller_turns=tuple(caller_turns),
        irreversible_calls=rated.checks.unprompted_calls,
        field_uses=rated.checks.field_uses,
        goal_achieved=rated.conversation.success,
    )
    return flatten(mask_unknown_hearing(labels, rated.conversation), partial=True)


def _flatten_errors(labels: Labels, *, partial: bool) -> FlatLabels:
    flat: FlatLabels = {}
    if labels.errors is None:
        return flat
    if not partial:
        debatable = labels.answer_key.debatable_errors if labels.answer_key else ()
        for turn in (*labels.agent_turns, *labels.caller_turns):
            if turn.turn not in debatable:
                flat[unit_of(turn), "error"] = Rating(False, turn.turn, "")
    # Reversed, so that the first of several errors at one turn is the one that is kept.
    for error in reversed(labels.errors):
        values: dict[str, Value] = {
            "error": True,
            "error_source": error.source,
            "error_noticed": error.noticed_at is not None,
            "error_repaired": error.repaired_at is not None,
        }
        for name, value in values.items():
            flat[unit_of(error), name] = Rating(value, error.turn, error.evidence)
    return flat
