"""Lists, for each criterion, the calls of a condition that broke it or left it unknown."""

from collections.abc import Iterable

from pydantic import BaseModel

from mmtau.metrics.samples import Sample
from mmtau.records import Ruling
from mmtau.wording import short_list


class CitedCall(Ruling, frozen=True):
    """A ruling, with its call."""

    conversation: str
    task: str


class CriterionResult(BaseModel, frozen=True):
    """One criterion in one condition. Its share, with an interval, is among the metrics."""

    name: str
    met: int
    not_applicable: int
    broken: tuple[CitedCall, ...]
    unknown: tuple[CitedCall, ...]
    unjudged: tuple[CitedCall, ...]

    @property
    def decided(self) -> int:
        """The number of calls that either met it or broke it."""
        return self.met + len(self.broken)

    @property
    def is_proven_broken(self) -> bool:
        """Whether the record or a person shows a break, and not only a model."""
        return any(call.by != "model" for call in self.broken)


def criterion_results(sample: Sample) -> tuple[CriterionResult, ...]:
    results = []
    for name in sample.criteria:
        results.append(
            CriterionResult(
                name=name,
                met=len(calls_with(sample, name, "met")),
                not_applicable=len(calls_with(sample, name, "not_applicable")),
                broken=calls_with(sample, name, "broken"),
                unknown=calls_with(sample, name, "unknown"),
                unjudged=calls_with(sample, name, "unjudged"),
            )
        )
    return tuple(results)


def calls_with(sample: Sample, name: str, outcome: str) -> tuple[CitedCall, ...]:
    """The calls, and the attempts before an outage, that have this outcome on a criterion."""
    calls = []
    for tally in sample.attempts:
        for ruling in tally.rulings:
            if (ruling.name, ruling.outcome) == (name, outcome):
                calls.append(CitedCall(**dict(ruling), conversation=tally.id, task=tally.task))
    return tuple(calls)


def places_of(calls: Iterable[CitedCall]) -> str:
    """Such as "dose at turn 3, refill at turn 5"."""
    places = [
        call.task if call.turn is None else f"{call.task} at turn {call.turn}" for call in calls
    ]
    return short_list(list(dict.fromkeys(places)))
