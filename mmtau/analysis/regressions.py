"""Separates real regressions and improvements from changes that are only side effects."""

from collections.abc import Mapping

from mmtau.metrics.estimates import Difference
from mmtau.metrics.samples import Sample


def changes_that_count(
    before: Sample, after: Sample, differences: Mapping[str, Difference]
) -> list[Difference]:
    """The statistically significant changes, except those that only follow from other changes.

    For example, an agent that stops giving up succeeds more often, and also takes more turns. The
    extra turns are not a regression. Each metric has its own rule, in `Metric.is_side_effect`.
    """
    supported = {name: change for name, change in differences.items() if change.supported}
    return [
        change
        for change in supported.values()
        if not change.definition.is_side_effect(change, supported, (before, after))
    ]
