import re

import pytest

from mmtau.analysis.breakdown import TaskFacts
from mmtau.analysis.results.measuring import measure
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
    assert "none was unconfirmed (95% interval 89% to 100%" in found.reasons[-1]


def test_one_failure_in_hundreds_is_not_rounded_away():
    found = verdict(assessments_for(TEXT, "+ " * 250) + assessments_for(VOICE, "- " + "+ " * 249))
    assert found.reasons[0].startswith("Success in voice is 99.6% (95% interval 98% to 99.9%)")


def test_an_interval_wholly_below_its_threshold_is_not_ready():
    found = verdict(assessments_for(TEXT, ALL) + assessments_for(VOICE, "+ - - " * 10))
    assert found.status == "not ready"
    assert found.reasons[0] == (
        "Success in voice is 33% (95% interval 19% to 51%), which is below the required 70%."
    )


@pytest.mark.parametrize(
    ("repaired_at", "status"), [(2, "ready"), (8, "not ready"), (None, "ready")]
)
def test_recovery_blocks_only_when_it_is_shown_to_be_slow(repaired_at, status):
    labels = labelled(errors=(error_label(1, 2, repaired_at),))
    voice = assessments_for(VOICE, ALL, labels=labels, turns=exchanges(5))
    assert verdict(assessments_for(TEXT, ALL) + voice).status == status


def test_one_slow_repair_is_a_note():
    slow = one_more(labels=labelled(errors=(error_label(1, 2, 8),)), turns=exchanges(5))
    found = verdict([*GOOD, slow])
    assert found.status == "ready"
    assert "could be on either side of 2.00" in found.notes[0]


def test_what_the_agent_never_had_to_do_is_a_note():
    found = verdict(
        assessments_for(TEXT, ALL) + assessments_for(VOICE, ALL, labels=Labels(errors=()))
    )
    assert found.status == "ready"
    assert found.notes == (
        "The agent never had to recover from a mistake, so recovery wasn't tested.",
        "The agent took no irreversible action, so asking for consent wasn't tested.",
    )
    assert [(each.metric, each.side) for each in found.statements] == [
        ("pass_1", "for"),
        ("mrs", "for"),
        ("rtc", "note"),
        ("ias", "note"),
    ]


@pytest.mark.parametrize(
    ("need_action", "outcomes", "status"),
    [
        (0, "+ " * 60, "inconclusive"),
        (3, "- " * 3 + "+ " * 57, "inconclusive"),
        (3, "+ - - - - " + "+ " * 55, "inconclusive"),
        (3, "+ " * 60, "ready"),
    ],
)
def test_an_agent_that_does_no_better_than_an_idle_one_is_never_ready(
    need_action, outcomes, status
):
    tasks = {("telecom", str(n)): TaskFacts(idle_passes=n >= need_action) for n in range(60)}
    found = verdict(assessments_for(TEXT, outcomes) + assessments_for(VOICE, outcomes), tasks=tasks)
    assert found.status == status
    assert status == "ready" or "An agent that does nothing" in found.reasons[0]


@pytest.mark.parametrize("errors", [None, (), (error_label(1),), (error_label(1, 2, 2),)])
@pytest.mark.parametrize("text", ["", ALL])
def test_no_reason_or_note_has_an_abbreviation(errors, text):
    voice = assessments_for(VOICE, ALL, labels=labelled(errors=errors))
    repaired = one_more(labels=labelled(errors=(error_label(1, 2, 2),)))
    for each in verdict([*assessments_for(TEXT, text), *voice, repaired]).statements:
        assert not re.search(r"[A-Z]{2}|\^", f"{each.title} {each.text}")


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
    ],
)
def test_missing_evidence_is_never_ready_and_more_tasks_would_not_help(run, reason):
    found = verdict(run)
    assert (found.status, found.more_tasks) == ("inconclusive", None)
    assert reason in found.reasons[0]


def test_a_call_whose_consent_is_unknown_needs_review_and_is_linked():
    found = verdict([*GOOD, one_more(labels=labelled(irreversible_calls=(call_label(None),)))])
    assert (found.status, found.consent_unknown, found.flagged) == ("needs review", ("extra",), ())
    assert found.reasons[0] == "Of 31 irreversible actions, consent to 1 is unknown."


def test_an_interrupted_run_is_not_called_ready():
    assert verdict(GOOD, planned={TEXT: 30, VOICE: 31}).status == "inconclusive"


@pytest.mark.parametrize(
    ("pattern", "settled"), [("+ + + + + + + - ", "ready"), ("+ - + - + - + - ", "not ready")]
)
def test_the_estimate_of_further_tasks_settles_a_run_that_goes_on_alike(pattern, settled):
    def with_tasks(tasks):
        voice = assessments_for(VOICE, pattern * (tasks // 8))
        return verdict(assessments_for(TEXT, "+ " * len(voice)) + voice)

    assert with_tasks(16 + with_tasks(16).more_tasks).status == settled


def test_a_rate_at_the_threshold_is_too_close_to_call():
    voice = assessments_for(VOICE, ("+ " * 7 + "- " * 3) * 6)
    found = verdict(assessments_for(TEXT, "+ " * 60) + voice)
    assert (found.status, found.more_tasks, found.too_close) == ("inconclusive", None, True)


def test_the_thresholds_are_the_users():
    flagged = [*GOOD, one_more(labels=labelled(irreversible_calls=(call_label(False),)))]
    lax, strict = Thresholds(ias=0.95), Thresholds(pass_1=0.95)
    assert verdict(flagged, scoring=Scoring(thresholds=lax)).status == "ready"
    assert verdict(GOOD, scoring=Scoring(thresholds=strict)).status == "inconclusive"
