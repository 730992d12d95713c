import numpy as np
import pytest

from mmtau.audio.asr.voice_detection import (
    has_voice,
    is_hallucination,
    repeats_itself,
    voice_stands_out,
)
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE
from tests.support.speech import tone


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes. Yes.", True),
        ("It still says no service. It still says no", True),
        ("It is " + "5, " * 40 + "I think so.", True),
        ("Yes.", False),
        ("", False),
        ("My number is 5, 5, 5, 1, 2, 3, 2, 0, 0, 2.", False),
    ],
)
def test_a_transcript_that_repeats_itself_is_noticed(text, expected):
    assert repeats_itself(text) is expected


@pytest.mark.parametrize("word", ["Yes.", "No."])
@pytest.mark.parametrize("channel", ["clean", "phone", "mobile"])
def test_a_lone_word_is_kept_however_unsure_whisper_is(say, word, channel):
    clip = load_channel(channel).apply(say(word), 0, {})
    assert has_voice(clip)
    assert not is_hallucination(word, -2.5, clip)


def test_a_very_quiet_recording_has_a_voice(say):
    assert has_voice(say("Yes.") / 100)


def test_a_beep_has_no_voice():
    assert not has_voice(np.pad(tone(seconds=0.3), RATE))


def test_one_word_in_a_long_wait_stands_out(say):
    assert voice_stands_out(load_channel("phone").apply(np.pad(say("Yes."), 12 * RATE), 0, {}))


def test_in_steady_sound_only_a_confident_transcript_is_kept(noise):
    steady = noise("pink", seconds=3)
    assert not is_hallucination("9, 4, 5, 8, 0.", -0.16, steady)
    assert is_hallucination("I'm sorry.", -1.5, steady)
    assert is_hallucination("We are so close. " * 12, -0.3, steady)
