"""Prints `mmtau compare` of a simulated run and real calls: their callers, side by side."""

from collections.abc import Iterator

from rich.console import Console

from mmtau.analysis.realism.comparison import (
    FEWEST_DRAWS,
    CallerGap,
    CallerValue,
    ConditionRealism,
    Finding,
    Realism,
)
from mmtau.analysis.realism.measures import MEASURES, Measure
from mmtau.report.table import Cell, Table, cells
from mmtau.report.terminal.screen import Screen
from mmtau.wording import counted, language_name, listed, points

_MEASURES = {measure.name: measure for measure in MEASURES}
_FINDINGS: dict[Finding, str] = {
    "easier": "easier",
    "harder": "harder",
    "no_clear_gap": "no clear gap",
    "too_few": "too few calls",
    "unknown": "unknown",
}
_REAL_CALLS_NEED = {
    "words": "more turns by the callers",
    "times": "recordings, or transcripts with each turn's start and end",
    "stereo": "stereo recordings",
}
_KEY = (
    "Ranges are 95% intervals, and no clear gap doesn't mean equal. The runs have different tasks, "
    "which shape these figures too. Real callers may repeat more than their transcripts show. "
    "Success isn't compared, since real calls aren't graded."
)


def print_realism(realism: Realism, console: Console | None = None) -> None:
    screen = Screen(console)
    screen.paragraph(_headline(realism), "bold")
    real = f"{realism.real_run}, {counted(realism.real_calls, 'call')}"
    screen.labelled([("Simulated ", realism.simulated_run), ("Real ", real)])
    for condition in realism.conditions:
        screen.table(_table(condition))
        screen.bullets("To close the gap", _advice(condition))
    screen.bullets("Missing evidence", dict.fromkeys(missing_evidence(realism)), "bold yellow")
    screen.paragraph(_KEY, "dim")


def missing_evidence(realism: Realism) -> Iterator[str]:
    """Says what couldn't be compared, and what would allow it."""
    if not realism.complete:
        yield "A run is incomplete, so some of its calls are missing."
    for language in realism.languages_left_out:
        yield f"Calls in {language_name(language)} are left out, since only one run has any."
    gaps = [gap for condition in realism.conditions for gap in condition.gaps]
    for evidence, needed in _REAL_CALLS_NEED.items():
        lacking = [gap for gap in gaps if not gap.real and _MEASURES[gap.measure].needs == evidence]
        has_stereo = any(gap.real and gap.measure == "snr" for gap in gaps)
        if lacking and not (evidence == "stereo" and has_stereo):
            yield f"The real calls don't show {_titles(lacking)}. That takes {needed}."
    for each in realism.conditions:
        lacking = [gap for gap in each.gaps if not gap.simulated and gap.real]
        if lacking and each.condition.turn_taking != "duplex":
            yield (
                f"The simulation ({each.name}) doesn't show {_titles(lacking)}, and its callers "
                "never interrupt. Run with --modality voice --turn-taking duplex."
            )
        elif lacking:
            yield f"The simulation ({each.name}) has nothing that shows {_titles(lacking)}."
    if any(gap.finding == "too_few" for gap in gaps):
        yield f"A finding needs {FEWEST_DRAWS} simulated tasks and as many real calls that show it."


def _headline(realism: Realism) -> str:
    by_condition = [
        [gap for gap in condition.gaps if gap.finding == "easier"]
        for condition in realism.conditions
    ]
    if easier := [gap for gaps in by_condition for gap in gaps]:
        where = ""
        if len(by_condition) > 1:
            where = f", in {sum(map(bool, by_condition))} of its {len(by_condition)} conditions"
        return f"The simulation is easier than the real calls in {_titles(easier)}{where}."
    findings = [gap.finding for condition in realism.conditions for gap in condition.gaps]
    compared = sum(finding in ("harder", "no_clear_gap") for finding in findings)
    if not compared:
        return "There is too little evidence to say whether the simulation is like the real calls."
    unknown = ", but some measures couldn't be compared" if compared < len(findings) else ""
    return f"The simulation isn't shown to be easier than the real calls{unknown}."


def _table(condition: ConditionRealism) -> Table:
    rows = []
    for gap in condition.gaps:
        measure = _MEASURES[gap.measure]
        rows.append(
            [
                Cell(f"{measure.title}, {measure.unit}"),
                _cell(measure, gap.simulated),
                _cell(measure, gap.real),
                Cell(_FINDINGS[gap.finding], strong=gap.finding == "easier"),
            ]
        )
    title = f"{condition.name}, {counted(condition.calls, 'call')}"
    return Table(title, cells("Callers", "Simulated", "Real", "Simulation is"), rows)


def _cell(measure: Measure, side: CallerValue | None) -> Cell:
    if side is None:
        return Cell("unknown")
    if side.low is None or side.high is None:
        return Cell(_number(measure, side.value))
    low, high = _number(measure, side.low), _number(measure, side.high)
    return Cell(_number(measure, side.value), note=f"{low}–{high}")


def _number(measure: Measure, value: float) -> str:
    if measure.unit.startswith("%"):
        return points(value)
    return f"{value:,.0f}" if measure.least_gap > 2 else f"{value:.1f}"


def _advice(condition: ConditionRealism) -> Iterator[str]:
    for gap in condition.gaps:
        if gap.setting:
            doubt = ", if more calls confirm it" if gap.finding == "too_few" else ""
            yield f"{_MEASURES[gap.measure].title}{doubt}: {gap.setting}"


def _titles(gaps: list[CallerGap]) -> str:
    return listed(list(dict.fromkeys(_MEASURES[gap.measure].title.lower() for gap in gaps)))
