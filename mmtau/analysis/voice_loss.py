"""Finds where success was lost between text and a noisy phone line.

There are three views:

- `loss_steps` splits the loss by cause: spoken style (text to the `perfect` channel), speech
  recognition (`perfect` to `clean`), the phone line, and turn-taking (`strict` to `duplex`).
- `snr_curves` follows the Modality Robustness Score (MRS: success in voice divided by success in
  text) as the signal-to-noise ratio (SNR) falls.
- `lost_calls` lists the calls that failed in voice but passed in text.

A `Sample` is the conversations of one condition, each summarised as a *tally*.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from pydantic import BaseModel, Field

from mmtau.metrics.causes.names import Mishearing
from mmtau.metrics.estimates import Difference, Estimator, MetricValue, correct_p_values
from mmtau.metrics.samples import Sample
from mmtau.records import Condition
from mmtau.wording import describe

# Two channels lie between text and a phone line. Each of the three steps adds one cause of loss.
_CHANNELS_BETWEEN = ("perfect", "clean")
_CAUSES = ("spoken style", "recognition", "the line")
_TURN_TAKING = "turn-taking"
_METRICS_OF_A_CURVE = ("pass_1", "mrs", "cfa", "wer")


class Step(BaseModel, frozen=True):
    """The change in pass^1 from one condition to the next harder one."""

    before: Condition
    after: Condition
    adds: str
    """The cause of loss that this step adds, or several if a channel in between wasn't run."""
    change: Difference


class LossSteps(BaseModel, frozen=True):
    """The steps from text to one phone line. They use the same tasks, so that they add up."""

    name: str
    line: Condition
    """The condition of the phone line, where the last step ends."""
    steps: tuple[Step, ...]


class SnrPoint(BaseModel, frozen=True):
    """pass^1, MRS, Critical Field Accuracy and Word Error Rate at one signal-to-noise ratio."""

    snr: float
    condition: Condition
    metrics: dict[str, MetricValue]


class SnrCurve(BaseModel, frozen=True):
    """One channel at several signal-to-noise ratios."""

    name: str
    points: tuple[SnrPoint, ...]
    """From the least noise to the most."""
    breaking_point: float | None
    """The decibels at which MRS first falls below its threshold, if that is within the range."""
    low: float | None
    """The low end of the breaking point's interval, found from the upper bound of MRS."""
    high: float | None
    """The high end of the breaking point's interval, found from the lower bound of MRS."""
    summary: str


class LostCall(BaseModel, frozen=True, validate_by_name=True, serialize_by_alias=True):
    """A call that failed, although the same trial of the same task passed in text."""

    conversation: str
    text_version: str = Field(validation_alias="twin", serialization_alias="twin")
    """The id of the conversation that passed."""
    task_id: str
    mishearing: Mishearing | None
    """The misheard turn at which the call was lost, or None if it wasn't lost to a mishearing."""


def loss_steps(samples: Mapping[Condition, Sample], estimator: Estimator) -> tuple[LossSteps, ...]:
    """The steps of loss for each voice condition that has an easier one in voice to start from."""
    paths = []
    for condition, sample in samples.items():
        easier = _easier_samples(sample, samples)
        if easier and (steps := _steps([*easier, sample], estimator)):
            paths.append(LossSteps(name=describe(condition, samples), line=condition, steps=steps))
    # Drop each path that is only the beginning of a longer path.
    on_the_way: set[Condition] = set()
    for path in paths:
        on_the_way.update(step.before for step in path.steps)
    return tuple(path for path in paths if path.line not in on_the_way)


def _easier_samples(sample: Sample, samples: Mapping[Condition, Sample]) -> list[Sample]:
    """The samples on the way to this one, from the easiest. Empty if there are no steps to show."""
    condition = sample.condition
    strict = condition.model_copy(update={"turn_taking": "strict", "cascade": None})
    if condition != strict and strict in samples:
        # This step needs no text to mean something.
        text = [sample.text_version] if sample.text_version else []
        return [*(_easier_samples(samples[strict], samples) or text), samples[strict]]
    between = [samples[each] for each in _easier_channels(condition) if each in samples]
    return [sample.text_version, *between] if sample.text_version and between else []


def _easier_channels(condition: Condition) -> list[Condition]:
    """The same condition on each channel that lies between text and its own channel."""
    channels = _CHANNELS_BETWEEN[: max(_steps_from_text(condition) - 1, 0)]
    return [condition.model_copy(update={"channel": name, "snr": None}) for name in channels]


def _steps_from_text(condition: Condition) -> int:
    if condition.modality == "text":
        return 0
    if condition.snr is None and condition.channel in _CHANNELS_BETWEEN:
        return _CHANNELS_BETWEEN.index(condition.channel) + 1
    return len(_CAUSES)


def _steps(samples: Sequence[Sample], estimator: Estimator) -> tuple[Step, ...]:
    tasks = set.intersection(*(set(sample.pass_rates) for sample in samples))
    if not tasks:
        return ()
    pairs = list(pairwise(sample.on(tasks) for sample in samples))
    table = correct_p_values([estimator.differences(*pair, ["pass_1"]) for pair in pairs])
    steps = []
    for (before, after), row in zip(pairs, table, strict=True):
        steps.append(
            Step(
                before=before.condition,
                after=after.condition,
                adds=" and ".join(_added(before.condition, after.condition)),
                change=row["pass_1"],
            )
        )
    return tuple(steps)


def _added(before: Condition, after: Condition) -> list[str]:
    """The causes of loss that one condition has, and an easier one doesn't."""
    added = list(_CAUSES[_steps_from_text(before) : _steps_from_text(after)])
    if before.turn_taking != after.turn_taking:
        added.append(_TURN_TAKING)
    return added


def snr_curves(
    metrics: Mapping[Condition, Mapping[str, MetricValue]], threshold: float
) -> tuple[SnrCurve, ...]:
    """A curve for each channel that was run at two or more noise levels. `threshold` is MRS's."""
    points_by_channel = defaultdict(list)
    for condition, measured in metrics.items():
        if condition.snr is not None:
            shown = {name: measured[name] for name in _METRICS_OF_A_CURVE}
            point = SnrPoint(snr=condition.snr, condition=condition, metrics=shown)
            points_by_channel[condition.model_copy(update={"snr": None})].append(point)
    curves = []
    for condition, points in points_by_channel.items():
        if len(points) > 1:
            points.sort(key=lambda point: -point.snr)
            curves.append(_curve(describe(condition, metrics), points, threshold))
    return tuple(curves)


def _curve(name: str, points: Sequence[SnrPoint], threshold: float) -> SnrCurve:
    mrs_by_snr = {}
    for point in points:
        if mrs := point.metrics["mrs"].interval:
            mrs_by_snr[point.snr] = mrs
    breaking_point = _crossing({snr: mrs.value for snr, mrs in mrs_by_snr.items()}, threshold)
    if not mrs_by_snr:
        summary = "MRS is undefined, so there is no breaking point."
    elif breaking_point is not None:
        summary = f"MRS falls below {threshold:g} at about {breaking_point:.1f} dB."
    elif mrs_by_snr[max(mrs_by_snr)].value < threshold:
        summary = f"MRS is below {threshold:g} already at {max(mrs_by_snr):g} dB."
    else:
        summary = f"MRS stays at {threshold:g} or more down to {min(mrs_by_snr):g} dB."
    return SnrCurve(
        name=name,
        points=tuple(points),
        breaking_point=breaking_point,
        low=_crossing({snr: mrs.high for snr, mrs in mrs_by_snr.items()}, threshold),
        high=_crossing({snr: mrs.low for snr, mrs in mrs_by_snr.items()}, threshold),
        summary=summary,
    )


def _crossing(value_by_snr: Mapping[float, float], threshold: float) -> float | None:
    """Where a curve first falls below a threshold, interpolated. None if it starts below it."""
    for (quiet, before), (noisy, after) in pairwise(value_by_snr.items()):
        if before < threshold:
            break
        if after < threshold:
            return quiet + (noisy - quiet) * (before - threshold) / (before - after)
    return None


def lost_calls(sample: Sample) -> tuple[LostCall, ...]:
    """The calls of a voice condition that failed, although they passed in text."""
    if not sample.text_version:
        return ()
    passed_in_text = {
        (tally.task, tally.trial): tally.id for tally in sample.text_version.scored if tally.success
    }
    lost = []
    for tally in sample.scored:
        text_id = passed_in_text.get((tally.task, tally.trial))
        if tally.success is False and text_id is not None:
            lost.append(
                LostCall(
                    conversation=tally.id,
                    text_version=text_id,
                    task_id=tally.task,
                    mishearing=tally.diagnosis.mishearing if tally.diagnosis else None,
                )
            )
    return tuple(lost)
