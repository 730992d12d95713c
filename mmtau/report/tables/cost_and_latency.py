"""Tables of what the conversations cost, and how long they took.

`result.operation` has a condition's timing and cost measurements. A `Spread` summarises durations
by their median (p50) and 95th percentile (p95).
"""

from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.timing import Spread, Stage
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import UNDEFINED, dollars, number_cell
from mmtau.report.table import Cell, Table, cells

_STAGE_TITLES: dict[Stage, str] = {
    "asr": "Recognition",
    "reply": "Agent's reply",
    "tts": "Synthesis",
    "response": "Caller waits",
}


def latency(analysis: Analysis) -> Table:
    """The time that each stage of an agent's turn takes, and the length of a call."""
    naming = name_conditions(analysis)
    timed = [
        result
        for result in analysis.conditions
        if result.operation.latency or result.operation.call_length
    ]
    timed_stages: set[Stage] = set()
    for result in timed:
        timed_stages.update(result.operation.latency)
    stages = [stage for stage in _STAGE_TITLES if stage in timed_stages]
    has_speech = any(result.operation.call_length for result in timed)
    rows = []
    for result in timed:
        spreads = [result.operation.latency.get(stage) for stage in stages]
        if has_speech:
            spreads.append(result.operation.call_length)
        rows.append([naming.cell(result.condition), *map(_spread_cell, spreads)])
    titles = [_STAGE_TITLES[stage] for stage in stages]
    caption = "Medians for each agent turn, on the machine that made the run."
    if has_speech:
        titles.append("Length of call")
        caption += (
            " Speech from the cache is never timed, so a stage with a smaller n has only the turns "
            "that were new; a run with --no-cache times all. A call's length is that of its speech."
        )
    return Table("Latency", cells(naming.heading, *titles), rows, caption)


def cost_by_condition(analysis: Analysis) -> Table:
    """The requests, tokens and cost of each condition that used a model."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        usage = result.operation.total
        if usage.calls or usage.cost:
            counts = cells(f"{usage.calls:,}", f"{usage.prompt_tokens + usage.completion_tokens:,}")
            costs = map(_cost_cell, (usage.cost, result.operation.cost_per_conversation))
            rows.append([naming.cell(result.condition), *counts, *costs])
    columns = cells(naming.heading, "Requests", "Tokens", "Cost", "For each conversation")
    return Table("Cost by condition", columns, rows)


def cost_by_role(analysis: Analysis) -> Table:
    """The requests, tokens and cost of the agent, the caller, the judges and so on."""
    rows = [
        [
            Cell(role),
            *cells(f"{usage.calls:,}", f"{usage.prompt_tokens:,}", f"{usage.completion_tokens:,}"),
            _cost_cell(usage.cost),
        ]
        for role, usage in analysis.spending.items()
        if usage.calls or usage.cost
    ]
    columns = cells("Role", "Requests", "Prompt tokens", "Completion tokens", "Cost")
    caption = "Includes judging, and attempts that ended in an outage."
    return Table("Cost by role", columns, rows, caption)


def _cost_cell(cost: float | None) -> Cell:
    return number_cell(dollars(cost), cost)


def _spread_cell(spread: Spread | None) -> Cell:
    if not spread:
        return Cell(UNDEFINED)
    values = {"value": spread.p50, "p95": spread.p95, "n": spread.n}
    note, detail = f"p95 {_duration(spread.p95)}", f"n = {spread.n:,}"
    return Cell(_duration(spread.p50), note, detail, values=values)


def _duration(seconds: float) -> str:
    if seconds < 0.001:
        return "< 1 ms"
    # Switch to seconds at 0.9995 s, which would otherwise be rounded to "1000 ms".
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"
