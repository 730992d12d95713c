"""An agent behind an existing text API, which the config describes and mmtau calls as it is."""

import json
import time
import uuid
from functools import partial
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import JsonValue, PositiveFloat

from mmtau.call.backend.reports import read_report
from mmtau.call.context import Agent, AgentContext, Answer, ParticipantError
from mmtau.call.participants.remote.api_settings import TURN_PLACEHOLDERS, ApiSettings
from mmtau.call.participants.remote.http_client import HttpClient, Request, Response
from mmtau.call.participants.remote.request_template import (
    RequestTemplate,
    TemplateError,
    Values,
    check_url,
)
from mmtau.call.participants.remote.retries import BAD_GATEWAY, BUSY, UNAUTHORISED, Retrier
from mmtau.errors import InputError, OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.settings import Settings, validate
from mmtau.llm import ModelSettings
from mmtau.records import Party
from mmtau.redaction import redact

_CHECK_TEXT = "Hello."
_MOST_KEYS_SHOWN = 20
_LONGEST_ID = 1000
_CAN_TELL_CALLS_APART = {"conversation", "history", "messages"}
_HOW_TO_RENAME = (
    "api.reply.tool_calls can rename keys, as in "
    '"actions[].{name: tool, arguments: input, result: output}"'
)


class _Params(Settings):
    max_reply_megabytes: PositiveFloat = 16


class TextApiAgent:
    """The API at the URL `settings.model`. Call this object to start a conversation with it."""

    def __init__(self, settings: ModelSettings, api: ApiSettings) -> None:
        self.settings = settings
        self.name = redact(f"agent: {settings.model}")
        if settings.listens:
            raise InputError(f"{self.name}: a text API can't take audio; leave out `listens`")
        self.api = api = _with_key(api, settings.api_key_env)
        self.turn_request = api.model_copy(update={"url": settings.model})
        self.open_request = None
        if api.open:
            headers = api.headers | api.open.headers
            self.open_request = api.open.model_copy(update={"headers": headers})
        self._check_templates()
        params = validate(_Params, settings.params, "agent: params")
        self._http = HttpClient(params.max_reply_megabytes)
        self._retrier = Retrier(self.name, settings)
        self._has_read_a_tool_call = False

    @property
    def identity(self) -> JsonValue:
        """The settings that affect its behaviour, compared on resume."""
        identity = self.turn_request.identity | {"reply": self.api.reply.model_dump()}
        if opening := self.api.open:
            identity["open"] = opening.identity | {"reply": opening.reply.model_dump()}
        return identity

    def __call__(self, context: AgentContext) -> Agent:
        if not self.turn_request.placeholders & _CAN_TELL_CALLS_APART:
            context.warnings.append(
                "the agent's request has neither ${conversation} nor ${messages}, so the agent "
                "can't tell which call a turn belongs to"
            )
        earlier = [(turn.speaker, turn.text) for turn in context.history if turn.text]
        exchange = _Exchange(self, context.conversation, earlier, context.language)
        return _Conversation(self, context, exchange)

    async def check(self) -> None:
        """Holds a conversation of one turn. Raises `InputError` if a template or path is wrong."""
        exchange = _Exchange(self, uuid.uuid4().hex, [("agent", _CHECK_TEXT)], ENGLISH)
        try:
            if request := exchange.opening(policy=""):
                exchange.read_opening(await self._send_check(request))
            response = await self._send_check(exchange.turn(_CHECK_TEXT, policy=""))
            answer, problem = exchange.read_turn(response, _CHECK_TEXT)
            if problem:
                raise ParticipantError(problem)
        except (ParticipantError, TemplateError) as error:
            raise InputError(redact(f"{self.name} failed a test turn: {error}")) from error
        self.check_first_tool_calls(answer)

    def check_first_tool_calls(self, answer: Answer) -> None:
        """Raises `InputError` if the run's first tool calls can't be read.

        The path in the config is then likely at fault, and not the agent. A test turn seldom has
        tool calls, so it can't show that.
        """
        if self._has_read_a_tool_call or answer.tool_calls is None:
            return
        try:
            self._has_read_a_tool_call = bool(read_report(answer.tool_calls))
        except ParticipantError as error:
            problem = f"its tool calls can't be read ({error}); {_HOW_TO_RENAME}"
            raise InputError(redact(f"{self.name}: {problem}")) from error

    async def send(self, request: Request, context: AgentContext) -> Response:
        """Sends a request of a conversation, and again while the agent is down or busy."""
        return await self._retrier.send(partial(self._attempt, request), context)

    async def _attempt(self, request: Request) -> tuple[Response, bool]:
        response = await self._http.send(request, self.settings.timeout)
        return response, response.status == BAD_GATEWAY

    async def _send_check(self, request: Request) -> Response:
        response, _ = await self._attempt(request)
        status = response.status
        where = redact(f"agent: {request.url.copy_with(query=None)}")
        if status is None:
            raise InputError(f"{where} can't be reached; start the agent, or check the address")
        if status in BUSY:
            raise OutageError(f"{where} answered {status}, so its settings weren't tested")
        if status in UNAUTHORISED:
            raise InputError(f"{where} answered {status}; check api.headers and their variables")
        if 300 <= status < 400:
            raise InputError(f"{where} redirects, and mmtau doesn't follow; give the final address")
        if not response.is_success:
            raise InputError(
                f"{where} answered a test {request.method} with {response.summary}; check the "
                "address, the method and the body"
            )
        return response

    def _check_templates(self) -> None:
        turn = self.turn_request
        try:
            check_url(self.settings.model)
            turn.check_placeholders(TURN_PLACEHOLDERS)
        except ValueError as error:
            raise InputError(f"{self.name}: {error}") from error
        if not turn.placeholders & {"text", "messages"}:
            raise InputError(
                f"{self.name}: the request would lack the caller's words; put ${{text}} or "
                "${messages} in api.body or in the address"
            )
        templates: list[RequestTemplate | None] = [turn, self.open_request]
        for template in filter(None, templates):
            template.check_environment(self.name)


def _with_key(api: ApiSettings, variable: str | None) -> ApiSettings:
    """Adds the header that `api_key_env` stands for."""
    if not variable or "authorization" in map(str.lower, api.headers):
        return api
    headers = {"Authorization": f"Bearer ${{{variable}}}", **api.headers}
    return api.model_copy(update={"headers": headers})


class _Exchange:
    """Builds the requests of one conversation, and reads their replies."""

    def __init__(
        self, agent: TextApiAgent, own_id: str, earlier: list[tuple[Party, str]], language: str
    ) -> None:
        self._agent, self._paths = agent, agent.api.reply
        self._own_id, self._language = own_id, language
        self.issued_id: str | int | None = None
        self.messages: list[JsonValue] = [_message(speaker, text) for speaker, text in earlier]
        self._turns_sent = 0

    def opening(self, policy: str) -> Request | None:
        template = self._agent.open_request
        values = {"conversation": self._own_id, "policy": policy, "language": self._language}
        return template.filled_in(values, self._agent.name) if template else None

    def read_opening(self, response: Response) -> None:
        assert self._agent.open_request is not None
        _require_success(response)
        if path := self._agent.open_request.reply.conversation:
            self._read_id(_parse(response), path, "api.open.reply.conversation")

    def turn(self, heard: str, policy: str) -> Request:
        conversation = self.issued_id
        if conversation is None and not self._paths.conversation:
            conversation = self._own_id
        values: Values = {
            "text": heard,
            "conversation": conversation,
            "turn": self._turns_sent,
            "history": self.messages,
            "messages": [*self.messages, _message("caller", heard)],
            "policy": policy,
            "language": self._language,
        }
        self._turns_sent += 1
        return self._agent.turn_request.filled_in(values, self._agent.name)

    def read_turn(self, response: Response, heard: str) -> tuple[Answer, str]:
        """Returns the answer, and why it has no text if it has none.

        That isn't raised, because the reply's tool calls must be recorded all the same.
        """
        _require_success(response)
        reply, paths = _parse(response), self._paths
        if paths.conversation:
            self._read_id(reply, paths.conversation, "api.reply.conversation")
        found = _search(paths.text, reply)
        # Some APIs answer with a list of messages.
        parts = found if isinstance(found, list) else [found]
        text, problem = "", ""
        if parts and all(isinstance(part, str) for part in parts):
            text = " ".join(parts)
        else:
            problem = _not_found("api.reply.text", paths.text, "text", reply)
        self.messages += [_message("caller", heard), _message("agent", text)]
        return Answer(text, tool_calls=_search(paths.tool_calls, reply)), problem

    def _read_id(self, reply: JsonValue, path: str, setting: str) -> None:
        found = _search(path, reply)
        if found is None and self.issued_id is not None:
            return
        # The id goes into headers and addresses.
        is_plain = str(found).isascii() and str(found).isprintable()
        if type(found) not in (str, int) or not (is_plain and 0 < len(str(found)) <= _LONGEST_ID):
            raise ParticipantError(_not_found(setting, path, "id", reply))
        self.issued_id = found


class _Conversation:
    """The agent in one conversation."""

    def __init__(self, agent: TextApiAgent, context: AgentContext, exchange: _Exchange) -> None:
        self._agent, self._context, self._exchange = agent, context, exchange
        self._is_open = False

    async def reply(self, heard: str) -> Answer:
        context, exchange = self._context, self._exchange
        if context.interruption and exchange.messages:
            exchange.messages[-1] = _message("agent", context.interruption.played)
        try:
            if not self._is_open:
                await self._open()
            response = await self._agent.send(exchange.turn(heard, context.policy), context)
        except TemplateError as error:
            raise OutageError(f"{self._agent.name}: {error}") from error
        answer, problem = exchange.read_turn(response, heard)
        self._agent.check_first_tool_calls(answer)
        if problem and not context.duplex:
            context.warnings.append(problem)
        if exchange.issued_id is not None:
            context.conversation = str(exchange.issued_id)
        return answer

    async def _open(self) -> None:
        self._is_open = True
        if request := self._exchange.opening(self._context.policy):
            started = time.perf_counter()
            self._exchange.read_opening(await self._agent.send(request, self._context))
            # On a real call, this is over before the caller speaks.
            self._context.waited = time.perf_counter() - started


def _message(speaker: Party, text: str) -> JsonValue:
    return {"role": "assistant" if speaker == "agent" else "user", "content": text}


def _require_success(response: Response) -> None:
    if not response.is_success:
        raise ParticipantError(f"it answered {response.summary}")


def _parse(response: Response) -> JsonValue:
    try:
        reply: JsonValue = json.loads(response.body)
    except (ValueError, RecursionError) as error:
        what = "a web page" if response.is_web_page else f"not JSON: {response.summary}"
        raise ParticipantError(f"the reply is {what}") from error
    return reply


def _search(path: str, reply: JsonValue) -> Any:
    try:
        return jmespath.search(path, reply)
    except JMESPathError as error:
        # The error's own message quotes the reply.
        raise ParticipantError(f"the path '{path}' doesn't fit; {_keys_of(reply)}") from error


def _not_found(setting: str, path: str, what: str, reply: JsonValue) -> str:
    return f"{setting} is '{path}', where there is no {what}; {_keys_of(reply)}"


def _keys_of(reply: JsonValue) -> str:
    paths = _paths_in(reply, "", levels=5)
    more = ", …" if len(paths) > _MOST_KEYS_SHOWN else ""
    shown = ", ".join(path[:80] for path in paths[:_MOST_KEYS_SHOWN])
    return f"the reply has {shown}{more}" if shown else "the reply has no keys"


def _paths_in(value: JsonValue, path: str, levels: int) -> list[str]:
    """The paths of a reply's values. Of a list, only the first item is looked at."""
    if not (levels and value and isinstance(value, dict | list)):
        return [path]
    if isinstance(value, list):
        return _paths_in(value[0], f"{path}[0]", levels - 1)
    paths = []
    for key, item in value.items():
        written = key if key.isidentifier() and key.isascii() else json.dumps(key)
        paths += _paths_in(item, f"{path}.{written}" if path else written, levels - 1)
    return paths
