"""Measures word errors and fields heard, by speaker set and channel, beside real people's digits.

python benchmarks/speakers.py digits turns --data DIR

digits   the strings in DIR/speech/people/SPEAKER-DIGITS.flac, said by those people and by each set
turns    callers' turns from the hard tasks, said by each set

docs/speakers.md explains the method. Every transcript is printed to standard error.
"""

import argparse
import asyncio
import os
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mmtau import fields
from mmtau.audio.effects.channel import Channel, load_channel
from mmtau.audio.sentences import join_sentences
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import encode, read_audio
from mmtau.audio.speakers.dealing import deal
from mmtau.audio.speakers.speaker import Speaker, load_speakers
from mmtau.audio.speech import Speech
from mmtau.audio.workers.jobs import encode_at_speech_level
from mmtau.call.participants.reference import reference_agent, scripted_caller
from mmtau.call.spec import ConversationSpec
from mmtau.call.strict_loop import converse
from mmtau.call.voice_transport import VoiceTransport
from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import Task
from mmtau.judges.case import Case
from mmtau.judges.checks import values_told
from mmtau.personas.persona import load_persona
from mmtau.records import Condition, Conversation, EventLog, FieldValue, Turn
from mmtau.seeds import derive_seed
from mmtau.stats.intervals import Clusters, mean_interval, rate_difference, rate_interval
from mmtau.stats.significance import sign_flip_p

DOMAINS = ("retail", "airline", "telecom")
SETS = ("studio", "mixed", "accented")
PEOPLE = "people"
CHANNELS = {
    "clean": load_channel("clean"),
    "phone": load_channel("phone"),
    "phone, 10 dB": load_channel("phone", 10),
}
KIND_BY_LENGTH = {5: "zip", 10: "phone"}


@dataclass(frozen=True)
class Line:
    """Something to say, and the fields in it."""

    text: str
    values: list[FieldValue]
    recording: Path | None = None
    """A real person saying it."""


@dataclass(frozen=True)
class Score:
    """How well one line was heard on one channel."""

    word_errors: int
    words: int
    fields_heard: int
    fields: int


Scores = dict[str, list[Score]]
"""For each channel, the score of each line."""


def digit_strings(data: Path) -> list[Line]:
    """The strings that real people recorded. Five digits are a zip code, and ten a phone number."""
    files = sorted((data / "speech" / "people").glob("*.flac"))
    if not files:
        sys.exit(f"There are no recordings in {data}/speech/people.")
    lines = []
    for file in files:
        digits = file.stem.rpartition("-")[2]
        value = FieldValue(kind=KIND_BY_LENGTH[len(digits)], value=digits)
        lines.append(Line(f"{digits}.", [value], file))
    return lines


async def hard_turns(tasks_a_domain: int, seed: int) -> list[Line]:
    """From each hard task, the caller's turn whose kind of field is the rarest so far."""
    lines, taken = [], Counter()

    def times_taken(line: Line) -> int:
        return min(taken[field.kind] for field in line.values)

    for domain in DOMAINS:
        suite = generate_suite(find_domain(domain), seed, tasks_a_domain, hard=True)
        for task in suite.tasks:
            line = min(await turns_with_fields(suite, task, seed), key=times_taken)
            taken.update(field.kind for field in line.values)
            lines.append(line)
    return lines


async def turns_with_fields(suite: Suite, task: Task, seed: int) -> list[Line]:
    """Has the reference pair do the task in text. Returns the caller's turns that have a field."""
    policy = suite.policy.markdown()
    spec = ConversationSpec(
        suite=suite,
        task=task,
        policy=policy,
        agent=reference_agent,
        caller=scripted_caller,
        seed=derive_seed(seed, task.id),
    )
    transcript = await converse(spec)
    conversation = Conversation(
        id=task.id,
        task_id=task.id,
        trial=0,
        condition=Condition(domain=suite.domain.name, modality="text"),
        events=EventLog.from_turns(transcript.turns),
        ending=transcript.ending,
    )
    case = Case(conversation, task, policy)
    lines = []
    for turn in transcript.turns:
        if turn.speaker == "caller" and (values := values_told(case, turn.said)):
            lines.append(Line(turn.said, values))
    return lines


async def hear_person(speech: Speech, line: Line, channel: Channel, seed: int) -> Turn:
    """Sends a recording through the channel, with a synthetic turn's level and silent ends."""
    samples = join_sentences([encode_at_speech_level(read_audio(line.recording))])
    audio = await speech.pass_through(encode(samples), len(samples), channel, seed)
    heard, _ = await speech.recognize(audio, said=line.text)
    return Turn(speaker="caller", said=line.text, heard=heard)


async def hear_speaker(
    speech: Speech, line: Line, channel: Channel, seed: int, speaker: Speaker | None
) -> Turn:
    """Delivers the line as a run delivers a caller's turn."""
    persona = load_persona("none")
    transport = VoiceTransport(speech, channel, persona, two_way=False, seed=seed, speaker=speaker)
    return await transport(Turn(speaker="caller", said=line.text, heard=line.text), 0)


async def measure(lines: list[Line], who: str, seed: int) -> Scores:
    """Has the people, or a set of speakers, say every line on every channel."""
    speakers = () if who == PEOPLE else load_speakers(who)
    scores: Scores = {name: [] for name in CHANNELS}
    async with Speech(SpeechSettings(workers=1), speakers=speakers, lazy=True) as speech:
        for number, line in enumerate(lines):
            speaker = deal(speakers, seed, str(number), trial=0) if speakers else None
            # The seed leaves out the channel, so a line has the same habits on each.
            line_seed = derive_seed(seed, number)
            for name, channel in CHANNELS.items():
                if who == PEOPLE:
                    turn = await hear_person(speech, line, channel, line_seed)
                else:
                    turn = await hear_speaker(speech, line, channel, line_seed, speaker)
                score = score_of(line, turn)
                scores[name].append(score)
                label = f"{speaker.name if speaker else who}, {name}"
                outcome = "heard" if score.fields_heard == score.fields else "LOST"
                print(f"{outcome} ({label}): {turn.voiced} -> {turn.heard}", file=sys.stderr)
    return scores


def score_of(line: Line, turn: Turn) -> Score:
    """Counts word errors and fields heard, as a run's checks do."""
    errors, words = fields.word_errors(turn.voiced, turn.heard)
    heard = sum(fields.mentions(field.kind, field.value, turn.heard) for field in line.values)
    return Score(errors, words, heard, len(line.values))


def fields_by_line(*channels: list[Score]) -> Clusters:
    """Each line's fields heard and fields said, added up over the channels."""
    counts = []
    for scores in channels:
        for line, score in enumerate(scores):
            counts.append((line, score.fields_heard, score.fields))
    return Clusters.pooled(counts)


def cells(scores: list[Score]) -> str:
    """The table's two cells for one channel: word errors and fields heard, with 95% intervals."""
    by_line = Clusters.of((score.word_errors, score.words, score.words) for score in scores)
    # The word error rate isn't a share: added words can take it past 100%.
    errors = mean_interval(by_line, seed=0)
    counts = fields_by_line(scores)
    heard = rate_interval(counts)
    return (
        f"{errors.value:.0%} ({100 * errors.low:.0f}–{errors.high:.0%}) | "
        f"{counts.hits.sum():.0f} of {counts.totals.sum():.0f} "
        f"({100 * heard.low:.0f}–{heard.high:.0%})"
    )


def compare_with_people(who: str, theirs: Scores, people: Scores) -> None:
    """Prints how much more often a set's strings are heard than people's, paired by string."""
    choices = {name: [name] for name in CHANNELS} | {"all channels": list(CHANNELS)}
    for title, channels in choices.items():
        real = fields_by_line(*(people[name] for name in channels))
        synthetic = fields_by_line(*(theirs[name] for name in channels))
        gap, by_string = rate_difference(real, synthetic), synthetic.hits - real.hits
        print(
            f"{who} minus people, {title}: {100 * gap.value:+.0f} points "
            f"({100 * gap.low:+.0f} to {100 * gap.high:+.0f}), "
            f"better on {np.sum(by_string > 0)} strings and worse on {np.sum(by_string < 0)}, "
            f"p = {sign_flip_p(by_string):.2g}"
        )


async def main(options: argparse.Namespace) -> None:
    results: dict[tuple[str, str], Scores] = {}
    if "digits" in options.parts:
        lines = digit_strings(options.data)[: options.limit]
        for who in (PEOPLE, *options.sets):
            results["Digits", who] = await measure(lines, who, options.seed)
    if "turns" in options.parts:
        lines = (await hard_turns(options.tasks, options.seed))[: options.limit]
        for who in options.sets:
            results["Turns", who] = await measure(lines, who, options.seed)

    headings = " | ".join(f"{name}: word errors | Fields heard" for name in CHANNELS)
    print(f"| Speech | Speakers | {headings} |")
    print("|---" * (2 + 2 * len(CHANNELS)) + "|")
    for (what, who), scores in results.items():
        print(f"| {what} | {who} | {' | '.join(map(cells, scores.values()))} |")
    if "digits" in options.parts:
        for who in options.sets:
            print()
            compare_with_people(who, results["Digits", who], results["Digits", PEOPLE])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="+", choices=["digits", "turns"])
    parser.add_argument("--data", type=Path, default=os.environ.get("MMTAU_TEST_DATA"))
    parser.add_argument("--sets", nargs="+", default=SETS, help="built-in sets, or speakers files")
    parser.add_argument("--tasks", type=int, default=8, help="how many hard tasks in each domain")
    parser.add_argument("--limit", type=int, help="take only the first lines of each part")
    parser.add_argument("--seed", type=int, default=0, help="decides tasks, deal, habits and noise")
    options = parser.parse_args()
    if "digits" in options.parts and not options.data:
        parser.error("digits needs --data")
    return options


if __name__ == "__main__":
    asyncio.run(main(parse_arguments()))
