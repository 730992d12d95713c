"""Detects replies that the provider aborted, even though it answered with HTTP status 200.

A *finish reason* is the provider's code for why a reply ended, such as "stop" or "length".
"""

from typing import Any

from mmtau.llm.replies import BAD_TOOL_CALL_REASONS, without_reasoning
from mmtau.llm.request_log import RequestLog

_NORMAL_ENDS = {
    *("stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete"),
    *("tool_calls", "tool_call", "tool_use", "function_call", "too_many_tool_calls"),
    *(reason.lower() for reason in BAD_TOOL_CALL_REASONS),
}
"""The finish reasons, in lower case, which mean that the model itself ended the reply."""
_PROVIDER_FAULTS = {
    "abort",  # vLLM
    "error",  # OpenRouter, Cohere
    "insufficient_system_resource",  # DeepSeek
    "malformed_response",  # Gemini
    "missing_thought_signature",  # Gemini
    "network_error",  # Zhipu
    "other",  # Gemini
}
"""The finish reasons, in lower case, which mean that the provider aborted the reply."""


def provider_fault(choice: Any, log: RequestLog) -> str | None:
    """Returns a description of the fault if the provider aborted this reply, or else None.

    `choice` is an item of a litellm response's `choices`. An empty reply counts as aborted if its
    finish reason is missing or unknown. A reply that reached the token limit or was filtered is not
    a fault: `Reply.cut_off` and `Reply.filtered` report those cases.
    """
    extras = getattr(choice, "provider_specific_fields", None) or {}
    native_reason = extras.get("native_finish_reason")
    if str(native_reason).lower() in _PROVIDER_FAULTS:
        return f"the reply broke off, with the finish reason '{native_reason}'"
    if choice.finish_reason in ("length", "content_filter") or not _is_empty(choice):
        return None
    finish_reason = native_reason or log.finish_reason
    if finish_reason is None or finish_reason.lower() in _NORMAL_ENDS:
        return None
    return f"the reply was empty, with the finish reason '{finish_reason[:50]}'"


def _is_empty(choice: Any) -> bool:
    message = choice.message
    if message.tool_calls or getattr(message, "audio", None):
        return False
    return not without_reasoning(message.content or "")
