"""The menu's models behind OpenAI's chat API, with every call priced by the menu."""

import asyncio
import json
import math
import time
import uuid
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, PositiveInt

from mmtau.construction.api.backend import Answer
from mmtau.construction.ledger import Ledger
from mmtau.construction.terms import Terms
from mmtau.domains.tools import ToolSpec
from mmtau.errors import InputError, OutageError
from mmtau.inputs.settings import unknown
from mmtau.llm import Model, Reply
from mmtau.llm.failures import RefusedError
from mmtau.records import Usage
from mmtau.runner.planning.participants import addressed
from mmtau.runner.progress import tell

OVERSPENDING = 20
"""Budgets that one conversation may spend before it is cut off."""
AT_ONCE = 4
"""Calls on one meter. A price is known only afterwards, so these can all pass the last check."""

_CHARACTERS_A_TOKEN = 4


class _Text(BaseModel):
    type: Literal["text"]
    text: str


class _Called(BaseModel, extra="allow"):
    name: str
    arguments: str


class _Call(BaseModel, extra="allow"):
    id: str
    function: _Called


class _Message(BaseModel, extra="allow"):
    """What litellm would trip over must be refused here, or it would pass for an outage."""

    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_Text] | None = None
    """Text alone, which is all that the menu has a price for."""
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None
    name: str | None = None


class _Function(BaseModel):
    name: str
    description: str = ""
    parameters: dict[str, JsonValue] = {"type": "object", "properties": {}}


class _Tool(BaseModel):
    type: Literal["function"]
    function: _Function


class Chat(BaseModel):
    """Any other key is dropped, since litellm would take one such as `api_base` as an order."""

    model_config = ConfigDict(allow_inf_nan=False)

    model: str
    messages: Annotated[list[_Message], Field(min_length=1)]
    tools: list[_Tool] | None = None
    stream: bool | None = None
    n: Literal[1] | None = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    reasoning_effort: str | None = None
    parallel_tool_calls: bool | None = None
    tool_choice: JsonValue = None
    response_format: dict[str, JsonValue] | None = None


@dataclass
class Meter:
    limit: float = math.inf
    usage: Usage = field(default_factory=Usage)
    waited: float = 0.0
    """Seconds in the provider's queue and on failed attempts, which aren't the agent's."""
    fault: InputError | OutageError | None = None
    """What went wrong on the examiner's side, for which the agent mustn't be marked down."""
    running: set[asyncio.Task[Answer]] = field(default_factory=set)
    lines: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))
    _waited_until: float = 0.0

    def wait(self, start: float, seconds: float) -> None:
        """Time that several calls waited side by side counts once."""
        self.waited += max(0.0, start + seconds - max(start, self._waited_until))
        self._waited_until = max(self._waited_until, start + seconds)


class Gateway:
    def __init__(self, terms: Terms, api_base: str | None, ledger: Ledger | None = None) -> None:
        """With a ledger, calls also count against the allowance for development."""
        self._terms, self._api_base, self._ledger = terms, api_base, ledger

    def models(self) -> Answer:
        listed = [
            {"id": name, "object": "model", "created": 0, "owned_by": "menu"}
            for name in self._terms.menu
        ]
        return Answer(200, {"object": "list", "data": listed})

    async def complete(self, chat: Chat, meter: Meter) -> Answer:
        if chat.model not in self._terms.menu:
            return error(404, "model_not_found", unknown("model", chat.model, self._terms.menu))
        # A call is paid for even if the agent doesn't wait for its answer.
        task = asyncio.create_task(self._if_affordable(chat, meter))
        meter.running.add(task)
        task.add_done_callback(meter.running.discard)
        return await asyncio.shield(task)

    async def _if_affordable(self, chat: Chat, meter: Meter) -> Answer:
        async with meter.lines:
            if self._ledger and self._ledger.entries.spent >= self._terms.allowance:
                return error(402, "insufficient_quota", "the allowance for development is spent")
            if (meter.usage.cost or 0) >= meter.limit:
                return error(402, "insufficient_quota", "this conversation has spent all it may")
            return await self._forward(chat, meter)

    async def _forward(self, chat: Chat, meter: Meter) -> Answer:
        offer = addressed(self._terms.menu[chat.model], self._api_base)
        wishes = chat.model_dump(
            exclude={"model", "messages", "tools", "stream"}, exclude_none=True
        )
        model = Model(offer.model_copy(update={"params": wishes | offer.params}), "menu")
        messages = [message.model_dump(exclude_unset=True) for message in chat.messages]
        tools = [ToolSpec(**dict(tool.function)) for tool in chat.tools or ()]
        started = time.perf_counter()
        try:
            reply = await model.complete(messages, tools=tools)
        except RefusedError as refusal:
            return error(400, "invalid_request_error", str(refusal))
        except (InputError, OutageError) as fault:
            # Its text names the examiner's settings, and so is for the examiner alone.
            meter.fault = fault
            if self._ledger:
                tell(f"warning: {fault}")
            return error(502, "server_error", "the model can't be reached, by no fault of yours")
        # A server that counts nothing mustn't make its model free.
        read = reply.usage.prompt_tokens or _tokens(chat.model_dump(include={"messages", "tools"}))
        written = reply.usage.completion_tokens or _tokens(reply.message)
        cost = model.price(read, written) or 0
        used = Usage(calls=1, prompt_tokens=read, completion_tokens=written, cost=cost)
        meter.usage += used
        meter.wait(started, reply.waited)
        if self._ledger:
            self._ledger.add(spent=cost)
        return Answer(200, _completion(chat.model, reply, used))


def error(status: int, code: str, message: str) -> Answer:
    return Answer(status, {"error": {"message": message, "type": code, "code": code}})


def as_events(completion: dict[str, Any]) -> str:
    """The whole reply as a stream of one chunk."""
    [choice] = completion["choices"]
    delta = dict(choice["message"])
    if calls := delta.get("tool_calls"):
        delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(calls)]
    only = {"index": 0, "delta": delta, "finish_reason": choice["finish_reason"]}
    chunk = completion | {"object": "chat.completion.chunk", "choices": [only]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def _tokens(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False)) // _CHARACTERS_A_TOKEN


def _completion(name: str, reply: Reply, used: Usage) -> dict[str, Any]:
    ending = "length" if reply.cut_off else "tool_calls" if reply.requests else "stop"
    total = used.prompt_tokens + used.completion_tokens
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": name,
        "choices": [{"index": 0, "message": reply.message, "finish_reason": ending}],
        "usage": used.model_dump(exclude={"calls"}) | {"total_tokens": total},
    }
