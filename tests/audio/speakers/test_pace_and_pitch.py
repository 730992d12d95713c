import numpy as np
import pytest

from mmtau.audio.sound import RATE
from mmtau.audio.speakers.pace_and_pitch import with_pace_and_pitch
from tests.support.speech import decibels, tone


@pytest.mark.parametrize(
    ("pace", "semitones", "hertz"),
    [(1.25, 0, 440), (1, 2, 493.9), (0.8, -2, 392), (0.5, 12, 880), (2, -12, 220)],
)
def test_pace_and_pitch_change_apart_and_leave_the_level(pace, semitones, hertz):
    note = tone(440, seconds=2)
    changed = with_pace_and_pitch(np.pad(note, RATE // 2), pace, semitones)

    strongest = np.abs(np.fft.rfft(changed)).argmax()
    assert strongest * RATE / len(changed) == pytest.approx(hertz, rel=0.01)
    audible = np.flatnonzero(np.abs(changed) > 0.05)
    assert (audible[-1] - audible[0]) / RATE == pytest.approx(2 / pace, rel=0.04)
    assert decibels(changed[audible[0] : audible[-1]]) == pytest.approx(decibels(note), abs=0.5)
