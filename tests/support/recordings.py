"""Stereo recordings with known times, made of Piper's speech, and a way to import them quickly."""

from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from mmtau.audio.sound import RATE, decode
from mmtau.audio.streaming.frames import trimmed
from tests.support.commands import mmtau
from tests.support.speech import COUNTER, InlinePool, speech_in, with_speech

GREETING = "How can I help you today?"
REQUEST = "My internet is very slow."
ANSWER = "I have restarted your line and it should be working again in a minute."
SCRIPT = (
    ("agent", 0.5, GREETING),
    ("caller", 3.0, REQUEST),
    ("agent", 6.0, ANSWER),
    ("caller", 7.0, "I see."),
)
"""Who starts to say what, and at which second. The last line is said over the agent."""


@cache
def speech(text, speaker):
    sent = with_speech(lambda s: s.speak(text, None, seed=0, speaker=speaker), cache=False)
    return trimmed(decode(sent.audio))


def spans(speaker, script=SCRIPT):
    """When a party's lines start and end, in milliseconds."""
    lines = [(start, speech(text, who)) for who, start, text in script if who == speaker]
    return [(1000 * start, 1000 * (start + len(clip) / RATE)) for start, clip in lines]


def stereo(script=SCRIPT, seconds=12):
    """The caller on the left, over a faint hiss, and the agent on the right."""
    call = np.zeros((seconds * RATE, 2))
    call[:, 0] = np.random.default_rng(0).normal(0, 0.001, len(call))
    for speaker, start, text in script:
        clip, at = speech(text, speaker), round(start * RATE)
        call[at : at + len(clip), int(speaker == "agent")] += clip
    return call


def write_call(path, samples=None, *, delay=0):
    """Writes the usual call. Each `delay`, in tenths of a second, makes it another call."""
    samples = stereo() if samples is None else samples
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.pad(samples, ((delay * RATE // 10, 0), (0, 0))), RATE)
    return path


def found(values, *folders):
    """The values that are anywhere in the folders' bytes or names: free pages and logs too."""
    files = [file for folder in folders for file in Path(folder).rglob("*") if file.is_file()]
    content = b"".join(str(file).encode() + file.read_bytes() for file in files).lower()
    return [value for value in values if value.encode() in content]


def import_calls(*arguments, asr=COUNTER, pool=None):
    """Runs `mmtau import` in this process, by default with a fake recogniser."""
    with speech_in(pool or InlinePool()):
        return mmtau("import", *arguments, "--asr", asr)
