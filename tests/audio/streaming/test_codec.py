import numpy as np
import pytest

from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import SILENCE, to_frames
from tests.support.speech import decibels, streamed, tone


@pytest.mark.parametrize(
    ("encoding", "rate", "size", "silence"),
    [("mulaw", 8000, 160, 0xFF), ("alaw", 8000, 160, 0xD5), ("pcm16", 24_000, 960, 0)],
)
def test_a_tone_survives_the_trip_with_4_ms_of_delay(encoding, rate, size, silence):
    assert Codec(encoding, rate).encode(SILENCE) == bytes([silence]) * size
    codec, sent = Codec(encoding, rate), tone(1100, 0.2)
    received = streamed(lambda frame: codec.to_frame(codec.samples(codec.encode(frame))), sent)
    assert decibels(received[320:] - sent[320 - 64 : -64]) < decibels(sent) - 30


def test_what_a_phone_line_cannot_carry_is_not_folded_into_its_band():
    codec = Codec("pcm16", 8000)
    audio = b"".join(map(codec.encode, to_frames(tone(6000, 0.2, peak=0.9))))
    assert np.abs(codec.samples(audio)[160:]).max() < 0.002
