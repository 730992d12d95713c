"""Measures how many spoken values `mmtau import --redact` removes, by kind.

python benchmarks/redaction.py [--values 15] [--seed 1] [--channel phone] [--show]

Invented values are said by the `mixed` speakers, sent through the channel and recognised by
Whisper. Each transcript is redacted twice: after the agent's request for the value, and alone.
docs/redaction.md explains the columns. `--show` prints each transcript that wasn't cleared.
"""

import argparse
import asyncio
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from faker import Faker

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.speakers.speaker import load_speakers
from mmtau.audio.speech import Speech
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS
from mmtau.fields.text.tokenizer import tokens_without_edges
from mmtau.ingest.calls.call import Call, CallAudio
from mmtau.ingest.calls.redacting.redactor import redact_call
from mmtau.records import Party, Turn

VALUES: dict[str, Callable[[Faker], str]] = {
    "card number": lambda fake: ", ".join(
        " ".join(group) for group in re.findall("....", fake.credit_card_number("visa16"))
    ),
    "phone number": lambda fake: fake.numerify("%##-%##-####"),
    "social security number": lambda fake: ", ".join(map(" ".join, fake.ssn().split("-"))),
    "PIN": lambda fake: fake.numerify("# # # #"),
    "booking code": lambda fake: fake.bothify("?#??#?").upper(),
    "email address": lambda fake: fake.free_email(),
    "date of birth": lambda fake: (
        f"{fake.month_name()} {fake.random_int(1, 28)}, " + fake.numerify("19%#")
    ),
    "address": lambda fake: f"{fake.numerify('%##')} {fake.street_name()}, {fake.city()}",
    "name": lambda fake: f"{fake.first_name()} {fake.last_name()}",
}
SENTENCES = ("{value}.", "Sure, it's {value}.", "My {label} is {value}, and I need some help.")
COLUMNS = ("Asked: silenced", "Asked: cleared", "Unasked: silenced", "Unasked: cleared")
_ANSWER_MS = (5_000, 15_000)


@dataclass(frozen=True)
class Line:
    """A value in a sentence, and what the recogniser made of it."""

    label: str
    other_words: str
    """The sentence without the value."""
    heard: str


async def spoken_lines(count: int, seed: int, channel_name: str) -> list[Line]:
    """Says `count` values of each kind."""
    fake, channel, speakers = Faker("en_US"), load_channel(channel_name), load_speakers("mixed")
    fake.seed_instance(seed)
    lines: list[Line] = []
    async with Speech(SpeechSettings(workers=1), speakers=speakers, channels=[channel]) as speech:
        for label, invent in VALUES.items():
            for number in range(count):
                sentence = SENTENCES[number % len(SENTENCES)]
                text = sentence.format(label=label, value=invent(fake))
                speaker = fake.random_element(speakers)
                sent = await speech.transmit(text, channel, seed=len(lines), as_speaker=speaker)
                lines.append(Line(label, sentence.format(label=label, value=""), sent.heard))
    return lines


def redacted(line: Line, question: str) -> tuple[str, bool]:
    """The caller's words as they are stored, and whether all of their audio is silenced."""
    start, end = _ANSWER_MS
    turns = (
        _turn("agent", question, 0, start - 1_000),
        _turn("caller", line.heard, start, end),
        _turn("agent", "Thank you.", end + 1_000, end + 2_000),
    )
    call = redact_call(Call(name="", turns=turns, audio=CallAudio(Path(), "right")))
    assert call.audio
    is_silenced = any(first <= start and end <= last for first, last in call.audio.silenced)
    return call.turns[1].said, is_silenced


def is_cleared(line: Line, stored: str) -> bool:
    """Whether nothing is left but placeholders, the sentence's own words, and words like "and"."""
    allowed = {token.text for token in tokens_without_edges(line.other_words)} | FUNCTION_WORDS
    left = tokens_without_edges(re.sub(r"\[[^]]*\]", " ", stored))
    return all(token.text in allowed for token in left)


def _turn(speaker: Party, said: str, start_ms: int, end_ms: int) -> Turn:
    return Turn(speaker=speaker, said=said, heard=said, start_ms=start_ms, end_ms=end_ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--values", type=int, default=15, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--channel", default="phone")
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()

    counts = Counter[tuple[str, str]]()
    for line in asyncio.run(spoken_lines(arguments.values, arguments.seed, arguments.channel)):
        questions = {"Asked": f"What is your {line.label}?", "Unasked": "How can I help?"}
        for case, question in questions.items():
            stored, is_silenced = redacted(line, question)
            for row in (line.label, "all"):
                counts[row, f"{case}: silenced"] += is_silenced
                counts[row, f"{case}: cleared"] += is_cleared(line, stored)
            if arguments.show and not is_cleared(line, stored):
                print(f"{case} {line.label}: {line.heard} -> {stored}", file=sys.stderr)

    print(f"| Kind | Values | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 2)}|")
    for row in (*VALUES, "all"):
        total = arguments.values * (len(VALUES) if row == "all" else 1)
        print(f"| {row} | {total} | {' | '.join(str(counts[row, each]) for each in COLUMNS)} |")


if __name__ == "__main__":
    main()
