"""The tables of the user's criteria: how often and where each broke, and whether people agree."""

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.criteria.sentences import source_of
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import UNDEFINED, decimal, number_cell, share_cell
from mmtau.report.table import Cell, Query, Table, cells
from mmtau.report.tables.metrics import score_cell

_MOST_CALLS = 10
"""The most broken calls that are listed for one criterion in one condition."""


def definitions(analysis: Analysis) -> Table:
    rows = []
    for criterion in analysis.manifest.criteria.definitions:
        source = source_of(analysis, criterion.decided_by)
        checks = "; ".join(f"{item.column}: {item.text}" for item in criterion.expectations)
        rows.append([*cells(criterion.name, criterion.says), Cell(source, detail=checks)])
    return Table("The criteria", cells("Criterion", "Says", "Decided by"), rows, text_columns=3)


def shares(analysis: Analysis) -> Table:
    """A row for each criterion in each condition."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        for criterion in result.criteria:
            name, condition = criterion.name, result.condition
            unknown = len(criterion.unknown) + len(criterion.unjudged)
            rows.append(
                [
                    Cell(name),
                    naming.cell(condition),
                    score_cell(naming, result, name),
                    _count(len(criterion.broken), naming.query(condition, broke=name)),
                    _count(unknown, naming.query(condition, undecided=name)),
                ]
            )
    columns = cells("Criterion", naming.heading, "Met", "Broken", "Unknown")
    caption = "Calls to which a criterion doesn't apply are left out."
    return Table("Criteria met", columns, rows, caption, text_columns=2)


def breaks(analysis: Analysis) -> Table:
    """The calls that broke a criterion, each with a link to the cited turn."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        for criterion in result.criteria:
            for call in criterion.broken[:_MOST_CALLS]:
                link: dict[str, str | int] = {"open": call.conversation}
                place = call.task
                if call.turn is not None:
                    link["turn"], place = call.turn, f"{place}, turn {call.turn}"
                evidence = Cell(call.evidence, detail=f"by {source_of(analysis, call.by)}")
                where = [naming.cell(result.condition), Cell(place, click_filter=link)]
                rows.append([Cell(criterion.name), *where, evidence])
    columns = cells("Criterion", naming.heading, "Call", "Evidence")
    caption = f"At most {_MOST_CALLS} calls are listed for a criterion in one condition."
    return Table("Where they were broken", columns, rows, caption, text_columns=4)


def against_people(agreement: Agreement) -> Table:
    rows = []
    for each in agreement.criteria:
        kappa = each.kappa.interval
        kappa_cell = Cell(UNDEFINED)
        if kappa:
            kappa_cell = Cell(
                decimal(kappa.value), f"{decimal(kappa.low)} to {decimal(kappa.high)}"
            )
        rows.append(
            [
                *cells(f"{each.criterion} ({each.by})", each.person),
                share_cell(each.raw),
                kappa_cell,
                _calls(each.missed),
                _calls(each.false_alarms),
            ]
        )
    columns = cells("Criterion", "Person", "Agree", "Kappa", "Missed", "False alarms")
    caption = "A missed break is one that only the person found. Unknown rulings are left out."
    return Table("Criteria against people", columns, rows, caption, text_columns=2)


def _count(number: int, calls: Query) -> Cell:
    return number_cell(f"{number:,}", number, calls if number else None)


def _calls(ids: tuple[str, ...]) -> Cell:
    """The number of calls, as a link to the first."""
    return _count(len(ids), {"open": ids[0]} if ids else {})
