import numpy as np

from mmtau.audio.sound import RATE
from mmtau.audio.streaming.cough import cough
from mmtau.audio.streaming.frames import to_frames
from mmtau.audio.streaming.vad import VoiceDetector


def test_coughs_are_short_and_differ_and_a_voice_detector_takes_most_for_speech():
    coughs = [cough(seed) for seed in range(8)]
    assert all(0.2 * RATE < len(each) < RATE for each in coughs)
    assert len({each.tobytes() for each in coughs}) == 8
    assert np.array_equal(coughs[0], cough(0))
    assert sum(any(map(VoiceDetector(), to_frames(each))) for each in coughs) >= 6
