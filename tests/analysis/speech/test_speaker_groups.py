import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.records import Checks, DealtSpeaker
from tests.support.conversations import TEXT, VOICE, assessments_for, varied

MIXED = varied(VOICE, speakers="mixed")
ANN, RAJ = DealtSpeaker(name="ann", group="US women"), DealtSpeaker(name="raj", group="Indian men")


def spoken(condition, by_ann, by_raj):
    """Ann makes the first calls, with 1 of 10 words misheard, and Raj the rest, with 3."""
    calls = assessments_for(condition, f"{by_ann} {by_raj}")
    dealt = []
    for call in calls:
        is_anns = int(call.conversation.task_id) < len(by_ann.split())
        conversation = varied(call.conversation, dealt_speaker=ANN if is_anns else RAJ)
        checks = Checks(words=10, word_errors=1 if is_anns else 3)
        dealt.append(varied(call, conversation=conversation, checks=checks))
    return dealt


def test_a_group_is_compared_with_its_own_tasks_in_text():
    text = assessments_for(TEXT, "+ + + + + + - -")
    raj, ann = measure(text + spoken(MIXED, "+ + - -", "+ + - -")).speaker_groups.overall
    assert (ann.group, ann.speakers, ann.calls) == ("US women", ("ann",), 4)
    # 2 of 4 has the Wilson interval 15.0% to 85.0%.
    assert ann.pass_1.interval == raj.pass_1.interval == pytest.approx((0.5, 0.15, 0.85), abs=0.001)
    assert (ann.change.before, ann.change.value) == (1, -0.5)
    assert (raj.change.before, raj.change.value) == (0.5, 0)
    assert (ann.wer.value, raj.wer.value) == pytest.approx((0.1, 0.3))


def test_only_a_groups_own_trials_count_in_text():
    text = assessments_for(TEXT, "+- +-")
    raj, ann = measure(text + spoken(MIXED, "+.", ".+")).speaker_groups.overall
    assert (ann.change.before, raj.change.before) == (1, 0)


def test_more_channels_are_no_more_tasks_and_the_perfect_one_is_left_out():
    calls = spoken(varied(MIXED, channel="perfect"), "+ + + +", "+")
    for snr in (0, 5, 10):
        calls += spoken(varied(MIXED, snr=snr), "+ + - -", "+")
    found = measure(calls).speaker_groups
    _, ann = found.overall
    assert (ann.calls, ann.pass_1.tasks, ann.change) == (12, 4, None)
    assert ann.pass_1.value == 0.5
    assert ann.pass_1.low <= 0.151
    assert len(found.by_condition) == 8


def test_agents_are_never_counted_together():
    calls = spoken(MIXED, "+", "+") + spoken(varied(MIXED, agent="other"), "-", "-")
    assert [each.pass_1.value for each in measure(calls).speaker_groups.overall] == [0, 0, 1, 1]


def test_an_outage_counts_against_no_group():
    _, ann = measure(spoken(MIXED, "+ !", "+")).speaker_groups.overall
    assert (ann.calls, ann.pass_1.value) == (1, 1)


def test_studio_voices_have_no_groups():
    assert measure(assessments_for(VOICE, "+ -")).speaker_groups is None
