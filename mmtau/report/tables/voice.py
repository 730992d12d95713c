"""Where in the voice chain success was lost."""

from mmtau.analysis.field_table import Confusion
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.voice_loss import LostCall, SnrCurve
from mmtau.metrics.definitions import HEADLINE, define
from mmtau.report.naming import line_name, naming_of, spaced
from mmtau.report.numbers import change_cell, decibels, metric_cell, percent, share_cell
from mmtau.report.overview import verdicts
from mmtau.report.table import Cell, Table, cells
from mmtau.report.tables.scores import SUPPORTED, directed
from mmtau.wording import counted

_LOST_CALLS = 8
"""For each condition. The browser lists them all."""


def changes(analysis: Analysis) -> Table:
    naming, found = naming_of(analysis), verdicts(analysis)
    names = [name for name in HEADLINE if any(name in ready.changes for _, ready in found)]
    rows = [
        [naming.cell(result.condition), *(change_cell(ready.changes.get(name)) for name in names)]
        for result, ready in found
        if ready.changes
    ]
    caption = (
        "Against text, paired by task, and mm-tap on the members that both have. "
        f"Percentages change in points. {SUPPORTED}"
    )
    return Table("What voice changes", cells(naming.heading, *map(directed, names)), rows, caption)


def steps(analysis: Analysis) -> Table:
    """Lines share their first steps, which are shown once."""
    naming = naming_of(analysis)
    distinct = {(s.before, s.after): s for ladder in analysis.ladders for s in ladder.steps}
    rows = [
        [
            Cell(f"{line_name(step.before)} → {naming.name(step.after)}"),
            Cell(step.adds),
            Cell(percent(step.change.before), behind=naming.query(step.before)),
            Cell(percent(step.change.after), behind=naming.query(step.after)),
            change_cell(step.change),
        ]
        for step in distinct.values()
    ]
    caption = f"pass^1 on the tasks that every step has, and its change in points. {SUPPORTED}"
    columns = cells("Step", "Adds", "From", "To", "Change")
    return Table("Steps of loss", columns, rows, caption, words=2)


def noise(analysis: Analysis) -> Table:
    naming, names = naming_of(analysis), ("pass_1", "mrs", "cfa", "wer")
    rows = [
        [naming.cell(point.condition), *(metric_cell(name, point.metrics[name]) for name in names)]
        for curve in analysis.snr_curves
        for point in curve.points
    ]
    return Table("Noise", cells(naming.heading, *(define(name).short for name in names)), rows)


def sweep_name(curve: SnrCurve, analysis: Analysis) -> str:
    return naming_of(analysis).name(curve.points[0].condition.model_copy(update={"snr": None}))


def breaking_point(curve: SnrCurve, analysis: Analysis) -> str:
    sentence = f"On {sweep_name(curve, analysis)}, {curve.summary}"
    if curve.breaking_point is None:
        return sentence
    quietest, noisiest = (decibels(curve.points[at].snr) for at in (0, -1))
    low = f"below {noisiest}" if curve.low is None else decibels(round(curve.low, 1))
    high = f"above {quietest}" if curve.high is None else decibels(round(curve.high, 1))
    return f"{sentence} Its 95% interval runs from {low} to {high}."


def fields(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = [
        [
            naming.cell(result.condition) if not place else Cell(),
            Cell(spaced(row.kind)),
            Cell(
                ", ".join(map(_confusion, row.confusions)),
                behind=naming.query(result.condition, misheard=row.kind)
                if row.confusions
                else None,
            ),
            share_cell(row.heard_right, naming.query(result.condition, heard=row.kind)),
            share_cell(row.used_right, naming.query(result.condition, used=row.kind)),
        ]
        for result in analysis.conditions
        for place, row in enumerate(result.fields)
    ]
    columns = cells(naming.heading, "Field", "Commonest confusions", "Heard right", "Used right")
    caption = "Heard: as the caller said it. Used: in the agent's tool calls, after any read-back."
    return Table("Critical fields", columns, rows, caption, words=3)


def lost_calls(analysis: Analysis) -> Table:
    naming, rows = naming_of(analysis), []
    for result in analysis.conditions:
        lost = result.readiness.lost_calls if result.readiness else ()
        for place, call in enumerate(lost[:_LOST_CALLS]):
            rows.append([naming.cell(result.condition) if not place else Cell(), *_lost(call)])
        if more := len(lost[_LOST_CALLS:]):
            behind = naming.query(result.condition, outcome="lost")
            rows.append([Cell(), Cell(counted(more, "more call"), behind=behind), Cell(), Cell()])
    caption = "Voice calls that failed where the same trial passed in text."
    columns = cells(naming.heading, "Task", "Said", "Heard")
    return Table("First misheard turn that mattered", columns, rows, caption, words=4)


def _lost(call: LostCall) -> list[Cell]:
    if not (wrong := call.mishearing):
        task = Cell(call.task_id, behind={"open": call.conversation})
        return [task, Cell(note="No mishearing was left unrepaired."), Cell()]
    task = Cell(call.task_id, behind={"open": call.conversation, "turn": wrong.turn})
    if not wrong.field:
        return [task, Cell(wrong.said), Cell(wrong.heard or "(nothing)")]
    said = Cell(wrong.field.value, detail=wrong.said)
    return [
        task,
        said,
        Cell(wrong.heard_as or f"no {spaced(wrong.field.kind)}", detail=wrong.heard),
    ]


def _confusion(confusion: Confusion) -> str:
    if confusion.heard is None:
        change = "lost whole"
    elif confusion.said and confusion.heard:
        change = f"{confusion.said} → {confusion.heard}"
    else:
        change = f"{confusion.said} dropped" if confusion.said else f"{confusion.heard} added"
    return f"{change} ({confusion.count})"
