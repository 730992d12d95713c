"""An agent behind an HTTP address, with its own tool loop. docs/agents.md has the protocol."""

import asyncio
import base64
import secrets
import time
import uuid
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import httpx
from pydantic import BaseModel, Field, PositiveFloat, ValidationError

from mmtau.call.context import Agent, AgentContext, Answer, ParticipantError
from mmtau.errors import InputError, OutageError
from mmtau.inputs.settings import Settings, explain, validate
from mmtau.llm import ModelSettings
from mmtau.llm.failures import seconds_to_wait
from mmtau.llm.library import read_key
from mmtau.llm.settings import Address
from mmtau.llm.throttle import LONGEST_WAIT, Throttle, backoff
from mmtau.records import Usage
from mmtau.redaction import redact

if TYPE_CHECKING:
    from mmtau.call.participants.tool_server import Admission

PROTOCOL = 1

_NOTICE_SECONDS = 5.0
_BUSY = (429, 502, 503)
_LOCKED = (401, 403)
_WRONG_ADDRESS = (404, 405, 501)
_SEE_PROTOCOL = "docs/agents.md describes the messages that it must accept"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class _Params(Settings):
    max_reply_megabytes: PositiveFloat = 16
    tool_host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    tool_port: Annotated[int, Field(ge=0, le=65535)] = 0
    tool_url: Address | None = None
    """Where the agent finds the tool server, if a proxy or a container's network lies between."""


_Count = Annotated[int, Field(ge=0, le=10**9)]


class _Consumed(BaseModel):
    calls: _Count = 1
    prompt_tokens: _Count = 0
    completion_tokens: _Count = 0
    cost: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


class _Reply(BaseModel):
    text: str | None = None
    audio: str | None = None
    heard: str | None = None
    usage: _Consumed | None = None


@dataclass(frozen=True)
class _Response:
    status: int | None
    """None if no connection was made, so that the agent can't have got the message."""
    body: bytes = b""
    retry_after: float | None = None

    @property
    def summary(self) -> str:
        """The status and the start of the body, on one line and without credentials."""
        excerpt = " ".join(redact(self.body[:2000].decode(errors="replace")).split())[:200]
        return f"{self.status} {excerpt}".strip()

    @property
    def is_web_page(self) -> bool:
        return self.body.lstrip().lower().startswith((b"<!doctype html", b"<html"))


def is_address(spec: str) -> bool:
    return spec.lower().startswith(("http://", "https://"))


class RemoteAgent:
    """A `MakeAgent` for the agent whose address is `settings.model`."""

    def __init__(self, settings: ModelSettings) -> None:
        # The MCP SDK takes a second to import.
        from mmtau.call.participants.tool_server import ToolServer

        self.settings = settings
        self.name = redact(f"agent: {settings.model}")
        self.params = validate(_Params, settings.params, "agent: params")
        self.tools = ToolServer(self.params.tool_host, self.params.tool_port)
        self.throttle = Throttle(settings.max_concurrency)
        try:
            self._url = httpx.URL(settings.model)
        except httpx.InvalidURL as error:
            raise InputError(f"{self.name} is no valid address") from error
        if not self._url.host or (self._url.port or 0) > 65535:
            raise InputError(f"{self.name} is no valid address")
        self._tls = httpx.create_ssl_context()
        self.has_only_failed = False
        """Whether it failed on the check, and has neither answered a turn nor used a tool since."""

    def __call__(self, context: AgentContext) -> Agent:
        tools_are_local = self.params.tool_host in _LOOPBACK and not self.params.tool_url
        if tools_are_local and self._url.host not in _LOOPBACK:
            context.warnings.append(f"{self.name} may be unable to reach its tools; see tool_host")
        return _Conversation(self, context)

    async def check(self) -> None:
        """Raises `InputError` if the answer shows that nothing there speaks the protocol."""
        response = await self.notify({"type": "check"})
        status = response.status
        if status is None:
            raise InputError(f"{self.name} can't be reached; start the agent, or check the address")
        if status in _BUSY or status == 408:
            return
        if status in _LOCKED:
            mend = "api_key_env should name a variable that holds its key"
            raise InputError(f"{self.name} answered {status}; {mend}")
        if status in _WRONG_ADDRESS or 300 <= status < 400:
            raise InputError(f"{self.name} answered {status} to a POST; check the address")
        if status < 300 and response.is_web_page:
            raise InputError(f"{self.name} answered with a web page; check the address")
        # An agent may refuse a message that isn't a turn and still work. Its first turn tells.
        self.has_only_failed = status >= 400

    async def notify(self, message: dict[str, Any]) -> _Response:
        """Sends a message that needs no reply. A timeout or a cut connection counts as a 500."""
        try:
            return await self.post(message, min(_NOTICE_SECONDS, self.settings.timeout))
        except ParticipantError:
            return _Response(500)

    async def post(self, message: dict[str, Any], seconds: float) -> _Response:
        megabytes, body = self.params.max_reply_megabytes, bytearray()
        # Compression would get round the limit on size.
        headers = {"Accept-Encoding": "identity"}
        if variable := self.settings.api_key_env:
            headers["Authorization"] = f"Bearer {read_key(variable, 'agent')}"
        # A connection is never used twice, since one gone stale would pass for the agent's fault.
        client = httpx.AsyncClient(
            headers=headers,
            verify=self._tls,
            trust_env=self._url.host not in _LOOPBACK,
            timeout=httpx.Timeout(None, connect=seconds / 2),
        )
        try:
            async with (
                asyncio.timeout(seconds),
                client,
                client.stream(
                    "POST", self._url, json={"protocol": PROTOCOL, **message}
                ) as response,
            ):
                async for chunk in response.aiter_raw():
                    body += chunk
                    if len(body) > megabytes * 2**20:
                        raise ParticipantError(f"the reply was larger than {megabytes:g} MB")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            return _Response(None)
        except TimeoutError as error:
            raise ParticipantError(f"no reply within {seconds:g} s") from error
        except httpx.HTTPError as error:
            raise ParticipantError(f"the connection broke ({type(error).__name__})") from error
        retry_after = seconds_to_wait(response.headers.get("retry-after"))
        return _Response(response.status_code, bytes(body), retry_after)


class _Conversation:
    def __init__(self, service: RemoteAgent, context: AgentContext) -> None:
        self._service, self._context = service, context
        self._id, self._token, self._turns = uuid.uuid4().hex, secrets.token_urlsafe(32), 0
        self._tool_url = ""
        context.listens = service.settings.listens

    async def reply(self, heard: str) -> Answer:
        service = self._service
        try:
            answer = await self._take_turn(heard)
        except ParticipantError as error:
            if service.has_only_failed:
                raise InputError(
                    f"{service.name} failed on the check and on its first turn ({error}); it"
                    f" probably expects another request format, and {_SEE_PROTOCOL}"
                ) from error
            raise
        service.has_only_failed = False
        return answer

    async def _take_turn(self, heard: str) -> Answer:
        if not self._turns:
            service, cleanup = self._service, self._context.cleanup
            self._tool_url = await cleanup.enter_async_context(service.tools.in_use())
            cleanup.push_async_callback(service.notify, {"type": "end", "conversation": self._id})
        message = self._message(heard)
        self._turns += 1
        response = await self._deliver(message)
        if response.status != 200:
            raise ParticipantError(f"it answered {response.summary}")
        try:
            reply = _Reply.model_validate_json(response.body.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            raise ParticipantError(f"the reply breaks the protocol: {explain(error)}") from error
        if reply.usage:
            self._context.usage += Usage(**reply.usage.model_dump())
        try:
            audio = base64.b64decode("".join((reply.audio or "").split()), validate=True)
        except ValueError as error:
            raise ParticipantError("the reply's audio is not base64") from error
        return Answer(reply.text or "", audio or None, reply.heard)

    async def _deliver(self, message: dict[str, Any]) -> _Response:
        """Sends a turn again only if the agent was out or busy, and had done nothing yet."""
        service, started, failures = self._service, time.perf_counter(), 0
        while True:
            async with service.throttle.slot():
                self._context.waited = time.perf_counter() - started
                with service.tools.admitting(self._token, self._context) as admission:
                    response = await self._exchange(message, admission)
                if limited := response.status == 429:
                    service.throttle.narrow()
                else:
                    service.throttle.widen()
            if response.status not in (None, *_BUSY, *_LOCKED):
                return response
            failures += 1
            wait = backoff(failures, rate_limited=limited, retry_after=response.retry_after)
            hopeless = response.status in _LOCKED or failures > service.settings.retries
            if hopeless or admission.calls or wait > LONGEST_WAIT:
                cause = f"answered {response.status}" if response.status else "can't be reached"
                raise OutageError(f"{service.name} {cause}")
            await asyncio.sleep(wait)

    async def _exchange(self, message: dict[str, Any], admission: "Admission") -> _Response:
        posting = asyncio.create_task(self._service.post(message, self._service.settings.timeout))
        either: list[asyncio.Future[Any]] = [posting, admission.ended]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            posting.cancel()
        if admission.calls:
            self._service.has_only_failed = False
        if not posting.done():
            raise ParticipantError("a tool call ended the conversation")
        return posting.result()

    def _message(self, heard: str) -> dict[str, Any]:
        context = self._context
        of_call = {"name", "arguments", "result", "error"}
        return {
            "type": "turn",
            "conversation": self._id,
            "turn": self._turns,
            "text": None if context.audio else heard,
            "audio": base64.b64encode(context.audio).decode() if context.audio else None,
            "tools": {"url": self._service.params.tool_url or self._tool_url, "token": self._token},
            "domain": context.domain,
            "policy": context.policy,
            "on_call": context.on_call,
            "solo": context.solo,
            "seed": context.seed,
            "note": context.note and context.note.model_dump(),
            "plan": [
                step.model_dump(include={"requestor", "name", "arguments"}) for step in context.plan
            ],
            "opening": [
                {
                    "speaker": turn.speaker,
                    "text": turn.text,
                    "tool_calls": [call.model_dump(include=of_call) for call in turn.tool_calls],
                }
                for turn in context.history
            ],
        }
