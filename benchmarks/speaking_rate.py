"""Measures the words a minute of each speaker in a set, without the pauses between sentences.

python benchmarks/speaking_rate.py mixed
"""

import argparse
import asyncio

import numpy as np

from mmtau.audio.effects.noise import BABBLE_SCRIPT
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import RATE, active_level, decode
from mmtau.audio.speakers.speaker import load_speakers
from mmtau.audio.speech import Speech

SENTENCES = BABBLE_SCRIPT.read_text("utf-8").splitlines()


def seconds_of_speech(audio: bytes) -> float:
    """The time from the first audible sample to the last."""
    samples = decode(audio)
    audible = np.flatnonzero(np.abs(samples) > active_level(samples) / 10)
    return float(audible[-1] - audible[0]) / RATE


async def main(name_or_path: str) -> None:
    speakers = load_speakers(name_or_path)
    words = sum(len(sentence.split()) for sentence in SENTENCES)
    print(f"{'Speaker':20} {'Words a minute':>15} {'At pace 1':>10}")
    async with Speech(SpeechSettings(workers=1), speakers=speakers, lazy=True) as speech:
        for speaker in speakers:
            seconds = 0.0
            for sentence in SENTENCES:
                sent = await speech.speak(sentence, None, seed=0, as_speaker=speaker)
                seconds += seconds_of_speech(sent.audio or b"")
            rate = 60 * words / seconds
            print(f"{speaker.name:20} {rate:15.0f} {rate / speaker.pace:10.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speakers", help="A built-in set of speakers, or a file.")
    asyncio.run(main(parser.parse_args().speakers))
