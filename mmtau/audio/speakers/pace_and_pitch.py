"""Changes the pace and the pitch of speech, each without changing the other.

This is done to the sound, not by the synthesiser. So it is exact with any engine, and speakers who
share a voice share its cached sentences.
"""

from fractions import Fraction

import numpy as np

from mmtau.audio.sound import RATE, Samples, fit, resample

_SLOWEST_TEMPO = 0.5  # The limit of FFmpeg's filter.


def with_pace_and_pitch(samples: Samples, pace: float, semitones: float) -> Samples:
    """Returns the speech `pace` times as fast, and higher by this many semitones."""
    if pace == 1 and semitones == 0:
        return samples
    # Playing it faster raises the pitch and the resonances together, as in a smaller person.
    speed = 2 ** (semitones / 12)
    shifted = resample(samples, RATE * speed)
    return fit(_with_tempo(shifted, pace / speed), round(len(samples) / pace))


def _with_tempo(samples: Samples, tempo: float) -> Samples:
    """Speeds the samples up, or slows them down, at the same pitch."""
    import av

    if tempo < _SLOWEST_TEMPO:
        samples = _with_tempo(samples, _SLOWEST_TEMPO)
        return _with_tempo(samples, tempo / _SLOWEST_TEMPO)
    graph = av.filter.Graph()
    source = graph.add_abuffer(
        format="flt", sample_rate=RATE, layout="mono", time_base=Fraction(1, RATE)
    )
    graph.link_nodes(source, graph.add("atempo", str(tempo)), graph.add("abuffersink"))
    frame = av.AudioFrame.from_ndarray(np.asarray([samples], np.float32), "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    graph.push(frame)
    graph.push(None)
    pieces: list[Samples] = [np.zeros(0, np.float32)]
    while True:
        try:
            pieces.append(np.asarray(graph.pull().to_ndarray()[0], np.float32))
        except EOFError:
            return np.concatenate(pieces)
