"""Measures how well mmtau tells a deployed agent's stop from the end of a sentence, by sound alone.

python -m benchmarks.agents_stops

Piper says each model-written sentence in two voices, through G.711. Each is played to its end, and
is also stopped at a random place, with fades of several lengths.
"""

import asyncio

import numpy as np

from benchmarks.agents_words import SENTENCES
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import RATE, amplitude
from mmtau.audio.speech import Speech
from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import to_frames
from mmtau.call.live.agent_speech import AgentSpeech
from mmtau.call.voice_transport import VoiceTransport
from mmtau.personas.persona import Persona

FADES_MS = (0, 50, 100, 300)
AUDIBLE = amplitude(-50)


def stopped(clip, fade_ms, rng):
    start = clip[: int(len(clip) * rng.uniform(0.3, 0.8))]
    samples_left = np.arange(len(start), 0, -1)
    return start * np.minimum(1, samples_left / max(1, fade_ms * RATE // 1000))


def seems_stopped(clip):
    codec, speech = Codec(), AgentSpeech(speech=0, start_ms=0, end_ms=0, frames=[])
    for frame in to_frames(clip):
        if (level := codec.samples(codec.encode(frame)).std()) > AUDIBLE:
            speech.add_sound(frame, level, end_ms=0)
    return speech.ends_quickly


async def main():
    rng = np.random.default_rng(0)
    print("| Voice | Played to its end |", " | ".join(f"Faded in {ms} ms" for ms in FADES_MS), "|")
    print("|---" * (2 + len(FADES_MS)) + "|")
    async with Speech(SpeechSettings()) as speech:
        line = VoiceTransport(speech, load_channel("perfect"), Persona(), False, seed=0)
        for voice in ("agent", "caller"):
            clips = [await line.synthesize(voice, text) for text, _, _ in SENTENCES]
            versions = [clips] + [[stopped(clip, ms, rng) for clip in clips] for ms in FADES_MS]
            counts = [f"{sum(map(seems_stopped, each))} of {len(each)}" for each in versions]
            print(f"| The {voice}'s | {' | '.join(counts)} |")


if __name__ == "__main__":
    asyncio.run(main())
