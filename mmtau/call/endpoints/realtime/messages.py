"""The items that mmtau adds to a session's conversation, and the events that carry them."""

import json
from typing import Any

from mmtau.call.participants.prompting import without_note_tags
from mmtau.records import ToolRequest

Item = dict[str, Any]


def caller_message(text: str) -> Item:
    return _message("user", "input_text", text)


def agent_message(text: str) -> Item:
    return _message("assistant", "output_text", text)


def note(text: str) -> Item:
    return _message("system", "input_text", text)


def tool_call(call_id: str, request: ToolRequest) -> Item:
    arguments = request.malformed or json.dumps(request.arguments)
    return {
        "type": "function_call",
        "call_id": call_id,
        "name": request.name,
        "arguments": arguments,
    }


def tool_result(call_id: str, result: str) -> Item:
    return {"type": "function_call_output", "call_id": call_id, "output": without_note_tags(result)}


def add(item: Item) -> dict[str, Any]:
    return {"type": "conversation.item.create", "item": item}


def truncate(item_id: str, played_ms: int) -> dict[str, Any]:
    return {
        "type": "conversation.item.truncate",
        "item_id": item_id,
        "content_index": 0,
        "audio_end_ms": played_ms,
    }


def _message(role: str, kind: str, text: str) -> Item:
    return {"type": "message", "role": role, "content": [{"type": kind, "text": text}]}
