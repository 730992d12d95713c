"""Makes a metric of each of the user's criteria: the share of calls that met it.

A *ruling* says whether one call met one criterion. It is by the record, a model or a person.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from mmtau.metrics.kinds.pooled import Share
from mmtau.metrics.shares import UNKNOWN, Count
from mmtau.records import Assessment, Labels, Ruling, RulingOutcome

_COUNTS: dict[RulingOutcome, Count] = {
    "met": Count(1, 1),
    "broken": Count(0, 1),
    "not_applicable": Count(0, 0),
    "unknown": UNKNOWN,
    "unjudged": UNKNOWN,
}


class CriterionMet(Share):
    """The share of calls that met a criterion, among those to which it applies."""

    all_unknown = "no call has a ruling on it"


@cache
def criterion_metric(name: str) -> CriterionMet:
    # Its counts come from `count_rulings`, which needs people's labels too.
    return CriterionMet(
        name=name,
        title=name,
        short=name,
        meaning="Calls that met this criterion",
        better="high",
        source="judged",
        count=lambda facts: None,
    )


def count_rulings(rulings: Iterable[Ruling]) -> dict[str, Count]:
    return {ruling.name: _COUNTS[ruling.outcome] for ruling in rulings}


def final_rulings(assessment: Assessment, people: Sequence[Labels] = ()) -> tuple[Ruling, ...]:
    """The rulings that count, after people's corrections.

    After an outage, a criterion can only be broken: the rest of the call might have broken it.
    """
    rulings = [_corrected(ruling, people) for ruling in assessment.rulings]
    if assessment.conversation.status == "outage":
        rulings = [ruling for ruling in rulings if ruling.outcome in ("broken", "unjudged")]
    return tuple(rulings)


def _corrected(ruling: Ruling, people: Sequence[Labels]) -> Ruling:
    """A person's ruling replaces any but a break that the record shows. One "broken" is enough."""
    theirs = [each for labels in people for each in labels.rulings if each.is_about(ruling)]
    is_settled = ruling.outcome == "unjudged" or (ruling.by, ruling.outcome) == ("record", "broken")
    if not theirs or is_settled:
        return ruling
    chosen = next((each for each in theirs if each.outcome == "broken"), theirs[0])
    if chosen.outcome == ruling.outcome:
        return ruling.model_copy(update={"by": "person"})
    return chosen
