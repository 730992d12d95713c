"""Puts a run's main finding into words: the verdict, and the drop from text to voice."""

from collections import Counter
from typing import get_args

from mmtau.analysis.results import ConditionResult, Readiness
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.verdict import Status, Verdict
from mmtau.report.naming import channel_name, name_conditions
from mmtau.report.numbers import percent, signed_points
from mmtau.report.overview.facts import verdicts
from mmtau.stats.forecast import MOST_TASKS
from mmtau.wording import counted

_BEST_TO_WORST: tuple[Status, ...] = get_args(Status)
_HEADLINES: dict[Status, str] = {
    "ready": "Ready for voice on {}.",
    "needs review": "Needs review before voice on {}.",
    "inconclusive": "Inconclusive for voice on {}.",
    "not ready": "Not ready for voice on {}.",
}
_NO_VERDICT_BY_ORIGIN = {
    "planted": "No verdict: these conversations were planted to test judges, not an agent.",
    "import": "No verdict on voice: these conversations were imported.",
    "run": "No verdict on voice: this run is text only.",
}


def headline(analysis: Analysis) -> str:
    """One sentence that gives the verdict, or says why there is none."""
    decided = verdicts(analysis)
    statuses = Counter(readiness.verdict.status for _, readiness in decided)
    nothing_scored = not any(result.scored for result in analysis.conditions)
    # An unconfirmed irreversible action makes an agent "not ready" even if nothing was scored.
    if nothing_scored and "not ready" not in statuses:
        if any(result.ungraded for result in analysis.conditions):
            return "Not graded: the tasks have nothing to check, so there is no pass rate."
        return "No verdict: no conversation was scored."
    if not decided:
        return _NO_VERDICT_BY_ORIGIN[analysis.manifest.origin]

    worst, *others = sorted(statuses, key=_BEST_TO_WORST.index, reverse=True)
    if others:
        parts = [f"{worst.capitalize()} on {statuses[worst]} of {len(decided)} voice conditions"]
        parts += [f"{status} on {statuses[status]}" for status in others]
        return ", ".join(parts) + "."
    if len(decided) == 1:
        [(result, _)] = decided
        where = f"the {channel_name(result)} channel"
    elif len(decided) == 2:
        where = "both conditions"
    else:
        where = f"all {len(decided)} conditions"
    return _HEADLINES[worst].format(where)


def worst_condition(analysis: Analysis) -> ConditionResult:
    """The first condition with the worst verdict. The run must have a verdict."""
    result, _ = max(
        verdicts(analysis), key=lambda pair: _BEST_TO_WORST.index(pair[1].verdict.status)
    )
    return result


def largest_drop(analysis: Analysis) -> str | None:
    """Describes the drop in success from text to voice, or returns None if none was measured.

    With several voice conditions, it describes the largest drop and names its condition.
    """
    decided = verdicts(analysis)
    drops = [
        (readiness.drop.value, result, readiness) for result, readiness in decided if readiness.drop
    ]
    if not drops:
        return None
    _, result, readiness = max(drops, key=lambda drop: drop[0])
    if len(decided) == 1:
        return drop_sentence(readiness)
    name = name_conditions(analysis).name(result.condition)
    return f"The largest drop is on {name}. {drop_sentence(readiness)}"


def drop_sentence(readiness: Readiness) -> str | None:
    """Says how pass^1 changes from text to voice, if the condition was run in both."""
    drop = readiness.drop
    if not drop:
        return None
    tasks = counted(drop.tasks, "task")
    if drop.text == 0 and drop.voice == 0:
        return f"The agent passed none of {tasks}, even in text, so what voice costs it is unknown."

    # A negative drop is worded as a gain, so its interval is mirrored.
    is_gain = drop.value < 0
    low, high = (-drop.high, -drop.low) if is_gain else (drop.low, drop.high)
    interval = f"95% interval {_points(low)} to {_points(high)}"
    rates = f"{percent(drop.text)} in text against {percent(drop.voice)} in voice"
    if drop.value == 0:
        change = f"is level with text in pass^1 ({interval} points)"
    else:
        size = _points(abs(drop.value))
        verb = "gains" if is_gain else "loses"
        unit = "point" if size == "1" else "points"
        change = f"{verb} {size} {unit} of pass^1 ({interval})"
    sentence = f"Voice {change}: {rates}, paired on {tasks}."
    if drop.value != 0 and drop.low <= 0 <= drop.high:
        sentence += " That could be chance."
    return sentence


def outlook(verdict: Verdict) -> str | None:
    """Says how many more tasks an undecided verdict needs, or returns None if that isn't known."""
    if verdict.too_close:
        return f"It is too close to call: even {MOST_TASKS:,} more tasks might not settle it."
    if not verdict.more_tasks:
        return None
    return f"About {counted(verdict.more_tasks, 'more task')} would settle it, four times in five."


def _points(change: float) -> str:
    return signed_points(change).removeprefix("+")
