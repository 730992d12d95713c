"""Full-duplex calls that need no model, and agents whose timing is planted.

On the perfect channel the cascade knows exactly when the caller speaks, so its settings alone
decide its timing. `PLANTED` has settings with known faults, for `duplex_call` or `planted_flags`.
"""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE
from mmtau.call.duplex.loop import DuplexLoop
from mmtau.call.duplex.utterance import Utterance
from mmtau.call.endpoints.cascade.endpoint import Cascade
from mmtau.call.endpoints.cascade.settings import CascadeSettings
from mmtau.call.voice_transport import VoiceTransport
from tests.support.lamp import conversation_spec
from tests.support.speech import COUNTER, QuickPool, tone, with_speech

DRAWLER = f"{__file__}:Drawler"

_NO_DELAYS = {"asr_delay_ms": 0, "reply_delay_ms": 0, "tool_delay_ms": 0, "tts_delay_ms": 0}
_QUICK = _NO_DELAYS | {"end_of_turn_ms": 700, "reply_delay_ms": 100, "barge_in_ms": 500}
PLANTED = {
    "answers after 0.8 s": _QUICK,
    "answers after 3 s": _QUICK | {"reply_delay_ms": 2300},
    "never yields": _QUICK | {"barge_in_ms": 60_000},
    "yields to everything": _QUICK | {"barge_in_ms": 0},
    "ends a turn after 200 ms": _QUICK | {"end_of_turn_ms": 200, "reply_delay_ms": 0},
}
"""Unless its name says otherwise, each answers after 0.8 s and yields after 0.5 s of speech."""


def planted_flags(name):
    """The flags of `mmtau run` for a duplex run with a planted agent, and no speech model."""
    settings = " ".join(f"{key}={value}" for key, value in PLANTED[name].items())
    return (
        "--turn-taking",
        "duplex",
        "--channel",
        "perfect",
        "--tts",
        DRAWLER,
        "--cascade",
        settings,
    )


class Drawler:
    """A fake synthesiser with a real pace: 60 ms a character, and 600 ms of hiss at a comma."""

    def synthesize(self, text, voice, rate):
        pieces = []
        for clause in text.split(", "):
            pieces += [tone(seconds=0.6, peak=1e-4), tone(400, 0.06 * len(clause))]
        return np.concatenate(pieces[1:]), RATE


def says(at_ms, text, seconds=None, **more):
    """A line of a timetable. It is one unbroken tone: 300 ms for each word, unless `seconds`."""
    clip = tone(400, seconds or 0.3 * len(text.split())).astype(np.float32)
    return at_ms, Utterance(text, clip, **more)


class _TimetabledCaller:
    """A caller's side that says each line at its time whatever it hears, and then hangs up."""

    def __init__(self, timetable, hang_up_ms, call):
        self.speak = call.caller.next_frame
        for at_ms, utterance in timetable:
            call.clock.at(at_ms, partial(self._do, call.caller.play, utterance))
        call.clock.at(hang_up_ms, partial(self._do, call.hang_up, "caller"))

    async def _do(self, action, argument):
        action(argument)

    def hear(self, frame):
        pass


def timetabled_call(agent, *timetable, hang_up_ms=20_000, **others):
    """A call whose caller follows a timetable of `says`. The greeting ends at 2,400 ms."""
    side = partial(_TimetabledCaller, timetable, hang_up_ms)
    with patch("mmtau.call.duplex.loop.CallerSide", side):
        return duplex_call(agent, None, **others)


def duplex_call(agent, caller, **others):
    return duplex_call_with_audio(agent, caller, **others)[0]


def duplex_call_with_audio(
    agent, caller, *, cascade=None, channel="perfect", speech=None, transport=None, **others
):
    """Holds a call, by default in the lamp domain. Returns its transcript and its recordings.

    `speech` and `transport` are settings of `Speech` and `VoiceTransport`.
    """
    endpoint = partial(Cascade, CascadeSettings.model_validate(cascade or {}))
    spec = conversation_spec(agent, caller, **others)

    async def hold(engines):
        line = VoiceTransport(
            engines, load_channel(channel), spec.persona, False, spec.seed, language=spec.language
        )
        line = replace(line, **transport or {})
        return await DuplexLoop(replace(spec, transport=line), endpoint).run(), line.recordings

    settings = {"tts": DRAWLER, "asr": COUNTER, "cache": False}
    return with_speech(hold, QuickPool(), **settings | (speech or {}))


def turns_of(transcript, speaker):
    return [turn for turn in transcript.events.sounds if turn.speaker == speaker]
