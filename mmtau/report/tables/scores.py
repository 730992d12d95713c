"""Tables of success: by condition, from text to voice, over trials, and by kind of task.

pass^k is the chance that a task passes in all of k trials, and pass@k that it passes in at least
one. "Idle" is the pass^1 of an agent that does nothing. MRS, the Modality Robustness Score, is
voice success divided by text success.
"""

from typing import Literal

from mmtau.analysis.run_analysis import Analysis
from mmtau.report.naming import name_conditions, underscores_to_spaces
from mmtau.report.numbers import change_cell, metric_cell, percent_cell
from mmtau.report.overview.cautions import mm_tap_caveat
from mmtau.report.overview.facts import has_pass_rate, most_trials, verdicts
from mmtau.report.table import Cell, Table, cells, grouped
from mmtau.report.tables.metrics import ASTERISK_KEY, by_condition, score_cell


def success(analysis: Analysis) -> Table:
    """Each condition's pass^1 and mm-tap, and how many conversations they are based on."""
    naming, results = name_conditions(analysis), analysis.conditions
    possible_columns = {
        "Outages": [result.errored for result in results],
        "Not graded": [result.ungraded for result in results],
        "Redone": [result.redone for result in results],
    }
    extra_columns = {title: counts for title, counts in possible_columns.items() if any(counts)}
    rows = []
    for index, result in enumerate(results):
        row = [
            naming.cell(result.condition),
            score_cell(naming, result, "pass_1"),
            score_cell(naming, result, "mm_tap"),
            percent_cell(result.idle),
            Cell(f"{result.scored:,}/{result.attempted:,}"),
        ]
        row += [Cell(f"{counts[index]:,}") for counts in extra_columns.values()]
        rows.append(row)
    outages = []
    if "Outages" in extra_columns:
        outages.append("those under Outages broke off through no fault of the agent")
    if "Redone" in extra_columns:
        outages.append("those under Redone were rerun after an outage")
    caption = (
        "Ranges are 95% intervals. Idle is the pass^1 of an agent that does nothing. Scored is out "
        f"of those attempted; {'; '.join(outages) or 'none was lost to outages'}. "
        f"{mm_tap_caveat(analysis)}"
    )
    if analysis.all_judged:
        caption = f"Success is the judge's opinion, not checked by the record. {caption}"
    columns = cells(naming.heading, "pass^1", "mm-tap", "Idle", "Scored", *extra_columns)
    return Table("Success", columns, rows, caption.strip())


def drops(analysis: Analysis) -> Table:
    """Each voice condition's verdict, and its pass^1 beside that of its text version."""
    naming = name_conditions(analysis)
    rows = [
        [
            naming.cell(result.condition),
            Cell(readiness.verdict.status),
            percent_cell(readiness.drop.text if readiness.drop else None),
            percent_cell(readiness.drop.voice if readiness.drop else None),
            change_cell(readiness.changes.get("pass_1")),
        ]
        for result, readiness in verdicts(analysis)
    ]
    columns = cells(naming.heading, "Verdict", "Text", "Voice", "Change")
    caption = f"pass^1 on the tasks scored in both, and its change in points. {ASTERISK_KEY}"
    return Table("From text to voice", columns, rows, caption, text_columns=2)


def reliability(analysis: Analysis, columns: int) -> Table:
    """Builds a table of pass^2, pass^3 and so on, with at most `columns` columns of numbers.

    The last two columns are always pass^k and pass@k over all k trials. The table has no rows, and
    so isn't shown, if there is only one trial or nothing was graded.
    """
    trials = most_trials(analysis)
    names = []
    if trials > 1 and has_pass_rate(analysis):
        names = [f"pass_{k}" for k in range(2, min(trials, columns))]
        names += [f"pass_{trials}", f"pass_at_{trials}"]
    return by_condition(analysis, names, "Reliability over trials")


def breakdown(analysis: Analysis, by: Literal["intent", "faults", "tag"]) -> Table:
    """Success by the task's intent, by its number of faults, or by tag."""
    naming = name_conditions(analysis)
    has_mrs = any(readiness.text_version for _, readiness in verdicts(analysis))
    rows = []
    for result in analysis.conditions:
        group = []
        slices = {"intent": result.by_intent, "faults": result.by_faults, "tag": result.by_tag}
        for part in slices[by]:
            query = naming.query(result.condition, **{by: part.value})
            row = [
                Cell(underscores_to_spaces(str(part.value))),
                metric_cell("pass_1", part.pass_1, query),
            ]
            if has_mrs:
                row.append(metric_cell("mrs", part.mrs) if result.readiness else Cell())
            group.append([*row, percent_cell(part.idle)])
        rows += grouped(naming.cell(result.condition), group)
    scores = ["pass^1", "MRS"] if has_mrs else ["pass^1"]
    columns = cells(naming.heading, by.capitalize(), *scores, "Idle")
    title = "By number of faults" if by == "faults" else f"By {by}"
    return Table(title, columns, rows, text_columns=2)
