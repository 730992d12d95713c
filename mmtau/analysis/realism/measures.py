"""The measures of a caller, each with the setting that changes it in a simulation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mmtau.records import Condition
from mmtau.stats.intervals import (
    Clusters,
    Interval,
    mean_interval,
    quantile_interval,
    rate_interval,
)

ByCluster = Sequence[Sequence[float]]
Evidence = Literal["words", "times", "stereo"]

_MEASURED_ABOVE_SET_DB = 2
"""A recording measures about this much above its `--snr`, since noise hides the weakest speech."""


@dataclass(frozen=True)
class Gap:
    """A measure's value in a simulated condition, and among real callers."""

    condition: Condition
    simulated: float
    real: float


@dataclass(frozen=True, kw_only=True)
class Measure:
    name: str
    """The field of `Observations` that it sums up."""
    title: str
    unit: str
    needs: Evidence
    summary: Callable[[ByCluster], Interval]
    harder: Literal["higher", "lower"] = "higher"
    """The values that make a call harder for the agent."""
    least_gap: float
    """A smaller difference is no finding, however certain."""
    is_undercounted: bool = False
    """Whether real calls show only some of it. The simulation is then never found harder."""
    setting: Callable[[Gap], str]
    """What would make the simulation as hard as the real calls."""


def _median(by_cluster: ByCluster) -> Interval:
    return quantile_interval([np.array(each, dtype=float) for each in by_cluster], 0.5)


def _mean(by_cluster: ByCluster) -> Interval:
    return mean_interval(_clusters(by_cluster), seed=0)


def _share(by_cluster: ByCluster) -> Interval:
    return rate_interval(_clusters(by_cluster))


def _clusters(by_cluster: ByCluster) -> Clusters:
    return Clusters.of((sum(each), len(each), len(each)) for each in by_cluster)


def _for_pace(gap: Gap) -> str:
    factor = gap.real / gap.simulated
    if gap.condition.speakers == "studio":
        return f"Give --speakers a file whose speakers have `pace: {min(factor, 2):.2f}`."
    return f"In a --speakers file, multiply each speaker's `pace` by {factor:.2f}."


def _for_length(gap: Gap) -> str:
    return (
        "Have a model play the caller (--caller MODEL), with a --persona file whose `description` "
        f"asks for about {gap.real:.0f} words a turn."
    )


def _for_pauses(gap: Gap) -> str:
    return (
        "In a --speakers file, raise `habits.pauses` (at most 1) for pauses inside numbers, and "
        f"add about {gap.real - gap.simulated:.1f} to `habits.restarts` for others."
    )


def _for_pause_length(gap: Gap) -> str:
    return (
        "In a --persona or --speakers file, multiply `turn_taking.pause_ms` by "
        f"{gap.real / gap.simulated:.1f}."
    )


def _for_interruptions(gap: Gap) -> str:
    return (
        "In a --persona or --speakers file, raise `turn_taking.interrupts` (at most 1), and lower "
        "`turn_taking.listens_ms` so that the caller cuts in sooner."
    )


def _for_noise(gap: Gap) -> str:
    snr = gap.real - _MEASURED_ABOVE_SET_DB
    if gap.condition.channel in ("perfect", "clean"):
        return f"Run with --channel phone --snr {snr:z.0f}."
    if gap.condition.snr is not None:
        snr = gap.condition.snr + gap.real - gap.simulated
    return f"Run with --snr {snr:z.0f}."


def _for_repeats(gap: Gap) -> str:
    if gap.condition.modality == "text":
        return "Callers repeat what the agent missed, so run in voice: --modality voice."
    return (
        "Callers repeat what the agent missed, so close the other gaps first. Then try "
        "--speakers mixed,accented or --channel bad-line."
    )


MEASURES = (
    Measure(
        name="words_per_minute",
        title="Pace",
        unit="words a minute",
        needs="times",
        summary=_median,
        least_gap=15,
        setting=_for_pace,
    ),
    Measure(
        name="words",
        title="Turn length",
        unit="words",
        needs="words",
        summary=_mean,
        least_gap=2,
        setting=_for_length,
    ),
    Measure(
        name="pauses_per_100_words",
        title="Pauses",
        unit="in 100 words",
        needs="stereo",
        summary=_mean,
        least_gap=1,
        setting=_for_pauses,
    ),
    Measure(
        name="pause_ms",
        title="Pause length",
        unit="ms",
        needs="stereo",
        summary=_median,
        least_gap=100,
        setting=_for_pause_length,
    ),
    Measure(
        name="interrupts",
        title="Interruptions",
        unit="% of turns",
        needs="times",
        summary=_share,
        least_gap=0.03,
        setting=_for_interruptions,
    ),
    Measure(
        name="snr",
        title="Noise",
        unit="dB below speech",
        needs="stereo",
        summary=_median,
        harder="lower",
        least_gap=3,
        setting=_for_noise,
    ),
    Measure(
        name="repeats",
        title="Repeats",
        unit="% of turns",
        needs="words",
        summary=_share,
        least_gap=0.03,
        is_undercounted=True,  # A recogniser may write the same words in two ways.
        setting=_for_repeats,
    ),
)
