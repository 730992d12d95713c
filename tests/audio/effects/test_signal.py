import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.audio.effects.signal import G711, Band, Clip, Gain, Loss, Muffle, Opus, Reverb
from mmtau.audio.sound import FRAME, RATE
from tests.support.speech import decibels, tone

EFFECTS = [
    Reverb(rt60=0.3),
    Band(),
    Muffle(probability=0.5),
    Gain(spread=6),
    Clip(headroom=0),
    Loss(rate=0.2, burst=2),
    G711(),
    Opus(),
]


def through(effect, samples, seed=0):
    return effect.apply(samples, np.random.default_rng(seed))


def response(effect, hertz):
    """Decibels, away from the tone's abrupt ends."""
    return decibels(through(effect, tone(hertz))[4000:-4000]) - decibels(tone(hertz))


def fidelity(effect, samples):
    return decibels(samples[800:-800]) - decibels((through(effect, samples) - samples)[800:-800])


@settings(max_examples=40)
@given(st.sampled_from(EFFECTS), st.integers(1, 3000), st.integers(0, 99), st.booleans())
def test_an_effect_keeps_the_length_and_depends_only_on_its_seed(effect, length, seed, silent):
    samples = np.random.default_rng(1).normal(0, 0 if silent else 0.1, length)
    result = through(effect, samples, seed)
    assert len(result) == length
    assert np.isfinite(result).all()
    assert np.array_equal(result, through(effect, samples, seed))


def test_the_telephone_band_is_flat_inside_and_half_power_at_its_edges():
    assert [response(Band(), hertz) for hertz in (300, 700, 2500, 3400)] == pytest.approx(
        [-3, 0, 0, -3], abs=0.1
    )
    assert response(Band(), 100) < -35
    assert response(Band(), 5000) < -35


def test_muffling_falls_by_24_db_an_octave():
    measured = [response(Muffle(cutoff=1500), hertz) for hertz in (400, 1500, 3000, 6000)]
    assert measured == pytest.approx([0, -3, -24, -48], abs=0.3)


def test_muffling_strikes_its_share_of_turns():
    high = tone(4000, seconds=0.02)
    struck = [through(Muffle(probability=0.2), high, seed) is not high for seed in range(500)]
    assert np.mean(struck) == pytest.approx(0.2, abs=0.05)


def test_gain_is_drawn_from_its_range():
    gains = [decibels(through(Gain(db=-6, spread=2), np.ones(1), seed)) for seed in range(200)]
    assert (min(gains), max(gains)) == pytest.approx((-8, -4), abs=0.1)


def test_clipping_cuts_peaks_at_the_headroom_and_leaves_the_rest():
    samples = np.concatenate([tone(440, peak=0.2), np.zeros(RATE)])
    clipped = through(Clip(headroom=0), samples)
    assert np.abs(clipped).max() == pytest.approx(0.2 / 2**0.5, rel=0.01)
    quiet = np.abs(samples) < 0.14
    assert np.array_equal(clipped[quiet], samples[quiet])


@pytest.mark.parametrize("rt60", [0.3, 0.9])
def test_a_room_rings_for_its_reverberation_time(rt60):
    impulse = np.eye(1, 2 * RATE)[0]
    energy = through(Reverb(rt60=rt60, direct=7), impulse) ** 2
    # Schroeder's backward integral: the fall from -5 to -25 dB takes a third of the time.
    remaining = np.cumsum(energy[:0:-1])[::-1] / energy[1:].sum()
    within = (remaining < 10**-0.5) & (remaining > 10**-2.5)
    assert 3 * within.sum() / RATE == pytest.approx(rt60, rel=0.1)
    assert 10 * np.log10(energy[0] / energy[1:].sum()) == pytest.approx(7)
    assert energy.sum() == pytest.approx(1)


def test_whole_packets_are_lost_at_the_rate_and_in_runs_of_the_mean_length():
    packets = through(Loss(rate=0.1, burst=4), np.ones(20_000 * FRAME)).reshape(-1, FRAME)
    assert np.array_equal(packets.min(axis=1), packets.max(axis=1))
    lost = packets[:, 0] == 0
    runs = [len(list(run)) for is_lost, run in itertools.groupby(lost) if is_lost]
    assert lost.mean() == pytest.approx(0.1, abs=0.015)
    assert np.mean(runs) == pytest.approx(4, abs=0.4)


@pytest.mark.parametrize("law", ["mu", "a"])
def test_g711_keeps_its_noise_about_38_db_below_loud_and_soft_signals_alike(law):
    # Eight linear bits would give 44 dB for the loud tone and 24 dB for the soft one.
    for peak in (0.5, 0.05):
        assert fidelity(G711(law=law), tone(1013, peak=peak)) == pytest.approx(38, abs=2)


def test_g711_carries_nothing_above_4_khz():
    assert decibels(through(G711(), tone(5000))) < decibels(tone(5000)) - 40


def test_opus_is_lossy_keeps_time_and_improves_with_its_bit_rate(say):
    speech = say("Yes, please go ahead.")
    coded = {kbps: through(Opus(kbps=kbps), speech) for kbps in (6, 32)}
    spectrum = np.abs(np.fft.rfft(speech))
    errors = {kbps: decibels(np.abs(np.fft.rfft(c)) - spectrum) for kbps, c in coded.items()}
    assert decibels(spectrum) - 40 < errors[32] < errors[6] - 3
    lags = np.fft.irfft(np.fft.rfft(coded[32]) * np.fft.rfft(speech).conj())
    assert np.roll(lags, 100).argmax() == pytest.approx(100, abs=4)
