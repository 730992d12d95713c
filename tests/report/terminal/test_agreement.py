from functools import partial

import pytest

from mmtau.analysis.agreement.ratings import Rated, Raters
from mmtau.analysis.agreement.results import measure_agreement
from mmtau.analysis.agreement.run_agreement import assess_agreement
from mmtau.records import Checks, Labels
from mmtau.report.terminal.agreement import print_agreement
from mmtau.store import read_run
from tests.support import limited_judges as judges
from tests.support.conversations import call_label, conversation
from tests.support.runs import lenient, paired_run

in_detail = partial(print_agreement, details=True)


def test_agreement_leads_with_its_finding_and_keeps_the_evidence_for_details(printed, tmp_path):
    raters = {"kind": lenient, "strict": lambda labels: labels}
    paired_run(tmp_path, voice="+ - - -", raters=raters)
    with read_run(tmp_path) as store:
        agreement = assess_agreement(store)
    brief = printed(print_agreement, agreement)
    assert brief.startswith("Judge kind can't be trusted on success.")
    assert len(brief.splitlines()) < 30
    text = " ".join(printed(in_detail, agreement).split())
    # It passes the 3 failures among 8 conversations.
    assert "kind 8/8 +38 (" in text
    assert "goal achieved 62% (" in text
    assert "kind yes The caller sounded content." in text


def labelled_by_anna(by_judge, by_anna):
    """Consent in as many conversations as the judge has answers. Anna labels the first ones."""
    run = []
    for task, confirmed in enumerate(by_judge):
        labels = {"judge": [Labels(irreversible_calls=(call_label(confirmed),))]}
        if task < len(by_anna):
            labels["Anna"] = [Labels(irreversible_calls=(call_label(by_anna[task]),))]
        run.append(Rated(conversation(task), Checks(), labels))
    return measure_agreement(run, Raters(["judge"], people=["Anna"]))


def test_disputes_are_counted_among_the_conversations_that_two_raters_labelled(printed):
    text = printed(print_agreement, labelled_by_anna([True] * 36, [False] * 3))
    assert "Raters differ on 3 of the 3 conversations" in text


def test_a_kappa_that_could_be_anything_is_not_printed_as_a_number(printed):
    def consent_row(answers):
        lines = printed(in_detail, labelled_by_anna(answers, answers)).splitlines()
        return next(line for line in lines if line.startswith("confirmed") and "%" in line)

    assert consent_row([True, True, False]).endswith("too few cases")
    assert " 1.00 (0." in consent_row([True, False] * 20)


@pytest.mark.slow
def test_a_judge_that_follows_another_rubric_than_the_truth_is_pointed_out(printed):
    one = judges.hard_set()[0]
    labels = {"old": [one.truth.model_copy(update={"rubric": "1"})], "truth": [one.truth]}
    run = [Rated(one.case.conversation, Checks(), labels)]
    brief = printed(print_agreement, measure_agreement(run, Raters(["old"], truth="truth")))
    assert "different rubrics (1: old; 2: truth)" in " ".join(brief.split())


def test_three_judges_on_planted_faults_fit_two_screens_and_the_best_is_named_first(printed):
    readers = {"a": judges.keywords, "b": judges.accurate, "c": judges.last_turns}
    run = []
    for one in judges.hard_set()[:24]:
        labels = {name: [Labels(**read(one.case, one.truth))] for name, read in readers.items()}
        run.append(Rated(one.case.conversation, Checks(), labels | {"truth": [one.truth]}))
    brief = printed(print_agreement, measure_agreement(run, Raters(list(readers), truth="truth")))
    assert len(brief.splitlines()) <= 50
    text = " ".join(brief.split())
    assert text.startswith("Going by planted faults, judge b is the best of 3. It can be trusted")
    assert "Judge a reads only keywords: it is right on " in text
    assert "Judge c reads only the last turns: it is right on " in text
