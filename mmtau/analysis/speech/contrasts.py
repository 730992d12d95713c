"""Measures what one agent, speaker set or recogniser changes against another in the same run.

A *contrast* compares two voice conditions that differ in one factor only, on the tasks that both
have. A `Sample` is the conversations of one condition.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from pydantic import BaseModel

from mmtau.metrics.estimates import Difference, Estimator, correct_p_values
from mmtau.metrics.samples import Sample
from mmtau.records import Condition

CONTRASTED_METRICS = ("pass_1", "wer", "fields_heard")


class Contrast(BaseModel, frozen=True):
    """The changes from one condition to another that differs only in `factor`."""

    factor: str
    """`agent`, `speakers` or `asr`."""
    before: Condition
    after: Condition
    changes: dict[str, Difference]


def contrasts(
    samples: Mapping[Condition, Sample], estimator: Estimator, first_agent: str | None = None
) -> tuple[Contrast, ...]:
    """Compares each agent, speaker set and recogniser with the first.

    That is `first_agent`, or else the first that tables list. For speakers it is `studio`, if run.
    """
    first_agent_first = sorted(samples, key=lambda condition: condition.agent != first_agent)
    pairs = [("agent", *pair) for pair in _pairs(first_agent_first, "agent")]
    for factor in ("speakers", "asr"):
        pairs += [(factor, *pair) for pair in _pairs(samples, factor)]
    table = [
        estimator.differences(samples[before], samples[after], CONTRASTED_METRICS)
        for _, before, after in pairs
    ]
    corrected = correct_p_values(table, by_family=True)
    return tuple(
        Contrast(factor=factor, before=before, after=after, changes=changes)
        for (factor, before, after), changes in zip(pairs, corrected, strict=True)
        if changes
    )


def _pairs(conditions: Collection[Condition], factor: str) -> Iterator[tuple[Condition, Condition]]:
    alike = defaultdict(list)
    for condition in conditions:
        if condition.modality == "voice":
            alike[condition.model_copy(update={factor: None})].append(condition)
    for first, *others in alike.values():
        for other in others:
            yield first, other
