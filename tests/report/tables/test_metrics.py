"""A metric that is only defined appears in the report's tables and frames."""

import pytest

import mmtau
from mmtau.analysis.comparison.run_comparison import compare_runs
from mmtau.metrics.definitions import METRICS
from mmtau.metrics.kinds.base import Unit
from mmtau.metrics.kinds.pooled import Mean
from mmtau.metrics.shares import Count
from mmtau.report.tables.metrics import by_metric, further_metrics
from mmtau.report.terminal.comparison import print_comparison
from mmtau.store import read_run
from tests.support.runs import analysed, paired_run


@pytest.fixture
def run(monkeypatch, tmp_path):
    """A run in which every conversation has 3 units of a new metric."""
    metric = Mean(
        name="teacups",
        title="Cups of Tea",
        short="Tea",
        meaning="Cups for each conversation",
        better="low",
        source="checked",
        unit=Unit("{:.1f} cups".format, "{:+.1f} cups".format),
        count=lambda facts: Count(3, 1),
    )
    monkeypatch.setitem(METRICS, metric.name, metric)
    return paired_run(tmp_path)


def test_the_table_of_further_metrics_has_a_new_metric_and_reply_time_with_their_units(run):
    analysis = analysed(run)
    table = by_metric(analysis, further_metrics(analysis), "Further metrics")
    in_voice = {name.text: voice.text for name, _, voice in table.rows}
    assert in_voice["Tea ↓"] == "3.0 cups"
    assert in_voice["Reply time ↓"] == "0.50 s"
    assert not [name for name in in_voice if name.startswith(("pass", "CFA", "mm-tap"))]


def test_a_comparison_prints_a_new_metric_with_its_unit(run, printed):
    with read_run(run) as store:
        text = printed(print_comparison, compare_runs(store, store), ("a", "b"))
    assert "Tea ↓ 3.0 cups 3.0 cups 0.0 cups" in " ".join(text.split())


def test_the_frame_of_metrics_has_a_new_metric_and_reply_time(run):
    in_voice = mmtau.load(run).metrics.query("modality == 'voice'").set_index("metric")["value"]
    assert (in_voice["teacups"], in_voice["reply_time"]) == (3, 0.5)
