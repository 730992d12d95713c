"""Computes τ-Voice's eight figures for calls that were imported from its tick files."""

from typing import Self

from pydantic import BaseModel

from mmtau.metrics.samples import Sample
from mmtau.records.conversations import TauVoiceCounts


class TauVoiceFigures(BaseModel, frozen=True):
    """τ-Voice's figures, by its own names. Times are in seconds, and 0/0 is None."""

    response_latency_mean: float | None
    yield_latency_mean: float | None
    response_rate: float | None
    yield_rate: float | None
    agent_interruption_rate: float | None
    selectivity_backchannel: float | None
    selectivity_vocal_tic: float | None
    selectivity_non_directed: float | None

    @classmethod
    def of(cls, counts: TauVoiceCounts) -> Self:
        return cls(
            response_latency_mean=_mean_seconds(counts.response_ms, counts.answered),
            yield_latency_mean=_mean_seconds(counts.yield_ms, counts.yields),
            response_rate=_ratio(counts.answered, counts.turns),
            yield_rate=_ratio(counts.yields, counts.interruptions),
            agent_interruption_rate=_ratio(counts.cut_ins, counts.turns),
            selectivity_backchannel=_selectivity(counts.backchannel_errors, counts.backchannels),
            selectivity_vocal_tic=_selectivity(counts.vocal_tic_errors, counts.vocal_tics),
            selectivity_non_directed=_selectivity(counts.aside_errors, counts.asides),
        )


def pooled_counts(sample: Sample) -> TauVoiceCounts | None:
    """The counts of a condition's calls together, or None if none came from τ-Voice."""
    counts = [tally.tau_voice for tally in sample.finished if tally.tau_voice]
    return sum(counts, TauVoiceCounts()) if counts else None


def _ratio(count: int, total: int) -> float | None:
    return count / total if total else None


def _mean_seconds(milliseconds: int, total: int) -> float | None:
    return milliseconds / total / 1000 if total else None


def _selectivity(errors: int, total: int) -> float | None:
    return 1 - errors / total if total else None
