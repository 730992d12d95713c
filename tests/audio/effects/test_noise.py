import numpy as np
import pytest

from mmtau.audio.effects.noise import Bursts, Noise, excerpt, mix_babble
from mmtau.audio.sound import FRAME, RATE
from tests.support.speech import decibels, tone


def render(sound, seconds, seed=0, **recordings):
    return sound.render(round(seconds * RATE), np.random.default_rng(seed), recordings)


@pytest.mark.parametrize(("kind", "slope"), [("white", 0), ("pink", -3), ("brown", -6)])
def test_coloured_noise_has_its_slope_in_decibels_an_octave(kind, slope):
    spectrum = np.abs(np.fft.rfft(render(Noise(kind=kind, snr=0), 10)))
    octaves = [decibels(spectrum[10 * low : 20 * low]) for low in (250, 500, 1000, 2000, 4000)]
    assert np.diff(octaves) == pytest.approx([slope] * 4, abs=0.4)


def test_each_turn_draws_its_snr_from_the_range():
    noise = Noise(kind="white", snr=15, spread=3)
    levels = [decibels(render(noise, 0.05, seed)) for seed in range(200)]
    assert (min(levels), max(levels)) == pytest.approx((-18, -12), abs=0.2)


def test_a_recording_is_played_at_the_snr():
    played = render(Noise(file="hum", snr=20), 1, hum=tone(120, peak=0.7))
    assert played == pytest.approx(tone(120, peak=0.1 * 2**0.5))


def test_an_excerpt_starts_anywhere_and_loops():
    excerpts = [excerpt(np.arange(5), 7, np.random.default_rng(seed)) for seed in range(30)]
    assert {int(e[0]) for e in excerpts} == {0, 1, 2, 3, 4}
    assert all(set(np.diff(e) % 5) == {1} for e in excerpts)


def test_bursts_come_at_their_rate_and_level():
    bursts = render(Bursts(per_minute=60, snr=6, seconds=0.02), 200)
    sounding = bursts != 0
    assert sounding.sum() / FRAME == pytest.approx(200, abs=35)
    assert decibels(bursts[sounding]) == pytest.approx(-6, abs=0.3)


def test_babble_has_the_spectrum_of_speech_without_its_pauses(say):
    talk = say("My mobile data has not been working since this morning.")
    babble = mix_babble([talk, talk[::-1]])

    def pauses(samples):
        frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
        return np.mean(frames.std(axis=1) < samples.std() / 10)

    def tilt(samples):
        lower, *_, upper = np.array_split(np.abs(np.fft.rfft(samples)), 4)
        return decibels(lower) - decibels(upper)

    assert pauses(talk) > 0.1
    assert pauses(babble) < 0.01
    assert tilt(babble) == pytest.approx(tilt(talk), abs=5)
