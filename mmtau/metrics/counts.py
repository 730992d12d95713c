"""Computes one conversation's contribution to every metric.

A *pooled* metric sums a `Count` (a numerator and a denominator) over conversations. A percentile
metric collects *amounts*, such as the seconds that each reply took.
"""

from collections.abc import Collection
from functools import lru_cache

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

# Most conversations have the same few counts, such as 1 of 1, so they share one object for each.
_shared_count = lru_cache(maxsize=1024, typed=True)(Count)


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
            counts[metric.name] = _shared_count(*found)
    return counts


def count_labels(conversation: Conversation, labels: Labels) -> dict[str, Count]:
    """The counts by metric name, computed from one rater's labels alone."""
    facts = ConversationFacts(Assessment(conversation=conversation, labels=labels), all_judged=True)
    counts = {}
    for metric in _pooled_metrics():
        if metric.source_in(all_judged=True) == "judged" and (found := metric.count(facts)):
            counts[metric.name] = found
    return counts


def amounts(assessment: Assessment) -> dict[str, Floats]:
    """The conversation's measured amounts, by the name of the percentile metric that uses them."""
    facts = ConversationFacts(assessment)
    by_name = {}
    for metric in METRICS.values():
        if isinstance(metric, Percentile) and (found := metric.amounts_in(facts)):
            by_name[metric.name] = np.array(found)
    return by_name


def _pooled_metrics() -> list[Pooled]:
    return [SUCCESS, *(metric for metric in METRICS.values() if isinstance(metric, Pooled))]
