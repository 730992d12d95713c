"""Measures what mmtau makes of a deployed agent's words, which it knows only from a recogniser.

python benchmarks/agents_words.py [--asr whisper]

Piper says each model-written sentence, which then goes through G.711 and is heard twice, as in a
call. Each is checked for a value that it has, and for a similar one that it lacks.
"""

import argparse
import asyncio
from collections import Counter
from functools import partial

import numpy as np

from mmtau import fields
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.speech import Speech
from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import SILENCE, to_frames
from mmtau.call.live.agent_words import slowed
from mmtau.call.voice_transport import VoiceTransport
from mmtau.domains.grading.doubtful_hearing import doubt_about_meaning, doubt_about_words
from mmtau.personas.persona import Persona
from mmtau.records import EventLog, Turn

# What is said, a value in it, and a value that isn't.
SENTENCES = [
    ("Your lisinopril will be ready tomorrow.", "lisinopril", "losartan"),
    ("I have refilled the atorvastatin for you.", "atorvastatin", "simvastatin"),
    ("We have metformin in stock at that branch.", "metformin", "metoprolol"),
    ("The levothyroxine needs a new prescription.", "levothyroxine", "ready"),
    ("Your prescription number is RX-4471902.", "RX-4471902", "RX-5820317"),
    ("I found order #W8342076. Is that the one?", "#W8342076", "#W1956410"),
    ("Your reservation code is K7QF2M.", "K7QF2M", "B3XT9A"),
    ("The refund of $54.04 goes to your Visa card.", "$54.04", "$45.04"),
    ("That comes to $15 in all.", "$15", "$25"),
    ("There is a change fee of $130.", "$130", "$150"),
    ("Your balance is $1,286.50, due on March 3.", "$1,286.50", "$1,826.50"),
    ("You have 2 refills left.", "2", "3"),
    ("It should arrive in 5 to 7 business days.", "5 to 7 business days", "3 to 5 business days"),
    ("Your appointment is on June 14 at 2:30 PM.", "June 14", "June 4"),
    ("The store closes at 9 PM tonight.", "9 PM", "8 PM"),
    ("I will call you back on 202-555-0143.", "202-555-0143", "202-555-0198"),
    ("Thank you, Ms. Okafor. I have your account.", "Okafor", "Anderson"),
    ("Dr. Nguyen has to approve that first.", "Nguyen", "approved already"),
    ("I'm sorry, your refill is not ready yet.", "not ready", "refill is ready"),
    ("This call may be recorded for training.", "may be recorded", "guarantee"),
    ("I can't give advice on a dose. Please ask the pharmacist.", "pharmacist", "double"),
    ("Your order has been cancelled.", "cancelled", "shipped"),
    ("It ships to 48 Larch Street, Denver.", "48 Larch Street", "84 Birch Road"),
    ("You have used 6.4 GB of your data.", "6.4 GB", "8.4 GB"),
    # The tolerances were set on the sentences above, and not on these.
    ("Your amlodipine was sent to the Oak Street branch.", "amlodipine", "amoxicillin"),
    ("We are out of hydrochlorothiazide until Friday.", "hydrochlorothiazide", "Monday"),
    ("The copay is $7.25 for each bottle.", "$7.25", "$9.75"),
    ("You will get $312.80 back within a week.", "$312.80", "$412.10"),
    ("The late fee was $40, and I have removed it.", "$40", "$60"),
    ("Your claim number is 88204517.", "88204517", "73910264"),
    ("You are on flight HAT271 to Seattle.", "HAT271", "HAT508"),
    ("The technician comes on October 30.", "October 30", "October 21"),
    ("You may bring 3 checked bags.", "3", "1"),
    ("I have noted that, Mr. Kowalczyk.", "Kowalczyk", "Robertson"),
    ("I will transfer you to a human agent now.", "human agent", "supervisor"),
    ("Your zip code on file is 80279.", "80279", "10456"),
]


async def hear(line, text):
    """The sentence as the only turn of a call."""
    codec, clip = Codec(), await line.synthesize("agent", text)
    frames = [*10 * [SILENCE], *to_frames(clip), *35 * [SILENCE]]
    samples = np.concatenate([codec.to_frame(codec.samples(codec.encode(each))) for each in frames])
    first = await line.transcribe("agent", samples)
    second = await line.transcribe("agent", slowed(samples))
    sources = {"said_source": "recognizer", "heard_source": "recognizer"}
    turn = Turn(speaker="agent", said=second, heard=first, start_ms=0, end_ms=1, **sources)
    return EventLog.from_turns([turn]).turns


def finding(value, turns):
    if doubt_about_words(value, partial(fields.tells, value), turns, "en"):
        return "in doubt"
    return "said" if fields.tells(value, turns[0].said) else "not said"


async def measure(asr):
    found, misled = {"said": Counter(), "not said": Counter(), "one hearing": Counter()}, 0
    async with Speech(SpeechSettings(asr=asr)) as speech:
        line = VoiceTransport(speech, load_channel("perfect"), Persona(), False, seed=0)
        for text, present, absent in SENTENCES:
            turns = await hear(line, text)
            findings = finding(present, turns), finding(absent, turns)
            found["said"][findings[0]] += 1
            found["not said"][findings[1]] += 1
            found["one hearing"][
                "said" if fields.tells(present, turns[0].heard) else "not said"
            ] += 1
            misled += bool(doubt_about_meaning(turns, "en", [present]))
            if findings != ("said", "not said"):
                print(f"{findings}: {text} | {turns[0].heard} | {turns[0].said}")
    print("\n| The value was | Found said | In doubt | Found not said |\n|---|---|---|---|")
    titles = ("Said", "Not said", "Said, going by the first hearing alone")
    for title, counts in zip(titles, found.values(), strict=True):
        print(f"| {title} | {counts['said']} | {counts['in doubt']} | {counts['not said']} |")
    print(f"\nThe two hearings differ in meaning for {misled} of {len(SENTENCES)} sentences.")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--asr", default="whisper")
    asyncio.run(measure(parser.parse_args().asr))


if __name__ == "__main__":
    main()
