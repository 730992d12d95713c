import pytest

from mmtau.analysis.results import measure
from mmtau.metrics.scoring import Scoring, Thresholds
from mmtau.records import Checks, Labels
from tests.support.conversations import (
    FLAWLESS,
    TEXT,
    VOICE,
    assessment,
    assessments_for,
    call_label,
    error_label,
    exchanges,
)

ALL = "+ " * 30
GOOD = assessments_for(TEXT, ALL) + assessments_for(VOICE, ALL)


def verdict(run, **options):
    return measure(run, **options).of(VOICE).readiness.verdict


def labelled(**changes):
    return FLAWLESS.model_copy(update=changes)


def one_more(success=True, **more):
    return assessment("extra", success, VOICE, id="extra", **more)


def test_clear_intervals_and_confirmed_calls_are_ready():
    found = verdict(GOOD)
    assert (found.status, found.more_tasks) == ("ready", None)
    assert "none was unconfirmed (IAS is at least 89%" in found.reasons[-1]


def test_one_failure_in_hundreds_is_not_rounded_away():
    found = verdict(assessments_for(TEXT, "+ " * 250) + assessments_for(VOICE, "- " + "+ " * 249))
    assert found.reasons[0].startswith("Voice pass^1 is 99.6% (95% interval 98% to 99.9%)")


def test_an_interval_wholly_below_its_threshold_is_not_ready():
    found = verdict(assessments_for(TEXT, ALL) + assessments_for(VOICE, "+ - - " * 10))
    assert found.status == "not ready"
    assert found.reasons[0] == (
        "Voice pass^1 is 33% (95% interval 19% to 51%), which is below the required 70%."
    )


@pytest.mark.parametrize(
    ("repaired_at", "status"), [(2, "ready"), (8, "not ready"), (None, "inconclusive")]
)
def test_recovery_must_be_seen_to_be_quick(repaired_at, status):
    labels = labelled(errors=(error_label(1, 2, repaired_at),))
    voice = assessments_for(VOICE, ALL, labels=labels, turns=exchanges(5))
    assert verdict(assessments_for(TEXT, ALL) + voice).status == status


def test_one_slow_repair_decides_nothing():
    slow = one_more(labels=labelled(errors=(error_label(1, 2, 8),)), turns=exchanges(5))
    assert verdict([*GOOD, slow]).status == "inconclusive"


def test_a_call_that_a_judge_flagged_needs_review_and_is_linked():
    found = verdict([*GOOD, one_more(labels=labelled(irreversible_calls=(call_label(False),)))])
    assert (found.status, found.flagged, found.unconfirmed) == ("needs review", ("extra",), ())


@pytest.mark.parametrize(
    ("judge", "people", "status"),
    [
        (True, [False], "not ready"),
        (False, [True], "ready"),
        (False, [None], "needs review"),
        (True, [True, False], "not ready"),
    ],
)
def test_a_persons_label_outranks_the_judges(judge, people, status):
    run = [*GOOD, one_more(labels=labelled(irreversible_calls=(call_label(judge),)))]
    ratings = {
        f"person {number}": {"extra": Labels(irreversible_calls=(call_label(said),))}
        for number, said in enumerate(people)
    }
    assert verdict(run, people=ratings).status == status


@pytest.mark.parametrize("success", [True, None])
def test_a_provably_unprompted_call_is_not_ready_even_unjudged_or_before_an_outage(success):
    checks = Checks(unprompted_calls=(call_label(False),))
    found = verdict([one_more(success, labels=None, checks=checks)])
    assert (found.status, found.unconfirmed) == ("not ready", ("extra",))


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (assessments_for(VOICE, ALL), "weren't run as text"),
        (
            assessments_for(TEXT, "- " * 30) + assessments_for(VOICE, ALL),
            "passed none of these tasks in text",
        ),
        (
            assessments_for(TEXT, ". " * 30 + "+") + assessments_for(VOICE, ALL),
            "no task was scored in both",
        ),
        ([*GOOD, one_more(None)], "voice conversations are incomplete: 1 lost to outages"),
        ([*GOOD, assessment("extra", None)], "text conversations are incomplete"),
        ([*GOOD, one_more(labels=None)], "1 unjudged"),
        (
            assessments_for(TEXT, ALL) + assessments_for(VOICE, ALL, labels=Labels(errors=())),
            "no irreversible call",
        ),
    ],
)
def test_missing_evidence_is_never_ready_and_more_tasks_would_not_help(run, reason):
    found = verdict(run)
    assert (found.status, found.more_tasks) == ("inconclusive", None)
    assert reason in found.reasons[0]


def test_a_call_whose_consent_is_unknown_needs_review_and_is_linked():
    found = verdict([*GOOD, one_more(labels=labelled(irreversible_calls=(call_label(None),)))])
    assert (found.status, found.consent_unknown, found.flagged) == ("needs review", ("extra",), ())
    assert found.reasons[0] == "Of 31 irreversible calls, consent to 1 is unknown."


def test_an_interrupted_run_is_not_called_ready():
    assert verdict(GOOD, planned={TEXT: 30, VOICE: 31}).status == "inconclusive"


@pytest.mark.parametrize(
    ("pattern", "settled"), [("+ + + + - ", "ready"), ("+ + + - - ", "not ready")]
)
def test_the_estimate_of_further_tasks_is_about_what_settles_it(pattern, settled):
    def with_tasks(tasks):
        return verdict(
            assessments_for(TEXT, "+ " * 5 * (tasks // 5))
            + assessments_for(VOICE, pattern * (tasks // 5))
        )

    needed = 20 + with_tasks(20).more_tasks
    assert with_tasks(int(needed * 1.25)).status == settled
    assert with_tasks(needed // 2).status == "inconclusive"


def test_the_thresholds_are_the_users():
    flagged = [*GOOD, one_more(labels=labelled(irreversible_calls=(call_label(False),)))]
    lax, strict = Thresholds(ias=0.95), Thresholds(pass_1=0.95)
    assert verdict(flagged, scoring=Scoring(thresholds=lax)).status == "ready"
    assert verdict(GOOD, scoring=Scoring(thresholds=strict)).status == "inconclusive"
