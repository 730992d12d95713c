from mmtau.report.figures import timing as figures
from mmtau.report.overview.first_screen import first_screen
from mmtau.report.tables import timing as tables
from mmtau.report.terminal.summary import print_summary
from tests.support import runs
from tests.support.conversations import varied
from tests.support.timed_calls import DUPLEX, agent, answering_after, caller, stopped, timed_call


def analysed(folder, calls):
    conversations = [
        varied(
            runs.call(each.conversation.task_id, condition=each.conversation.condition),
            events=each.conversation.events,
            delays=each.conversation.delays,
        )
        for each in calls
    ]
    return runs.analysed(runs.store_run(folder, conversations))


def test_a_strict_run_shows_nothing_of_timing(paired, printed):
    analysis = runs.analysed(paired)
    text = printed(lambda console: print_summary(analysis, paired, console=console, details=True))
    page = (paired / "report.html").read_text(encoding="utf-8")
    for shown in (text, page):
        assert "Response p50" not in shown
        assert "Yield rate" not in shown
    assert "interruptions" in analysis.scope.not_tested


def test_a_fault_is_named_with_its_condition_though_every_call_passed(tmp_path):
    quick, slow = (varied(DUPLEX, cascade=f"reply_delay_ms={ms}") for ms in (100, "measured"))
    calls = answering_after(1, 3, condition=quick, delays="set")
    analysis = analysed(tmp_path, calls + answering_after(3, 3, condition=slow))
    screen = first_screen(analysis, tmp_path, None)
    [fault] = screen.timing_faults
    assert fault.heading == "It is slow to answer"
    assert "reply_delay_ms=measured: It began to answer after a median of 3.00 s." in fault.seen
    assert "Elsewhere, all delays were set" in screen.timing_summary
    # Duplex calls in which nobody interrupted don't test interruptions.
    assert "interruptions" in analysis.scope.not_tested


def test_a_sweep_of_the_barge_in_sets_yields_against_false_stops(tmp_path):
    calls = []
    for ms, speech in ((100, stopped(0, 3.1)), (9000, agent(0, 9))):
        swept = varied(DUPLEX, cascade=f"barge_in_ms={ms}")
        calls.append(timed_call(speech, caller(3, 5), condition=swept, delays="set"))
    analysis = analysed(tmp_path, calls)
    [table], [figure] = tables.sweeps(analysis), figures.sweeps(analysis)
    headings = [cell.text for cell in table.columns]
    assert headings[1:4] == ["Yield rate ↑", "False stop rate ↓", "Yield p50 ↓"]
    assert [[cell.text for cell in row[:4]] for row in table.rows] == [
        ["100", "100%", "–", "0.10 s"],
        ["9,000", "0%", "–", "–"],
    ]
    assert "barge_in_ms" in figure.svg
    assert analysis.scope.interruptions == 2
