"""The tones of a phone's keypad (DTMF, standard ITU-T Q.23), and a detector that reads them."""

import numpy as np

from mmtau.audio.sound import FRAME, RATE, SPEECH_LEVEL, Samples, amplitude
from mmtau.audio.streaming.frames import FRAME_MS, SILENCE

KEYS = "123456789*0#"
"""The keys, row by row. Each sounds the tones of its row and its column together."""
TONE_MS = 120
GAP_MS = 180
"""How long a key is held, and the silence before the next. Both are assumptions."""

_ROW_HERTZ = (697, 770, 852, 941)
_COLUMN_HERTZ = (1209, 1336, 1477)
_TONE_PEAK = SPEECH_LEVEL * amplitude(6)
_FADE = RATE // 500

# The detector correlates a frame with each of the seven tones.
_PROBES = np.exp(-2j * np.pi * np.outer(_ROW_HERTZ + _COLUMN_HERTZ, np.arange(FRAME)) / RATE)
_MIN_POWER = amplitude(-60) ** 2
_MIN_SHARE_OF_BOTH = 0.7
_MIN_SHARE_OF_EACH = 0.1
_FRAMES_TO_PRESS = 2
# A key is released only after this long without its tones, so a lost packet doesn't double it.
_FRAMES_TO_RELEASE = 100 // FRAME_MS


def key_tones(keys: str) -> Samples:
    """Returns the sound of pressing the keys in turn. Raises ValueError for an unknown key."""
    seconds = np.arange(TONE_MS * RATE // 1000) / RATE
    envelope = np.minimum(1, np.minimum(seconds, seconds[::-1]) * RATE / _FADE)
    gap = np.zeros(GAP_MS * RATE // 1000)
    pieces: list[Samples] = []
    for key in keys:
        if key not in KEYS:
            raise ValueError(f"a keypad has the keys 0 to 9, * and #, but not {key!r}")
        row, column = divmod(KEYS.index(key), len(_COLUMN_HERTZ))
        tones = np.sin(2 * np.pi * np.outer([_ROW_HERTZ[row], _COLUMN_HERTZ[column]], seconds))
        pieces += [gap, _TONE_PEAK * envelope * tones.sum(axis=0)]
    return np.concatenate([SILENCE[:0], *pieces[1:]], dtype=np.float32)


class KeyDetector:
    """Takes one frame after another, and returns each key once, 40 to 60 ms after its start."""

    def __init__(self) -> None:
        self.held: str | None = None
        """The key that is down."""
        self._latest: str | None = None
        self._frames_in_a_row = 0

    @property
    def is_sounding(self) -> bool:
        """Whether the latest frame had the tones of the key that is down."""
        return self.held is not None and self._latest == self.held

    def __call__(self, frame: Samples) -> str | None:
        key = _key_in(frame)
        self._frames_in_a_row = self._frames_in_a_row + 1 if key == self._latest else 1
        self._latest = key
        needed = _FRAMES_TO_PRESS if key else _FRAMES_TO_RELEASE
        if key == self.held or self._frames_in_a_row < needed:
            return None
        self.held = key
        return key


def _key_in(frame: Samples) -> str | None:
    """The key whose two tones hold most of the frame's power, if there is one."""
    power = float(np.dot(frame, frame)) / FRAME
    if power < _MIN_POWER:
        return None
    shares = 2 * np.abs((_PROBES * frame).mean(axis=1)) ** 2 / power
    rows, columns = shares[: len(_ROW_HERTZ)], shares[len(_ROW_HERTZ) :]
    strongest = rows.max(), columns.max()
    if sum(strongest) < _MIN_SHARE_OF_BOTH or min(strongest) < _MIN_SHARE_OF_EACH:
        return None
    return KEYS[rows.argmax() * len(_COLUMN_HERTZ) + columns.argmax()]
