"""Counts the digit strings that survive the `phone` channel, against OpenAI's own Whisper package.

python benchmarks/digits.py replies people noise --data DIR

replies   seeded five-digit replies, spoken by Piper
people    real people's recordings, DIR/speech/people/SPEAKER-DIGITS.flac
noise     silence, loud noise and babble, which should give no words

The exit status is 1 if mmtau recovers more than 2 strings fewer, or finds words in noise.
"""

import argparse
import asyncio
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np

from mmtau.audio.asr.openai_whisper import OpenAIWhisper
from mmtau.audio.asr.whisper import Whisper
from mmtau.audio.effects.channel import Channel, load_channel
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import RATE, Samples, amplitude, decode, encode, read_audio, scaled
from mmtau.audio.speech import Speech
from mmtau.audio.workers.jobs import encode_at_speech_level
from mmtau.seeds import derive_seed

MODEL = "openai/whisper-base"
PHONE = load_channel("phone")
ALLOWED_SHORTFALL = 2
NUMBER_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]

Clips = list[tuple[str, Samples]]
"""Pairs of the digits that are said, and the clip."""


async def replies(count: int, seed: int) -> Clips:
    """Synthesises random five-digit replies, and sends them through the phone channel."""
    rng = random.Random(seed)
    clips = []
    async with Speech(SpeechSettings(device="cpu", workers=1), lazy=True) as speech:
        for index in range(count):
            digits = f"{rng.randrange(100_000):05}"
            sent = await speech.speak(f"{digits}.", PHONE, seed=derive_seed(seed, index))
            clips.append((digits, decode(sent.audio)))
    return clips


def people(data: Path, seed: int) -> Clips:
    """Sends real people's recordings through the phone channel."""
    files = sorted((data / "speech" / "people").glob("*.flac"))
    if not files:
        sys.exit(f"There are no recordings in {data}/speech/people.")
    clips = []
    for index, file in enumerate(files):
        clean = np.pad(decode(encode_at_speech_level(read_audio(file))), RATE // 5)
        on_the_phone = PHONE.apply(clean, derive_seed(seed, index), {})
        clips.append((file.stem.rpartition("-")[2], decode(encode(on_the_phone))))
    return clips


async def noises(seed: int) -> list[tuple[str, Samples]]:
    """Makes each kind of noise at five lengths, with and without the phone channel."""
    clips = [("silence", np.zeros(3 * RATE, np.float32))]
    kinds = ("white", "pink", "brown", "babble")
    async with Speech(SpeechSettings(device="cpu", workers=1), lazy=True) as speech:
        for kind, seconds, on_the_phone in product(kinds, (1, 2, 3, 5, 10), (False, True)):
            clip_seed = derive_seed(seed, len(clips))
            clip = await noise_alone(speech, kind, seconds, clip_seed)
            clip = scaled(clip, amplitude(-15 if seconds % 2 else -30))
            clips.append((kind, PHONE.apply(clip, clip_seed, {}) if on_the_phone else clip))
    return clips


async def noise_alone(speech: Speech, kind: str, seconds: int, seed: int) -> Samples:
    """Makes a clip of noise. A channel sets its noise against speech, so it gets a faint hum."""
    hum = 0.0001 * np.sin(np.arange(seconds * RATE) / 10)
    channel = Channel(effects=[{"noise": {"kind": kind, "snr": -60}}])
    return decode(await speech.pass_through(encode(hum), len(hum), channel, seed))


def digits_in(text: str) -> str:
    """The digits in a transcript, as numerals or names. It doesn't use mmtau's own matcher."""
    text = text.lower()
    for digit, word in enumerate(NUMBER_WORDS):
        text = re.sub(rf"\b{word}\b", str(digit), text)
    return re.sub(r"\D", "", text)


def compare_recognizers(
    title: str, clips: Clips, recognizers: dict[str, Callable[[Samples], str]]
) -> bool:
    """Prints how many strings each recogniser recovers. Returns whether mmtau's keeps up."""
    recovered = Counter()
    for digits, clip in clips:
        for name, transcribe in recognizers.items():
            heard = transcribe(clip)
            recovered[name] += digits_in(heard) == digits
            print(f"{digits}, {name}: {heard}", file=sys.stderr)
    ours, theirs = recovered["mmtau"], recovered["openai-whisper"]
    print(f"{title}: of {len(clips)}, mmtau recovers {ours} and openai-whisper {theirs}")
    return ours >= theirs - ALLOWED_SHORTFALL


def is_silent_on(clips: list[tuple[str, Samples]], whisper: Whisper) -> bool:
    """Prints how many clips of noise were given words. Returns whether none was."""
    total, with_words = Counter(), Counter()
    for kind, clip in clips:
        total[kind] += 1
        if heard := whisper.transcribe(clip):
            with_words[kind] += 1
            print(f"{len(clip) / RATE:g} s of {kind}: {heard}", file=sys.stderr)
    for kind, count in total.items():
        print(f"Noise, {kind}: of {count}, mmtau finds words in {with_words[kind]}")
    return not with_words


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="+", choices=["replies", "people", "noise"])
    parser.add_argument("--data", type=Path, default=os.environ.get("MMTAU_TEST_DATA"))
    parser.add_argument("--count", type=int, default=60, help="how many replies")
    parser.add_argument("--seed", type=int, default=0, help="decides the digits and the noise")
    options = parser.parse_args()
    if "people" in options.parts and not options.data:
        parser.error("people needs --data")

    whisper = Whisper(MODEL, "cpu")
    recognizers = {"mmtau": whisper.transcribe}
    if options.parts != ["noise"]:
        recognizers["openai-whisper"] = OpenAIWhisper(MODEL, "cpu").transcribe_unfiltered
    passed = []
    if "replies" in options.parts:
        clips = asyncio.run(replies(options.count, options.seed))
        passed.append(compare_recognizers("Five-digit replies", clips, recognizers))
    if "people" in options.parts:
        passed.append(
            compare_recognizers("Real people", people(options.data, options.seed), recognizers)
        )
    if "noise" in options.parts:
        passed.append(is_silent_on(asyncio.run(noises(options.seed)), whisper))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
