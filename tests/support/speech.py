"""Test signals, fake speech engines, and pools that save starting speech workers."""

import asyncio
import atexit
import os
import pickle
import time
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import RATE
from mmtau.audio.speech import Speech
from mmtau.audio.streaming.frames import to_frames
from mmtau.audio.workers.jobs import run_job
from mmtau.audio.workers.pool import LocalPool

HUMMER, COUNTER = f"{__file__}:Hummer", f"{__file__}:Counter"
WHISPER_BASE = "openai/whisper-base"
"""English's default. Another language's may be a download of a gigabyte, and slower."""
HINT_READER, POLYGLOT = f"{__file__}:HintReader", f"{__file__}:Polyglot"
TELLER = f"{__file__}:Teller"


def tone(hertz=1000, seconds=1.0, peak=0.1, rate=RATE):
    return peak * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples)))


def streamed(stream, samples):
    """What a stream gives for the samples, when it gets them frame by frame."""
    return np.concatenate([stream(frame) for frame in to_frames(samples)])


class Hummer:
    """A fake synthesiser. It hums for 10 ms a character, at a pitch that depends on the voice."""

    def synthesize(self, text, voice, rate):
        return tone(300 + sum(voice.encode()) % 500, len(text) / 100 / rate, rate=8000), 8000


class Counter:
    """A fake recogniser. Its transcript gives the number of samples and their sum."""

    def transcribe(self, samples):
        return f"{len(samples)} samples summing to {np.abs(samples).sum():.3f}"


class Teller:
    """A fake recogniser. It hears a phone number in a short clip, and no value in a long one."""

    def transcribe(self, samples):
        return "My number is 202 555 0143." if len(samples) < 2 * RATE else "That is all done."


class HintReader:
    """A fake recogniser that takes hints. Its transcript is the hints that it was given."""

    def transcribe(self, samples, hints=()):
        return " / ".join(hints) or "no hints"


class Polyglot:
    """A fake synthesiser and recogniser that take a language. Both show which they were told."""

    def synthesize(self, text, voice, rate, language="en"):
        return tone(seconds=1 if language == "en" else 2), RATE

    def transcribe(self, samples, language="en"):
        return f"told {language}"


class FaultySynthesizer:
    """A fake synthesiser that dies, raises, prints or hangs on request.

    The text is `verb path`. It writes its process id to the path, then does what the verb says.
    """

    def synthesize(self, text, voice, rate):
        verb, _, path = text.partition(" ")
        first_time = not Path(path).exists()
        Path(path).write_text(str(os.getpid()))
        if verb == "die" or (verb == "die-once" and first_time):
            os._exit(9)
        if verb == "raise":
            raise RuntimeError("out of\ntune")
        if verb == "print":
            print("a message", flush=True)
        time.sleep({"hang": 60, "nap": 0.3}.get(verb, 0))
        return tone(seconds=0.1), RATE


class InlinePool:
    """Does each job in this process, after the trip through pickle that the real pool makes."""

    def __init__(self):
        self.jobs = []

    async def run(self, job):
        self.jobs.append(job)
        await asyncio.sleep(0.01)
        return run_job(pickle.loads(pickle.dumps(job)))

    def close(self):
        pass


def speech_in(pool):
    """A context in which speech jobs go to this pool, and no workers are started."""
    return patch("mmtau.audio.speech.LocalPool", lambda *_: pool)


class QuickPool(InlinePool):
    """Does each job in this process, at once."""

    async def run(self, job):
        return run_job(job)


@cache
def _shared_pool():
    pool = LocalPool(2)
    atexit.register(pool.close)
    return SimpleNamespace(run=pool.run, close=lambda: None)


def shared_speech_workers():
    """A context in which speech goes to real workers that keep their models from test to test.

    A new worker takes seconds to load them. These keep the environment that they started in.
    """
    return speech_in(_shared_pool())


def with_speech(use, pool=None, **settings):
    """The result of `await use(speech)`, with the jobs done in this process."""

    async def main():
        chosen = SpeechSettings(**{"device": "cpu"} | settings)
        async with Speech(chosen) as speech:
            return await use(speech)

    with speech_in(pool or InlinePool()):
        return asyncio.run(main())
