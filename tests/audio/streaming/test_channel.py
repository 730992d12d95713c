import itertools

import numpy as np
import pytest

from mmtau.audio.effects.channel import Channel, load_channel
from mmtau.audio.effects.noise import AddedSound
from mmtau.audio.effects.signal import Effect
from mmtau.audio.sound import FRAME, RATE, SPEECH_LEVEL
from mmtau.audio.streaming.channel import STREAMS, ChannelStream
from tests.support.speech import decibels, streamed, tone

RECORDINGS = {"babble": np.random.default_rng(0).normal(0, 0.3, 12_345)}


def stream_of(*effects, seed=0, level=0):
    return ChannelStream(Channel(effects=list(effects)), seed, RECORDINGS, level)


def whole(effects, samples, level=0):
    return Channel(effects=effects).apply(samples, 0, RECORDINGS, level)


def test_every_effect_has_a_stream():
    assert set(STREAMS) == {*Effect.__subclasses__(), *AddedSound.__subclasses__()}


@pytest.mark.parametrize("effect", ["band", "muffle", "g711", {"gain": {"db": -7}}])
@pytest.mark.parametrize("hertz", [150, 300, 1013, 3400])
def test_a_stream_has_the_gain_of_the_whole_clip_effect(effect, hertz):
    sound = tone(hertz, seconds=0.5)
    expected = decibels(whole([effect], sound)[2000:-2000])
    got = decibels(streamed(stream_of(effect), sound)[2000:-2000])
    assert got == pytest.approx(expected, abs=0.3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "effect",
    [{"reverb": {"rt60": 0.4}}, {"clip": {"headroom": -3}}, {"opus": {"kbps": 12.65}}],
    ids=str,
)
def test_speech_comes_out_as_loud_as_from_the_whole_clip_effect(say, effect):
    speech, stream = say("Yes, please go ahead."), stream_of(effect, level=-5)
    stream.start_turn(speech)
    expected = decibels(whole([effect], speech, level=-5))
    assert decibels(streamed(stream, speech)) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("kind", ["white", "pink", "brown", "babble"])
@pytest.mark.parametrize("before", [[], ["band", {"gain": {"db": -9}}]], ids=["first", "last"])
def test_noise_goes_on_through_silence_at_the_level_of_the_whole_clip_effect(kind, before):
    speech = tone(250, seconds=2)
    effects = [*before, {"noise": {"kind": kind, "snr": 12}}]
    expected = decibels(whole(effects, speech, level=-6) - whole(before, speech, level=-6))
    stream = stream_of(*effects, level=-6)
    stream.start_turn(speech)
    assert decibels(streamed(stream, np.zeros(2 * RATE))) == pytest.approx(expected, abs=0.5)


def test_before_the_first_turn_noise_is_set_against_the_standard_level_of_speech():
    noise = streamed(stream_of({"noise": {"kind": "white", "snr": 20}}), np.zeros(RATE))
    assert decibels(noise) == pytest.approx(-26 - 20, abs=0.3)


def test_each_turn_draws_its_own_gain_from_the_spread():
    stream, gains = stream_of({"gain": {"db": -6, "spread": 2}}), []
    for _ in range(100):
        stream.start_turn(tone(seconds=0.02))
        gains.append(decibels(streamed(stream, np.ones(2 * FRAME))[FRAME:]))
    assert (min(gains), max(gains)) == pytest.approx((-8, -4), abs=0.2)


def test_frames_are_lost_at_the_rate_and_in_runs_of_the_mean_length():
    stream = stream_of({"loss": {"rate": 0.1, "burst": 4}})
    lost = [not stream(np.ones(FRAME)).any() for _ in range(10_000)]
    runs = [len(list(run)) for is_lost, run in itertools.groupby(lost) if is_lost]
    assert np.mean(lost) == pytest.approx(0.1, abs=0.02)
    assert np.mean(runs) == pytest.approx(4, abs=0.5)


def test_bursts_come_at_their_rate_and_level():
    bursts = {"bursts": {"per_minute": 600, "snr": 6, "seconds": 0.05}}
    sound = streamed(stream_of(bursts), np.zeros(30 * RATE))
    # They fill half of the time, which takes off another 3 dB.
    assert decibels(sound) == pytest.approx(20 * np.log10(SPEECH_LEVEL) - 6 - 3, abs=0.7)


@pytest.mark.parametrize(
    "effect",
    [
        "band",
        "g711",
        "opus",
        {"reverb": {"rt60": 0.1}},
        {"gain": {"spread": 9}},
        {"muffle": {"probability": 0.5}},
    ],
    ids=str,
)
def test_a_tone_has_no_clicks_between_frames_or_turns(effect):
    stream, pieces = stream_of(effect), []
    for piece in np.split(tone(613, seconds=1), 10):
        stream.start_turn(piece)
        pieces.append(streamed(stream, piece))
    settled = np.concatenate(pieces)[RATE // 5 :]
    # A sine's second difference is 0.058 of its peak at this pitch. A jump's is its whole height.
    assert np.abs(np.diff(settled, 2)).max() < 0.12 * np.abs(settled).max()


@pytest.mark.parametrize("name", ["bad-line", "cafe", "street", "tau-voice"])
def test_a_stream_depends_only_on_its_seed_and_gives_float32_frames(name):
    first, again, other = (
        streamed(ChannelStream(load_channel(name), seed, RECORDINGS), tone(seconds=0.2))
        for seed in (1, 1, 2)
    )
    assert (first.dtype, len(first)) == (np.float32, RATE // 5)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
