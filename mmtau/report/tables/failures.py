"""Why conversations failed, and the simulated caller's part in it."""

from collections.abc import Iterable, Sequence

from mmtau.analysis.failures import CauseShare
from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.naming import naming_of, spaced
from mmtau.report.numbers import metric_cell, percent, share_cell
from mmtau.report.table import Cell, Query, Table, cells


def causes(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    groups = (
        (naming.name(result.condition), naming.query(result.condition), result.causes)
        for result in analysis.conditions
    )
    return _causes("Causes of failure", naming.heading, groups)


def causes_by_persona(analysis: Analysis) -> Table:
    by_persona = analysis.causes_by_persona.items()
    groups = ((persona, {"persona": persona}, shares) for persona, shares in by_persona)
    return _causes("Causes of failure by persona", "Persona", groups)


def caller_audit(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = [
        [
            naming.cell(result.condition),
            *(
                share_cell(
                    rate, naming.query(result.condition, caller=fault) if rate.count else None
                )
                for fault, rate in (("minor", audit.minor), ("critical", audit.critical))
            ),
            Cell(percent(audit.unknown)),
            *_with_and_without(result, "pass_1"),
        ]
        for result in analysis.conditions
        if (audit := result.caller)
    ]
    columns = cells(naming.heading, "Minor faults", "Critical faults", "Unknown", "pass^1")
    caption = (
        "The caller is simulated too. It is at fault when it contradicts its instructions, invents "
        "a result or hangs up early, and critically so when that changes the outcome."
    )
    return Table(
        "Caller audit", [*columns, *cells("Without critical", "Without any")], rows, caption
    )


def _with_and_without(result: ConditionResult, name: str) -> list[Cell]:
    assert result.caller
    views = (result.metrics, result.caller.without_critical, result.caller.without_any)
    return [metric_cell(name, (view or result.metrics)[name]) for view in views]


def _causes(
    title: str, heading: str, groups: Iterable[tuple[str, Query, Sequence[CauseShare]]]
) -> Table:
    rows = [
        [
            Cell(name, behind={**query, "outcome": "failed"}) if not place else Cell(),
            Cell(spaced(found.cause)),
            share_cell(found.share, {**query, "cause": found.cause}),
        ]
        for name, query, shares in groups
        for place, found in enumerate(shares)
    ]
    columns = cells(heading, "Cause, as judged", "Share of the failures")
    return Table(title, columns, rows, words=2)
