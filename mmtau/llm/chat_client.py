"""Sends chat requests to one model, and learns which parameters that model refuses.

A *role* is what the model is used for, such as "agent" or "judge". `checking` is True for the
request that checks a model before a run.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from pydantic import BaseModel

from mmtau.errors import InputError
from mmtau.llm import litellm_adapter, providers
from mmtau.llm.errors import TokenLimitError
from mmtau.llm.failures.explanations import error_for, model_message
from mmtau.llm.failures.failure import Failure, FailureKind
from mmtau.llm.failures.finish_reasons import provider_fault
from mmtau.llm.providers import TOKEN_LIMITS
from mmtau.llm.replies import Message
from mmtau.llm.request_log import RequestLog, ends_with_wav
from mmtau.llm.retries import NO_REPLY, Success, send_with_retries
from mmtau.llm.settings import ModelSettings
from mmtau.redaction import is_secret_name

Arguments = dict[str, Any]
"""Keyword arguments for litellm."""

_SCHEMA_PARAMETER = "response_format"
_REFUSALS_TO_DROP_A_SCHEMA = 3
"""After this many refusals in a row, a JSON schema is left out of all later requests.

One refusal isn't enough, because servers often don't say that the schema was the cause.
"""
_REPLIES_REPORTED_AS_ERRORS = (FailureKind.UNREADABLE_TOOL_CALL, FailureKind.EMPTY_REPLY)


class ChatClient:
    """Sends one role's chat requests. A refused parameter is left out, with a warning."""

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self._settings = settings
        self._role = role
        self.warnings: set[str] = set()
        self._refused_parameters: set[str] = set()
        self._schema_refusals: Counter[type[BaseModel]] = Counter()
        self._inspected_kinds: set[tuple[bool, ...]] = set()

    async def send(
        self,
        messages: Sequence[Message],
        tools: list[Message],
        schema: type[BaseModel] | None,
        seed: int | None,
        *,
        checking: bool,
    ) -> Success | Failure:
        """Sends a request.

        If the provider refuses a parameter, sends it again without that parameter.

        Returns a `Failure` only if the model did reply but the server reported the reply as an
        error: an empty reply, or an unreadable tool call. Any other failure raises an exception.
        """
        required = self._connection | {"messages": messages, "tools": tools or None}
        optional = self._optional_parameters(schema, seed)
        left_out = set()
        while True:
            request = required | optional
            outcome = await self._send_and_inspect(request, checking)
            if isinstance(outcome, Success) or outcome.kind in _REPLIES_REPORTED_AS_ERRORS:
                break
            suspect = _suspected_parameter(outcome, optional)
            if suspect is None or suspect in TOKEN_LIMITS:
                await self._raise_if_token_limit_is_the_cause(outcome, request, checking)
                raise error_for(outcome, self._settings, self._role, checking=checking)
            del optional[suspect]
            left_out.add(suspect)

        # The request worked without these parameters, which confirms that they were the cause.
        for name in left_out:
            self._remember_refusal(name, schema)
        if schema and _SCHEMA_PARAMETER in optional:
            self._schema_refusals[schema] = 0
        return outcome

    @cached_property
    def _connection(self) -> Arguments:
        return litellm_adapter.connection_arguments(self._settings, self._role)

    @cached_property
    def _conversation_defaults(self) -> Arguments:
        return providers.default_params(self._settings, in_conversation=True)

    @cached_property
    def _question_defaults(self) -> Arguments:
        return providers.default_params(self._settings, in_conversation=False)

    def _optional_parameters(self, schema: type[BaseModel] | None, seed: int | None) -> Arguments:
        """The defaults and the user's `params`, without any that the model has refused."""
        defaults = self._question_defaults if schema else self._conversation_defaults
        parameters = defaults | {"seed": seed, _SCHEMA_PARAMETER: schema} | self._settings.params
        if schema and self._schema_refusals[schema] >= _REFUSALS_TO_DROP_A_SCHEMA:
            del parameters[_SCHEMA_PARAMETER]
        for name in self._refused_parameters:
            parameters.pop(name, None)
        return {name: value for name, value in parameters.items() if value is not None}

    def _remember_refusal(self, name: str, schema: type[BaseModel] | None) -> None:
        self._warn(f"refused '{name}', so it was left out")
        if name == _SCHEMA_PARAMETER and schema:
            self._schema_refusals[schema] += 1
        else:
            self._refused_parameters.add(name)

    async def _raise_if_token_limit_is_the_cause(
        self, failure: Failure, request: Arguments, checking: bool
    ) -> None:
        """Raises `TokenLimitError` if the user's `max_tokens` is why the request failed.

        Going on without the limit would change what is measured and what it costs.
        """
        limit_names = [name for name in TOKEN_LIMITS if name in request]
        could_be_cause = failure.kind is FailureKind.CONTEXT_TOO_LONG or failure.rejects_token_limit
        if not limit_names or not could_be_cause:
            return
        name = limit_names[0]
        limit, context_size = request[name], failure.context_size
        at_most_half_of_context = (
            isinstance(limit, int) and context_size and 2 * limit <= context_size
        )
        if at_most_half_of_context and self._role == "judge":
            return  # A judge handles a full context by reading the conversation in parts.
        if not failure.says_token_limit_is_too_large:
            unlimited = {key: value for key, value in request.items() if key not in TOKEN_LIMITS}
            if isinstance(await self._send(unlimited, RequestLog(), checking), Failure):
                return  # It fails without the limit too.
        problem = f"refused {name} of {limit} ({failure.cause})"
        raise TokenLimitError(self._message(f"{problem}; change it in params, or leave it out"))

    async def _send_and_inspect(self, request: Arguments, checking: bool) -> Success | Failure:
        """Sends a request, and checks whether litellm silently dropped its seed or its audio.

        The check is made once for each kind of request: with or without tools, a seed and audio.
        """
        log = RequestLog()
        outcome = await self._send(request, log, checking)
        has_tools = bool(request["tools"])
        has_seed = "seed" in request
        has_audio = ends_with_wav(request["messages"])
        request_kind = (has_tools, has_seed, has_audio)
        if request_kind in self._inspected_kinds:
            return outcome

        if has_audio and log.lacks_audio:
            remedy = "leave out `listens`, or choose a model that takes audio"
            raise InputError(self._message(f"can't listen, as litellm sends it no audio; {remedy}"))
        if has_seed and (
            log.lacks_seed or litellm_adapter.uses_responses_api(self._settings, request)
        ):
            self._warn(
                "gets no 'seed', as its API has none, so its replies may differ between runs"
            )
        for warning in providers.setting_warnings(self._settings, has_tools=has_tools):
            self._warn(warning)
        if log.has_request or isinstance(outcome, Success):
            self._inspected_kinds.add(request_kind)
        return outcome

    async def _send(self, request: Arguments, log: RequestLog, checking: bool) -> Success | Failure:
        send = partial(_send_once, request, log)
        return await send_with_retries(send, self._settings, checking=checking)

    def _warn(self, what: str) -> None:
        self.warnings.add(self._message(what))

    def _message(self, what: str) -> str:
        return model_message(self._settings, self._role, what)


async def _send_once(request: Arguments, log: RequestLog) -> Any:
    """Returns litellm's response, or a `Failure` if the reply is missing or incomplete."""
    # Copy the messages, because litellm edits them in place for some providers.
    messages = [dict(message) for message in request["messages"]]
    if providers.CACHE_POINTS not in request:
        messages = [providers.without_cache_marks(message) for message in messages]
    response = await litellm_adapter.load_litellm().acompletion(
        **(request | {"messages": messages, "logger_fn": log.record}),
        shared_session=await litellm_adapter.shared_session(),
    )
    if not response.choices:
        return NO_REPLY
    if fault := provider_fault(response.choices[0], log):
        return Failure(FailureKind.TEMPORARY, fault)
    return response


def _suspected_parameter(failure: Failure, parameters: Arguments) -> str | None:
    """The parameter that a refusal is probably about."""
    if failure.kind is not FailureKind.REJECTED:
        return None
    if named := failure.first_mentioned(name for name in parameters if not is_secret_name(name)):
        return named
    if providers.CACHE_POINTS in parameters and failure.mentions_caching:
        return providers.CACHE_POINTS
    # Otherwise suspect the JSON schema, because servers often refuse it without naming it.
    return _SCHEMA_PARAMETER if _SCHEMA_PARAMETER in parameters else None
