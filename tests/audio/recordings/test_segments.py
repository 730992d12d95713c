import numpy as np
import pytest
from scipy.signal import fftconvolve

from mmtau.audio.recordings.segments import caller_sound, find_voices
from mmtau.audio.recordings.tracks import MonoError, read_tracks, steps
from mmtau.audio.sound import RATE, amplitude, decode
from mmtau.audio.streaming.dtmf import key_tones
from tests.support.recordings import GREETING, REQUEST, spans, stereo, write_call
from tests.support.speech import tone

pytestmark = pytest.mark.slow


@pytest.fixture
def voices_in(tmp_path):
    return lambda samples: find_voices(*read_tracks(write_call(tmp_path / "call.wav", samples)))


def times(voice):
    return np.array([(segment.start_ms, segment.end_ms) for segment in voice.segments])


def with_leaks(call, decibels, milliseconds):
    """Each channel gets the other's sound, weaker and later."""
    delayed = np.pad(call, ((milliseconds * RATE // 1000, 0), (0, 0)))[: len(call)]
    return call + amplitude(decibels) * delayed[:, ::-1]


@pytest.mark.parametrize("gain", [1, 0.1])
def test_each_partys_speech_is_found_at_its_time_even_over_the_others(voices_in, gain):
    caller, agent = voices_in(gain * stereo())
    assert times(caller) == pytest.approx(np.array(spans("caller")), abs=120)
    assert times(agent) == pytest.approx(np.array(spans("agent")), abs=120)


@pytest.mark.parametrize(("decibels", "delay"), [(-30, 0), (-12, 0), (-20, 120), (-15, 450)])
def test_bleed_and_echo_make_no_speech_and_hide_none(voices_in, decibels, delay):
    caller, agent = voices_in(with_leaks(stereo(), decibels, delay))
    assert times(caller) == pytest.approx(np.array(spans("caller")), abs=250)
    assert times(agent) == pytest.approx(np.array(spans("agent")), abs=250)


def test_an_echo_that_begins_in_the_middle_of_a_call_makes_no_speech(voices_in):
    call = np.concatenate([stereo(), stereo(), stereo(), with_leaks(stereo(), -12, 200)])
    caller, _ = voices_in(call)
    assert times(caller)[-2:] - 36_000 == pytest.approx(np.array(spans("caller")), abs=250)
    assert len(caller.segments) == 8


def test_a_persons_echo_in_a_room_makes_no_speech(voices_in, reference_data):
    files = sorted((reference_data / "speech" / "people").glob("jackson-*"))[:6]
    agent = np.concatenate([np.pad(decode(file.read_bytes()), RATE) for file in files])
    rng = np.random.default_rng(0)
    room = rng.normal(size=4000) * np.exp(-np.arange(4000) / 700)
    echo = fftconvolve(np.pad(agent, (2400, 0)), room / np.linalg.norm(room))[: len(agent)]
    caller = amplitude(-8) * echo + rng.normal(0, 0.002, len(agent))
    voices = voices_in(np.stack([caller, agent], axis=1))
    assert [len(voice.segments) for voice in voices] == [0, 6]


def test_keys_are_one_entry_on_the_channel_where_they_were_pressed(voices_in):
    call, tones = stereo(seconds=15), key_tones("4471#")
    call[12 * RATE : 12 * RATE + len(tones), 0] += tones
    caller, agent = voices_in(with_leaks(call, -20, 100))
    assert [segment.keys for segment in caller.segments] == ["", "", "4471#"]
    assert times(caller)[-1] == pytest.approx([12_000, 12_000 + 1000 * len(tones) / RATE], abs=40)
    assert [segment.keys for segment in agent.segments] == ["", ""]


def test_music_is_sound_and_a_lines_hiss_is_not(voices_in):
    call = stereo(seconds=20)
    call[12 * RATE :, 1] += tone(440, seconds=8, peak=0.02) + tone(660, seconds=8, peak=0.02)
    caller, agent = voices_in(call)
    assert agent.has_sound[steps(12_500) :].all()
    assert not caller.has_sound[steps(12_500) :].any()


def test_the_callers_noise_and_pauses_are_measured(voices_in):
    script = [("agent", 0.5, GREETING), ("caller", 3, REQUEST), ("caller", 6, REQUEST)]
    call = stereo(script)
    quiet = caller_sound(*voices_in(call))
    call[:, 0] += np.random.default_rng(1).normal(
        0, 0.003, len(call)
    )  # Ten times the power in all.
    noisy = caller_sound(*voices_in(call))
    assert quiet.snr - noisy.snr == pytest.approx(10, abs=1.5)
    (_, paused), (went_on, _) = spans("caller", script)
    assert quiet.pauses_ms == pytest.approx([went_on - paused], abs=120)


@pytest.mark.parametrize("gains", [[1], [1, 1], [1, -0.5]])
def test_one_sound_is_mono_however_many_channels_carry_it(voices_in, gains):
    with pytest.raises(MonoError):
        voices_in(np.outer(stereo().sum(axis=1), gains))
