"""Measures the CPU time of each channel as a stream, and of the voice detector, against real time.

python benchmarks/streams.py
"""

import asyncio
import time
from collections.abc import Callable

import numpy as np

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE, Samples, decode
from mmtau.audio.speech import Speech
from mmtau.audio.streaming.channel import ChannelStream
from mmtau.audio.streaming.frames import to_frames
from mmtau.audio.streaming.vad import VoiceDetector

CHANNELS = ("clean", "phone", "tau-voice", "cafe", "mobile", "street", "bad-line")
TEXT = "I'd like to return the jacket, please. My number is 202-555-0143."


def share_of_real_time(stream: Callable[[Samples], object], frames: Samples) -> float:
    started = time.thread_time()
    for frame in frames:
        stream(frame)
    return (time.thread_time() - started) / (frames.size / RATE)


async def main() -> None:
    async with Speech(lazy=True) as speech:
        turn = decode((await speech.speak(TEXT, None, seed=0)).audio or b"")
        # A caller is silent for about half of a call.
        frames = to_frames(np.tile(np.concatenate([turn, np.zeros_like(turn)]), 2))
        print(f"{'channel':<10} {'effects':>8} {'detector':>9}")
        for name in CHANNELS:
            channel = load_channel(name)
            stream = ChannelStream(channel, 0, await speech.noise_recordings(channel))
            received = np.array([stream(frame) for frame in frames])
            effects = share_of_real_time(stream, frames)
            detector = share_of_real_time(VoiceDetector(), received)
            print(f"{name:<10} {effects:>8.1%} {detector:>9.1%}")


if __name__ == "__main__":
    asyncio.run(main())
