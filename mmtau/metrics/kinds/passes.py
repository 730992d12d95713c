"""pass^k and pass@k: the chance that a task succeeds in all, or in any, of k trials."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from mmtau.metrics.kinds.pooled import Pooled, Share
from mmtau.metrics.kinds.ratio import Ratio, Row, Rows
from mmtau.metrics.shares import share

if TYPE_CHECKING:
    from mmtau.metrics.samples import Sample

SUCCESS = Share(
    name="success",
    title="Success",
    short="success",
    meaning="Conversations that succeeded",
    better="high",
    source="checked",
    has_judged_variant=True,
    depends_on_success=True,
    count=lambda facts: share([facts.success]) if facts.has_outcome else None,
)
"""The count of successful conversations, from which pass^k is computed.

It isn't reported. Results show pass^1 instead, which gives every task the same weight.
"""


@dataclass(frozen=True, kw_only=True, eq=False)
class PassK(Ratio):
    """pass^k or pass@k, averaged over the tasks that have at least k trials."""

    k: int
    any_trial: bool
    """Whether one success in the k trials is enough, as in pass@k."""

    is_share = True
    why_task_left_out = "have too few trials"
    """Completes the gate's message "It covers only 3 of 5 tasks: the others ..."."""

    @property
    def inputs(self) -> Sequence[Pooled]:
        """The per-conversation counts that the metric is computed from."""
        return (SUCCESS,)

    def compute_rows(self, sample: Sample) -> Rows:
        """For each task, its chance of success over a denominator of 1, so the ratio is a mean."""
        rows: Rows = {}
        for task, (successes, trials, _) in SUCCESS.rows(sample).items():
            if trials < self.k:
                continue
            if self.any_trial:
                chance = 1 - self._chance_of_all(trials - successes, trials)
            else:
                chance = self._chance_of_all(successes, trials)
            rows[task] = Row(hits=chance, total=1, observations=trials / self.k)
        return rows

    def _chance_of_all(self, wanted: float, trials: float) -> float:
        """The chance that k trials, drawn at random, are all among the wanted ones."""
        return math.comb(int(wanted), self.k) / math.comb(int(trials), self.k)


@lru_cache
def pass_k(k: int, *, any_trial: bool = False) -> PassK:
    """The metric pass^k, or with `any_trial` the metric pass@k."""
    short = f"pass@{k}" if any_trial else f"pass^{k}"
    trials = f"at least one of {k} trials" if any_trial else f"all of {k} trials"
    return PassK(
        name=f"pass_at_{k}" if any_trial else f"pass_{k}",
        title=short,
        short=short,
        meaning=f"The chance that a task succeeds in {'one trial' if k == 1 else trials}",
        better="high",
        source="checked",
        has_judged_variant=True,
        depends_on_success=True,
        family="success" if short == "pass^1" else "other",
        k=k,
        any_trial=any_trial,
    )


PASS_1 = pass_k(1)
