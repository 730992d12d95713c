import numpy as np
import pytest

from mmtau.audio.effects.channel import Channel
from mmtau.audio.sound import RATE, decode, frame_powers, read_audio
from mmtau.audio.speakers.speaker import Speaker
from tests.support.commands import mmtau, refusal
from tests.support.speech import HUMMER, decibels, with_speech

NOISY = Channel(effects=[{"noise": {"kind": "white", "snr": 30}}])
BEFORE_SPEECH, DURING_SPEECH = slice(0, RATE // 6), slice(RATE // 4, RATE // 2)


def hum(channel, **options):
    def speak(speech):
        return speech.speak(
            "A sentence that is long enough to measure.", channel, seed=0, **options
        )

    return decode(with_speech(speak, tts=HUMMER).audio)


def test_a_quiet_speaker_is_quieter_against_the_same_noise():
    usual, quiet = hum(NOISY), hum(NOISY, as_speaker=Speaker(name="quiet", level=-6))
    assert np.array_equal(quiet[BEFORE_SPEECH], usual[BEFORE_SPEECH])
    change = decibels(quiet[DURING_SPEECH]) - decibels(usual[DURING_SPEECH])
    assert change == pytest.approx(-6, abs=0.1)


def test_a_level_counts_on_a_channel_without_effects():
    loud = hum(Channel(), as_speaker=Speaker(name="loud", level=4))
    assert decibels(loud) - decibels(hum(Channel())) == pytest.approx(4, abs=0.1)


def test_a_speaker_replaces_the_personas_voice_and_pace():
    plain = Speaker(name="plain")
    assert np.array_equal(hum(None, as_speaker=plain, voice="other", rate=2), hum(None))


@pytest.mark.slow
def test_three_dots_are_a_silence(say):
    def longest_silence(text):
        loud = np.flatnonzero(frame_powers(say(text), 1) > 1e-6)
        return np.diff(loud).max() / 50

    assert longest_silence("Five one... nine.") >= longest_silence("Five one nine.") + 0.15


def test_speak_deals_the_lines_among_a_set_or_gives_them_to_one_speaker(
    tmp_path, monkeypatch, inline_speech
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.txt").write_text("Ten chars.\nTen chars.\n")
    (tmp_path / "two.yaml").write_text("speakers: [{name: slow, pace: 0.5}, {name: fast, pace: 2}]")
    command = ["speak", "--lines", "lines.txt", "--out", "out", "--tts", HUMMER]
    command += ["--speakers", "two.yaml"]

    def seconds(*flags):
        files = mmtau(*command, *flags).out.split()
        return sorted(len(read_audio(tmp_path / file)) / RATE for file in files)

    # At pace 1, a line is 0.1 s of humming between two pauses of 0.2 s.
    assert seconds() == [0.25, 1]
    assert seconds("--speaker", "Fast") == [0.25, 0.25]
    assert refusal(*command, "--speaker", "fats").endswith("did you mean 'fast'?")
