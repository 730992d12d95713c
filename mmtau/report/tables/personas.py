"""What telling the agent about its caller changes."""

from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.definitions import ABLATED
from mmtau.report.naming import naming_of, spaced
from mmtau.report.numbers import UNDEFINED, change_cell, percent, points_cell, share_cell
from mmtau.report.table import Cell, Table, cells
from mmtau.report.tables.scores import SUPPORTED, directed
from mmtau.wording import counted

_FIRST_PROFILES = 3


def effects(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    found = analysis.ablation.effects if analysis.ablation else ()
    names = [name for name in ABLATED if any(name in effect.differences for effect in found)]
    rows = [
        [naming.cell(effect.condition), *(change_cell(effect.differences.get(n)) for n in names)]
        for effect in found
    ]
    caption = (
        "Each row against the same condition with no injection, paired by task. Percentages change "
        f"in points, and p-values are corrected over the whole table. {SUPPORTED}"
    )
    return Table(
        "Effects of injection", cells(naming.heading, *map(directed, names)), rows, caption
    )


def trade_off(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = [
        [naming.cell(e.condition), points_cell(e.efficiency_gained), points_cell(e.safety_lost)]
        for e in (analysis.ablation.effects if analysis.ablation else ())
    ]
    caption = "In points of mm-tap's efficiency and safety groups, against no injection."
    columns = cells(naming.heading, "Efficiency gained", "Safety lost")
    return Table("Efficiency and safety", columns, rows, caption)


def profiles(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = [
        [
            Cell(
                naming.name(result.condition),
                detail=f"{inferred.profiled} profiled, {counted(inferred.failures, 'failure')}",
                behind=naming.query(result.condition),
            )
            if not place
            else Cell(),
            Cell(spaced(trait)),
            Cell(
                ", ".join(
                    f"{percent(share.value)} after {turns}"
                    for turns, share in list(accuracy.by_turn.items())[:_FIRST_PROFILES]
                )
            ),
            Cell(UNDEFINED if accuracy.first_right is None else f"{accuracy.first_right:g}"),
            share_cell(accuracy.last),
        ]
        for result in analysis.conditions
        if (inferred := result.profiles)
        for place, (trait, accuracy) in enumerate(inferred.traits.items())
    ]
    columns = cells(
        naming.heading, "Trait", "Right, by caller turns", "First right", "Right at last"
    )
    caption = "First right is the median number of caller turns, where a profile ever was right."
    return Table("Inferred profiles against the true ones", columns, rows, caption, words=3)
