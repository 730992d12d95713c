"""Finds the calls in JSON or JSON lines, however the export wraps their messages."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mmtau.errors import InputError
from mmtau.ingest.calls.transcripts import entries as keys
from mmtau.ingest.calls.transcripts.entries import Entry
from mmtau.ingest.calls.transcripts.lines import has_several_lines, read_lines
from mmtau.ingest.calls.transcripts.messages import read_call, split_into_calls
from mmtau.ingest.calls.transcripts.tool_calls import is_request
from mmtau.ingest.calls.transcripts.transcript import Transcript, check_number_of_calls
from mmtau.inputs.text import parse_json

MAX_DEPTH = 40

# An export may have a call's messages in several forms. The fullest come first.
_MESSAGES = (
    "transcriptwithtoolcalls", "transcriptobject", "messages", "turns", "utterances", "segments",
    "transcript", "conversation", "dialogue", "history", "contents",
)  # fmt: skip


def read_chats(text: str, path: Path) -> list[Transcript]:
    """The calls in the text of a JSON or JSON lines file."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and _is_whole(lines[0][1]):
        items = [(f"{path}, line {n}", parse_json(line, path, n)) for n, line in lines]
    else:
        items = [(str(path), parse_json(text, path))]
    for where, item in items:
        _check_depth(item, where)
    return list(_calls_among(items, call_id=""))


def _calls_among(items: Sequence[tuple[str, Any]], call_id: str) -> Iterator[Transcript]:
    """The calls in a list, whose items are either all messages, or calls and their wrappers."""
    entries = [Entry(where, item) for where, item in items if isinstance(item, dict)]
    if calls := [entry for entry in entries if isinstance(entry.get(*_MESSAGES), list)]:
        check_number_of_calls(len(calls), calls[-1].where)
    if not any(map(_is_message, entries)):
        for where, item in items:
            yield from _calls_in(item, where)
    elif len(entries) < len(items):
        where = next(where for where, item in items if not isinstance(item, dict))
        raise InputError(f"{where}: it stands among messages, and isn't one")
    elif call_id and len({entry.call_id for entry in entries} - {""}) < 2:
        yield read_call(entries, call_id)
    else:
        yield from split_into_calls(entries)


def _calls_in(value: Any, where: str, call_id: str = "") -> Iterator[Transcript]:
    if isinstance(value, list):
        items = [(f"{where}, item {number}", item) for number, item in enumerate(value, 1)]
        yield from _calls_among(items, call_id)
    elif isinstance(value, dict):
        yield from _calls_in_object(value, where, call_id)


def _calls_in_object(value: dict[str, Any], where: str, call_id: str) -> Iterator[Transcript]:
    entry = Entry(where, value)
    call_id = entry.call_id or entry.text(*keys.FILE, "id", "uuid") or call_id
    for key in _MESSAGES:
        if calls := list(_calls_in(entry.get(key), where, call_id)):
            yield from calls
            return
    by_key = {key: list(_calls_in(item, where, call_id)) for key, item in value.items()}
    holders = [key for key, calls in by_key.items() if calls]
    for key in holders:
        for call in by_key[key]:
            # With several, the keys are the calls' ids.
            yield replace(call, id=call.id or key) if len(holders) > 1 else _opened(call, entry)
    if not holders and (lines := entry.text(*_MESSAGES)):
        for call in read_lines(lines, where):
            yield replace(call, id=call_id)


def _opened(call: Transcript, wrapper: Entry) -> Transcript:
    """Intercom keeps a conversation's first message apart from the others, under `source`."""
    source = wrapper.get("source")
    if not (isinstance(source, dict) and _is_message(first := Entry(wrapper.where, source))):
        return call
    return replace(call, messages=read_call([first], call.id).messages + call.messages)


def _is_message(entry: Entry) -> bool:
    if is_request(entry):
        return True
    # A whole call may have a `type` or a `from`, and a `transcript`.
    holds_messages = any(isinstance(entry.get(key), list) for key in _MESSAGES)
    has_turns_as_text = has_several_lines(entry.text(*_MESSAGES))
    has_content = entry.get(*keys.TEXT, "toolcalls", "functioncall") is not None
    has_speaker = entry.get(*keys.SPEAKER_OR_ORIGIN) is not None
    return has_speaker and has_content and not (holds_messages or has_turns_as_text)


def _is_whole(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict | list)
    except (ValueError, RecursionError):
        return False


def _check_depth(value: Any, where: str, levels_left: int = MAX_DEPTH) -> None:
    if not isinstance(value, dict | list):
        return
    if not levels_left:
        raise InputError(f"{where}: the JSON is nested more than {MAX_DEPTH} deep")
    for item in value.values() if isinstance(value, dict) else value:
        _check_depth(item, where, levels_left - 1)
