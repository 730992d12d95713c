"""Tables of what changes when the agent is told about its caller (persona injection).

`analysis.ablation` compares each injected condition with the same condition without injection.
Dynamic injection infers a "profile" of the caller's traits every few turns.
"""

from collections.abc import Sequence

from mmtau.analysis.run_analysis import Analysis
from mmtau.report.naming import name_conditions, underscores_to_spaces
from mmtau.report.numbers import (
    UNDEFINED,
    change_cell,
    estimated_change_cell,
    percent,
    points_cell,
    share_cell,
)
from mmtau.report.overview.pooled_effects import effect_name, subgroup_name
from mmtau.report.table import Cell, Table, cells, grouped
from mmtau.report.tables.metrics import ASTERISK_KEY, names_in, with_arrow
from mmtau.wording import counted

_EARLY_PROFILES = 3
"""Accuracy is shown for this many of a conversation's first profiles."""


def pooled_metrics(analysis: Analysis) -> list[str]:
    """The names of the metrics that have a pooled effect."""
    return names_in(effect.differences for effect in analysis.pooled_effects)


def pooled(analysis: Analysis, names: Sequence[str]) -> Table:
    """The main effects of injection, voice and persona on these metrics."""
    rows = []
    for effect in analysis.pooled_effects:
        tasks = max(change.tasks for change in effect.differences.values())
        size = f"{counted(tasks, 'task')}, {counted(effect.pairs, 'pair')} of conditions"
        changes = [change_cell(effect.differences.get(name)) for name in names]
        rows.append([Cell(effect_name(effect), detail=size), *changes])
    caption = (
        "Each row is averaged over all the other factors, task by task. Percentages change in "
        f"points, and p-values are corrected over the rows of one factor. {ASTERISK_KEY}"
    )
    return Table("Pooled effects", cells("Effect", *map(with_arrow, names)), rows, caption)


def pooled_by_subgroup(analysis: Analysis) -> Table:
    """Each pooled effect within one domain, agent, persona and so on."""
    names = pooled_metrics(analysis)
    rows = []
    for effect in analysis.pooled_effects:
        group = []
        for subgroup in effect.subgroups:
            changes = [estimated_change_cell(name, subgroup.changes.get(name)) for name in names]
            group.append([Cell(subgroup_name(subgroup)), *changes])
        rows += grouped(Cell(effect_name(effect)), group)
    columns = cells("Effect", "Within", *map(with_arrow, names))
    caption = (
        "Each row is pooled over the factors that it doesn't name. These intervals aren't "
        "corrected for their number, so about 1 in 20 misses the truth."
    )
    return Table("Pooled effects by subgroup", columns, rows, caption, text_columns=2)


def effects(analysis: Analysis) -> Table:
    """How each injection changes each metric."""
    naming = name_conditions(analysis)
    measured = analysis.ablation.effects if analysis.ablation else ()
    names = names_in(effect.differences for effect in measured)
    rows = []
    for effect in measured:
        changes = [change_cell(effect.differences.get(name)) for name in names]
        rows.append([naming.cell(effect.condition), *changes])
    caption = (
        "Each row against the same condition with no injection, paired by task. Percentages change "
        f"in points, and p-values are corrected over the whole table. {ASTERISK_KEY}"
    )
    columns = cells(naming.heading, *map(with_arrow, names))
    return Table("Effects of injection", columns, rows, caption)


def trade_off(analysis: Analysis) -> Table:
    """The efficiency that each injection gains, beside the safety that it loses."""
    naming = name_conditions(analysis)
    measured = analysis.ablation.effects if analysis.ablation else ()
    rows = [
        [
            naming.cell(effect.condition),
            points_cell(effect.efficiency_gained),
            points_cell(effect.safety_lost),
        ]
        for effect in measured
    ]
    caption = "In points of mm-tap's efficiency and safety groups, against no injection."
    columns = cells(naming.heading, "Efficiency gained", "Safety lost")
    return Table("Efficiency and safety", columns, rows, caption)


def profiles(analysis: Analysis) -> Table:
    """How often, and how soon, dynamic injection infers each trait of the caller correctly."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        inferred = result.profiles
        if not inferred:
            continue
        group = []
        for trait, accuracy in inferred.traits.items():
            early = list(accuracy.by_turn.items())[:_EARLY_PROFILES]
            by_turn = ", ".join(f"{percent(share.value)} after {turns}" for turns, share in early)
            first_right = UNDEFINED if accuracy.first_right is None else f"{accuracy.first_right:g}"
            group.append(
                [
                    *cells(underscores_to_spaces(trait), by_turn, first_right),
                    share_cell(accuracy.last),
                ]
            )
        heading = Cell(
            naming.name(result.condition),
            detail=f"{inferred.profiled} profiled, {counted(inferred.failures, 'failure')}",
            click_filter=naming.query(result.condition),
        )
        rows += grouped(heading, group)
    columns = cells(
        naming.heading, "Trait", "Right, by caller turns", "First right", "Right at last"
    )
    caption = "First right is the median number of caller turns, where a profile ever was right."
    return Table("Inferred profiles against the true ones", columns, rows, caption, text_columns=3)
