"""Speaks many text lines, or transcribes many files, for `mmtau speak` and `mmtau transcribe`."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from mmtau.audio.effects.channel import Channel
from mmtau.audio.recognizer_setup import Recognizers
from mmtau.audio.recordings.recognition import Recognize, find_speech, recognize_speech
from mmtau.audio.recordings.stereo import read_blocks
from mmtau.audio.recordings.tracks import MonoError
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import decode, encode, read_audio
from mmtau.audio.speakers.dealing import deal
from mmtau.audio.speakers.habits import with_habits
from mmtau.audio.speakers.speaker import Speaker
from mmtau.audio.speech import Speech
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.text import read_text
from mmtau.seeds import derive_seed

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_MAX_IN_PROGRESS = 64


def speak_lines(
    source: Path,
    folder: Path,
    channel: Channel,
    settings: SpeechSettings,
    seed: int,
    on_line: Callable[[int, Path | None], None],
    speakers: Sequence[Speaker] = (),
    language: str = ENGLISH,
) -> None:
    """Writes each text line of `source` to a WAV file in `folder`, named by the line's number.

    `on_line` is called in order with each line's number and its file, or None if the line had
    nothing to speak. The lines are dealt among the `speakers`, if there are any.
    """
    numbered = enumerate(read_text(source).split("\n"), start=1)
    lines = {number: line for number, line in numbered if line.strip()}
    if not lines:
        raise InputError(f"{source}: the file is empty")
    width = max(3, len(str(max(lines))))
    with _explain_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)

    async def write(speech: Speech, number: int) -> tuple[int, Path | None]:
        text, line_seed, speaker = lines[number], derive_seed(seed, number), None
        if speakers:
            speaker = deal(speakers, seed, str(number - 1), trial=0)
            text = with_habits(text, speaker.habits, line_seed, language=language)
        sent = await speech.speak(
            text, channel, seed=line_seed, as_speaker=speaker, language=language
        )
        if sent.audio is None:
            return number, None
        file = folder / f"{number:0{width}}.wav"
        with _explain_write_errors(file):
            file.write_bytes(encode(decode(sent.audio), "WAV"))
        return number, file

    speech = Speech(settings, speakers=speakers, languages=[language], lazy=True)
    asyncio.run(_run_in_order(speech, write, lines, lambda written: on_line(*written)))


def transcribe_files(
    files: Sequence[Path],
    settings: SpeechSettings,
    on_text: Callable[[str], None],
    recognizers: Recognizers | None = None,
    language: str = ENGLISH,
) -> None:
    """Recognises the speech in each file, and calls `on_text` with the transcripts in order.

    If a file's two channels have different speech, each stretch is marked `[left]` or `[right]`.
    """
    # Check every file first, so that a bad one stops the command before anything is printed.
    channels = {file: _count_channels(file) for file in files}

    async def listen(speech: Speech, file: Path) -> str:
        async def recognize(audio: bytes) -> str:
            heard, _ = await speech.recognize(audio, languages=(language,))
            return heard

        if channels[file] == 2 and (text := await _transcribe_by_channel(file, recognize)):
            return text
        return await recognize(await asyncio.to_thread(lambda: encode(read_audio(file))))

    speech = Speech(settings, recognizers=recognizers, languages=[language], lazy=True)
    asyncio.run(_run_in_order(speech, listen, files, on_text))


def _count_channels(file: Path) -> int:
    """Reads the whole file, and so raises InputError if any of it is damaged."""
    return max(len(block.T) for block in read_blocks(file))


async def _transcribe_by_channel(file: Path, recognize: Recognize) -> str:
    """Both channels' words in the order of time, or "" unless each has speech of its own."""
    try:
        recording = await find_speech(file)
    except MonoError:
        return ""
    if not all(voice.segments for voice in recording.voices):
        return ""
    left, right = await recognize_speech(recording, recognize)
    spoken = [(segment.start_ms, "left", words) for segment, words in left.items() if words]
    spoken += [(segment.start_ms, "right", words) for segment, words in right.items() if words]
    stretches = []
    for side, run in groupby(sorted(spoken), key=lambda each: each[1]):
        stretches.append(f"[{side}] " + " ".join(words for _, _, words in run))
    return " ".join(stretches)


async def _run_in_order(
    speech: Speech,
    work: Callable[[Speech, ItemT], Awaitable[ResultT]],
    items: Iterable[ItemT],
    report: Callable[[ResultT], None],
) -> None:
    """Runs `work` on several items at once, and reports the results in the items' order."""
    running = deque[asyncio.Future[ResultT]]()
    async with speech:
        try:
            for item in items:
                running.append(asyncio.ensure_future(work(speech, item)))
                if len(running) == _MAX_IN_PROGRESS:
                    report(await running.popleft())
            while running:
                report(await running.popleft())
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)


@contextmanager
def _explain_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
