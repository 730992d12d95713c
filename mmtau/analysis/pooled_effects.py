"""Measures the main effects of injection, voice and persona, each pooled over the other factors.

A *pair* is two conditions that differ in one factor only. A *subgroup* is the pairs that share one
value of another factor, such as the retail domain. A `Sample` is one condition's conversations.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from mmtau.analysis.regressions import changes_that_count
from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Difference, Estimate
from mmtau.metrics.kinds.passes import PASS_1, SUCCESS
from mmtau.metrics.kinds.ratio import Ratio, Row, Rows
from mmtau.metrics.pooled_contrasts import (
    POOLED_METRICS,
    PooledContrast,
    PooledFactor,
    pooled_contrasts,
)
from mmtau.metrics.samples import Sample
from mmtau.records import FACTORS, NESTED_FACTORS, Condition
from mmtau.stats.pooling import PooledChange, average_pairs, pooled_change, spanning
from mmtau.stats.significance import holm

_Pairs = Sequence[tuple[Sample, Sample]]
_RowsOf = Callable[[Sample], Rows]


class Subgroup(BaseModel, frozen=True):
    """An effect within one value of another factor. Its intervals aren't corrected."""

    factor: str
    value: str
    changes: dict[str, Estimate]


class UnevenEffect(BaseModel, frozen=True):
    """Two subgroups whose intervals for a metric's change don't overlap."""

    metric: str
    lowest: Subgroup
    highest: Subgroup


class PooledEffect(BaseModel, frozen=True):
    """The change from one value of a factor to another, over all pairs that differ in those."""

    factor: PooledFactor
    before: str
    after: str
    pairs: int
    outages: int
    """Conversations lost to outages. The change in pass^1 allows for any outcome of these."""
    differences: dict[str, Difference]
    """Their p-values are corrected together with those of the factor's other effects."""
    changed_metrics: tuple[str, ...]
    """The metrics whose change the data supports, and isn't a side effect of another change."""
    subgroups: tuple[Subgroup, ...]
    uneven: tuple[UnevenEffect, ...]


def pooled_effects(samples: Mapping[Condition, Sample]) -> tuple[PooledEffect, ...]:
    """The pooled effects of a run that varies the persona or the injection."""
    effects = []
    for _, of_one_factor in groupby(pooled_contrasts(samples), key=lambda each: each.factor):
        contrasts = list(of_one_factor)
        pair_lists = [
            [(samples[before], samples[after]) for before, after in contrast.pairs]
            for contrast in contrasts
        ]
        table = corrected_differences(pair_lists)
        for contrast, pairs, differences in zip(contrasts, pair_lists, table, strict=True):
            if differences:
                effects.append(_effect(contrast, pairs, differences))
    return tuple(effects)


def _effect(
    contrast: PooledContrast, pairs: _Pairs, differences: dict[str, Difference]
) -> PooledEffect:
    # For the pooled metrics, a side effect is told from the changes alone, so any pair will do.
    changes = changes_that_count(*pairs[0], differences)
    subgroups = tuple(_subgroups(pairs))
    return PooledEffect(
        factor=contrast.factor,
        before=contrast.before,
        after=contrast.after,
        pairs=len(pairs),
        outages=_outages(pairs),
        differences=differences,
        changed_metrics=tuple(change.metric for change in changes),
        subgroups=subgroups,
        uneven=tuple(_uneven(subgroups)),
    )


def corrected_differences(family: Sequence[_Pairs]) -> list[dict[str, Difference]]:
    """The pooled changes of each contrast's pairs, with their p-values corrected together."""
    tested = []
    for row, pairs in enumerate(family):
        tested += [(row, name, change) for name, change in _changes(pairs).items()]
    p_values = [change.p for _, _, change in tested]
    weights = [POOLED_METRICS[name] for _, name, _ in tested]

    table: list[dict[str, Difference]] = [{} for _ in family]
    for (row, name, change), p_holm in zip(tested, holm(p_values, weights), strict=True):
        table[row][name] = Difference(
            metric=name,
            before=change.before,
            after=change.after,
            **change.interval._asdict(),
            tasks=change.tasks,
            p=change.p,
            p_holm=p_holm,
        )
    return table


def _changes(pairs: _Pairs) -> dict[str, PooledChange]:
    """The pooled change in each metric that is defined on both sides."""
    changes = {}
    for name in POOLED_METRICS:
        metric = define(name)
        assert isinstance(metric, Ratio)
        change = _pool(pairs, metric, metric.rows, metric.rows)
        if change and name == PASS_1.name and _outages(pairs):
            change = _allowing_for_outages(change, pairs)
        if change:
            changes[name] = change
    return changes


def _pool(
    pairs: _Pairs, metric: Ratio, rows_before: _RowsOf, rows_after: _RowsOf
) -> PooledChange | None:
    by_domain = defaultdict(list)
    for before, after in pairs:
        by_domain[after.condition.domain].append((rows_before(before), rows_after(after)))
    strata = [stratum for stratum in map(average_pairs, by_domain.values()) if stratum]
    if not strata:
        return None
    alpha = min(sample.alpha for pair in pairs for sample in pair)
    return pooled_change(strata, is_share=metric.is_share, alpha=alpha)


def _allowing_for_outages(seen: PooledChange, pairs: _Pairs) -> PooledChange:
    """Widens a change in pass^1 so that it holds however the lost conversations would have ended.

    Outages needn't be random: long, failing calls are the likeliest to time out.
    """
    lowest = _pool(pairs, PASS_1, _if_outages_passed, _if_outages_failed)
    highest = _pool(pairs, PASS_1, _if_outages_failed, _if_outages_passed)
    return spanning(seen, lowest or seen, highest or seen)


def _if_outages_passed(sample: Sample) -> Rows:
    return _pass_rates(sample, outages_pass=True)


def _if_outages_failed(sample: Sample) -> Rows:
    return _pass_rates(sample, outages_pass=False)


def _pass_rates(sample: Sample, *, outages_pass: bool) -> Rows:
    """The rows of pass^1, with each outage counted as a trial."""
    lost = Counter(tally.task for tally in sample.tallies if not tally.finished)
    rows = dict(PASS_1.rows(sample))
    for task, outages in lost.items():
        successes, trials, _ = SUCCESS.rows(sample).get(task, Row(0, 0, 0))
        if outages_pass:
            successes += outages
        trials += outages
        rows[task] = Row(hits=successes / trials, total=1, observations=trials)
    return rows


def _outages(pairs: _Pairs) -> int:
    samples = {sample for pair in pairs for sample in pair}
    return sum(len(sample.tallies) - len(sample.finished) for sample in samples)


def _subgroups(pairs: _Pairs) -> Iterator[Subgroup]:
    """The effect within each value of each factor that varies among the pairs."""
    for factor in NESTED_FACTORS:
        by_value = _split(pairs, factor)
        if len(by_value) < 2:
            continue
        for value, its_pairs in by_value.items():
            changes = {
                name: Estimate(**change.interval._asdict(), n=change.tasks)
                for name, change in _changes(its_pairs).items()
            }
            yield Subgroup(factor=factor, value=_value_name(value), changes=changes)


def _split(pairs: _Pairs, factor: str) -> dict[Any, _Pairs]:
    """The pairs by their value of a factor. A factor of speech leaves out the text pairs."""
    by_value = defaultdict(list)
    for before, after in pairs:
        if after.condition.modality == "voice" or not FACTORS[factor].voice_only:
            by_value[getattr(after.condition, factor)].append((before, after))
    return dict(by_value)


def _value_name(value: str | float | None) -> str:
    if value is None:
        return "default"
    return value if isinstance(value, str) else f"{value:g}"


def _uneven(subgroups: Sequence[Subgroup]) -> Iterator[UnevenEffect]:
    """For each metric and factor, the two subgroups that are furthest apart, if clearly so."""
    for metric in POOLED_METRICS:
        measured = [
            (subgroup, interval)
            for subgroup in subgroups
            if metric in subgroup.changes and (interval := subgroup.changes[metric].interval)
        ]
        for _, of_one_factor in groupby(measured, key=lambda each: each[0].factor):
            candidates = list(of_one_factor)
            lowest, ends_first = min(candidates, key=lambda each: each[1].high)
            highest, starts_last = max(candidates, key=lambda each: each[1].low)
            if ends_first.high < starts_last.low:
                yield UnevenEffect(metric=metric, lowest=lowest, highest=highest)
