"""Decides which condition of one run is compared with which condition of another."""

from collections import defaultdict
from collections.abc import Collection
from itertools import product

from mmtau.records.conditions import FACTORS, Condition


def match_conditions(
    before: Collection[Condition], after: Collection[Condition]
) -> list[tuple[Condition, Condition]]:
    """Pairs each condition of one run with the same condition of the other.

    If the first run used one agent and the second used another, the agent is ignored when pairing.
    The same goes for any other factor that has no value in common between the runs, except the
    domain.

    One condition may be paired with several. If several conditions match on both sides, the pairing
    is ambiguous, and they are left unpaired.
    """
    unchanged = [
        factor
        for factor in FACTORS
        if factor == "domain" or _values(before, factor) & _values(after, factor)
    ]
    new_groups = _grouped(after, unchanged)
    pairs: list[tuple[Condition, Condition]] = []
    for values, old in _grouped(before, unchanged).items():
        new = new_groups.get(values, [])
        if len(old) == 1 or len(new) == 1:
            pairs += product(old, new)
    return pairs


def _values(conditions: Collection[Condition], factor: str) -> set[object]:
    """The values that a factor has in the conditions to which it applies."""
    if FACTORS[factor].voice_only:
        conditions = [condition for condition in conditions if condition.modality == "voice"]
    return {getattr(condition, factor) for condition in conditions}


def _grouped(
    conditions: Collection[Condition], factors: list[str]
) -> dict[object, list[Condition]]:
    """The conditions, grouped by their values of these factors."""
    groups: dict[object, list[Condition]] = defaultdict(list)
    for condition in conditions:
        groups[tuple(getattr(condition, factor) for factor in factors)].append(condition)
    return groups
