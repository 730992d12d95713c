"""A language model in one role, such as the agent or a judge."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from mmtau.errors import InputError
from mmtau.llm import pricing, providers
from mmtau.llm.chat_client import ChatClient
from mmtau.llm.errors import CutOffError, ModelError, TokenLimitError, UnusableReplyError
from mmtau.llm.failures.explanations import model_message
from mmtau.llm.failures.failure import Failure, FailureKind
from mmtau.llm.preflight import CheckRequest
from mmtau.llm.replies import (
    Message,
    Reply,
    ToolDescription,
    empty_reply,
    fewest_tokens,
    read_reply,
    unreadable_tool_call_reply,
)
from mmtau.llm.settings import ModelSettings
from mmtau.llm.structured import FormT, Structured, correction, parse, with_schema
from mmtau.records import Usage

_STRUCTURED_ATTEMPTS = 3
_SHORT_PROMPT_TOKENS = 500
"""Prompts up to this size aren't checked for truncation, since no server truncates them."""


class Model:
    """Asks a model for replies or for JSON answers, and counts what they cost.

    A request raises `InputError` for a wrong setting, and `OutageError` if no answer comes.
    """

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self.settings = settings
        self.role = role
        self.check_request = CheckRequest()
        self._client = ChatClient(settings, role)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The warnings from the requests so far, such as that a parameter was refused."""
        return tuple(sorted(self._client.warnings))

    @property
    def notices(self) -> list[str]:
        """The warnings that follow from the settings alone, such as that the model is retired."""
        has_tools = bool(self.check_request.tools)
        notices = providers.setting_warnings(self.settings, has_tools=has_tools)
        if retirement := providers.retirement(self.settings):
            notices.append(retirement)
        return [self._message(notice) for notice in notices]

    @cached_property
    def context_size(self) -> int | None:
        """The maximum number of prompt tokens that the model accepts, or None if it isn't known."""
        return providers.context_size(self.settings)

    def price(self, prompt_tokens: int, completion_tokens: int = 0) -> float | None:
        """The cost of these tokens in US dollars with nothing cached, or None if it isn't known."""
        return pricing.full_price(self.settings, prompt_tokens, completion_tokens)

    async def check(self) -> None:
        """Sends `check_request` before a run, and raises `InputError` if a setting is wrong."""
        messages = self.check_request.messages(with_audio=self.settings.listens)
        tools = [_tool_definition(tool) for tool in self.check_request.tools]
        try:
            await self._client.send(messages, tools, schema=None, seed=None, checking=True)
        except TokenLimitError as error:
            raise InputError(str(error)) from error

    async def complete(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[ToolDescription] = (),
        schema: type[BaseModel] | None = None,
        seed: int | None = None,
    ) -> Reply:
        """Gets one reply. It raises `TokenLimitError` if `max_tokens` is refused."""
        started = time.perf_counter()
        definitions = [_tool_definition(tool) for tool in tools]
        outcome = await self._client.send(messages, definitions, schema, seed, checking=False)
        if isinstance(outcome, Failure):
            return self._reply_from_failure(outcome)

        choice = outcome.response.choices[0]
        reply = read_reply(choice.model_dump(exclude_none=True, warnings=False))
        usage = pricing.usage_of(outcome.response, self.settings)
        warnings = self.warnings
        tokens_sent = fewest_tokens(messages, definitions)
        if tokens_sent > _SHORT_PROMPT_TOKENS and 0 < usage.prompt_tokens < tokens_sent:
            cut = "reported far fewer prompt tokens than were sent; its context may be too small"
            warnings += (self._message(cut),)
        waited = time.perf_counter() - started - outcome.seconds
        return replace(reply, usage=usage, warnings=warnings, waited=waited)

    async def structured(
        self,
        messages: Sequence[Message],
        form: type[FormT],
        *,
        validate: Callable[[FormT], object] | None = None,
        seed: int | None = None,
        in_outline: bool = False,
    ) -> Structured[FormT]:
        """Asks for a JSON answer, and parses it as the pydantic class `form`.

        `validate` can reject an answer by raising `ValueError` or by returning the reason as text.
        `in_outline` describes the form briefly in the prompt, in place of its whole schema.
        After three unusable answers, this raises `UnusableReplyError`.
        """
        question = with_schema(messages, form, in_outline=in_outline)
        corrections: list[Message] = []
        usage = Usage()
        try:
            for _ in range(_STRUCTURED_ATTEMPTS):
                reply = await self.complete(question + corrections, schema=form, seed=seed)
                usage += reply.usage
                try:
                    return Structured(parse(reply, form, validate), usage)
                except ValueError as error:
                    reason = str(error)
                corrections += correction(reply, reason)
            error_type = CutOffError if reply.cut_off else UnusableReplyError
            raise error_type(self._message(f"gave no usable answer: {reason}"))
        except TokenLimitError as error:
            raise InputError(str(error)) from error
        except ModelError as error:
            error.usage = usage
            raise

    def _reply_from_failure(self, failure: Failure) -> Reply:
        """Builds the `Reply` for an empty reply or unreadable tool call that came as an error."""
        if failure.kind is FailureKind.EMPTY_REPLY:
            reply = empty_reply()
        else:
            reply = unreadable_tool_call_reply(failure.cause)
        # An error has no token counts, so only the request itself is counted.
        return replace(reply, usage=Usage(calls=1, cost=self.price(0)), warnings=self.warnings)

    def _message(self, what: str) -> str:
        return model_message(self.settings, self.role, what)


def _tool_definition(tool: ToolDescription) -> Message:
    """The tool in the form of OpenAI's `tools` parameter."""
    # A copy, because litellm rewrites schemas in place to suit some providers.
    parameters = from_json(to_json(tool.parameters))
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}
