"""The JSON messages that mmtau and a remote agent exchange."""

import base64
import codecs
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from mmtau.call.context import AgentContext, Answer, ParticipantError, Remembered
from mmtau.inputs.settings import explain
from mmtau.records import Usage

PROTOCOL_VERSION = 1

_Count = Annotated[int, Field(ge=0, le=10**9)]


class _ReportedUsage(BaseModel):
    calls: _Count = 1
    prompt_tokens: _Count = 0
    completion_tokens: _Count = 0
    cost: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


class _Reply(BaseModel):
    """The JSON body with which the agent responds to a turn."""

    text: str | None = None
    audio: str | None = None
    heard: str | None = None
    usage: _ReportedUsage | None = None
    tool_calls: Any = None


def turn_message(
    context: AgentContext, heard: str, *, turn: int, tool_url: str, token: str
) -> dict[str, Any]:
    """The message that asks the agent to take a turn."""
    step_fields = {"requestor", "name", "arguments"}
    return {
        "type": "turn",
        "conversation": context.conversation,
        "turn": turn,
        "text": None if context.audio else heard,
        "audio": base64.b64encode(context.audio).decode() if context.audio else None,
        "tools": {"url": tool_url, "token": token},
        "domain": context.domain,
        "policy": context.policy,
        "language": context.language,
        "on_call": context.on_call,
        "solo": context.solo,
        "duplex": context.duplex,
        "interruption": asdict(context.interruption) if context.interruption else None,
        "seed": context.seed,
        "note": context.note.model_dump() if context.note else None,
        "plan": [step.model_dump(include=step_fields) for step in context.plan],
        "opening": [_opening_turn(earlier) for earlier in context.history],
    }


def read_answer(body: bytes, context: AgentContext) -> Answer:
    """Reads the agent's reply to a turn, and adds any usage that it reports to the context."""
    try:
        reply = _Reply.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise ParticipantError(f"the reply breaks the protocol: {explain(error)}") from error
    if reply.usage:
        context.usage += Usage(**reply.usage.model_dump())
    # Remove whitespace, because many base64 encoders break their output into lines.
    encoded_audio = "".join((reply.audio or "").split())
    try:
        audio = base64.b64decode(encoded_audio, validate=True)
    except ValueError as error:
        raise ParticipantError("the reply's audio is not base64") from error
    return Answer(reply.text or "", audio or None, reply.heard, reply.tool_calls)


def _opening_turn(turn: Remembered) -> dict[str, Any]:
    """A turn from before the agent's first reply, such as the greeting, as JSON."""
    call_fields = {"name", "arguments", "result", "error"}
    tool_calls = [call.model_dump(include=call_fields) for call in turn.tool_calls]
    return {"speaker": turn.speaker, "text": turn.text, "tool_calls": tool_calls}
