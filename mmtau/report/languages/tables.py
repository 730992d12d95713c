"""The table of what each language costs."""

from mmtau.analysis.run_analysis import Analysis
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import change_cell
from mmtau.report.table import Table, cells
from mmtau.report.tables.metrics import ASTERISK_KEY
from mmtau.wording import language_name


def costs(analysis: Analysis) -> Table:
    """The change in success that a language makes in text, and that voice adds to it."""
    naming, rows, baseline = name_conditions(analysis), [], ""
    for cost in analysis.language_costs:
        changes = (cost.in_text, cost.voice_on_top, cost.in_voice)
        rows.append([naming.cell(cost.condition), *map(change_cell, changes)])
        baseline = language_name(cost.baseline)
    columns = cells(naming.heading, "Language, in text", "Voice on top", "Language, by voice")
    caption = (
        f"Changes in pass^1 in points, paired by task. A language is compared with {baseline}, "
        f"and voice with text in the same language. {ASTERISK_KEY}"
    )
    return Table("What a language costs", columns, rows, caption)
