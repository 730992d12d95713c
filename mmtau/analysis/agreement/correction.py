"""Corrects a judge's metrics for its bias, using people's labels on a random sample.

For example, the judge scores 80% on all conversations. On the sample, people score 5 points higher
than the judge does. The corrected value is then 85%. This method is called prediction-powered
inference (Angelopoulos et al., 2023).
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from mmtau.analysis.agreement.ratings import unit_of
from mmtau.metrics.counts import count_labels
from mmtau.metrics.estimates import Estimate
from mmtau.metrics.shares import Count
from mmtau.records import Conversation, Labels
from mmtau.stats.intervals import (
    Clusters,
    Interval,
    combined_reach,
    rate_difference,
    rate_interval,
)

# The metrics that can be corrected (docs/metrics.md spells out their names), each with the field
# of `Labels` that it is counted from.
# Metrics of errors are left out: a person who lists no error may just not have looked for one.
_PART_NEEDED = {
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
    """One conversation's counts for each metric, by the judge's labels and by people's."""

    task: Hashable
    by_judge: dict[str, Count]
    by_people: dict[str, Count]
    """The counts from people's labels. Empty if the conversation isn't in the random sample."""


class Corrected(BaseModel, frozen=True):
    """A metric's corrected value, and the two estimates that it is made from."""

    corrected: Estimate
    judged: Estimate
    """The estimate from the judge's labels alone, on all conversations."""
    people: Estimate
    """The estimate from people's labels alone, on the sample."""
    sample: int
    """How many sampled conversations people labelled in full for this metric."""


def observe(conversation: Conversation, judge: Labels, people: Labels | None) -> Observation:
    """Counts each metric in one conversation, by the judge's labels and by people's.

    People's labels count for a metric only if they labelled all that it needs. If they filled in
    just the labels that they disagree with, the sample would be biased.
    """
    judge_counts = count_labels(conversation, judge)
    # A real call has no count of success or of fields, whatever anyone labels.
    by_judge = {name: judge_counts[name] for name in _PART_NEEDED if name in judge_counts}
    by_people = {}
    if people:
        people_counts = count_labels(conversation, people)
        for name in by_judge:
            part = _PART_NEEDED[name]
            has_every_unit = _labelled_units(judge, part) <= _labelled_units(people, part)
            if has_every_unit and not people_counts[name].unknown:
                by_people[name] = people_counts[name]
    task = (conversation.condition.domain, conversation.task_id)
    return Observation(task, by_judge, by_people)


def correct(observations: Sequence[Observation]) -> dict[str, Corrected]:
    """Corrects each metric for which the random sample has data.

    Here `pass_1` is the share of conversations whose goal was judged to be achieved.
    """
    corrections = {}
    for name in _PART_NEEDED:
        if correction := _correct_metric(observations, name):
            corrections["pass_1" if name == "success" else name] = correction
    return corrections


def _correct_metric(observations: Sequence[Observation], name: str) -> Corrected | None:
    sample = [each for each in observations if name in each.by_people]
    if not sample:
        return None
    judge_on_all = _by_task((each.task, each.by_judge[name]) for each in observations)
    judge_on_sample = _by_task((each.task, each.by_judge[name]) for each in sample)
    people_on_sample = _by_task((each.task, each.by_people[name]) for each in sample)
    if not judge_on_sample.defined or not people_on_sample.defined:
        return None

    judged = rate_interval(judge_on_all)
    bias = rate_difference(judge_on_sample, people_on_sample)
    # A sum beyond 0 or 1 is clipped first, or its interval could collapse to a point.
    value = min(max(judged.value + bias.value, 0), 1)
    low = value - combined_reach(judged.below, bias.below, 0)
    high = value + combined_reach(judged.above, bias.above, 0)
    interval = Interval(value, low, high).within(0, 1)
    return Corrected(
        corrected=Estimate(**interval._asdict(), n=int(judge_on_all.totals.sum())),
        judged=Estimate.of_clusters(judge_on_all),
        people=Estimate.of_clusters(people_on_sample),
        sample=len(sample),
    )


def _by_task(counts: Iterable[tuple[Hashable, Count]]) -> Clusters:
    return Clusters.pooled((task, count.hits, count.total) for task, count in counts)


def _labelled_units(labels: Labels, part: str | None) -> set[str]:
    """The names of the turns, tool calls or fields that are labelled in one field of `labels`."""
    if part is None:
        return set()
    return {unit_of(label) for label in getattr(labels, part)}
