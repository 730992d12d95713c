"""Reads a file of transcripts, or one beside a mono recording, as calls."""

from collections import Counter, deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from mmtau.audio.recordings.stereo import MAX_HOURS, read_blocks
from mmtau.audio.sound import RATE
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.ingest.calls.call import Call, CallAudio
from mmtau.ingest.calls.language_check import callers_language, said_by
from mmtau.ingest.calls.sources import Source
from mmtau.ingest.calls.transcripts.chats import read_chats
from mmtau.ingest.calls.transcripts.lines import read_lines
from mmtau.ingest.calls.transcripts.speakers import caller_names, require_an_agent
from mmtau.ingest.calls.transcripts.subtitles import read_subtitles
from mmtau.ingest.calls.transcripts.tables import read_csv, read_workbook
from mmtau.ingest.calls.transcripts.transcript import (
    NoTranscriptError,
    Transcript,
    check_number_of_calls,
)
from mmtau.ingest.calls.transcripts.turns import turns_of
from mmtau.inputs.spreadsheet import MAX_ROWS, is_workbook
from mmtau.inputs.text import MEGABYTE, read_text
from mmtau.wording import printable

MAX_BYTES = 100 * MEGABYTE
MAX_MESSAGES = 5_000
MAX_CHARACTERS = 20_000

_LONGEST_ID = 100
_OVERRUN_MS = 2_000
"""A transcript's last turn may end this long after its recording does."""
_UNREAD = "messages were left out, since they have no key such as `content` or `text`"
_NO_TURNS = (
    "it has no turns with a speaker, such as `Agent: Hello` or "
    '{"role": "assistant", "content": "Hello"}'
)


def read_transcripts(
    source: Source, agents: Collection[str], language: str = ENGLISH
) -> list[Call]:
    """The calls in a file. `agents` are the speakers that the user has named as the agent.

    A call gets `language`, unless its caller's words show another, since one file may mix them.
    """
    transcripts = deque(_transcripts_in(source.path))
    _check_limits(source.path, transcripts)
    has_tools = any(each.tool_calls for call in transcripts for each in call.messages)
    file_name = str(PurePosixPath(source.name).with_suffix(""))
    calls, copies = [], Counter[str]()
    total, without_an_agent = len(transcripts), []
    for number in range(1, total + 1):
        # Taken out, so that a large file isn't in memory both as transcripts and as calls.
        transcript = transcripts.popleft()
        name = file_name if total == 1 else f"{file_name}-{number}"
        call = _as_call(transcript, name, agents, language, file_has_tools=has_tools)
        if all(turn.speaker == "caller" for turn in call.turns):
            without_an_agent.append(transcript)
        if not call.turns:
            continue
        last_ms = max(turn.end_ms or 0 for turn in call.turns)
        if call.is_timed and last_ms > MAX_HOURS * 3_600_000:
            raise InputError(f"{source.path}: a call is longer than the limit of {MAX_HOURS} hours")
        # Two short calls can have the same words. In one file and with no id, they are still two.
        digest = call.digest
        is_a_copy = copies[digest] and not call.key
        calls.append(replace(call, key=str(copies[digest])) if is_a_copy else call)
        copies[digest] += 1
    if not calls:
        raise NoTranscriptError(f"{source.path}: {_NO_TURNS}")
    if len(without_an_agent) == total:
        for transcript in without_an_agent:
            require_an_agent(transcript.messages)
    return calls


def _as_call(
    transcript: Transcript,
    name: str,
    agents: Collection[str],
    language: str,
    *,
    file_has_tools: bool,
) -> Call:
    """The call is given `name` only if the transcript has no id."""
    turns, warnings = turns_of(transcript.messages, agents, language)
    if (spoken := callers_language(said_by("caller", turns), language)) != language:
        turns, warnings = turns_of(transcript.messages, agents, spoken)
    if transcript.unread:
        warnings += (_UNREAD,)
    if len({turn.speaker for turn in turns}) == 1:
        warnings += (f"only the {turns[0].speaker} speaks in the transcript",)
    key = printable(transcript.id)[:_LONGEST_ID]
    return Call(
        name=key or name,
        key=key,
        turns=turns,
        language=spoken,
        tools_seen=file_has_tools and not transcript.lacks_tool_calls,
        caller_names=caller_names(transcript.messages, agents),
        warnings=warnings,
    )


def read_with_recording(source: Source, agents: Collection[str], language: str = ENGLISH) -> Call:
    """A mono recording's call, from the first of the transcripts beside it that can be read."""
    problems = []
    for path in source.transcripts:
        try:
            calls = read_transcripts(Source(path, source.name), agents, language)
        except InputError as error:
            problems.append(str(error))
            continue
        if len(calls) == 1:
            return _with_audio(calls[0], source.path, path)
        problems.append(f"{path} has {len(calls)} calls")
    raise InputError(f"{source.path}: it is mono, and its transcript can't be used: {problems[0]}")


def _with_audio(call: Call, audio: Path, transcript: Path) -> Call:
    length_ms = sum(len(block) for block in read_blocks(audio)) * 1000 // RATE
    if not call.is_timed:
        return replace(call, audio=CallAudio(audio, None))
    last_ms = max(turn.end_ms or 0 for turn in call.turns)
    if last_ms > length_ms + _OVERRUN_MS:
        raise InputError(
            f"{audio}: it lasts {length_ms / 1000:.0f} s, and {transcript.name} goes on to "
            f"{last_ms / 1000:.0f} s, so they aren't the same call"
        )
    return replace(call, audio=CallAudio(audio, None), duration_ms=max(length_ms, last_ms))


def _transcripts_in(path: Path) -> list[Transcript]:
    suffix = path.suffix.lower()
    if suffix == ".xlsx" or (suffix == ".csv" and is_workbook(path)):
        return read_workbook(path)
    text = read_text(path, MAX_BYTES, expected="a transcript")
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    if suffix != ".json" and text.count("\n") > MAX_ROWS:
        raise InputError(f"{path}: the limit is {MAX_ROWS:,} lines")
    if suffix in (".json", ".jsonl", ".ndjson"):
        return read_chats(text, path)
    if suffix in (".vtt", ".srt") or text.startswith("WEBVTT"):
        return read_subtitles(text, path)
    if suffix in (".csv", ".tsv"):
        return read_csv(text, path)
    return read_lines(text, str(path))


def _check_limits(path: Path, transcripts: Sequence[Transcript]) -> None:
    check_number_of_calls(len(transcripts), path)
    for transcript in transcripts:
        if len(transcript.messages) > MAX_MESSAGES:
            raise InputError(
                f"{path}: the limit is {MAX_MESSAGES:,} messages in a call; if these are several "
                "calls, give each an id"
            )
        for message in transcript.messages:
            is_a_prompt = message.speaker in ("system", "developer")
            if len(message.text) > MAX_CHARACTERS and not is_a_prompt:
                limit = f"{MAX_CHARACTERS:,} characters in a message"
                raise InputError(f"{message.where}: the limit is {limit}")
