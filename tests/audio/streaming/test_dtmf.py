import numpy as np
import pytest

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import FRAME, RATE
from mmtau.audio.streaming.channel import ChannelStream
from mmtau.audio.streaming.dtmf import KeyDetector, key_tones
from mmtau.audio.streaming.frames import to_frames
from tests.support.speech import streamed


def keys_in(samples):
    return "".join(filter(None, map(KeyDetector(), to_frames(samples))))


@pytest.mark.parametrize(("key", "hertz"), [("1", {697, 1209}), ("0", {941, 1336})])
def test_a_key_sounds_the_tones_of_its_row_and_column(key, hertz):
    spectrum = np.abs(np.fft.rfft(key_tones(key), RATE))
    assert {spectrum[:1100].argmax(), 1100 + spectrum[1100:].argmax()} == hertz


@pytest.mark.parametrize("offset", [0, 170])
def test_keys_are_read_back_after_a_phone_line(offset):
    sound = np.concatenate([np.zeros(offset), key_tones("1234567890*#5500")])
    stream = ChannelStream(load_channel("phone"), 0, {})
    assert keys_in(streamed(stream, sound)) == "1234567890*#5500"


def test_a_lost_packet_does_not_double_a_key():
    sound = key_tones("7")
    sound[2 * FRAME : 4 * FRAME] = 0
    assert keys_in(sound) == "7"


def test_speech_presses_no_key(say):
    assert keys_in(say("Yes, please go ahead.")) == ""


def test_a_letter_is_refused():
    with pytest.raises(ValueError, match="not 'W'"):
        key_tones("W1")
