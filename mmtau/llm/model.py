"""A model in one role: its calls, their retries, and what they cost."""

import asyncio
import io
import time
import wave
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from mmtau.errors import InputError
from mmtau.llm import library, throttle
from mmtau.llm.failures import (
    ContextTooLongError,
    Failure,
    Kind,
    ModelError,
    RefusedError,
    UnavailableError,
    UnusableReplyError,
    diagnose,
)
from mmtau.llm.replies import Message, Reply, audio_part, fewest_tokens, garbled_call, read_reply
from mmtau.llm.settings import ModelSettings
from mmtau.llm.structured import FormT, Structured, correction, parse, with_form
from mmtau.records import Usage
from mmtau.redaction import is_secret_name, redact

_ASKINGS = 3
_CHECK_RETRIES = 3
_SHORT_PROMPT = 500
"""Tokens. No server cuts a prompt this short."""
_WORTH_RETRYING = (Kind.PASSING, Kind.RATE_LIMIT, Kind.UNREACHABLE)


class Offered(Protocol):
    """A tool, as a model is told of it."""

    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def parameters(self) -> dict[str, Any]: ...


class Model:
    """Calls raise `InputError` for a wrong key or name, and `OutageError` if no answer comes."""

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self.settings, self.role = settings, role
        self._refused: set[str] = set()

    @property
    def warnings(self) -> tuple[str, ...]:
        """One for each parameter that the model has refused so far."""
        return tuple(
            f"{self.role}: {self.settings.model} refused '{name}', so it was left out"
            for name in sorted(self._refused)
        )

    @property
    def context_size(self) -> int | None:
        """The most prompt tokens that the model takes, if that is known."""
        return library.listing(self.settings).get("max_input_tokens")

    def price(self, prompt_tokens: int, completion_tokens: int = 0) -> float | None:
        """US dollars, before any discount for cached prompts. None if the price isn't known."""
        if own := self.settings.price:
            return (prompt_tokens * own.input + completion_tokens * own.output) / 1e6
        listed = library.listing(self.settings)
        reading, writing = (listed.get(f"{way}_cost_per_token") for way in ("input", "output"))
        return prompt_tokens * reading + completion_tokens * (writing or 0) if reading else None

    async def check(self) -> None:
        """One cheap call, in which whatever can only be a wrong setting is an `InputError`."""
        words = {"type": "text", "text": "Say OK."}
        content = [words, audio_part(_silence())] if self.settings.listens else words["text"]
        await self._complete([{"role": "user", "content": content}], [], {}, checking=True)

    async def complete(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Offered] = (),
        schema: type[BaseModel] | None = None,
        seed: int | None = None,
    ) -> Reply:
        wishes = {"seed": seed, "response_format": schema}
        return await self._complete(messages, list(map(_offer, tools)), wishes)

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
        except ModelError as error:
            error.usage = usage
            raise

    @cached_property
    def _connection(self) -> dict[str, Any]:
        return library.connection(self.settings, self.role)

    async def _complete(
        self,
        messages: Sequence[Message],
        tools: list[Message],
        wishes: dict[str, Any],
        *,
        checking: bool = False,
    ) -> Reply:
        started = time.perf_counter()
        request = self._connection | {"messages": messages, "tools": tools or None}
        wished = {"temperature": 0} | wishes | self.settings.params
        options = {k: v for k, v in wished.items() if v is not None and k not in self._refused}
        suspects = set()
        while isinstance(answer := await self._persist(request | options, checking), Failure):
            if answer.kind is Kind.GARBLED_CALL:
                return self._charged(garbled_call(answer.cause), Usage(calls=1, cost=self.price(0)))
            if not (suspect := _suspect(answer, options)):
                raise self._error(answer, checking)
            del options[suspect]
            suspects.add(suspect)
        # Only an answer without them proves that they were what the provider objected to.
        self._refused |= suspects
        response, seconds = answer
        reply = read_reply(response.choices[0].model_dump(exclude_none=True, warnings=False))
        reply = replace(reply, waited=time.perf_counter() - started - seconds)
        usage = self._usage(response)
        sent = fewest_tokens(messages, tools)
        if sent > _SHORT_PROMPT and 0 < usage.prompt_tokens < sent:
            cut = "reported far fewer prompt tokens than were sent; its context may be too small"
            reply = replace(reply, warnings=(self._about(cut),))
        return self._charged(reply, usage)

    async def _persist(self, request: dict[str, Any], checking: bool) -> Any:
        """litellm's response with the seconds it took, or a failure that waiting didn't cure."""
        failures = 0
        retries = min(self.settings.retries, _CHECK_RETRIES) if checking else self.settings.retries
        while isinstance(answer := await self._attempt(request), Failure):
            failures += 1
            too_long = (answer.retry_after or 0) > throttle.LONGEST_WAIT
            if answer.kind not in _WORTH_RETRYING or failures > retries or too_long:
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
        return response, time.perf_counter() - started

    async def _send(self, request: dict[str, Any]) -> Any:
        """None if the response holds no reply."""
        # For some providers litellm edits the messages in place.
        copies = {"messages": [dict(message) for message in request["messages"]]}
        response = await library.load_litellm().acompletion(
            **request | copies, shared_session=await library.session()
        )
        return response if response.choices and not _broke_off(response.choices[0]) else None

    def _usage(self, response: Any) -> Usage:
        counted = getattr(response, "usage", None)
        read = getattr(counted, "prompt_tokens", 0) or 0
        written = getattr(counted, "completion_tokens", 0) or 0
        # litellm says 0 of many models whose price it doesn't know.
        cost = response._hidden_params.get("response_cost") or None
        if self.settings.price and read + written:
            cost = self.price(read, written)
        return Usage(calls=1, prompt_tokens=read, completion_tokens=written, cost=cost)

    def _charged(self, reply: Reply, usage: Usage) -> Reply:
        return replace(reply, usage=usage, warnings=self.warnings + reply.warnings)

    def _error(self, failure: Failure, checking: bool) -> Exception:
        where = "model and api_base" if self.settings.api_base else "model"
        if failure.kind is Kind.KEY:
            named = [self.settings.api_key_env] if self.settings.api_key_env else []
            variables = (
                named
                or library.key_variables(self.settings)
                or library.set_key_variables(self.settings)
                or ["the provider's variable"]
            )
            mend = f"set {variables[0]} to a valid key, or name another variable in api_key_env"
            return InputError(self._about(f"has no valid key ({failure.cause}); {mend}"))
        mistakes = {
            Kind.CREDIT: "is out of credit ({}); top up, or name another key in api_key_env",
            Kind.UNKNOWN_MODEL: f"was not found ({{}}); check {where}",
            Kind.NO_TOOLS: "can't use tools ({}); choose another model",
        }
        if checking:
            mistakes[Kind.UNREACHABLE] = f"can't be reached ({{}}); check {where}"
            asked = "listens, params" if self.settings.listens else "params"
            mistakes[Kind.REJECTED] = f"refused a trial request ({{}}); check {asked}, {where}"
        if failure.kind in mistakes:
            return InputError(self._about(mistakes[failure.kind].format(failure.cause)))
        if failure.kind is Kind.CONTEXT:
            return ContextTooLongError(
                self._about(f"can't take so long a prompt ({failure.cause})")
            )
        if failure.kind in _WORTH_RETRYING:
            return UnavailableError(self._about(f"is unavailable ({failure.cause})"))
        return RefusedError(self._about(f"refused the request ({failure.cause})"))

    def _about(self, what: str) -> str:
        return redact(f"{self.role}: {self.settings.model} {what}")


def _offer(tool: Offered) -> Message:
    # A copy, because litellm rewrites schemas in place to suit some providers.
    parameters = from_json(to_json(tool.parameters))
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _suspect(failure: Failure, options: dict[str, Any]) -> str | None:
    """The parameter to try without. Servers refuse a schema in too many ways to wait for a name."""
    if failure.kind is not Kind.REJECTED:
        return None
    named = failure.named(name for name in options if not is_secret_name(name))
    return named or ("response_format" if "response_format" in options else None)


def _silence() -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    return file.getvalue()


def _broke_off(choice: Any) -> bool:
    """Gateways report a provider's failure in mid-reply under status 200."""
    extras = getattr(choice, "provider_specific_fields", None) or {}
    return extras.get("native_finish_reason") == "error"
