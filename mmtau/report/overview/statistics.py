"""Puts the statistics behind a verdict into words: the drop from text, and what would settle it."""

from mmtau.analysis.results import Readiness
from mmtau.analysis.verdict import Verdict
from mmtau.report.numbers import percent, signed_points
from mmtau.stats.forecast import MOST_TASKS
from mmtau.wording import counted


def drop_sentence(readiness: Readiness) -> str | None:
    """Says how success changes from text to voice, if the condition was run in both."""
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
        change = f"is level with text in success ({interval} points)"
    else:
        size = _points(abs(drop.value))
        verb = "gains" if is_gain else "loses"
        unit = "point" if size == "1" else "points"
        change = f"{verb} {size} {unit} of success ({interval})"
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
