import pytest

from mmtau.analysis.results.measuring import measure
from tests.support.conversations import TEXT, VOICE, assessments_for, varied


def test_recognisers_are_compared_on_the_tasks_that_both_finished():
    base, small = varied(VOICE, asr="whisper:base"), varied(VOICE, asr="whisper:small")
    calls = assessments_for(base, "- " * 10 + "+ + -") + assessments_for(small, "+ " * 12 + "!")
    (contrast,) = measure(calls + assessments_for(TEXT, "+")).contrasts
    assert (contrast.factor, contrast.before, contrast.after) == ("asr", base, small)
    change = contrast.changes["pass_1"]
    assert (change.tasks, change.value, change.supported) == (12, pytest.approx(10 / 12), True)


def test_speaker_sets_are_compared_with_studio_on_the_same_channel():
    calls = []
    for speakers in ("accented", "mixed", "studio"):
        for channel in ("clean", "phone"):
            calls += assessments_for(varied(VOICE, speakers=speakers, channel=channel), "+ -")
    pairs = [(each.before, each.after) for each in measure(calls).contrasts]
    assert len(pairs) == 4
    assert all(before == varied(after, speakers="studio") for before, after in pairs)
