from mmtau.analysis.agreement.run_agreement import assess_agreement
from mmtau.report.terminal.agreement import print_agreement
from mmtau.store import read_run
from tests.support.runs import lenient, paired_run


def test_agreement_shows_a_lenient_judge_and_its_evidence(printed, tmp_path):
    paired_run(tmp_path, raters={"strict": lambda labels: labels, "kind": lenient})
    with read_run(tmp_path) as store:
        text = " ".join(printed(print_agreement, assess_agreement(store)).split())
    # It passes the 2 failures among 8 conversations.
    assert "kind 8/8 +25 (" in text
    assert "goal achieved 75% (" in text
    assert "kind yes The caller sounded content." in text
