"""Tables of why conversations failed, and of the simulated caller's part in that."""

from collections.abc import Sequence

from mmtau.analysis.causes import CauseShare
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import metric_cell, percent_cell, share_cell
from mmtau.report.table import Cell, Query, Row, Table, cells, grouped
from mmtau.wording import capitalised

_CAUSE_COLUMNS = ("Cause", "Share of the calls that went wrong", "Proven")
_LIKELY = (
    "A cause is proven by the replays of mmtau explain or, for consent, by the record or a "
    "person. Otherwise it is only likely."
)


def causes(analysis: Analysis) -> Table:
    """Each cause's share of the failures, by condition."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        name, query = naming.name(result.condition), naming.query(result.condition)
        rows += _cause_rows(name, query, result.causes)
    columns = cells(naming.heading, *_CAUSE_COLUMNS)
    return Table("Causes of failure", columns, rows, _LIKELY, text_columns=2)


def causes_by_persona(analysis: Analysis) -> Table:
    """Each cause's share of the failures, by persona."""
    rows = []
    for persona, shares in analysis.causes_by_persona.items():
        rows += _cause_rows(persona, {"persona": persona}, shares)
    return Table(
        "Causes of failure by persona", cells("Persona", *_CAUSE_COLUMNS), rows, text_columns=2
    )


def caller_audit(analysis: Analysis) -> Table:
    """How often the simulated caller was at fault, and pass^1 without those conversations."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        audit = result.caller
        if not audit:
            continue
        row = [naming.cell(result.condition)]
        for fault, rate in (("minor", audit.minor), ("critical", audit.critical)):
            query = naming.query(result.condition, caller=fault) if rate.count else None
            row.append(share_cell(rate, query))
        row.append(percent_cell(audit.unknown))
        row.append(metric_cell("pass_1", result.metrics["pass_1"]))
        for without_faults in (audit.without_critical, audit.without_any):
            # This is empty if the caller had no such faults, so use the ordinary metrics.
            metrics = without_faults or result.metrics
            row.append(metric_cell("pass_1", metrics["pass_1"]))
        rows.append(row)
    columns = cells(naming.heading, "Minor faults", "Critical faults", "Unknown")
    columns += cells("pass^1", "Without critical", "Without any")
    caption = (
        "The caller is simulated too. It is at fault when it contradicts its instructions, invents "
        "a result or hangs up early, and critically so when that changes the outcome."
    )
    return Table("Caller audit", columns, rows, caption)


def _cause_rows(name: str, query: Query, shares: Sequence[CauseShare]) -> list[Row]:
    rows = [
        [
            Cell(capitalised(each.title)),
            share_cell(each.share, {**query, "cause": each.cause}),
            Cell(f"{each.proven:,} of {each.calls:,}"),
        ]
        for each in shares
    ]
    return grouped(Cell(name, click_filter=query), rows)
