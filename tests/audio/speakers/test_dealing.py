from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from mmtau.audio.speakers.dealing import deal
from mmtau.audio.speakers.speaker import Speaker

SIX = [Speaker(name=name, group="xy"[index % 2]) for index, name in enumerate("abcdef")]
task_ids = st.text("ab_-019", max_size=14)
seeds = st.integers(0, 10**6)


def generated(count, seed, trial=0):
    """The speakers of tasks that take turns at three kinds, as generated tasks do."""
    ids = [f"{('data', 'service', 'mms')[number % 3]}_{number:03}" for number in range(count)]
    return [deal(SIX, seed, task_id, trial, one_series=True) for task_id in ids]


@given(seeds, st.integers(6, 40), st.integers(0, 7))
def test_no_speaker_gets_two_tasks_more_than_another(seed, count, trial):
    shares = Counter(speaker.name for speaker in generated(count, seed, trial))
    assert len(shares) == 6
    assert max(shares.values()) - min(shares.values()) <= 1


@given(seeds)
def test_three_tasks_already_meet_both_groups(seed):
    assert {speaker.group for speaker in generated(3, seed)} == {"x", "y"}


@given(seeds, task_ids)
def test_the_trials_of_any_task_go_through_every_speaker(seed, task_id):
    assert len({deal(SIX, seed, task_id, trial).name for trial in range(6)}) == 6


@given(seeds, task_ids)
def test_the_order_in_the_file_makes_no_difference(seed, task_id):
    assert deal(SIX, seed, task_id, 0) == deal(SIX[::-1], seed, task_id, 0)


def test_a_kind_of_task_is_not_tied_to_some_speakers():
    assert len({speaker.name for speaker in generated(180, seed=0)[::3]}) == 6


def test_tasks_that_share_a_number_do_not_share_a_speaker():
    ids = [f"{first}{second}_001" for first in "abcdefgh" for second in "abcdefgh"]
    assert len({deal(SIX, 0, task_id, 0).name for task_id in ids}) == 6


def test_another_seed_deals_differently():
    assert generated(12, seed=0) != generated(12, seed=1)
