"""Measures what a caller's language costs in text, and what voice costs on top of that.

The *baseline* language is English, or the first in tables if English wasn't run. A `Sample` is the
conversations of one condition.
"""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import BaseModel

from mmtau.metrics.estimates import Difference, Estimator, correct_p_values
from mmtau.metrics.samples import Sample
from mmtau.records import FACTORS, Condition


class LanguageCost(BaseModel, frozen=True):
    """Changes in pass^1 on the way to one condition. They use the same tasks, so they add up.

    A change is None if one of its two conditions wasn't run.
    """

    condition: Condition
    """A voice condition, or a text condition that wasn't also run by voice."""
    baseline: str
    """The code of the language that it is compared with."""
    in_text: Difference | None = None
    """From the baseline language in text to this language in text."""
    voice_on_top: Difference | None = None
    """From this language in text to this language by voice."""
    in_voice: Difference | None = None
    """From the baseline language by voice to this language by voice."""
    calls_missing: int
    """How many calls of the compared conditions were lost to outages, or never attempted."""


class _Comparison(NamedTuple):
    before: Condition
    after: Condition
    tasks: frozenset[str]


def language_costs(
    samples: Mapping[Condition, Sample], estimator: Estimator
) -> tuple[LanguageCost, ...]:
    """A cost for each condition in another language than the baseline, if they share a task."""
    if not samples:
        return ()
    baseline = min((each.language for each in samples), key=FACTORS["language"].sort_key)
    text_versions = {each.in_text() for each in samples if each.modality == "voice"}
    wanted = {
        condition: _comparisons(condition, baseline, samples)
        for condition in samples
        if condition.language != baseline and condition not in text_versions
    }
    # Several channels share their comparison in text, which is one test all the same.
    distinct = dict.fromkeys(each for named in wanted.values() for each in named.values())
    table = [
        estimator.differences(samples[before].on(tasks), samples[after].on(tasks), ["pass_1"])
        for before, after, tasks in distinct
    ]
    changes = dict(zip(distinct, correct_p_values(table), strict=True))

    costs = []
    for condition, named in wanted.items():
        if named.keys() & {"in_text", "in_voice"}:
            compared = {side for each in named.values() for side in (each.before, each.after)}
            costs.append(
                LanguageCost(
                    condition=condition,
                    baseline=baseline,
                    calls_missing=sum(_calls_missing(samples[each]) for each in compared),
                    **{name: changes[each]["pass_1"] for name, each in named.items()},
                )
            )
    return tuple(costs)


def _comparisons(
    condition: Condition, baseline: str, samples: Mapping[Condition, Sample]
) -> dict[str, _Comparison]:
    """The comparisons that the run allows, by their names in `LanguageCost`."""
    in_baseline = condition.model_copy(update={"language": baseline})
    pairs = {"in_text": (in_baseline.in_text(), condition.in_text())}
    if condition.modality == "voice":
        pairs["voice_on_top"] = (condition.in_text(), condition)
        pairs["in_voice"] = (in_baseline, condition)
    scored = {each: frozenset(sample.pass_rates) for each, sample in samples.items()}
    pairs = {name: pair for name, pair in pairs.items() if all(map(scored.get, pair))}
    task_sets = [scored[side] for pair in pairs.values() for side in pair]
    tasks = frozenset.intersection(*task_sets) if task_sets else frozenset()
    return {name: _Comparison(*pair, tasks) for name, pair in pairs.items() if tasks}


def _calls_missing(sample: Sample) -> int:
    return len(sample.tallies) - len(sample.finished) + sample.missing
