"""Compares each condition of a simulated run with real calls, by how their callers behave.

The two have no task in common, so nothing is paired. A simulated task, or a real call, counts as
one independent draw.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from mmtau.analysis.realism.measures import MEASURES, Gap, Measure
from mmtau.analysis.realism.observations import Observations, measure_recording, observe
from mmtau.errors import InputError
from mmtau.records import Condition, Conversation
from mmtau.stats.intervals import Interval, difference_interval
from mmtau.store import Store
from mmtau.wording import describe

FEWEST_DRAWS = 4
MOST_RECORDINGS = 60
"""How many tasks of a simulated condition have a recording measured, which takes time."""

Finding = Literal["easier", "harder", "no_clear_gap", "too_few", "unknown"]
"""What the simulation is, beside the real calls."""

_ByDraw = dict[str, list[Observations]]
"""The observations of each simulated task, or of each real call."""


class CallerValue(BaseModel, frozen=True):
    """A measure on one side, with its 95% interval unless there are too few draws for one."""

    value: float
    low: float | None
    high: float | None
    draws: int
    """How many tasks or real calls have evidence of it."""


class CallerGap(BaseModel, frozen=True):
    measure: str
    simulated: CallerValue | None
    """None if there is no evidence."""
    real: CallerValue | None
    finding: Finding
    setting: str | None = None
    """What would close the gap, if the simulation is easier or, on too few calls, seems so."""


class ConditionRealism(BaseModel, frozen=True):
    name: str
    condition: Condition
    calls: int
    gaps: tuple[CallerGap, ...]


class Realism(BaseModel, frozen=True):
    """What `mmtau compare` finds when one of its runs has real calls."""

    simulated_run: str
    real_run: str
    real_calls: int
    conditions: tuple[ConditionRealism, ...]
    languages_left_out: tuple[str, ...] = ()
    """The languages that only one of the runs has."""
    complete: bool


def is_simulated_and_real(first: Store, second: Store) -> bool:
    """Whether exactly one of the runs has real calls."""
    return _is_real(first) != _is_real(second)


def compare_callers(first: Store, second: Store) -> Realism:
    """The runs may come in either order."""
    real, simulated = (first, second) if _is_real(first) else (second, first)
    real_draws: dict[str, _ByDraw] = defaultdict(dict)
    for call in real.conversations():
        sound = call.real_call.caller_sound if call.real_call else None
        real_draws[call.condition.language][call.id] = [observe(call, sound)]
    by_condition = _observe_simulated(simulated)
    for store, observed in ((real, real_draws), (simulated, by_condition)):
        if not observed:
            raise InputError(f"{store.folder} has no finished call with a caller")

    # Languages differ in their words a minute, so a condition is held against its own only.
    simulated_languages = {condition.language for condition in by_condition}
    real_values = {
        language: {measure.name: _value(measure, draws) for measure in MEASURES}
        for language, draws in real_draws.items()
        if language in simulated_languages
    }
    if not real_values:
        raise InputError(
            f"no simulated caller speaks a language of the real calls; run with --language "
            f"{','.join(real_draws)}"
        )
    conditions = []
    for condition, draws in by_condition.items():
        if not (values := real_values.get(condition.language)):
            continue
        gaps = [_gap(each, condition, _value(each, draws), values[each.name]) for each in MEASURES]
        conditions.append(
            ConditionRealism(
                name=describe(condition, by_condition),
                condition=condition,
                calls=sum(map(len, draws.values())),
                gaps=tuple(gaps),
            )
        )
    imported = real.manifest().call_import
    return Realism(
        simulated_run=str(simulated.folder),
        real_run=str(real.folder),
        real_calls=sum(len(real_draws[language]) for language in real_values),
        languages_left_out=tuple(sorted(simulated_languages ^ real_draws.keys())),
        conditions=tuple(conditions),
        complete=simulated.is_complete() and not (imported and imported.files_left),
    )


def _is_real(store: Store) -> bool:
    return store.manifest().call_import is not None


def _observe_simulated(store: Store) -> dict[Condition, _ByDraw]:
    by_condition: dict[Condition, _ByDraw] = defaultdict(dict)
    for call in _with_callers(store.conversations()):
        draws = by_condition[call.condition]
        sound = None
        if call.recording and call.task_id not in draws and len(draws) < MOST_RECORDINGS:
            sound = measure_recording(store.folder / call.recording)
        draws.setdefault(call.task_id, []).append(observe(call, sound))
    return by_condition


def _with_callers(calls: Iterable[Conversation]) -> Iterable[Conversation]:
    return (call for call in calls if call.status != "outage" and call.condition.mode != "no-user")


def _value(measure: Measure, draws: _ByDraw) -> CallerValue | None:
    by_draw = []
    for calls in draws.values():
        if amounts := [amount for call in calls for amount in getattr(call, measure.name)]:
            by_draw.append(amounts)
    if not by_draw:
        return None
    value, low, high = measure.summary(by_draw)
    if len(by_draw) < FEWEST_DRAWS:
        return CallerValue(value=value, low=None, high=None, draws=len(by_draw))
    return CallerValue(value=value, low=low, high=high, draws=len(by_draw))


def _gap(
    measure: Measure, condition: Condition, simulated: CallerValue | None, real: CallerValue | None
) -> CallerGap:
    if simulated is None or real is None:
        return CallerGap(measure=measure.name, simulated=simulated, real=real, finding="unknown")
    difference = real.value - simulated.value
    is_large = abs(difference) >= measure.least_gap
    seems_easier = is_large and (difference > 0) == (measure.harder == "higher")

    finding: Finding = "too_few"
    if (before := _interval(simulated)) and (after := _interval(real)):
        _, low, high = difference_interval(before, after, correlated=0)
        finding = "no_clear_gap"
        is_clear = is_large and (low > 0 or high < 0)
        if is_clear and seems_easier:
            finding = "easier"
        elif is_clear and not measure.is_undercounted:
            finding = "harder"
    setting = None
    if seems_easier and finding != "no_clear_gap":
        setting = measure.setting(Gap(condition, simulated.value, real.value))
    return CallerGap(
        measure=measure.name, simulated=simulated, real=real, finding=finding, setting=setting
    )


def _interval(side: CallerValue) -> Interval | None:
    if side.low is None or side.high is None:
        return None
    return Interval(side.value, side.low, side.high)
