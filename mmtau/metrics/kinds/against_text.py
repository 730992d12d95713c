"""Metrics that compare a voice condition with the same condition in text.

There are two: the Modality Robustness Score (MRS) and Turn Overhead (TO). Both use only the tasks
that were run in both modalities.

A `Sample` is the conversations of one condition. For a voice condition, `sample.text_version` is
the sample of the same condition in text.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mmtau.metrics.kinds.base import Figure
from mmtau.metrics.kinds.passes import PASS_1, SUCCESS
from mmtau.metrics.kinds.pooled import Pooled
from mmtau.metrics.kinds.ratio import Ratio, Row, Rows
from mmtau.metrics.scoring import Weights
from mmtau.stats.intervals import Interval, rate_ratio

if TYPE_CHECKING:
    from mmtau.metrics.estimates import Difference
    from mmtau.metrics.samples import Sample


@dataclass(frozen=True, kw_only=True, eq=False)
class _AgainstText(Ratio):
    """The ratio of another metric's value in voice to its value in text.

    Every task has the same weight, however many trials it has in each modality.
    """

    base_metric: Pooled
    """The metric that is measured in both modalities, such as the number of agent turns."""

    why_task_left_out = "weren't scored in text"
    """Completes the gate's message "It covers only 3 of 5 tasks: the others ..."."""

    def compute_rows(self, sample: Sample) -> Rows:
        """Each task's mean in voice (the numerator) and its mean in text (the denominator)."""
        in_text = self.base_metric.rows(sample.text_version) if sample.text_version else {}
        rows: Rows = {}
        for task, voice in self.base_metric.rows(sample).items():
            text = in_text.get(task)
            if voice.total and text and text.total:
                voice_mean, text_mean = voice.hits / voice.total, text.hits / text.total
                rows[task] = Row(hits=voice_mean, total=text_mean, observations=1)
        return rows


@dataclass(frozen=True, kw_only=True, eq=False)
class SuccessAgainstText(_AgainstText):
    """The Modality Robustness Score: the success rate in voice divided by the rate in text.

    `SUCCESS` is the raw count of successful conversations. `PASS_1` (pass^1) is the success rate
    computed from that count, with the same weight for every task.
    """

    base_metric: Pooled = SUCCESS
    has_judged_variant: bool = True
    """True because success can also be taken from a judge's labels instead of the grade."""
    depends_on_success: bool = True
    """True because the value is computed from which conversations succeeded."""

    @property
    def inputs(self) -> Sequence[Pooled]:
        """The counts that this metric reads from the voice conversations."""
        return (SUCCESS,)

    @property
    def text_inputs(self) -> Sequence[Pooled]:
        """The counts that this metric reads from the text conversations."""
        return (SUCCESS,)

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        """The ratio on these tasks with its 95% interval, or None if no task passed in text."""
        text = sample.text_version
        if not text or not self.clusters(sample, tasks).defined:
            return None
        return rate_ratio(
            PASS_1.clusters(sample, tasks), PASS_1.clusters(text, tasks), sample.alpha
        )

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        # The base class counts only tasks with a denominator above 0. Here, tasks that failed in
        # text must be counted too.
        return super().measure(sample, weights, seed)._replace(tasks=len(self.rows(sample)))

    def is_side_effect(
        self, change: Difference, supported: Mapping[str, Difference], pair: tuple[Sample, Sample]
    ) -> bool:
        """True if `change` should be ignored because success in voice didn't change the same way.

        For example, the ratio falls when the agent improves in text, which is not a regression.
        `supported` has the statistically significant changes, by metric name.
        """
        voice_success = supported.get(PASS_1.name)
        return voice_success is None or voice_success.worse != change.worse

    def value_when_idle(self, idle_pass_rate: float) -> float:
        """The score of an agent that does nothing: 1, as it passes the same tasks in both."""
        return 1


class ExcessOverText(_AgainstText):
    """The relative excess of a metric in voice over text, as in Turn Overhead.

    For example, 12 turns in voice and 10 in text give 12 / 10 - 1 = 0.2.
    """

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        ratio = super().interval(sample, tasks, seed)
        return Interval(ratio.value - 1, ratio.low - 1, ratio.high - 1) if ratio else None

    def is_side_effect(
        self, change: Difference, supported: Mapping[str, Difference], pair: tuple[Sample, Sample]
    ) -> bool:
        """True if `change`, between the two samples in `pair`, is neither better nor worse.

        Besides the general rule in `Metric.is_side_effect`, there are two such cases:

        - The excess stays at or below 0, so voice is no worse than text either way.
        - Only the value in text moved in that direction, and the value in voice didn't.
        """
        if super().is_side_effect(change, supported, pair):
            return True
        least_change = min(abs(change.low), abs(change.high))
        reaches_above_zero = min(change.before, change.after) + least_change > 0
        tasks = self.shared_tasks(*pair)
        # The numerators (`hits`) are the values in voice: see `compute_rows`.
        voice_before, voice_after = (self.clusters(sample, tasks).hits.sum() for sample in pair)
        voice_moved_that_way = (voice_after - voice_before) * change.value > 0
        return not reaches_above_zero or not voice_moved_that_way
