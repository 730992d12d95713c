"""What the calls cost, and how long they took."""

from collections import Counter

from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.timing import Spread, Stage
from mmtau.report.naming import naming_of
from mmtau.report.numbers import UNDEFINED, dollars, share_cell
from mmtau.report.table import Cell, Table, cells

_STAGES: dict[Stage, str] = {
    "asr": "Recognition",
    "reply": "Agent's reply",
    "tts": "Synthesis",
    "response": "Caller waits",
}


def latency(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    timed = [r for r in analysis.conditions if r.operation.latency or r.operation.call_length]
    stages = [stage for stage in _STAGES if any(stage in r.operation.latency for r in timed)]
    spoken = any(result.operation.call_length for result in timed)
    rows = [
        [
            naming.cell(result.condition),
            *(_spread(result.operation.latency.get(stage)) for stage in stages),
            *[_spread(result.operation.call_length)] * spoken,
        ]
        for result in timed
    ]
    columns = cells(naming.heading, *map(_STAGES.__getitem__, stages), *["Length of call"] * spoken)
    caption = "Medians for each agent turn, on the machine that made the run."
    if spoken:
        caption += (
            " Speech from the cache is never timed, so a stage with a smaller n has only the turns "
            "that were new; a run with --no-cache times all. A call's length is that of its speech."
        )
    return Table("Latency", columns, rows, caption)


def cost(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = [
        [
            naming.cell(result.condition),
            Cell(f"{total.calls:,}"),
            Cell(f"{total.prompt_tokens + total.completion_tokens:,}"),
            Cell(dollars(total.cost)),
            Cell(dollars(result.operation.cost_per_conversation)),
        ]
        for result in analysis.conditions
        if (total := result.operation.total).calls or total.cost
    ]
    columns = cells(naming.heading, "Model calls", "Tokens", "Cost", "For each conversation")
    return Table("Cost by condition", columns, rows)


def spending(analysis: Analysis) -> Table:
    rows = [
        cells(
            role,
            *(f"{count:,}" for count in (used.calls, used.prompt_tokens, used.completion_tokens)),
            dollars(used.cost),
        )
        for role, used in analysis.spending.items()
        if used.calls or used.cost
    ]
    columns = cells("Role", "Model calls", "Prompt tokens", "Completion tokens", "Cost")
    return Table(
        "Cost by role", columns, rows, "With judging, and attempts that an outage spoiled."
    )


def unlistenable(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = []
    for result in analysis.conditions:
        if reasons := Counter(r for reply in result.operation.unlistenable for r in reply.reasons):
            behind = naming.query(result.condition, has="unlistenable")
            why = ", ".join(f"{reason} ({count})" for reason, count in reasons.most_common(5))
            share = share_cell(result.operation.unlistenable_share, behind)
            rows.append([naming.cell(result.condition), Cell(why), share])
    columns = cells(naming.heading, "Why", "Share of agent turns")
    return Table("Replies that can't be listened to", columns, rows, words=2)


def _spread(spread: Spread | None) -> Cell:
    if not spread:
        return Cell(UNDEFINED)
    return Cell(_duration(spread.p50), f"p95 {_duration(spread.p95)}", f"n = {spread.n:,}")


def _duration(seconds: float) -> str:
    if seconds < 0.001:
        return "< 1 ms"
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"
