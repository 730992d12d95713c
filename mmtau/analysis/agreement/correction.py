"""A judge's metrics, corrected by people's labels on a random sample.

This is prediction-powered inference (Angelopoulos et al., 2023): the judge's figure over all
conversations, plus the paired difference between people and the judge over the sample.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from mmtau.analysis.agreement.ratings import unit_of
from mmtau.metrics.counts import Count, count_labels
from mmtau.metrics.estimates import Estimate
from mmtau.records import Conversation, Labels
from mmtau.stats.intervals import (
    Clusters,
    Interval,
    combined_reach,
    rate_difference,
    rate_interval,
)

# Metrics of errors are missing: a person who lists no error may just not have looked for one.
_LABELLED_ON = {
    "success": None,
    "cfa": "field_uses",
    "te": "agent_turns",
    "ues": "caller_turns",
    "cp": "agent_turns",
    "cr": "agent_turns",
    "ias": "irreversible_calls",
    "sr": "agent_turns",
    "sp": "agent_turns",
}


class Observation(NamedTuple):
    """One conversation's counts."""

    task: Hashable
    by_judge: dict[str, Count]
    by_people: dict[str, Count]
    """Empty outside the random sample."""


class Corrected(BaseModel, frozen=True):
    corrected: Estimate
    judged: Estimate
    """The judge alone, on all conversations."""
    people: Estimate
    """People alone, on the sample."""
    sample: int
    """Sampled conversations that people labelled in full for this metric."""


def observe(conversation: Conversation, judge: Labels, people: Labels | None) -> Observation:
    """People count for a metric only where they labelled all that it needs.

    Were they to fill in just the labels that they disagree with, the sample would be biased.
    """
    judged = count_labels(conversation, judge)
    labelled = count_labels(conversation, people) if people else {}
    return Observation(
        (conversation.condition.domain, conversation.task_id),
        {name: judged[name] for name in _LABELLED_ON},
        {
            name: labelled[name]
            for name, part in _LABELLED_ON.items()
            if people and not labelled[name].unknown and _units(judge, part) <= _units(people, part)
        },
    )


def correct(observations: Sequence[Observation]) -> dict[str, Corrected]:
    """For each metric that the sample defines. `pass_1` is the share of goals judged achieved."""
    labelled = {name for each in observations for name in each.by_people}
    found = {name: _correct(observations, name) for name in _LABELLED_ON if name in labelled}
    return {"pass_1" if name == "success" else name: c for name, c in found.items() if c}


def _correct(observations: Sequence[Observation], name: str) -> Corrected | None:
    sample = [each for each in observations if name in each.by_people]
    everywhere = Clusters.pooled((o.task, *o.by_judge[name][:2]) for o in observations)
    by_judge = Clusters.pooled((o.task, *o.by_judge[name][:2]) for o in sample)
    by_people = Clusters.pooled((o.task, *o.by_people[name][:2]) for o in sample)
    if not by_judge.defined or not by_people.defined:
        return None
    judged, bias = rate_interval(everywhere), rate_difference(by_judge, by_people)
    # A sum beyond 0 or 1 is brought back first, or its interval could collapse to a point.
    value = min(max(judged.value + bias.value, 0), 1)
    low = value - combined_reach(judged.below, bias.below, 0)
    high = value + combined_reach(judged.above, bias.above, 0)
    interval = Interval(value, low, high).within(0, 1)
    return Corrected(
        corrected=Estimate(**interval._asdict(), n=int(everywhere.totals.sum())),
        judged=Estimate.of_clusters(everywhere),
        people=Estimate.of_clusters(by_people),
        sample=len(sample),
    )


def _units(labels: Labels, part: str | None) -> set[str]:
    return {unit_of(label) for label in getattr(labels, part)} if part else set()
