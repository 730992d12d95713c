"""Where between text and a noisy line the success was lost."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from pydantic import BaseModel

from mmtau.metrics.estimates import Difference, Estimator, MetricValue, corrected
from mmtau.metrics.mishearing import Mishearing
from mmtau.metrics.samples import Sample
from mmtau.records import Condition
from mmtau.wording import describe

# The channels between text and a line, and what each adds to the one before it.
_RUNGS = {"perfect": "spoken style", "clean": "recognition"}


class Step(BaseModel, frozen=True):
    before: Condition
    after: Condition
    adds: str
    """Spoken style, recognition, the line, or several of them where a rung wasn't run."""
    change: Difference
    """Of pass^1."""


class LossSteps(BaseModel, frozen=True):
    """From text down to one line, on the tasks that all rungs have, so that the steps add up."""

    name: str
    line: Condition
    steps: tuple[Step, ...]


class SnrPoint(BaseModel, frozen=True):
    snr: float
    condition: Condition
    metrics: dict[str, MetricValue]
    """pass_1, mrs, cfa and wer."""


class SnrCurve(BaseModel, frozen=True):
    name: str
    points: tuple[SnrPoint, ...]
    """From the least noise to the most."""
    breaking_point: float | None
    """Decibels at which MRS first falls below its threshold; None if not within the sweep."""
    low: float | None
    """Where the upper bound of MRS does so; `high` is where its lower bound does."""
    high: float | None
    summary: str


class LostCall(BaseModel, frozen=True):
    """A voice failure whose text twin, the same trial of the same task, passed."""

    conversation: str
    twin: str
    task_id: str
    mishearing: Mishearing | None
    """None if nothing was misheard, or all of it was put right."""


def ladders(arms: Mapping[Condition, Sample], estimator: Estimator) -> tuple[LossSteps, ...]:
    found = []
    for line, arm in arms.items():
        between = [line.model_copy(update={"channel": name, "snr": None}) for name in _RUNGS]
        above = between[: between.index(line)] if line in between else between
        rungs = [arms[condition] for condition in above if condition in arms]
        if arm.twin and rungs and (steps := _steps([arm.twin, *rungs, arm], estimator)):
            found.append(LossSteps(name=describe(line, arms), line=line, steps=steps))
    passed_on_the_way = {step.before for ladder in found for step in ladder.steps}
    return tuple(ladder for ladder in found if ladder.line not in passed_on_the_way)


def _steps(rungs: Sequence[Sample], estimator: Estimator) -> tuple[Step, ...]:
    tasks = set.intersection(*(set(arm.rows("pass_1")) for arm in rungs))
    pairs = list(pairwise(arm.on(tasks) for arm in rungs)) if tasks else []
    changes = corrected([estimator.differences(*pair, ["pass_1"]) for pair in pairs])
    causes = [*_RUNGS.values(), "the line"]
    return tuple(
        Step(
            before=before.condition,
            after=after.condition,
            adds=" and ".join(causes[_depth(before.condition) : _depth(after.condition)]),
            change=change["pass_1"],
        )
        for (before, after), change in zip(pairs, changes, strict=True)
    )


def _depth(condition: Condition) -> int:
    if condition.modality == "text":
        return 0
    plain = condition.channel if condition.snr is None else None
    return 1 + (list(_RUNGS).index(plain) if plain in _RUNGS else len(_RUNGS))


def snr_curves(
    metrics: Mapping[Condition, Mapping[str, MetricValue]], threshold: float
) -> tuple[SnrCurve, ...]:
    sweeps = defaultdict(list)
    for condition, measured in metrics.items():
        if condition.snr is not None:
            shown = {name: measured[name] for name in ("pass_1", "mrs", "cfa", "wer")}
            point = SnrPoint(snr=condition.snr, condition=condition, metrics=shown)
            sweeps[condition.model_copy(update={"snr": None})].append(point)
    return tuple(
        _curve(describe(line, metrics), sorted(points, key=lambda point: -point.snr), threshold)
        for line, points in sweeps.items()
        if len(points) > 1
    )


def _curve(name: str, points: Sequence[SnrPoint], threshold: float) -> SnrCurve:
    known = [(point.snr, mrs) for point in points if (mrs := point.metrics["mrs"].interval)]
    breaking_point = _crossing([(snr, mrs.value) for snr, mrs in known], threshold)
    if not known:
        summary = "MRS is undefined, so there is no breaking point."
    elif breaking_point is not None:
        summary = f"MRS falls below {threshold:g} at about {breaking_point:.1f} dB."
    elif known[0][1].value < threshold:
        summary = f"MRS is below {threshold:g} already at {known[0][0]:g} dB."
    else:
        summary = f"MRS stays at {threshold:g} or more down to {known[-1][0]:g} dB."
    return SnrCurve(
        name=name,
        points=tuple(points),
        breaking_point=breaking_point,
        low=_crossing([(snr, mrs.high) for snr, mrs in known], threshold),
        high=_crossing([(snr, mrs.low) for snr, mrs in known], threshold),
        summary=summary,
    )


def _crossing(curve: Sequence[tuple[float, float]], threshold: float) -> float | None:
    for (quiet, before), (noisy, after) in pairwise(curve):
        if before < threshold:
            break
        if after < threshold:
            return quiet + (noisy - quiet) * (before - threshold) / (before - after)
    return None


def lost_calls(arm: Sample) -> tuple[LostCall, ...]:
    passed = {(t.task, t.trial): t.id for t in arm.twin.scored if t.success} if arm.twin else {}
    return tuple(
        LostCall(conversation=t.id, twin=twin, task_id=t.task, mishearing=t.mishearing)
        for t in arm.scored
        if t.success is False and (twin := passed.get((t.task, t.trial))) is not None
    )
