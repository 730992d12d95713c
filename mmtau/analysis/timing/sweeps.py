"""Lines up the conditions that differ only in one setting of the cascade: a *sweep*."""

from collections import defaultdict
from collections.abc import Mapping

from pydantic import BaseModel

from mmtau.metrics.definitions import TIMING
from mmtau.metrics.estimates import MetricValue
from mmtau.records import Condition

_METRICS_OF_A_POINT = ("pass_1", *TIMING)


class SweepPoint(BaseModel, frozen=True):
    """Success and timing at one value of the swept setting."""

    milliseconds: int
    condition: Condition
    metrics: dict[str, MetricValue]


class Sweep(BaseModel, frozen=True):
    """One setting of the cascade at several values, with all else the same."""

    setting: str
    condition: Condition
    """What the points share: their condition, without the swept setting."""
    points: tuple[SweepPoint, ...]
    """From the shortest time to the longest."""


def sweeps(metrics: Mapping[Condition, Mapping[str, MetricValue]]) -> tuple[Sweep, ...]:
    """A sweep for each setting that was run at two or more times, and each value of the others."""
    points_by_sweep = defaultdict(list)
    for condition, measured in metrics.items():
        for setting, value in condition.cascade_settings.items():
            # A delay that was measured has no place on a scale of set times.
            if isinstance(value, int):
                shown = {name: measured[name] for name in _METRICS_OF_A_POINT}
                point = SweepPoint(milliseconds=value, condition=condition, metrics=shown)
                points_by_sweep[setting, _without(condition, setting)].append(point)
    found = []
    for (setting, rest), points in points_by_sweep.items():
        if len(points) > 1:
            points.sort(key=lambda point: point.milliseconds)
            found.append(Sweep(setting=setting, condition=rest, points=tuple(points)))
    return tuple(sorted(found, key=lambda sweep: sweep.setting))


def _without(condition: Condition, setting: str) -> Condition:
    settings = condition.cascade_settings.items()
    others = [f"{name}={value}" for name, value in settings if name != setting]
    return condition.model_copy(update={"cascade": " ".join(others) or None})
