"""Tables that show why success is lower in voice than in text.

The "steps of loss" are a series of conditions from text to a noisy channel, each adding one part of
the voice pipeline. A noise curve shows one channel at several signal-to-noise ratios (SNR). A
"lost" call is one that failed in voice although the same trial passed in text.
"""

from collections import Counter

from mmtau.analysis.field_table import FieldRow
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.voice_loss import LostCall, SnrCurve
from mmtau.metrics.definitions import define
from mmtau.report.naming import channel_name, confusion_name, name_conditions, underscores_to_spaces
from mmtau.report.numbers import (
    change_cell,
    decibels,
    metric_cell,
    percent_cell,
    share_cell,
)
from mmtau.report.overview.facts import verdicts
from mmtau.report.table import Cell, Query, Row, Table, cells, grouped
from mmtau.report.tables.metrics import ASTERISK_KEY, names_in, with_arrow
from mmtau.wording import counted

_MOST_LOST_CALLS = 8
"""The most lost calls listed for each condition. A link leads to the rest."""
_MOST_REASONS = 5
"""The most reasons listed for why a condition's replies make no sense as speech."""


def changes(analysis: Analysis) -> Table:
    """How each metric changes from text to voice."""
    naming = name_conditions(analysis)
    by_condition = {
        result.condition: readiness.changes
        for result, readiness in verdicts(analysis)
        if readiness.changes
    }
    names = names_in(by_condition.values())
    rows = []
    for condition, differences in by_condition.items():
        values = [change_cell(differences.get(name)) for name in names]
        rows.append([naming.cell(condition), *values])
    caption = (
        "Against text, paired by task, and mm-tap on the members that both have. "
        f"Percentages change in points. {ASTERISK_KEY}"
    )
    columns = cells(naming.heading, *map(with_arrow, names))
    return Table("What voice changes", columns, rows, caption)


def steps(analysis: Analysis) -> Table:
    """The change in success at each step of loss. A step that channels share is listed once."""
    naming = name_conditions(analysis)
    distinct_steps = {}
    for loss in analysis.loss_steps:
        for step in loss.steps:
            distinct_steps[step.before, step.after] = step
    rows = [
        [
            Cell(f"{channel_name(step.before)} → {naming.name(step.after)}"),
            Cell(step.adds),
            percent_cell(step.change.before, naming.query(step.before)),
            percent_cell(step.change.after, naming.query(step.after)),
            change_cell(step.change),
        ]
        for step in distinct_steps.values()
    ]
    caption = f"pass^1 on the tasks that every step has, and its change in points. {ASTERISK_KEY}"
    columns = cells("Step", "Adds", "From", "To", "Change")
    return Table("Steps of loss", columns, rows, caption, text_columns=2)


def noise(analysis: Analysis) -> Table:
    """Success and recognition at each level of noise."""
    naming = name_conditions(analysis)
    # Success, voice success over text success, critical field accuracy, and word error rate.
    names = ("pass_1", "mrs", "cfa", "wer")
    rows = []
    for curve in analysis.snr_curves:
        for point in curve.points:
            values = [metric_cell(name, point.metrics[name]) for name in names]
            rows.append([naming.cell(point.condition), *values])
    return Table("Noise", cells(naming.heading, *(define(name).short for name in names)), rows)


def curve_name(curve: SnrCurve, analysis: Analysis) -> str:
    """Returns a noise curve's name: the name of its conditions without the noise level."""
    condition = curve.points[0].condition.model_copy(update={"snr": None})
    return name_conditions(analysis).name(condition)


def breaking_point(curve: SnrCurve, analysis: Analysis) -> str:
    """Says at what level of noise the agent stops being good enough."""
    sentence = f"On {curve_name(curve, analysis)}, {curve.summary}"
    if curve.breaking_point is None:
        return sentence
    quietest, noisiest = decibels(curve.points[0].snr), decibels(curve.points[-1].snr)
    low = f"below {noisiest}" if curve.low is None else decibels(round(curve.low, 1))
    high = f"above {quietest}" if curve.high is None else decibels(round(curve.high, 1))
    return f"{sentence} Its 95% interval runs from {low} to {high}."


def fields(analysis: Analysis) -> Table:
    """How often each kind of critical field was heard and used correctly."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        condition, group = result.condition, []
        for field in result.fields:
            row = [
                Cell(underscores_to_spaces(field.kind)),
                _confusions_cell(field, naming.query(condition)),
                share_cell(field.heard_right, naming.query(condition, heard=field.kind)),
                share_cell(field.used_right, naming.query(condition, used=field.kind)),
            ]
            group.append(row)
        rows += grouped(naming.cell(condition), group)
    columns = cells(naming.heading, "Field", "Commonest confusions", "Heard right", "Used right")
    caption = "Heard: as the caller said it. Used: in the agent's tool calls, after any read-back."
    return Table("Critical fields", columns, rows, caption, text_columns=3)


def lost_calls(analysis: Analysis) -> Table:
    """The calls that failed only in voice, each with the turn at which it was lost."""
    naming = name_conditions(analysis)
    rows = []
    for result, readiness in verdicts(analysis):
        group = [_lost_call_row(call) for call in readiness.lost_calls[:_MOST_LOST_CALLS]]
        if more := len(readiness.lost_calls[_MOST_LOST_CALLS:]):
            query = naming.query(result.condition, outcome="lost")
            group.append([Cell(counted(more, "more call"), click_filter=query), *cells("", "", "")])
        rows += grouped(naming.cell(result.condition), group)
    caption = "Voice calls that failed where the same trial passed in text."
    columns = cells(naming.heading, "Task", "Lost at", "Said", "Heard")
    return Table("The turn that lost each call", columns, rows, caption, text_columns=5)


def unlistenable(analysis: Analysis) -> Table:
    """The agent's replies that make no sense as speech, such as tables, and why."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        reasons: Counter[str] = Counter()
        for reply in result.operation.unlistenable:
            reasons.update(reply.reasons)
        if not reasons:
            continue
        commonest = reasons.most_common(_MOST_REASONS)
        why = ", ".join(f"{reason} ({count})" for reason, count in commonest)
        query = naming.query(result.condition, has="unlistenable")
        share = share_cell(result.operation.unlistenable_share, query)
        rows.append([naming.cell(result.condition), Cell(why), share])
    columns = cells(naming.heading, "Why", "Share of agent turns")
    return Table("Replies that can't be listened to", columns, rows, text_columns=2)


def _lost_call_row(call: LostCall) -> Row:
    """The task, the turn, what was said and what was heard."""
    query: Query = {"open": call.conversation}
    task, mishearing = Cell(call.task_id, click_filter=query), call.mishearing
    if not mishearing:
        nothing = Cell(note="It wasn't lost to a mishearing.")
        return [task, Cell(), nothing, Cell()]
    turn = Cell(f"turn {mishearing.turn}", click_filter={**query, "turn": mishearing.turn})
    if not mishearing.field:
        return [task, turn, Cell(mishearing.said), Cell(mishearing.heard or "(nothing)")]
    said = Cell(mishearing.field.value, detail=mishearing.said)
    heard_as = mishearing.heard_as or f"no {underscores_to_spaces(mishearing.field.kind)}"
    return [task, turn, said, Cell(heard_as, detail=mishearing.heard)]


def _confusions_cell(field: FieldRow, of_condition: Query) -> Cell:
    """Lists the field's confusions. Each opens the first call that has it, at its turn."""
    links = []
    for confusion in field.confusions:
        name = confusion_name(confusion.said, confusion.heard)
        query = {"confusion": f"{field.kind}, {name}", "open": confusion.conversations[0]}
        links.append((f"{name} ({confusion.count})", {**of_condition, **query}))
    return Cell(", ".join(text for text, _ in links), links=links)
