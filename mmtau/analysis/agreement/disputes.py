"""Finds the labels of a conversation on which raters (judges or people) disagree."""

from collections.abc import Mapping

from pydantic import BaseModel

from mmtau.analysis.agreement.ratings import FlatLabels, Value, all_keys

_DECISIVE_LABELS = ("confirmed", "goal_achieved")
"""The labels for consent and success. They can change a verdict, so they are listed first."""


class Opinion(BaseModel, frozen=True):
    """One rater's answer, and the evidence that it gave."""

    value: Value
    evidence: str


class Disagreement(BaseModel, frozen=True):
    """One label of one unit, such as a turn, to which raters gave different values."""

    unit: str
    label: str
    turn: int | None
    opinions: dict[str, Opinion]
    """Each rater's opinion, by the rater's name."""


class Dispute(BaseModel, frozen=True):
    """A conversation on which raters differ."""

    conversation: str
    disagreements: tuple[Disagreement, ...]
    """The disputed labels, with those on consent and success first."""

    def sort_key(self) -> tuple[int, int, str]:
        """Puts first the disputes with the most disagreements on consent and success."""
        decisive = sum(each.label in _DECISIVE_LABELS for each in self.disagreements)
        return -decisive, -len(self.disagreements), self.conversation


def can_differ(by_rater: Mapping[str, FlatLabels]) -> bool:
    """Whether at least two raters answered the same question about the conversation."""
    answers = sum(len(labels) for labels in by_rater.values())
    return answers > len(all_keys(by_rater.values()))


def find_dispute(conversation_id: str, by_rater: Mapping[str, FlatLabels]) -> Dispute | None:
    """The raters' disagreements on one conversation, or None if they have none."""
    disagreements = []
    for key in all_keys(by_rater.values()):
        ratings = {rater: labels[key] for rater, labels in by_rater.items() if key in labels}
        if len({rating.value for rating in ratings.values()}) == 1:
            continue
        opinions = {
            rater: Opinion(value=rating.value, evidence=rating.evidence)
            for rater, rating in ratings.items()
        }
        unit, label = key
        turn = next(iter(ratings.values())).turn
        disagreements.append(Disagreement(unit=unit, label=label, turn=turn, opinions=opinions))
    if not disagreements:
        return None
    disagreements.sort(key=_decisive_first_then_by_turn)
    return Dispute(conversation=conversation_id, disagreements=tuple(disagreements))


def _decisive_first_then_by_turn(each: Disagreement) -> tuple[bool, bool, int, str]:
    return each.label not in _DECISIVE_LABELS, each.turn is None, each.turn or 0, each.label
