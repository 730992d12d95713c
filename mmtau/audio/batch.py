"""Many lines or files through one half of the voice chain, in parallel and reported in order."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from mmtau.audio.effects.channel import Channel
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import decode, encode, read_audio
from mmtau.audio.speech import Speech
from mmtau.errors import InputError
from mmtau.inputs.text import read_text
from mmtau.seeds import derive_seed

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_AT_ONCE = 64


def speak_lines(
    source: Path,
    folder: Path,
    channel: Channel,
    settings: SpeechSettings,
    seed: int,
    on_line: Callable[[int, Path | None], None],
) -> None:
    """`on_line` gets each line's number and its file, or None if it had nothing to speak."""
    numbered = enumerate(read_text(source).split("\n"), start=1)
    lines = {number: line for number, line in numbered if line.strip()}
    if not lines:
        raise InputError(f"{source}: the file is empty")
    width = max(3, len(str(max(lines))))
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)

    async def write(speech: Speech, number: int) -> tuple[int, Path | None]:
        sent = await speech.speak(lines[number], channel, seed=derive_seed(seed, number))
        if sent.audio is None:
            return number, None
        file = folder / f"{number:0{width}}.wav"
        with _writing(file):
            file.write_bytes(encode(decode(sent.audio), "WAV"))
        return number, file

    asyncio.run(_in_order(settings, write, lines, lambda written: on_line(*written)))


def transcribe_files(
    files: Sequence[Path], settings: SpeechSettings, on_text: Callable[[str], None]
) -> None:
    # A bad file is named before any work is done, so the output is whole or absent.
    for file in files:
        read_audio(file)

    async def listen(speech: Speech, file: Path) -> str:
        heard, _ = await speech.recognize(await asyncio.to_thread(lambda: encode(read_audio(file))))
        return heard

    asyncio.run(_in_order(settings, listen, files, on_text))


async def _in_order(
    settings: SpeechSettings,
    work: Callable[[Speech, ItemT], Awaitable[ResultT]],
    items: Iterable[ItemT],
    report: Callable[[ResultT], None],
) -> None:
    running = deque[asyncio.Future[ResultT]]()
    async with Speech(settings, lazy=True) as speech:
        try:
            for item in items:
                running.append(asyncio.ensure_future(work(speech, item)))
                if len(running) == _AT_ONCE:
                    report(await running.popleft())
            while running:
                report(await running.popleft())
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
