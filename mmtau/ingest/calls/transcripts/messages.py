"""Turns entries into messages, and a list of entries into one transcript for each call."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from mmtau.errors import InputError
from mmtau.ingest.calls.transcripts import entries as keys
from mmtau.ingest.calls.transcripts.entries import Entry, key_of
from mmtau.ingest.calls.transcripts.speakers import role_of
from mmtau.ingest.calls.transcripts.times import milliseconds
from mmtau.ingest.calls.transcripts.tool_calls import ToolLog, is_request, is_result
from mmtau.ingest.calls.transcripts.transcript import (
    Message,
    Transcript,
    check_number_of_calls,
    tidy,
)
from mmtau.inputs.text import parse_json

_NOT_SAID = {"thinking", "redactedthinking", "reasoning", "note", "internalnote", "privatenote"}
_PRIVATE = {"private": "true", "internal": "true", "thought": "true", "public": "false"}
_HALF_A_DAY_MS = 12 * 3_600_000


def split_into_calls(entries: Sequence[Entry]) -> list[Transcript]:
    """Groups entries by their call's id. An entry without one belongs to the call before it."""
    id_keys = _other_keys_of_the_call(entries)
    by_call: dict[str, list[Entry]] = defaultdict(list)
    call_id = ""
    for entry in entries:
        # The `call_id` of a tool call is its own.
        if not (is_request(entry) or is_result(entry)) or entry.text("callid") in by_call:
            call_id = entry.call_id or entry.text(*id_keys) or call_id
        by_call[call_id].append(entry)
        check_number_of_calls(len(by_call), entry.where)
    if "" in by_call:
        _require_one_call(by_call[""])
    return [read_call(its_entries, call_id) for call_id, its_entries in by_call.items()]


def _other_keys_of_the_call(entries: Sequence[Entry]) -> tuple[str, ...]:
    """`file` or `id`, if it is the call's. They can also be an attachment's, or a speaker's."""
    if entries and entries[0].text(*keys.FILE):
        return keys.FILE
    ids = {entry.text("id") for entry in entries}
    speakers_by_id = {(entry.text("id"), _speaker(entry)) for entry in entries}
    return ("id",) if all(ids) and len(ids) < len(speakers_by_id) else ()


def read_call(entries: Sequence[Entry], call_id: str) -> Transcript:
    """The transcript of entries that are all of one call."""
    tools = ToolLog()
    messages, unread = [], 0
    for entry in _in_order(entries):
        if is_request(entry):
            messages.append(Message(entry.where, "", ""))
            tools.add_request(entry, messages[-1].tool_calls)
        elif is_result(entry):
            tools.add_result(entry)
        elif _was_said(entry):
            messages.append(_message(entry, tools))
            unread += _hides_its_words(entry, messages[-1])
    with_content = [each for each in messages if each.text or each.tool_calls]
    return Transcript(with_content, call_id, lacks_tool_calls=tools.has_gaps, unread=unread)


def _was_said(entry: Entry) -> bool:
    """The caller never gets a model's thoughts, or the notes that staff leave for each other."""
    kinds = map(key_of, entry.texts(("type", "parttype", "messagetype")))
    is_private = any(str(entry.get(key)).lower() == value for key, value in _PRIVATE.items())
    return _NOT_SAID.isdisjoint(kinds) and not is_private


def _hides_its_words(entry: Entry, message: Message) -> bool:
    """Whether a party's message lacks every key under which words are looked for."""
    if message.text or message.tool_calls or role_of(message.speaker) not in ("agent", "caller"):
        return False
    return entry.values.keys().isdisjoint((*keys.TEXT, "toolresults"))


def _message(entry: Entry, tools: ToolLog) -> Message:
    message = Message(entry.where, _speaker(entry), "", duration=entry.time("duration"))
    message.end = entry.time(*keys.END)
    message.start = entry.time(*keys.START)
    if message.end or message.duration:
        message.start = message.start or entry.time(*keys.MOMENT)
    elif not message.start and (words := list(_nested(entry, "words"))):
        message.start, message.end = words[0].time(*keys.START), words[-1].time(*keys.END)

    texts = _texts(entry.get(*keys.TEXT), message, tools)
    message.text = "\n".join(filter(None, texts))
    for request in _nested(entry, "toolcalls", "functioncall"):
        tools.add_request(request, message.tool_calls)
    for result in _nested(entry, "toolresults"):
        tools.add_result(result)
    if message.text and not message.speaker:
        raise InputError(f"{entry.where}: it has no speaker")
    return message


def _speaker(entry: Entry) -> str:
    """Of several names, such as a person's and a role's, the first that shows a role."""
    names = entry.texts(keys.SPEAKER)
    for key in keys.SPEAKER:
        if isinstance(person := entry.get(key), dict):
            names = Entry(entry.where, person).texts(("role", "type", "name")) + names
    if not entry.get(*keys.PERSON):
        names += entry.texts(keys.ORIGIN)
    return next((name for name in names if role_of(name)), names[0] if names else "")


def _texts(content: Any, message: Message, tools: ToolLog) -> Iterator[str]:
    """The words in a message's content. Tool calls and results among its blocks are recorded."""
    if isinstance(content, list):
        for block in content:
            yield from _texts(block, message, tools)
    elif isinstance(content, dict):
        block = Entry(message.where, content)
        if is_request(block):
            tools.add_request(block, message.tool_calls)
        elif is_result(block):
            tools.add_result(block)
        elif _was_said(block):
            for request in _nested(block, "functioncall"):
                tools.add_request(request, message.tool_calls)
            for result in _nested(block, "functionresponse"):
                tools.add_result(result)
            yield from _texts(block.get(*keys.TEXT, "refusal"), message, tools)
    elif content is not None:
        yield tidy(str(content)).strip()


def _nested(entry: Entry, *names: str) -> Iterator[Entry]:
    """The objects under a key. A table's cell has them as JSON."""
    value = entry.get(*names) or []
    if isinstance(value, str) and names != ("words",):
        value = parse_json(value, f"{entry.where}, its tool calls")
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            yield Entry(entry.where, item)


def _in_order(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Sorts by turn number, or else by time, since some exports put the newest message first."""
    numbers = [entry.text(*keys.POSITION) for entry in entries]
    times = [entry.time(*keys.START, *keys.MOMENT) for entry in entries]
    for written in (numbers, times):
        read = [milliseconds(text, "ms" if written is numbers else "s") for text in written]
        places = [place for place in read if place is not None]
        # Without their decimal mark's meaning, numbers such as 1,5 and 1.500 have no order.
        if len(places) < len(entries) or len(set(places)) < 2 or _has_separators(written):
            continue
        if places == sorted(places, reverse=True):
            return entries[::-1]
        # A time of day starts again at midnight.
        if max(places) - min(places) < _HALF_A_DAY_MS:
            return [entries[index] for index in sorted(range(len(places)), key=places.__getitem__)]
    return entries


def _has_separators(times: Sequence[str]) -> bool:
    numbers = [time for time in times if ":" not in time]
    has_comma = any("," in number for number in numbers)
    fractions = {len(number.rstrip("ms").partition(".")[2]) for number in numbers}
    return has_comma or fractions == {0, 3}


def _require_one_call(entries: Sequence[Entry]) -> None:
    """Turn numbers that start again show calls whose id wasn't found."""
    numbers = [entry.text(*keys.POSITION) for entry in entries]
    for before, number, entry in zip(numbers, numbers[1:], entries[1:], strict=False):
        if number and number == numbers[0] != before:
            raise InputError(
                f"{entry.where}: the turn numbers start again; give each turn its call's `call_id`"
            )
