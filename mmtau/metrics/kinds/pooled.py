"""Metrics that count something in each conversation, and add the counts up over a condition.

For example, conversations with 3 of 4 and 5 of 6 necessary turns are *pooled* to 8 of 10. A `Tally`
has the counts of one conversation, and a `Sample` has the tallies of one condition. An *unknown* is
a label that the judge couldn't give.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from mmtau.fields.locales import ENGLISH
from mmtau.metrics.facts import ConversationFacts
from mmtau.metrics.kinds.base import Figure
from mmtau.metrics.kinds.ratio import Ratio, Row, Rows
from mmtau.metrics.scoring import Weights
from mmtau.metrics.shares import Count
from mmtau.stats.intervals import Interval
from mmtau.wording import counted

if TYPE_CHECKING:
    from mmtau.metrics.samples import Sample
    from mmtau.metrics.tally import Tally

Scenario = Literal["worst", "best"]
"""Whether the unknowns are counted against the agent or for it."""

_MOSTLY = 0.5
# A sample keeps a row for each task and metric. Most are equal, so they share one object.
_shared_row = lru_cache(maxsize=1024, typed=True)(Row)


@dataclass(frozen=True, kw_only=True, eq=False)
class Pooled(Ratio):
    """A metric that sums per-conversation counts: the base of `Share`, `Mean` and `Measurement`."""

    count: Callable[[ConversationFacts], Count | None]
    """Returns one conversation's numerator and denominator, or None if the metric doesn't apply."""
    counts_outages: bool = False
    """Whether conversations that ended in an outage are counted too, even if they are unjudged."""

    def count_in(self, facts: ConversationFacts) -> Count | None:
        """The conversation's count, or None if it lacks the evidence that this metric needs."""
        if facts.conversation.status == "outage":
            if not self.counts_outages:
                return None
            count = self.count(facts)
            return None if count == Count(0, 0) else count
        needs_labels = self.source_in(all_judged=facts.all_judged) != "checked"
        if needs_labels and not facts.assessment.labels:
            return None
        return self.count(facts)

    def total(self, sample: Sample) -> Count:
        """The sum of the counts of a sample's conversations."""
        return Count.sum(t.counts[self.name] for t in sample.attempts if self.name in t.counts)

    def compute_rows(self, sample: Sample) -> Rows:
        """The counts summed for each task."""
        rows: Rows = {}
        for tally in sample.attempts:
            if count := tally.counts.get(self.name):
                so_far = rows.get(tally.task, Row(0, 0, 0))
                total = so_far.total + count.total
                rows[tally.task] = _shared_row(so_far.hits + count.hits, total, total)
        return rows

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        # Outside English, the few labels that the rules can give are no fair sample of the rest.
        if sample.condition.language != ENGLISH and self.total(sample).unknown_share > _MOSTLY:
            return None
        return super().interval(sample, tasks, seed)

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        total = self.total(sample)
        figure = super().measure(sample, weights, seed)
        return figure._replace(counts=(int(total.hits), total.total))

    @property
    def inputs(self) -> Sequence[Pooled]:
        """The counts that the metric is computed from: only its own."""
        return (self,)

    @property
    def has_worst_case(self) -> bool:
        """Whether there is a limit to how bad an unknown can be."""
        return False

    def assume(self, tally: Tally, scenario: Scenario) -> Count:
        """A conversation's count with its unknowns filled in for the worst or the best case.

        By default there is no such case, and the count is returned unchanged.
        """
        return tally.counts[self.name]

    def describe_unknowns(self, count: Count) -> str:
        """A phrase for reports, such as "3 of 30 labels of TE unknown"."""
        labels = counted(count.unknown + count.total, "label")
        return f"{count.unknown:,} of {labels} of {self.short} unknown"


class Share(Pooled):
    """How often something is true, from 0 to 1."""

    is_share = True

    @property
    def has_worst_case(self) -> bool:
        return True

    def assume(self, tally: Tally, scenario: Scenario) -> Count:
        count = tally.counts[self.name]
        if self.depends_on_success and tally.undecided and scenario == "worst":
            # It passed with an assertion that no grader decided. At worst, it really failed.
            return Count(0, count.total + count.unknown)
        wants_high = (self.better == "high") == (scenario == "best")
        return count.highest() if wants_high else count.lowest()


@dataclass(frozen=True, kw_only=True, eq=False)
class Mean(Pooled):
    """One count over another, such as turns for each conversation. It may exceed 1."""

    if_unknown: Callable[[Tally, Scenario], Count] | None = None
    """Gives the worst or the best count of a conversation whose count is unknown."""

    @property
    def has_worst_case(self) -> bool:
        return self.if_unknown is not None

    def assume(self, tally: Tally, scenario: Scenario) -> Count:
        count = tally.counts[self.name]
        if count.unknown and self.if_unknown:
            return self.if_unknown(tally, scenario)
        return count
