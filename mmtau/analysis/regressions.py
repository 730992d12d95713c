"""Which supported differences show an agent to be better or worse, and which are side effects."""

from collections.abc import Mapping

from mmtau.metrics.estimates import Difference
from mmtau.metrics.samples import Sample

# An agent that gives up early does well on these: its calls are short, and it tries no hard repair.
_COSTS_OF_PERSISTING = ("te", "to", "ues", "err", "rtc", "turns")


def on_their_merits(
    before: Sample, after: Sample, differences: Mapping[str, Difference]
) -> list[Difference]:
    supported = {name: change for name, change in differences.items() if change.supported}
    success = supported.get("pass_1")

    def counts(change: Difference) -> bool:
        if change.metric == "mm_tap":
            causes = [c for c in supported.values() if c.worse == change.worse and c is not change]
            return not causes or any(map(counts, causes))
        if change.metric == "mrs":
            # Otherwise it may be only text that changed, and the other way.
            return success is not None and success.worse == change.worse
        if change.metric in _COSTS_OF_PERSISTING and success and success.worse != change.worse:
            return False
        return change.metric != "to" or _overhead_changed(before, after, change)

    return [change for change in supported.values() if counts(change)]


def _overhead_changed(before: Sample, after: Sample, change: Difference) -> bool:
    """As in mm-tap, only the part above 0 counts; and voice, not just text, must have moved."""
    tasks = [task for task in before.rows("to") if task in after.rows("to")]
    was, now = (arm.clusters("to", tasks).hits.sum() for arm in (before, after))
    least = min(abs(change.low), abs(change.high))
    return min(change.before, change.after) + least > 0 and bool((now - was) * change.value > 0)
