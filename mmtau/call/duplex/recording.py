"""Records a call in stereo while it goes on."""

import io

import numpy as np
import soundfile

from mmtau.audio.sound import RATE, Samples, to_pcm

_FRAMES_IN_A_BLOCK = 50


class StereoRecording:
    """The caller on the left and the agent on the right. It is compressed a second at a time."""

    def __init__(self) -> None:
        self._bytes = io.BytesIO()
        self._file = soundfile.SoundFile(self._bytes, "w", RATE, channels=2, format="FLAC")
        self._left: list[Samples] = []
        self._right: list[Samples] = []

    def add(self, from_caller: Samples, from_agent: Samples) -> None:
        self._left.append(from_caller)
        self._right.append(from_agent)
        if len(self._left) == _FRAMES_IN_A_BLOCK:
            self._write_block()

    def finish(self) -> bytes:
        """Returns the recording as FLAC. It is empty bytes if no frame was added."""
        if self._left:
            self._write_block()
        self._file.close()
        return self._bytes.getvalue()

    def _write_block(self) -> None:
        sides = [np.concatenate(self._left), np.concatenate(self._right)]
        self._file.write(to_pcm(np.column_stack(sides)))
        self._left, self._right = [], []
