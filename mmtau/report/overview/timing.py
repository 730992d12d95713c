"""Says in plain words how the agent took its turns, and which of its delays were real."""

from collections.abc import Iterable
from dataclasses import dataclass

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.timing.faults import TimingFault
from mmtau.metrics.turn_taking.definitions import (
    BACKCHANNEL_STOP_RATE,
    CUT_IN_RATE,
    DEAD_AIR,
    EARLY_END_RATE,
    FALSE_STOP_RATE,
    FIELD_CUT_IN_RATE,
    RESPONSE_P50,
    YIELD_RATE,
)
from mmtau.metrics.turn_taking.silences import NEVER_ANSWERED_MS
from mmtau.report.naming import name_conditions
from mmtau.report.table import Query
from mmtau.wording import capitalised, counted, listed, short_list


@dataclass(frozen=True)
class Fault:
    """One fault of timing, as the first screen shows it."""

    heading: str
    """What the agent does wrong and, if not in every timed condition, where."""
    seen: str
    advice: str
    link: Query


def timed(analysis: Analysis) -> list[ConditionResult]:
    """The conditions that have a timed call."""
    return [result for result in analysis.conditions if result.delays]


def describe_faults(analysis: Analysis) -> list[Fault]:
    """Each fault that any condition has, with its figures from the first that has it."""
    naming = name_conditions(analysis)
    found: dict[str, list[tuple[ConditionResult, TimingFault]]] = {}
    for result in analysis.conditions:
        for fault in result.timing_faults:
            found.setdefault(fault.fault, []).append((result, fault))
    faults = []
    for cases in found.values():
        result, fault = cases[0]
        heading, seen = capitalised(fault.title), _in_words(fault.metric, result)
        if len(timed(analysis)) > 1:
            names = [naming.name(each.condition) for each, _ in cases]
            seen = f"In {names[0]}: {seen}"
            if others := names[1:]:
                seen += f" Also in {short_list(others)}."
        faults.append(Fault(heading, seen, fault.advice, naming.query(result.condition)))
    return faults


def faults_sentence(analysis: Analysis) -> str:
    """A sentence for the run's main finding, or "" if its timing has no fault."""
    titles = [fault.title for result in analysis.conditions for fault in result.timing_faults]
    if not titles:
        return ""
    return f"Its timing needs work: {'; '.join(dict.fromkeys(titles))}."


def summary(analysis: Analysis) -> str:
    """The timing of a run's only timed condition, if any, and where the delays come from."""
    results = timed(analysis)
    sentences = []
    if len(results) == 1:
        names = (RESPONSE_P50.name, YIELD_RATE.name, CUT_IN_RATE.name)
        sentences = [_in_words(name, results[0]) for name in names]
    said_with_faults = [fault.seen for fault in describe_faults(analysis)]
    sentences = [sentence for sentence in sentences if sentence not in said_with_faults]
    return " ".join(filter(None, [*sentences, origin_of_delays(analysis, results)]))


def origin_of_delays(analysis: Analysis, results: Iterable[ConditionResult]) -> str:
    """Says which delays of these conditions were measured, and which were set."""
    results = list(results)
    measured = [result for result in results if result.delays == "measured"]
    if not measured:
        return "All of the agent's delays were set, not measured." if results else ""
    if any(result.tau_voice for result in measured):
        return "The delays were measured by τ-Voice, and each includes one of its ticks."
    naming = name_conditions(analysis)
    what = "All delays were measured"
    if any(result.condition in analysis.cascades for result in measured):
        what = "The agent's time to reply was measured, and its other delays were set"
    if lags := [result.worst_lag_ms for result in measured if result.worst_lag_ms is not None]:
        what += f", without the caller's thinking time (mmtau's own lag was at most {max(lags)} ms)"
    if len(measured) == len(results):
        return f"{what}."
    names = listed([naming.name(result.condition) for result in measured])
    return f"{what}, in {names}. Elsewhere, all delays were set."


def _in_words(metric: str, result: ConditionResult) -> str:
    """A sentence on one metric of timing, or "" if it is undefined."""
    if metric in (YIELD_RATE.name, BACKCHANNEL_STOP_RATE.name):
        return _yielding(result)
    measured = result.metrics[metric]
    if measured.value is None:
        return ""
    if metric == RESPONSE_P50.name and measured.value >= NEVER_ANSWERED_MS / 1000:
        return "It answered at least half of the callers' turns very late, or never."
    if metric == RESPONSE_P50.name:
        return f"It began to answer after a median of {RESPONSE_P50.show(measured.value)}."
    if metric == DEAD_AIR.name:
        silences = counted(measured.count or 0, "such silence")
        return f"It left {silences} in {counted(measured.n, 'call')}."
    turns = f"{measured.count:,} of the callers' {counted(measured.n, 'turn')}"
    if metric == EARLY_END_RATE.name:
        return f"It ended {turns} early."
    if metric == FIELD_CUT_IN_RATE.name:
        return f"It spoke into {turns} with a number, name or id."
    return f"It spoke into {turns}."


def _yielding(result: ConditionResult) -> str:
    """Both rates, since an agent that stops at every sound does well on the first alone."""
    yields, stops = result.metrics[YIELD_RATE.name], result.metrics[FALSE_STOP_RATE.name]
    first, second = "No caller interrupted it", "it met no backchannel, cough or aside"
    if yields.n:
        first = f"It stopped for {yields.count:,} of {counted(yields.n, 'interruption')}"
    if stops.n:
        second = f"it reacted to {stops.count:,} of {stops.n:,} backchannels, coughs and asides"
    return f"{first}, and {second}."
