import numpy as np

from mmtau.audio.sound import RATE
from mmtau.audio.streaming.frames import trimmed
from tests.support.speech import tone


def test_trimming_drops_the_hiss_around_a_clip_and_keeps_its_pauses_and_soft_sounds():
    hiss = np.random.default_rng(0).normal(0, 1e-4, RATE // 5)
    clip = np.concatenate([hiss, tone(seconds=0.1, peak=0.01), hiss, tone(seconds=0.4), hiss])
    assert len(trimmed(clip)) == 0.7 * RATE


def test_nothing_is_left_of_silence():
    assert len(trimmed(np.zeros(RATE))) == len(trimmed(np.zeros(0))) == 0
