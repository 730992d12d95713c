"""The gateway: an OpenAI-compatible proxy through which the developer's agent calls models.

It serves only the models on the "menu", the exam's list of allowed models and their prices. It uses
the examiner's API keys, and adds up what each request costs.
"""

import asyncio
import json
import math
import time
from dataclasses import dataclass, field

from mmtau.construction.api.backend import ApiResponse
from mmtau.construction.exam.ledger import Ledger
from mmtau.construction.exam.terms import Terms
from mmtau.construction.server.chat_format import ChatRequest, completion_body, openai_error
from mmtau.domains.tools import ToolSpec
from mmtau.errors import InputError, OutageError
from mmtau.inputs.settings import describe_unknown_name
from mmtau.llm import Model, Reply
from mmtau.llm.errors import RefusedError
from mmtau.records import Usage
from mmtau.runner.planning.model_settings import with_api_base
from mmtau.runner.progress import tell

MAX_BUDGETS_PER_CONVERSATION = 20
"""A conversation that has spent this many times the budget is refused further requests."""
MAX_CONCURRENT_REQUESTS = 4
"""The most requests that one conversation may have in progress.

A request's cost is known only when it finishes, so this many requests can overrun a spending limit.
"""

_CHARACTERS_PER_TOKEN = 4


@dataclass
class CostMeter:
    """Adds up the model requests of one conversation, or of the developer's sandbox."""

    limit: float = math.inf
    """The spending limit in US dollars. Once it is reached, further requests are refused."""
    usage: Usage = field(default_factory=Usage)
    waited: float = 0.0
    """Seconds spent in the provider's queue and on failed attempts. The agent isn't timed on these.
    """
    fault: InputError | OutageError | None = None
    """A failure on the examiner's side, which mustn't count against the agent."""
    running: set[asyncio.Task[ApiResponse]] = field(default_factory=set)
    semaphore: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(MAX_CONCURRENT_REQUESTS)
    )
    _waited_until: float = 0.0

    def add_wait(self, start: float, seconds: float) -> None:
        """Adds a wait to `waited`. Time that overlaps an earlier wait is counted once."""
        self.waited += max(0.0, start + seconds - max(start, self._waited_until))
        self._waited_until = max(self._waited_until, start + seconds)


class Gateway:
    """Forwards an agent's chat requests to the menu's models, with the examiner's keys."""

    def __init__(self, terms: Terms, api_base: str | None, ledger: Ledger | None = None) -> None:
        """If `ledger` is given, requests also count against the developer's spending limit."""
        self._terms, self._api_base, self._ledger = terms, api_base, ledger

    def models(self) -> ApiResponse:
        """Lists the menu, as OpenAI's /v1/models does."""
        listed = [
            {"id": name, "object": "model", "created": 0, "owned_by": "menu"}
            for name in self._terms.menu
        ]
        return ApiResponse(200, {"object": "list", "data": listed})

    async def complete(self, chat: ChatRequest, meter: CostMeter) -> ApiResponse:
        """Answers a chat request, and charges it to the meter."""
        if chat.model not in self._terms.menu:
            return openai_error(
                404, "model_not_found", describe_unknown_name("model", chat.model, self._terms.menu)
            )
        # The task is shielded so that the request is charged even if the agent disconnects.
        task = asyncio.create_task(self._forward_if_affordable(chat, meter))
        meter.running.add(task)
        task.add_done_callback(meter.running.discard)
        return await asyncio.shield(task)

    async def _forward_if_affordable(self, chat: ChatRequest, meter: CostMeter) -> ApiResponse:
        async with meter.semaphore:
            if self._ledger and self._ledger.entries.spent >= self._terms.allowance:
                return openai_error(
                    402, "insufficient_quota", "the allowance for development is spent"
                )
            if (meter.usage.cost or 0) >= meter.limit:
                return openai_error(
                    402, "insufficient_quota", "this conversation has spent all it may"
                )
            return await self._forward(chat, meter)

    async def _forward(self, chat: ChatRequest, meter: CostMeter) -> ApiResponse:
        settings = with_api_base(self._terms.menu[chat.model], self._api_base)
        params = chat.model_dump(
            exclude={"model", "messages", "tools", "stream"}, exclude_none=True
        )
        model = Model(settings.model_copy(update={"params": params | settings.params}), "menu")
        messages = [message.model_dump(exclude_unset=True) for message in chat.messages]
        tools = [ToolSpec(**dict(tool.function)) for tool in chat.tools or ()]
        started = time.perf_counter()
        try:
            reply = await model.complete(messages, tools=tools)
        except RefusedError as refusal:
            return openai_error(400, "invalid_request_error", str(refusal))
        except (InputError, OutageError) as fault:
            # The error's text names the examiner's settings, so the agent gets a generic message.
            meter.fault = fault
            if self._ledger:
                tell(f"warning: {fault}")
            return openai_error(
                502, "server_error", "the model can't be reached, by no fault of yours"
            )
        usage = _priced_usage(model, chat, reply)
        meter.usage += usage
        meter.add_wait(started, reply.waited)
        if self._ledger:
            self._ledger.add(spent=usage.cost or 0)
        return ApiResponse(200, completion_body(chat.model, reply, usage))


def _priced_usage(model: Model, chat: ChatRequest, reply: Reply) -> Usage:
    """One request's tokens, and their cost at the menu's prices."""
    # If the server reports no tokens, estimate them, or the model would be free.
    prompt = chat.model_dump(include={"messages", "tools"})
    tokens_in = reply.usage.prompt_tokens or _estimate_tokens(prompt)
    tokens_out = reply.usage.completion_tokens or _estimate_tokens(reply.message)
    cost = model.price(tokens_in, tokens_out) or 0
    return Usage(calls=1, prompt_tokens=tokens_in, completion_tokens=tokens_out, cost=cost)


def _estimate_tokens(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False)) // _CHARACTERS_PER_TOKEN
