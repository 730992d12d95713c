"""A model in one role: its requests, their retries, and what they cost."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from mmtau.errors import InputError
from mmtau.llm import explanations, library, pricing, providers, throttle
from mmtau.llm.failures import (
    WORTH_RETRYING,
    Failure,
    Kind,
    ModelError,
    TokenLimitError,
    UnusableReplyError,
    diagnose,
)
from mmtau.llm.finish_reasons import provider_fault
from mmtau.llm.preflight import TrialRequest
from mmtau.llm.replies import (
    Message,
    Offered,
    Reply,
    empty_reply,
    fewest_tokens,
    garbled_call,
    read_reply,
)
from mmtau.llm.request_log import RequestLog, ends_with_wav
from mmtau.llm.settings import ModelSettings
from mmtau.llm.structured import FormT, Structured, correction, parse, with_form
from mmtau.records import Usage
from mmtau.redaction import is_secret_name

_ASKINGS = 3
_CHECK_RETRIES = 3
_SHORT_PROMPT = 500
"""Tokens. No server cuts a prompt this short."""
_SCHEMA = "response_format"
_SCHEMA_CHANCES = 3
"""A refusal needn't name the schema, so only this many in a row prove that it is the cause."""
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")


class Model:
    """Requests raise `InputError` for a wrong setting, and `OutageError` if no answer comes."""

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self.settings, self.role = settings, role
        self.trial = TrialRequest()
        """What `check` sends."""
        self._warnings: set[str] = set()
        self._refused: set[str] = set()
        self._schema_refusals: Counter[type[BaseModel]] = Counter()
        self._inspected: set[tuple[bool, ...]] = set()

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the requests so far have shown, such as a parameter that was refused."""
        return tuple(sorted(self._warnings))

    @property
    def notices(self) -> list[str]:
        """What the user should know before a run, from the settings alone."""
        found = providers.cautions(self.settings, has_tools=bool(self.trial.tools))
        if retired := providers.retirement(self.settings):
            found.append(retired)
        return [self._about(notice) for notice in found]

    @cached_property
    def context_size(self) -> int | None:
        """The most prompt tokens that the model takes, if that is known."""
        return providers.context_size(self.settings)

    def price(self, prompt_tokens: int, completion_tokens: int = 0) -> float | None:
        """US dollars, before any discount for cached prompts. None if the price isn't known."""
        return pricing.full_price(self.settings, prompt_tokens, completion_tokens)

    async def check(self) -> None:
        """Sends the trial request. Whatever can only be a wrong setting is an `InputError`."""
        messages = self.trial.messages(with_audio=self.settings.listens)
        try:
            await self._complete(messages, self.trial.tools, checking=True)
        except TokenLimitError as error:
            raise InputError(str(error)) from error

    async def complete(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Offered] = (),
        schema: type[BaseModel] | None = None,
        seed: int | None = None,
    ) -> Reply:
        """One reply. Whoever chose `max_tokens` must handle a `TokenLimitError`."""
        return await self._complete(messages, tools, schema, seed)

    async def structured(
        self,
        messages: Sequence[Message],
        form: type[FormT],
        *,
        validate: Callable[[FormT], object] | None = None,
        seed: int | None = None,
    ) -> Structured[FormT]:
        """Asks until the answer fits `form`, and at last raises `UnusableReplyError`.

        `validate` refuses an answer by raising `ValueError` or by returning the reason as text.
        """
        question, usage = with_form(messages, form), Usage()
        corrections: list[Message] = []
        try:
            for _ in range(_ASKINGS):
                reply = await self.complete(question + corrections, schema=form, seed=seed)
                usage += reply.usage
                try:
                    return Structured(parse(reply, form, validate), usage)
                except ValueError as error:
                    reason = str(error)
                corrections += correction(reply, reason)
            raise UnusableReplyError(self._about(f"gave no usable answer: {reason}"))
        except TokenLimitError as error:
            raise InputError(str(error)) from error
        except ModelError as error:
            error.usage = usage
            raise

    @cached_property
    def _connection(self) -> dict[str, Any]:
        return library.connection(self.settings, self.role)

    @cached_property
    def _conversation_defaults(self) -> dict[str, Any]:
        return providers.default_params(self.settings, continues=True)

    @cached_property
    def _question_defaults(self) -> dict[str, Any]:
        return providers.default_params(self.settings, continues=False)

    async def _complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[Offered],
        schema: type[BaseModel] | None = None,
        seed: int | None = None,
        *,
        checking: bool = False,
    ) -> Reply:
        started = time.perf_counter()
        offers = [_offer(tool) for tool in tools]
        request = self._connection | {"messages": messages, "tools": offers or None}
        answer = await self._negotiate(request, schema, seed, checking)
        if isinstance(answer, Failure):
            reply = empty_reply() if answer.kind is Kind.EMPTY else garbled_call(answer.cause)
            # An error carries no token counts.
            return replace(reply, usage=Usage(calls=1, cost=self.price(0)), warnings=self.warnings)

        response, seconds = answer
        reply = read_reply(response.choices[0].model_dump(exclude_none=True, warnings=False))
        usage = pricing.usage_of(response, self.settings)
        warnings = self.warnings
        sent = fewest_tokens(messages, offers)
        if sent > _SHORT_PROMPT and 0 < usage.prompt_tokens < sent:
            cut = "reported far fewer prompt tokens than were sent; its context may be too small"
            warnings += (self._about(cut),)
        waited = time.perf_counter() - started - seconds
        return replace(reply, usage=usage, warnings=warnings, waited=waited)

    def _options(self, schema: type[BaseModel] | None, seed: int | None) -> dict[str, Any]:
        """The parameters of a request, less those that the model is known to refuse."""
        defaults = self._question_defaults if schema else self._conversation_defaults
        options = defaults | {"seed": seed, _SCHEMA: schema} | self.settings.params
        if schema and self._schema_refusals[schema] >= _SCHEMA_CHANCES:
            del options[_SCHEMA]
        return {k: v for k, v in options.items() if v is not None and k not in self._refused}

    async def _negotiate(
        self,
        request: dict[str, Any],
        schema: type[BaseModel] | None,
        seed: int | None,
        checking: bool,
    ) -> Any:
        """Sends a request, and sends it again without each parameter that is refused.

        Returns what `_persist` does. The only failures returned are those that stand for a reply.
        """
        options = self._options(schema, seed)
        left_out = set()
        while isinstance(answer := await self._inspect(request | options, checking), Failure):
            if answer.kind in (Kind.GARBLED_CALL, Kind.EMPTY):
                break
            suspect = _suspect(answer, options)
            if suspect is None or suspect in _TOKEN_LIMITS:
                await self._check_token_limit(answer, request | options, checking)
                raise self._error(answer, checking)
            del options[suspect]
            left_out.add(suspect)
        # Only an answer without them proves that they were what the provider objected to.
        for name in left_out:
            self._warnings.add(self._about(f"refused '{name}', so it was left out"))
            if name == _SCHEMA and schema:
                self._schema_refusals[schema] += 1
            else:
                self._refused.add(name)
        if schema and _SCHEMA in options:
            self._schema_refusals[schema] = 0
        return answer

    async def _check_token_limit(
        self, failure: Failure, request: dict[str, Any], checking: bool
    ) -> None:
        """Raises `TokenLimitError` if the user's `max_tokens` is why the request failed.

        Going on without the limit would change what is measured and what it costs.
        """
        name = next((name for name in _TOKEN_LIMITS if name in request), None)
        if name is None or not (failure.kind is Kind.CONTEXT or _rejects_token_limit(failure)):
            return
        limit, context = request[name], failure.context_size
        is_modest = isinstance(limit, int) and context and 2 * limit <= context
        if is_modest and self.role == "judge":
            return  # A judge answers a full context by reading the conversation in parts.
        if not failure.says_token_limit_is_too_large:
            unlimited = {k: v for k, v in request.items() if k not in _TOKEN_LIMITS}
            if isinstance(await self._persist(unlimited, checking), Failure):
                return
        remedy = "change it in params, or leave it out"
        raise TokenLimitError(self._about(f"refused {name} of {limit} ({failure.cause}); {remedy}"))

    async def _inspect(self, request: dict[str, Any], checking: bool) -> Any:
        """Like `_persist`. The first request of each shape is checked for what litellm drops."""
        has_tools, has_seed = bool(request["tools"]), "seed" in request
        has_audio = ends_with_wav(request["messages"])
        shape = (has_tools, has_seed, has_audio)
        if shape in self._inspected:
            return await self._persist(request, checking)

        sent = RequestLog()
        answer = await self._persist(request | {"log": sent}, checking)
        if has_audio and sent.lacks_audio:
            remedy = "leave out `listens`, or choose a model that takes audio"
            raise InputError(self._about(f"can't listen, as litellm sends it no audio; {remedy}"))
        if has_seed and (sent.lacks_seed or library.uses_responses_api(self.settings, request)):
            lost = "gets no 'seed', as its API has none, so its replies may differ between runs"
            self._warnings.add(self._about(lost))
        for caution in providers.cautions(self.settings, has_tools=has_tools):
            self._warnings.add(self._about(caution))
        if sent.has_request or not isinstance(answer, Failure):
            self._inspected.add(shape)
        return answer

    async def _persist(self, request: dict[str, Any], checking: bool) -> Any:
        """litellm's response with the seconds it took, or a failure that waiting didn't cure."""
        failures = 0
        retries = min(self.settings.retries, _CHECK_RETRIES) if checking else self.settings.retries
        while isinstance(answer := await self._attempt(request), Failure):
            failures += 1
            too_long = (answer.retry_after or 0) > throttle.LONGEST_WAIT
            if answer.kind not in WORTH_RETRYING or failures > retries or too_long:
                break
            limited = answer.kind is Kind.RATE_LIMIT
            await asyncio.sleep(
                throttle.backoff(failures, rate_limited=limited, retry_after=answer.retry_after)
            )
        return answer

    async def _attempt(self, request: dict[str, Any]) -> Any:
        settings = self.settings
        limit = throttle.throttle_of((settings.model, settings.api_base, settings.api_key_env))
        if settings.max_concurrency:
            limit.cap(settings.max_concurrency)
        async with limit.slot():
            started = time.perf_counter()
            try:
                # litellm's own timeout is for each read, so a trickle would never end.
                async with asyncio.timeout(settings.timeout):
                    response = await self._send(request)
            except TimeoutError:
                return Failure(Kind.PASSING, f"no answer within {settings.timeout:g} s")
            except Exception as error:  # noqa: BLE001 - litellm lets all kinds through.
                failure = diagnose(error)
                if failure.kind is Kind.RATE_LIMIT:
                    limit.narrow()
                return failure
            limit.widen()
        if response is None:
            return Failure(Kind.PASSING, "the server sent no reply")
        if isinstance(response, Failure):
            return response
        return response, time.perf_counter() - started

    async def _send(self, request: dict[str, Any]) -> Any:
        """None if the response holds no reply."""
        # For some providers litellm edits the messages in place.
        copies = {"messages": [dict(message) for message in request["messages"]]}
        arguments = request | copies
        log = arguments.pop("log", None) or RequestLog()
        response = await library.load_litellm().acompletion(
            **arguments, logger_fn=log.record, shared_session=await library.session()
        )
        if not response.choices:
            return None
        if fault := provider_fault(response.choices[0], log):
            return Failure(Kind.PASSING, fault)
        return response

    def _error(self, failure: Failure, checking: bool) -> Exception:
        return explanations.error_for(failure, self.settings, self.role, checking=checking)

    def _about(self, what: str) -> str:
        return explanations.about(self.settings, self.role, what)


def _offer(tool: Offered) -> Message:
    # A copy, because litellm rewrites schemas in place to suit some providers.
    parameters = from_json(to_json(tool.parameters))
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _suspect(failure: Failure, options: dict[str, Any]) -> str | None:
    """The parameter that a refusal is probably about."""
    if failure.kind is not Kind.REJECTED:
        return None
    if named := failure.named(name for name in options if not is_secret_name(name)):
        return named
    if providers.CACHE_POINTS in options and failure.mentions_caching:
        return providers.CACHE_POINTS
    # Servers refuse a schema in too many ways to wait for its name.
    return _SCHEMA if _SCHEMA in options else None


def _rejects_token_limit(failure: Failure) -> bool:
    return failure.kind is Kind.REJECTED and failure.mentions_token_limit
