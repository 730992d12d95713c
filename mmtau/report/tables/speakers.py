"""Tables of speaker groups, and of what an agent, a speaker set or a recogniser changes."""

from collections.abc import Sequence
from itertools import groupby

from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.speech.contrasts import CONTRASTED_METRICS
from mmtau.analysis.speech.speaker_groups import ACCENT_NOTE, SpeakerGroup
from mmtau.report.naming import Naming, channel_name, name_conditions
from mmtau.report.numbers import change_cell, metric_cell, percent, percent_cell
from mmtau.report.table import Cell, Query, Row, Table, cells, grouped
from mmtau.report.tables.metrics import ASTERISK_KEY
from mmtau.wording import counted

_TITLES = {"pass_1": "pass^1", "wer": "Word errors", "fields_heard": "Fields heard"}
_OTHER_TASKS = (
    "pass^1, and its change in points. Groups get different tasks, so Text is the same tasks in "
    f"text: compare changes, not rates. {ASTERISK_KEY}"
)


def overall(analysis: Analysis) -> list[Table]:
    """Each group's success and hearing, with the calls of all channels together."""
    if not analysis.speaker_groups:
        return []
    return _tables(analysis, analysis.speaker_groups.overall, "by speaker group")


def by_condition(analysis: Analysis) -> list[Table]:
    """The same for each condition. Empty if that would only repeat `overall`."""
    found = analysis.speaker_groups
    if not found or found.by_condition == found.overall:
        return []
    return _tables(analysis, found.by_condition, "by condition and speaker group")


def contrasts(analysis: Analysis) -> list[Table]:
    """What each agent, speaker set and recogniser changes against the first."""
    return [
        _contrasts(analysis, "agent", "What the agent changes"),
        _contrasts(analysis, "speakers", "What the speakers change"),
        _contrasts(analysis, "asr", "What the recogniser changes"),
    ]


def _tables(analysis: Analysis, groups: Sequence[SpeakerGroup], by: str) -> list[Table]:
    naming = name_conditions(analysis)
    success: list[Row] = []
    hearing: list[Row] = []
    labels: list[Cell] = []
    for _, alike in groupby(groups, key=lambda group: group.conditions):
        of_condition = list(alike)
        label = Cell(_where(of_condition[0], naming))
        labels.append(label)
        success += grouped(label, [_success_row(each, naming) for each in of_condition])
        hearing += grouped(label, [_hearing_row(each, naming) for each in of_condition])
    success.insert(0, cells("Condition", "Group", "Calls", "Text", "Voice", "Change"))
    hearing.insert(0, cells("Condition", "Group", _TITLES["wer"], _TITLES["fields_heard"]))

    where, text_columns = "", 2
    if len(labels) == 1:
        # A column with one value wouldn't leave the figures room in a terminal.
        where, text_columns = f"On {labels[0].text}. ", 1
        success, hearing = [row[1:] for row in success], [row[1:] for row in hearing]
    return [
        Table(f"Success {by}", success[0], success[1:], where + _OTHER_TASKS, text_columns),
        Table(f"Hearing {by}", hearing[0], hearing[1:], ACCENT_NOTE, text_columns),
    ]


def _where(group: SpeakerGroup, naming: Naming) -> str:
    """The name of the group's condition, with all of its channels in place of the first."""
    first = group.conditions[0]
    channels = " + ".join(map(channel_name, group.conditions))
    words = naming.name(first).split(" · ")
    return " · ".join(channels if word == channel_name(first) else word for word in words)


def _success_row(group: SpeakerGroup, naming: Naming) -> Row:
    query, change = _query(group, naming), group.change
    voice = metric_cell("pass_1", group.pass_1, query)
    if change and change.tasks < group.pass_1.tasks:
        # Some of its tasks have no score in text, so they are left out on both sides.
        voice = Cell(percent(change.after), counted(change.tasks, "task"), click_filter=query)
    in_text = percent_cell(change.before if change else None)
    return [Cell(group.group), Cell(f"{group.calls:,}"), in_text, voice, change_cell(change)]


def _hearing_row(group: SpeakerGroup, naming: Naming) -> Row:
    row = [Cell(group.group)]
    for name, measured in (("wer", group.wer), ("fields_heard", group.fields_heard)):
        row.append(metric_cell(name, measured, _query(group, naming, metric=name)))
    return row


def _query(group: SpeakerGroup, naming: Naming, **filters: str) -> Query:
    positions = ",".join(str(naming.position(condition)) for condition in group.conditions)
    return {"condition": positions, "speaker_group": group.group, **filters}


def _contrasts(analysis: Analysis, factor: str, title: str) -> Table:
    naming = name_conditions(analysis)
    rows = []
    for contrast in analysis.contrasts:
        if contrast.factor == factor:
            before = contrast.before
            against = Cell(getattr(before, factor), click_filter=naming.query(before))
            changes = [change_cell(contrast.changes.get(name)) for name in CONTRASTED_METRICS]
            rows.append([naming.cell(contrast.after), against, *changes])
    columns = cells("Condition", "Against", *(_TITLES[name] for name in CONTRASTED_METRICS))
    caption = f"Changes in points, paired by task, with all else the same. {ASTERISK_KEY}"
    return Table(title, columns, rows, caption, text_columns=2)
