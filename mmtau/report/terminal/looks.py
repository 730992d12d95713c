"""Shows what an `--until-decided` run has seen each time that it looks at its verdicts."""

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import analyse
from mmtau.analysis.verdict.stopping import needs_more_tasks
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import percent
from mmtau.report.overview.facts import verdicts
from mmtau.runner.progress import tell
from mmtau.store import Store
from mmtau.wording import counted


def look_at_verdicts(store: Store) -> str | None:
    """Prints the verdicts so far. Returns the reason to stop, or None if more tasks are needed."""
    analysis = analyse(store)
    naming = name_conditions(analysis)
    found = [(result, readiness.verdict) for result, readiness in verdicts(analysis)]
    for result, verdict in found:
        tell(f"{naming.name(result.condition)}: {_success(result)}: {verdict.status}")
    if any(needs_more_tasks(verdict, result.bounds) for result, verdict in found):
        return None
    if any(verdict.status == "inconclusive" for _, verdict in found):
        return "evidence is missing that more tasks wouldn't supply"
    return "the verdict is settled" if len(found) == 1 else "every verdict is settled"


def _success(result: ConditionResult) -> str:
    success = result.metrics["pass_1"]
    if not success.interval:
        return "nothing was graded"
    value, low, high = map(percent, success.interval)
    return f"{value} success on {counted(success.tasks, 'task')} (95% interval {low} to {high})"
