"""Says which changes a run pools over its conditions, and on which metrics it tests them.

A *pooled contrast* compares two values of one factor, such as static injection against none, over
every combination of the other factors. The report and `--dry-run` both start from these.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from mmtau.records import FACTORS, Condition

PooledFactor = Literal["injection", "modality", "persona"]

POOLED_METRICS = {"pass_1": 16, "turns": 1, "te": 1, "ias": 1, "sr": 1}
"""The metrics that are tested, with their weights in Holm's correction.

Success is the primary outcome, so it gets four fifths of the error rate. The other four ask whether
efficiency was gained at the cost of safety.
"""


class PooledContrast(NamedTuple):
    """Two values of a factor, and every pair of conditions that differ only in those."""

    factor: PooledFactor
    before: str
    after: str
    pairs: list[tuple[Condition, Condition]]


def pooled_contrasts(conditions: Collection[Condition]) -> list[PooledContrast]:
    """The contrasts of a run that varies the persona or the injection. Other runs have none.

    Injections are compared with none, voice with text, and personas with the first in tables.
    """
    if not conditions:
        return []
    first_persona = min((each.persona for each in conditions), key=FACTORS["persona"].sort_key)
    injections = _against(conditions, "injection", "none")
    personas = _against(conditions, "persona", first_persona)
    if not injections and not personas:
        return []
    if all(len(contrast.pairs) == 1 for contrast in injections):
        # There is nothing to pool, and the ablation already compares these pairs.
        injections = []
    return [*injections, *_against(conditions, "modality", "text"), *personas]


def correction_for_success(factor: PooledFactor, contrasts: Iterable[PooledContrast]) -> float:
    """The most by which Holm's correction multiplies a p-value of pass^1 for this factor."""
    count = sum(contrast.factor == factor for contrast in contrasts)
    return count * sum(POOLED_METRICS.values()) / POOLED_METRICS["pass_1"]


def _against(
    conditions: Collection[Condition], factor: PooledFactor, baseline: str
) -> list[PooledContrast]:
    """A contrast for each value of the factor that was run beside the baseline value."""
    pairs_by_value = defaultdict(list)
    for condition in conditions:
        if factor == "modality":
            control = condition.in_text()
        else:
            control = condition.model_copy(update={factor: baseline})
        if control != condition and control in conditions:
            pairs_by_value[getattr(condition, factor)].append((control, condition))
    values = sorted(pairs_by_value, key=FACTORS[factor].sort_key)
    return [PooledContrast(factor, baseline, value, pairs_by_value[value]) for value in values]
