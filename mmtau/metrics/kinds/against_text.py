"""Metrics that hold a voice condition against its text version, on the tasks that both have."""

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
    """Another metric in voice, over the same metric in text.

    Each task weighs the same on both sides, however many trials each side has of it.
    """

    of: Pooled

    why_task_left_out = "weren't scored in text"

    def compute_rows(self, sample: Sample) -> Rows:
        in_text = self.of.rows(sample.text_version) if sample.text_version else {}
        rows: Rows = {}
        for task, voice in self.of.rows(sample).items():
            text = in_text.get(task)
            if voice.total and text and text.total:
                rows[task] = Row(voice.hits / voice.total, text.hits / text.total, 1)
        return rows


@dataclass(frozen=True, kw_only=True, eq=False)
class SuccessAgainstText(_AgainstText):
    """pass^1 in voice over pass^1 in text."""

    of: Pooled = SUCCESS
    also_judged: bool = True
    rests_on_success: bool = True

    @property
    def parts(self) -> Sequence[Pooled]:
        return (SUCCESS,)

    @property
    def text_parts(self) -> Sequence[Pooled]:
        return (SUCCESS,)

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        text = sample.text_version
        if not text or not self.clusters(sample, tasks).defined:
            return None
        return rate_ratio(PASS_1.clusters(sample, tasks), PASS_1.clusters(text, tasks))

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        # A task that failed in text adds nothing to the denominator, and still has its part.
        return super().measure(sample, weights, seed)._replace(tasks=len(self.rows(sample)))

    def is_side_effect(
        self, change: Difference, supported: Mapping[str, Difference], pair: tuple[Sample, Sample]
    ) -> bool:
        """Unless success in voice moved the same way, it may be only text that changed."""
        success = supported.get(PASS_1.name)
        return success is None or success.worse != change.worse

    def value_when_idle(self, idle_pass_rate: float) -> float:
        """Doing nothing passes the same tasks in voice as in text."""
        return 1


class ExcessOverText(_AgainstText):
    """How much more of something there is in voice than in text: their ratio, minus 1."""

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        ratio = super().interval(sample, tasks, seed)
        return Interval(ratio.value - 1, ratio.low - 1, ratio.high - 1) if ratio else None

    def is_side_effect(
        self, change: Difference, supported: Mapping[str, Difference], pair: tuple[Sample, Sample]
    ) -> bool:
        """A change counts only where it reaches above 0, and only if voice itself moved."""
        if super().is_side_effect(change, supported, pair):
            return True
        least_change = min(abs(change.low), abs(change.high))
        reaches_above_zero = min(change.before, change.after) + least_change > 0
        tasks = self.shared_tasks(*pair)
        voice_before, voice_after = (self.clusters(sample, tasks).hits.sum() for sample in pair)
        voice_moved_that_way = (voice_after - voice_before) * change.value > 0
        return not (reaches_above_zero and voice_moved_that_way)
