"""Measures word errors and fields heard by language, channel and Whisper size.

python benchmarks/languages.py [fields] [short] [--language es] [--size base]

fields   sentences with one field each, on `clean` and `phone`
short    short replies on `phone`, with the recogniser told the language or left to detect it

Each locale's utterances.yaml has the texts. Audio and transcripts are kept in mmtau's cache folder,
so a second run only scores them again. Delete `benchmarks/languages` there after a change to the
engines. docs/locales.md explains the method. Each miss is printed to standard error.
"""

import argparse
import asyncio
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import diskcache
from pydantic import BaseModel, Field

from mmtau import fields
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.languages import Languages, speech_locale
from mmtau.audio.recognizer_setup import RecognizerSetup
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import decode
from mmtau.audio.speech import Speech
from mmtau.inputs.paths import cache_folder
from mmtau.seeds import derive_seed, fingerprint
from mmtau.stats.intervals import Clusters, mean_interval, rate_interval

SIZES = ("tiny", "base", "small")
CHANNELS = ("clean", "phone")


class Sentence(BaseModel):
    text: str
    kind: str
    value: str


class Utterances(BaseModel):
    with_fields: list[Sentence] = Field(min_length=40)
    short_replies: list[str]


@dataclass(frozen=True)
class Line:
    """Speaks and hears one language, and keeps the results."""

    speech: Speech
    kept: diskcache.Cache
    language: str

    @property
    def utterances(self) -> Utterances:
        return fields.locale_named(self.language).settings("utterances.yaml", Utterances)

    async def hear(self, text: str, number: int, channel: str, size: str, told: Languages) -> str:
        """Has the locale's two voices take turns, and returns the transcript."""
        locale = speech_locale(self.language)
        voice = locale.voices["kokoro"]["agent" if number % 2 else "caller"]
        spoken = fields.spoken_form(text, language=self.language)
        phonemes = locale.kokoro_phonemizers, locale.kokoro_phonemes, *locale.english_names(spoken)
        answers = locale.kokoro_answers
        if answers and answers.split(spoken):
            phonemes += (answers.model_dump_json(),)
        audio_key = fingerprint(spoken, voice, *phonemes)
        if audio_key not in self.kept:
            sent = await self.speech.speak(text, None, seed=0, voice=voice, language=self.language)
            self.kept[audio_key] = sent.audio
        key = fingerprint(audio_key, number, channel, size, told)
        if key not in self.kept:
            audio, seed = self.kept[audio_key], derive_seed(0, number)
            audio = await self.speech.pass_through(
                audio, len(decode(audio)), load_channel(channel), seed
            )
            name = size if told else f"{size}+detect"
            self.kept[key], _ = await self.speech.recognize(
                audio, name, said=text, languages=told or (self.language,)
            )
        return self.kept[key]


async def field_cells(line: Line, size: str, channel: str) -> list[str]:
    """Word errors and fields heard, with 95% intervals."""
    language, errors, found = line.language, [], []
    for number, said in enumerate(line.utterances.with_fields):
        heard = await line.hear(said.text, number, channel, size, (language,))
        wrong, words = fields.word_errors(said.text, heard, language=language)
        is_heard = fields.mentions(said.kind, said.value, heard, language=language)
        errors.append((wrong, words, words))
        found.append((number, is_heard, 1))
        if wrong or not is_heard:
            outcome = f"{wrong} wrong, {'heard' if is_heard else 'LOST'}"
            print(f"{size}, {channel}, {outcome}: {said.text} -> {heard}", file=sys.stderr)
    rate, share = mean_interval(Clusters.of(errors), seed=0), rate_interval(Clusters.pooled(found))
    hits = sum(is_heard for _, is_heard, _ in found)
    return [
        f"{rate.value:.0%} ({100 * rate.low:.0f}–{rate.high:.0%})",
        f"{hits} of {len(found)} ({100 * share.low:.0f}–{share.high:.0%})",
    ]


async def short_cell(line: Line, size: str, told: Languages) -> str:
    """How many short replies come back without a word error."""
    replies, right = line.utterances.short_replies, 0
    for number, reply in enumerate(replies):
        heard = await line.hear(reply, number, "phone", size, told)
        wrong, _ = fields.word_errors(reply, heard, language=line.language)
        right += not wrong
        if wrong:
            print(f"{size}, told {'/'.join(told) or 'none'}: {reply} -> {heard}", file=sys.stderr)
    return f"{right} of {len(replies)}"


async def fields_table(lines: Sequence[Line], sizes: Sequence[str]) -> None:
    titles = [f"{what}, `{name}`" for name in CHANNELS for what in ("Word errors", "Fields heard")]
    print_header(titles)
    for line in lines:
        for size in sizes:
            cells = [cell for name in CHANNELS for cell in await field_cells(line, size, name)]
            print_row(fields.locale_named(line.language).name, size, *cells)


async def short_table(lines: Sequence[Line], sizes: Sequence[str]) -> None:
    print_header(["Told the language", "Left to detect it"])
    for line in lines:
        for size in sizes:
            cells = [await short_cell(line, size, told) for told in [(line.language,), ()]]
            print_row(fields.locale_named(line.language).name, size, *cells)


def print_header(titles: Sequence[str]) -> None:
    print()
    print_row("Language", "Whisper", *titles)
    print("|---" * (2 + len(titles)) + "|")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


TABLES = {"fields": fields_table, "short": short_table}


async def measure(tables: Sequence[str], languages: Sequence[str], sizes: Sequence[str]) -> None:
    names = [f"{size}{suffix}" for size in sizes for suffix in ("", "+detect")]
    recognizers = {name: RecognizerSetup.named(f"whisper:{name}") for name in names}
    # One synthesiser speaks every language, so that the rows don't differ in that too.
    settings = SpeechSettings(tts="kokoro", device="cpu", workers=1, cache=False)
    with diskcache.Cache(cache_folder() / "benchmarks" / "languages") as kept:
        async with Speech(settings, recognizers=recognizers, lazy=True) as speech:
            for table in tables:
                await TABLES[table]([Line(speech, kept, each) for each in languages], sizes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", help="fields, short; by default both")
    parser.add_argument("--language", action="append", choices=fields.languages())
    parser.add_argument("--size", action="append", help=f"by default {', '.join(SIZES)}")
    given = parser.parse_args()
    languages = given.language or fields.languages()
    asyncio.run(measure(given.tables or list(TABLES), languages, given.size or SIZES))
