import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.records import Labels
from tests.support.conversations import TEXT, VOICE, assessment, assessments_for


def test_the_callers_faults_have_rates_and_scores_without_them():
    outcomes = [
        ("none", True),
        ("none", True),
        ("minor", False),
        ("critical", False),
        (None, False),
    ]
    run = [
        assessment(task, success, VOICE, labels=Labels(caller_fault=fault))
        for task, (fault, success) in enumerate(outcomes)
    ]
    audit = measure(run + assessments_for(TEXT, "+ " * 5)).of(VOICE).caller
    assert (audit.minor.value, audit.critical.value) == (0.25, 0.25)
    assert audit.unknown == pytest.approx(0.2)
    assert audit.without_critical["pass_1"].value == 2 / 4
    assert audit.without_any["pass_1"].value == audit.without_any["mrs"].value == 2 / 3
    assert len(audit.faulty) == 2
