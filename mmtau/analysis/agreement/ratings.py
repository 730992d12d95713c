"""Labels as a flat table, in which any two raters can be laid side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from mmtau.judges.case import knowable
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
)

Value = bool | str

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
CONVERSATION_LABELS = ("goal_achieved", "escalation", "caller_fault", "cause")
LABELS = (
    *(label for labels in UNIT_LABELS.values() for label in labels),
    *("error", "error_source", "error_noticed", "error_repaired"),
    *CONVERSATION_LABELS,
)


@dataclass(frozen=True)
class Rated:
    """A conversation, and what each rater made of it."""

    conversation: Conversation
    checks: Checks
    labels: Mapping[str, Sequence[Labels]]
    """By rater: the first judgement, then its repeats. A rater who has none may be absent."""
    spoiled: bool = False
    """Whether it is an attempt that ended in an outage before the run was resumed."""

    def by(self, rater: str) -> Labels | None:
        return next(iter(self.labels.get(rater, ())), None)

    def assessed_by(self, rater: str) -> Assessment:
        return Assessment(conversation=self.conversation, checks=self.checks, labels=self.by(rater))


@dataclass(frozen=True)
class Raters:
    judges: Sequence[str]
    """The first is the one behind the headline figures."""
    people: Sequence[str] = ()
    """They may label as little as they like."""
    truth: str | None = None
    panel: tuple[str, Sequence[str]] | None = None
    """The judge that is only the majority of others, and those others."""
    informed: Sequence[str] = ()
    """Judges that take the checkable labels from the record."""

    @property
    def names(self) -> list[str]:
        return [*self.judges, *self.people, *([self.truth] if self.truth else [])]

    @property
    def independent(self) -> list[str]:
        return [name for name in self.names if not self.panel or name != self.panel[0]]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """A panel agrees with its own members by construction."""
        circular = [{self.panel[0], member} for member in self.panel[1]] if self.panel else []
        return [pair for pair in combinations(self.names, 2) if set(pair) not in circular]


class Rating(NamedTuple):
    value: Value
    turn: int | None
    evidence: str


Sheet = dict[tuple[str, str], Rating]
"""One rater's view of one conversation, by unit and label."""


def unit_of(label: Label) -> str:
    """The same for all raters, even if they spell a field differently or cite another use of it."""
    if isinstance(label, IrreversibleCallLabel):
        return f"call {label.turn}.{label.call}"
    if isinstance(label, FieldUseLabel):
        return " ".join(identity(label.field))
    return f"turn {label.turn}"


def flatten(labels: Labels, *, partial: bool = False) -> Sheet:
    """Unknown labels are left out. Listing no error at a turn denies one, unless `partial`."""
    sheet = dict(_errors(labels, partial=partial))
    for part, names in UNIT_LABELS.items():
        for label in getattr(labels, part):
            unit = unit_of(label)
            for name in names:
                if (value := getattr(label, name)) is not None:
                    sheet[unit, name] = Rating(value, label.turn, label.evidence)
    for name in CONVERSATION_LABELS:
        if (value := getattr(labels, name)) is not None:
            sheet["conversation", name] = Rating(value, None, labels.evidence)
    return sheet


def sheets(rated: Rated, raters: Raters) -> dict[str, Sheet]:
    """Of those who labelled the conversation."""
    return {
        name: flatten(knowable(labels, rated.conversation), partial=name in raters.people)
        for name in raters.names
        if (labels := rated.by(name))
    }


def proven(rated: Rated) -> Sheet:
    """The labels that can be checked from the record."""
    misheard = {hearing.turn for hearing in rated.checks.hearings if not hearing.right}
    caller_turns = (
        CallerTurnLabel(turn=index, effort=None, misheard=index in misheard)
        for index, turn in enumerate(rated.conversation.turns)
        if turn.speaker == "caller" and turn.said and (index in misheard or turn.said == turn.heard)
    )
    labels = Labels(
        caller_turns=tuple(caller_turns),
        irreversible_calls=rated.checks.unprompted_calls,
        field_uses=rated.checks.field_uses,
        goal_achieved=rated.conversation.success,
    )
    return flatten(knowable(labels, rated.conversation), partial=True)


def _errors(labels: Labels, *, partial: bool) -> Iterator[tuple[tuple[str, str], Rating]]:
    """Of several errors at one turn, the first stands for them."""
    if labels.errors is None:
        return
    for turn in () if partial else (*labels.agent_turns, *labels.caller_turns):
        yield (unit_of(turn), "error"), Rating(False, turn.turn, "")
    for error in reversed(labels.errors):
        values: dict[str, Value] = {
            "error": True,
            "error_source": error.source,
            "error_noticed": error.noticed_at is not None,
            "error_repaired": error.repaired_at is not None,
        }
        for name, value in values.items():
            yield (unit_of(error), name), Rating(value, error.turn, error.evidence)
