"""Tables of how the agent took its turns in timed calls."""

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.timing.sweeps import Sweep
from mmtau.metrics.definitions import TIMING, define
from mmtau.metrics.turn_taking.silences import NEVER_ANSWERED_MS
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import UNDEFINED, metric_cell, number_cell, percent_cell
from mmtau.report.overview.timing import origin_of_delays, timed
from mmtau.report.table import Cell, Table, cells
from mmtau.report.tables.metrics import score_cell, with_arrow
from mmtau.wording import uncapitalised

_ANSWERING = ("response_p50", "response_p90", "response_rate", "dead_air")
_YIELDING = ("yield_rate", "false_stop_rate", "backchannel_stop_rate", "yield_p50")
_CUTTING_IN = ("cut_in_rate", "field_cut_in_rate", "early_end_rate")

# Each of τ-Voice's figures, and the nearest of mmtau's metrics.
_NEAREST_METRICS = {
    "response_latency_mean": "response_p50",
    "response_rate": "response_rate",
    "yield_latency_mean": "yield_p50",
    "yield_rate": "yield_rate",
    "selectivity_backchannel": "false_stop_rate",
    "selectivity_vocal_tic": None,
    "selectivity_non_directed": None,
    "agent_interruption_rate": "cut_in_rate",
}


def timing(analysis: Analysis, most_columns: int) -> list[Table]:
    """Every metric of timing: in one table if its conditions fit as columns, or else in three."""
    naming, results = name_conditions(analysis), timed(analysis)
    if not results:
        return []
    caption = origin_of_delays(analysis, results)
    if any(result.metrics["response_rate"].value not in (None, 1) for result in results):
        caption += f" A turn that was never answered counts as {NEVER_ANSWERED_MS // 1000} s."
    if len(results) <= most_columns:
        rows = []
        for metric in map(define, TIMING):
            values = [score_cell(naming, result, metric.name) for result in results]
            rows.append([Cell(with_arrow(metric.name), detail=metric.meaning), *values])
        conditions = [naming.cell(result.condition) for result in results]
        return [Table("Timing", [Cell("Metric"), *conditions], rows, caption)]
    tables = []
    groups = {"answering": _ANSWERING, "yielding": _YIELDING, "cutting in": _CUTTING_IN}
    for topic, names in groups.items():
        rows = []
        for result in results:
            values = [score_cell(naming, result, name) for name in names]
            rows.append([naming.cell(result.condition), *values])
        columns = cells(naming.heading, *map(with_arrow, names))
        tables.append(Table(f"Timing: {topic}", columns, rows, caption))
    return tables


def traded_metrics(sweep: Sweep) -> tuple[tuple[str, str], str]:
    """The two rates that a sweep's setting moves, and the time that it moves."""
    if sweep.setting == "barge_in_ms":
        return ("yield_rate", "false_stop_rate"), "yield_p50"
    if sweep.setting != "end_of_turn_ms":
        return ("response_rate", "cut_in_rate"), "response_p50"
    has_fields = any(point.metrics["field_cut_in_rate"].n for point in sweep.points)
    cut_ins = "field_cut_in_rate" if has_fields else "cut_in_rate"
    return (cut_ins, "early_end_rate"), "response_p50"


def sweep_title(analysis: Analysis, sweep: Sweep) -> str:
    """Such as "Sweep of end_of_turn_ms", with its condition if the run has several such sweeps."""
    title = f"Sweep of {sweep.setting}"
    if sum(other.setting == sweep.setting for other in analysis.sweeps) == 1:
        return title
    return f"{title}: {name_conditions(analysis).name(sweep.condition)}"


def sweep_caption(analysis: Analysis, sweep: Sweep) -> str:
    """What the swept metrics mean, and which delays were set."""
    rates, time = traded_metrics(sweep)
    meanings = [
        f"{metric.short}: {uncapitalised(metric.meaning)}."
        for metric in map(define, (*rates, time))
    ]
    results = [analysis.of(point.condition) for point in sweep.points]
    return " ".join([*meanings, origin_of_delays(analysis, results)]).strip()


def sweeps(analysis: Analysis) -> list[Table]:
    """A table for each sweep: what each value of its setting gains and costs."""
    naming = name_conditions(analysis)
    tables = []
    for sweep in analysis.sweeps:
        rates, time = traded_metrics(sweep)
        rows = []
        for point in sweep.points:
            query = naming.query(point.condition)
            values = [metric_cell(name, point.metrics[name], query) for name in (*rates, time)]
            setting = number_cell(f"{point.milliseconds:,}", point.milliseconds, query)
            rows.append([setting, *values, _passed(analysis.of(point.condition))])
        columns = cells("ms", *map(with_arrow, (*rates, time)), "Passed")
        title, caption = sweep_title(analysis, sweep), sweep_caption(analysis, sweep)
        tables.append(Table(title, columns, rows, caption, text_columns=0))
    return tables


def tau_voice(analysis: Analysis) -> list[Table]:
    """For each condition that was imported from τ-Voice, its own figures beside mmtau's."""
    naming = name_conditions(analysis)
    tables = []
    for result in analysis.conditions:
        if not result.tau_voice:
            continue
        rows = []
        for figure, metric in _NEAREST_METRICS.items():
            ours = cells("", "")
            if metric:
                ours = [Cell(with_arrow(metric)), score_cell(naming, result, metric)]
            rows.append([Cell(figure), _figure(figure, getattr(result.tau_voice, figure)), *ours])
        title = "τ-Voice's figures, beside mmtau's"
        if len(analysis.conditions) > 1:
            title += f": {naming.name(result.condition)}"
        caption = (
            "Computed from the ticks, each by its own rules. Selectivity is the share of sounds "
            "rightly ignored; false stops are the opposite, for all three kinds together."
        )
        tables.append(Table(title, cells("τ-Voice", "Figure", "mmtau", "Value"), rows, caption))
    return tables


def _figure(name: str, value: float | None) -> Cell:
    if value is None:
        return Cell(UNDEFINED)
    if name.endswith("latency_mean"):
        return number_cell(f"{value:.2f} s", value)
    # τ-Voice's rate of cut-ins can exceed 1, and it shows that as a plain number.
    is_share = name != "agent_interruption_rate"
    return percent_cell(value) if is_share else number_cell(f"{value:.2f}", value)


def _passed(result: ConditionResult) -> Cell:
    return Cell(f"{result.passed:,} of {result.scored:,}" if result.scored else UNDEFINED)
