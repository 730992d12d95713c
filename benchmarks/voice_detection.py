"""Counts the turns that the cascade's voice detector finds, and the noise that it takes for one.

python benchmarks/voice_detection.py
"""

import asyncio
from dataclasses import dataclass
from random import Random

import numpy as np

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import Samples, decode
from mmtau.audio.speech import Speech
from mmtau.audio.streaming.channel import ChannelStream
from mmtau.audio.streaming.frames import FRAME_MS, SILENCE, to_frames, trimmed
from mmtau.audio.streaming.vad import VoiceDetector

TURNS = ("Yes, please go ahead.", "My number is 202-555-0143.", "It still won't send.", "Yes.") * 2
VOICES = (None, "en_US-norman-medium") * 3
CASES = (("phone", -4), ("cafe", 0), ("cafe", -4))
FRAMES_PER_SECOND = 1000 // FRAME_MS
LAG_FRAMES = 200 // FRAME_MS


@dataclass
class Counts:
    noticed: int = 0
    half_found: int = 0
    false_starts: int = 0
    seconds_between_turns: float = 0


def listen(line: ChannelStream, clips: list[Samples], rng: Random, counts: Counts) -> None:
    """Sends one call's turns through the line and the detector, and adds to the counts."""
    detect = VoiceDetector()
    for clip in clips:
        seconds = rng.uniform(4, 12)
        in_gap = [detect(line(SILENCE)) for _ in range(int(seconds * FRAMES_PER_SECOND))]
        counts.false_starts += int((np.diff(np.array(in_gap, int)) == 1).sum())
        counts.seconds_between_turns += seconds
        line.start_turn(clip)
        frames = list(to_frames(clip))
        in_turn = [detect(line(frame)) for frame in frames + [SILENCE] * LAG_FRAMES]
        counts.noticed += any(in_turn)
        counts.half_found += sum(in_turn) >= len(frames) / 2


async def spoken(speech: Speech, voice: str | None) -> list[Samples]:
    sent = [await speech.speak(text, None, seed=0, voice=voice) for text in TURNS]
    return [trimmed(decode(each.audio or b"")) for each in sent]


async def main() -> None:
    print("| Channel | Caller's level | Turns noticed | Half found | False starts a minute |")
    print("|---|---|---|---|---|")
    async with Speech(lazy=True) as speech:
        calls = [await spoken(speech, voice) for voice in VOICES]
        for name, level in CASES:
            channel, counts = load_channel(name), Counts()
            recordings = await speech.noise_recordings(channel)
            for seed, clips in enumerate(calls):
                listen(ChannelStream(channel, seed, recordings, level), clips, Random(seed), counts)
            found = f"{counts.noticed} | {counts.half_found}"
            per_minute = 60 * counts.false_starts / counts.seconds_between_turns
            print(f"| `{name}` | {level} dB | {found} | {per_minute:.0f} |")


if __name__ == "__main__":
    asyncio.run(main())
