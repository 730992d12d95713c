"""Counts every metric in one conversation."""

from collections.abc import Collection

import numpy as np

from mmtau.metrics.consent import Consent
from mmtau.metrics.definitions import METRICS
from mmtau.metrics.facts import ConversationFacts
from mmtau.metrics.kinds.measured import Percentile
from mmtau.metrics.kinds.passes import SUCCESS
from mmtau.metrics.kinds.pooled import Pooled
from mmtau.metrics.shares import Count
from mmtau.records import Assessment, Conversation, Labels
from mmtau.stats.intervals import Floats


def count(
    assessment: Assessment, consents: Collection[Consent], *, all_judged: bool
) -> dict[str, Count]:
    """The conversation's count for each pooled metric, by name.

    A metric is absent if nothing measured it, and is 0/0 if there was nothing to count.
    """
    facts = ConversationFacts(assessment, consents, all_judged)
    counts = {}
    for metric in _pooled_metrics():
        if found := metric.count_in(facts):
            counts[metric.name] = found
    return counts


def count_labels(conversation: Conversation, labels: Labels) -> dict[str, Count]:
    """The counts that one rater's labels give, with no help from the record's checks."""
    facts = ConversationFacts(Assessment(conversation=conversation, labels=labels), all_judged=True)
    counts = {}
    for metric in _pooled_metrics():
        if metric.source_in(all_judged=True) == "judged" and (found := metric.count(facts)):
            counts[metric.name] = found
    return counts


def amounts(assessment: Assessment) -> dict[str, Floats]:
    """The conversation's amounts for each percentile that it has any for, by name."""
    facts = ConversationFacts(assessment)
    by_name = {}
    for metric in METRICS.values():
        if isinstance(metric, Percentile) and (found := metric.amounts_in(facts)):
            by_name[metric.name] = np.array(found)
    return by_name


def _pooled_metrics() -> list[Pooled]:
    return [SUCCESS, *(metric for metric in METRICS.values() if isinstance(metric, Pooled))]
