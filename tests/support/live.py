"""Short calls on the wall clock, with fake speech engines and a caller who doesn't dawdle."""

import asyncio
from dataclasses import replace
from functools import partial
from itertools import groupby
from types import MappingProxyType
from unittest.mock import patch

import numpy as np

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import RATE
from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.audio.speech import Speech
from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import to_frames
from mmtau.call.live.clock import WallClock
from mmtau.call.live.endpoint import LiveEndpoint
from mmtau.call.live.loop import LiveLoop
from mmtau.call.spec import Limits
from mmtau.call.voice_transport import VoiceTransport
from mmtau.personas.persona import Persona
from tests.support.lamp import conversation_spec
from tests.support.speech import HUMMER, InlinePool, tone

GREETER, PITCH_READER = f"{__name__}:Greeter", f"{__name__}:PitchReader"

QUICK = {
    "reply_after_ms": 200,
    "interrupts": 0,
    "backchannels_per_minute": 0,
    "coughs_per_minute": 0,
    "asides_per_minute": 0,
    "pauses": 0,
    "keypad": 0,
}
"""Turn-taking with nothing random in it."""


class Greeter:
    """A fake recogniser, which hears the same words in any audio."""

    def transcribe(self, samples):
        return "How can I help?"


def patient(**limits):
    """Limits under which a busy machine causes no outage."""
    return Limits(**{"max_lag_ms": 60_000, "max_call_seconds": 60} | limits)


async def live_call(
    make_endpoint, caller, *, habits=None, channel="perfect", speech=None, **others
):
    """Holds a call, by default in the lamp domain, and returns its transcript.

    `habits` changes `QUICK`, `speech` has settings of `Speech`, and the rest are the spec's.
    """
    persona = Persona(turn_taking=TurnTaking(**QUICK | (habits or {})))
    spec = conversation_spec(None, caller, **{"limits": patient(), "persona": persona} | others)
    settings = {"tts": HUMMER, "asr": GREETER, "cache": False, "device": "cpu"} | (speech or {})
    engines = Speech(SpeechSettings(**settings), lazy=True)
    async with engines:
        # Not `patch`, which calls that start at once would undo in the wrong order.
        engines._dispatcher._pool = InlinePool()
        line = VoiceTransport(
            engines, load_channel(channel), spec.persona, False, spec.seed, language=spec.language
        )
        return await LiveLoop(replace(spec, transport=line), make_endpoint).run()


class SteppedClock(WallClock):
    """A wall clock that runs as fast as it can, and on which slow work takes no time.

    So a call is quick, and the same on any machine. Work takes time only by `think`.
    """

    latest = None
    lags_ms = MappingProxyType({})
    """How late a frame is said to be, by the time at which it starts."""

    def __init__(self, max_lag_ms):
        super().__init__(max_lag_ms)
        self._working = 0
        self.thinks_until_ms = 0
        SteppedClock.latest = self

    async def offload(self, work):
        self._working += 1
        try:
            return await super().offload(work)
        finally:
            self._working -= 1

    async def _wait_until(self, due):
        """Lets every job run as far as it can, and all work finish, but for a `think`."""
        ready = asyncio.get_running_loop()._ready
        while True:
            thinking = self.now_ms < self.thinks_until_ms
            if self._working > thinking:
                await asyncio.sleep(0.003)
            elif ready:
                await asyncio.sleep(0)
            else:
                break
        if self.now_ms % 1000 == 0:
            await asyncio.sleep(0)  # Lets a cancellation in.
        return self.lags_ms.get(self.now_ms + 20, 0)


def think(ms, reply):
    """A reply for a `Script` that takes this long on the `SteppedClock`."""

    async def slowly(context):
        clock = SteppedClock.latest
        clock.thinks_until_ms = due_ms = clock.now_ms + ms
        while clock.now_ms < due_ms:
            await asyncio.sleep(0.003)
        return reply

    return slowly


def stepped_call(make_endpoint, caller, **others):
    """Holds a `live_call` on the `SteppedClock`."""
    with patch("mmtau.call.live.call.WallClock", SteppedClock):
        return asyncio.run(live_call(make_endpoint, caller, **others))


class Bot(LiveEndpoint):
    """A deployed agent without a socket. `script` is an async function of the bot.

    It speaks in tones. A tone's pitch stands for its words, which `PitchReader` reads.
    """

    def __init__(self, script, call, sending="burst"):
        super().__init__(call)
        self._script, self._sending = script, sending
        self._unsent = bytearray()
        self.heard = []

    async def connect(self):
        self.call.clock.soon(partial(self._script, self))

    def send_audio(self, audio):
        self.heard.append(audio)
        if self._sending != "burst":
            frame, self._unsent = self._unsent[:160], self._unsent[160:]
            silence = b"\xff" * 160 if self._sending == "with silence" else b""
            self.call.agent.add(bytes(frame) or silence)

    def say(self, *pieces, item=""):
        """Each piece is a `sound`, or a pause in ms."""
        for piece in pieces:
            audio = b"\xff" * (8 * piece) if isinstance(piece, int) else piece
            if self._sending == "burst":
                self.call.agent.add(audio, item)
            else:
                self._unsent += audio

    def stop(self, *, clear=True):
        self._unsent.clear()
        if clear:
            self.call.agent.clear()

    async def wait(self, ms):
        await self.call.clock.sleep(ms)

    async def until_caller_starts(self):
        while not self.call.caller.current:
            await self.wait(20)

    async def until_caller_ends(self):
        await self.until_caller_starts()
        while self.call.caller.current:
            await self.wait(20)


PHRASES = []
"""The words that each pitch stands for."""
_LOWEST_HERTZ, _STEP = 300, 1.25
_PITCHES = 10


def sound(words, ms=600, *, slowed=None):
    """μ-law audio in which `PitchReader` hears these words, or `slowed` if it is slowed down."""
    if (words, slowed) not in PHRASES:
        PHRASES.append((words, slowed))
    assert len(PHRASES) <= _PITCHES
    hertz = _LOWEST_HERTZ * _STEP ** PHRASES.index((words, slowed))
    samples = tone(hertz, ms / 1000)
    fade = np.minimum(1, np.arange(len(samples))[::-1] / 3000) ** 2
    return Codec().encode(samples * fade)


class PitchReader:
    """A fake recogniser for a `sound`, or for several with pauses between them."""

    def transcribe(self, samples):
        heard, frames = [], to_frames(samples)
        for is_loud, indexes in groupby(range(len(frames)), (frames.std(axis=1) > 0.002).item):
            if is_loud:
                spectrum = np.abs(np.fft.rfft(frames[list(indexes)].ravel(), RATE))
                steps = np.log(spectrum.argmax() / _LOWEST_HERTZ) / np.log(_STEP)
                words, slowed = PHRASES[round(steps)]
                heard.append(slowed if slowed is not None and steps < round(steps) - 0.1 else words)
        return " ".join(heard)
