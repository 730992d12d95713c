import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.records import Checks, FieldHearing, FieldUseLabel, FieldValue
from tests.support.conversations import (
    TEXT,
    VOICE,
    assessment,
    assessments_for,
    varied,
)

PERFECT, CLEAN = varied(VOICE, channel="perfect"), varied(VOICE, channel="clean")
PHONE = FieldValue(kind="phone", value="555-201-0139")
ORDER = FieldValue(kind="order_id", value="#W0089143")
NAME = FieldValue(kind="name", value="Mia Okafor")


def hearing(field, heard_as="right", turn=1):
    right = heard_as == "right"
    return FieldHearing(turn=turn, field=field, right=right, heard_as=None if right else heard_as)


def sweep(passed_by_snr):
    voice = [
        each
        for snr, passed in passed_by_snr.items()
        for each in assessments_for(varied(VOICE, snr=snr), "+ " * passed + "- " * (10 - passed))
    ]
    [curve] = measure(assessments_for(TEXT, "+ " * 10) + voice).snr_curves
    return curve


def test_the_steps_of_loss_add_up_on_the_tasks_that_every_channel_has():
    run = (
        assessments_for(TEXT, "+ + + + +")
        + assessments_for(PERFECT, "+ + + + -")
        + assessments_for(CLEAN, "+ + + - !")
    )
    [path] = measure(run + assessments_for(VOICE, "+ - - - +")).loss_steps
    assert [(s.after, s.adds, s.change.value, s.change.tasks) for s in path.steps] == [
        (PERFECT, "spoken style", 0, 4),
        (CLEAN, "recognition", -0.25, 4),
        (VOICE, "the line", -0.5, 4),
    ]


def test_a_step_over_a_missing_channel_names_all_that_it_adds():
    [path] = measure(
        assessments_for(TEXT, "+") + assessments_for(CLEAN, "+") + assessments_for(VOICE, "-")
    ).loss_steps
    assert [step.adds for step in path.steps] == ["spoken style and recognition", "the line"]
    assert not measure(assessments_for(TEXT, "+") + assessments_for(VOICE, "-")).loss_steps


def test_the_breaking_point_is_where_mrs_first_crosses_its_threshold():
    curve = sweep({0: 4, 20: 10, -5: 8, 10: 8, -10: 0})
    assert [point.snr for point in curve.points] == [20, 10, 0, -5, -10]
    assert curve.breaking_point == pytest.approx(7.5)  # 0.7 is a quarter of the way from 0.8 to 0.4
    assert curve.low < 7.5 < curve.high
    assert curve.summary == "MRS falls below 0.7 at about 7.5 dB."


@pytest.mark.parametrize(
    ("passed", "summary"),
    [({20: 10, 5: 7}, "stays at 0.7 or more down to 5 dB"), ({20: 5, 5: 1}, "already at 20 dB")],
)
def test_no_breaking_point_is_invented_outside_the_sweep(passed, summary):
    curve = sweep(passed)
    assert curve.breaking_point is None
    assert summary in curve.summary


def test_only_voice_failures_whose_text_version_passed_are_lost_calls():
    run = assessments_for(TEXT, "+- + ! +") + assessments_for(VOICE, "-- + - !")
    [lost] = measure(run).of(VOICE).readiness.lost_calls
    assert (lost.task_id, lost.text_version) == ("0", run[0].conversation.id)


def test_fields_are_tabled_by_kind_with_their_commonest_confusions():
    heard = [
        (hearing(PHONE, "555-201-0135"), hearing(NAME, "Mia O'Connor")),
        (hearing(PHONE, None), hearing(NAME)),
        (hearing(FieldValue(kind="phone", value="555-900-7777"), "5555007777"),),
        (hearing(PHONE),),
    ]
    uses = (FieldUseLabel(turn=2, field=PHONE, right=True),)
    run = [
        assessment(task, condition=VOICE, checks=Checks(hearings=hearings, field_uses=uses))
        for task, hearings in enumerate(heard)
    ]
    phone, name = measure(run).of(VOICE).fields
    assert (phone.heard_right.value, phone.used_right.n, name.heard_right.value) == (0.25, 4, 0.5)
    assert [(c.said, c.heard, c.count) for c in phone.confusions] == [("9", "5", 2), ("", None, 1)]
    assert name.confusions[0].example == ("Mia Okafor", "Mia O'Connor")
