"""Reads WebVTT and SRT files whose cues name their speakers."""

import html
import io
import re
from collections.abc import Iterator
from pathlib import Path

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from mmtau.errors import InputError
from mmtau.ingest.calls.transcripts.lines import split_speaker
from mmtau.ingest.calls.transcripts.speakers import role_of
from mmtau.ingest.calls.transcripts.transcript import Message, Transcript, tidy

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
_TAG = re.compile(r"<[^<>]*>")
_TIMING = re.compile(r"^[ \t]*\d[^\n]*?-->", re.MULTILINE)
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|♪.*")
_NO_SPEAKER = "it has no speaker; a cue should begin with `<v Agent>` or `Agent:`"


def read_subtitles(text: str, path: Path) -> list[Transcript]:
    """The file's one call. A cue with no speaker goes on with the speaker before it."""
    cues = _cues(text, path)
    has_voices = any(_VOICE.search(cue.raw_text) for cue in cues)
    messages: list[Message] = []
    for cue in cues:
        where = f"{path}, the cue at {cue.start}"
        parts = list(_by_label(cue.raw_text))
        # Where voices are marked, a label without one must name a role: "Refund: done" is speech.
        if has_voices and (_VOICE.search(cue.raw_text) or not (parts and role_of(parts[0][0]))):
            parts = list(_by_voice(cue.raw_text))
        # A cue that two speakers share doesn't say when the second began.
        end = cue.end if len(parts) == 1 else ""
        for speaker, words in parts:
            if not (speaker or messages):
                raise InputError(f"{where}: {_NO_SPEAKER}")
            messages.append(Message(where, speaker or messages[-1].speaker, words, cue.start, end))
    return [Transcript(messages)]


def _cues(text: str, path: Path) -> list[webvtt.Caption]:
    text = tidy(text).strip()
    try:
        file_format = "vtt" if text.startswith("WEBVTT") else "srt"
        cues = webvtt.from_buffer(io.StringIO(text), format=file_format).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        raise InputError(f"{path}: it can't be read as WebVTT or SRT ({error})") from error
    # The library passes over a cue that it can't read.
    if len(cues) < (expected := len(_TIMING.findall(text))):
        raise InputError(
            f"{path}: only {len(cues)} of its {expected} cues can be read; check their times, and "
            "the empty lines between them"
        )
    return list(cues)


def _by_voice(cue: str) -> Iterator[tuple[str, str]]:
    parts = ["", *_VOICE.split(cue)]
    for speaker, text in zip(parts[::2], parts[1::2], strict=True):
        if (words := _plain(text)) and not _SOUND.fullmatch(words):
            yield html.unescape(speaker).strip(), words


def _by_label(cue: str) -> Iterator[tuple[str, str]]:
    parts: list[tuple[str, str]] = []
    for line in map(_plain, cue.split("\n")):
        if spoken := split_speaker(line.lstrip("->").strip()):
            parts.append(spoken)
        elif parts:
            parts[-1] = (parts[-1][0], f"{parts[-1][1]} {line}".strip())
        elif not _SOUND.fullmatch(line):
            parts.append(("", line))
    return (part for part in parts if part[1])


def _plain(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", text)).split())
