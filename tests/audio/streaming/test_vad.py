import numpy as np
import pytest

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import FRAME, RATE
from mmtau.audio.streaming.channel import ChannelStream
from mmtau.audio.streaming.frames import to_frames, trimmed
from mmtau.audio.streaming.vad import VoiceDetector
from tests.support.speech import streamed, tone


def frames_with_speech(samples):
    return np.flatnonzero(list(map(VoiceDetector(), to_frames(samples))))


@pytest.mark.parametrize(("channel", "wait"), [("clean", 0), ("clean", 50), ("phone", 50)])
def test_speech_is_found_within_a_fifth_of_a_second_of_its_start_and_end(say, channel, wait):
    speech = trimmed(say("Yes, please go ahead."))
    sound = np.concatenate([np.zeros(wait * FRAME), speech, np.zeros(RATE)])
    found = frames_with_speech(streamed(ChannelStream(load_channel(channel), 0, {}), sound))
    assert 0 <= found[0] - wait <= 10
    assert abs(found[-1] - wait - len(speech) // FRAME) <= 10


def test_a_loud_tone_is_not_speech():
    assert not len(frames_with_speech(np.concatenate([np.zeros(RATE), tone()])))
