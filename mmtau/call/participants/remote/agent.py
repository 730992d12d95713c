"""Checks a remote agent before a run, and sends it the turns of each conversation.

A remote agent is an HTTP server. mmtau posts each turn to it, and the agent calls its tools on
mmtau's tool server before it responds. The *check* is one message sent before the run, to catch a
wrong URL or key early.
"""

import asyncio
import secrets
import time
from functools import partial
from typing import TYPE_CHECKING, Any

import httpx
from pydantic import PositiveFloat

from mmtau.call.context import Agent, AgentContext, Answer, ParticipantError
from mmtau.call.participants.remote.http_client import HttpClient, Request, Response
from mmtau.call.participants.remote.protocol import PROTOCOL_VERSION, read_answer, turn_message
from mmtau.call.participants.remote.retries import BAD_GATEWAY, BUSY, UNAUTHORISED, Retrier
from mmtau.call.participants.remote.tool_settings import ToolServerSettings
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.llm import ModelSettings
from mmtau.llm.litellm_adapter import read_key
from mmtau.redaction import redact

if TYPE_CHECKING:
    from mmtau.call.participants.tool_server import OpenTurn

_WRONG_ADDRESS = (404, 405, 501)
_REQUEST_TIMEOUT = 408
_NOTIFICATION_SECONDS = 5.0

_SEE_PROTOCOL = (
    "docs/agents.md describes the messages that it must accept. To call your API as it is, "
    "describe it under agent.api, as in docs/text-api.md"
)


class _Params(ToolServerSettings):
    """The keys that a remote agent takes under `params`."""

    max_reply_megabytes: PositiveFloat = 16


def is_address(spec: str) -> bool:
    """Whether a value of `--agent` names a remote agent."""
    return spec.lower().startswith(("http://", "https://"))


class RemoteAgent:
    """The agent at the URL `settings.model`. Call this object to start a conversation with it."""

    def __init__(self, settings: ModelSettings, *, has_backend: bool = False) -> None:
        # Imported here because its Model Context Protocol (MCP) library takes a second to load.
        from mmtau.call.participants.tool_server import ToolServer

        self.settings = settings
        self.name = redact(f"agent: {settings.model}")
        self.params = validate(_Params, settings.params, "agent: params")
        self.tools = ToolServer(self.params.tool_host, self.params.tool_port)
        self.has_backend = has_backend
        self.retrier = Retrier(self.name, settings)
        try:
            self._url = httpx.URL(settings.model)
        except httpx.InvalidURL as error:
            raise InputError(f"{self.name} is not a valid URL") from error
        if not self._url.host or (self._url.port or 0) > 65535:
            raise InputError(f"{self.name} is not a valid URL")
        self._http = HttpClient(self.params.max_reply_megabytes)
        self.suspect_wrong_protocol = False
        """True if the agent failed the check, and hasn't answered a turn or used a tool since.

        If a turn fails while this is True, the whole run stops.
        """

    def __call__(self, context: AgentContext) -> Agent:
        if self.params.may_be_unreachable_from(self._url.host):
            context.warnings.append(f"{self.name} may be unable to reach its tools; see tool_host")
        return _RemoteConversation(self, context)

    async def check(self) -> None:
        """Sends a `check` message, and raises `InputError` if no agent seems to be there."""
        response = await self.notify({"type": "check"})
        status = response.status
        if status is None:
            raise InputError(f"{self.name} can't be reached; start the agent, or check the address")
        if status in BUSY or status == _REQUEST_TIMEOUT:
            return
        if status in UNAUTHORISED:
            remedy = "api_key_env should name a variable that holds its key"
            raise InputError(f"{self.name} answered {status}; {remedy}")
        if status in _WRONG_ADDRESS or 300 <= status < 400:
            raise InputError(f"{self.name} answered {status} to a POST; check the address")
        if status < 300 and response.is_web_page:
            raise InputError(f"{self.name} answered with a web page; check the address")
        # An agent may reject the check and still handle turns, so wait for its first turn.
        self.suspect_wrong_protocol = status >= 400

    async def notify(self, message: dict[str, Any]) -> Response:
        """Sends a message that needs no reply. A timeout or a cut connection counts as a 500."""
        try:
            return await self.post(message, min(_NOTIFICATION_SECONDS, self.settings.timeout))
        except ParticipantError:
            return Response(500)

    async def post(self, message: dict[str, Any], seconds: float) -> Response:
        """Sends a message. A late, broken or oversized response raises `ParticipantError`."""
        headers, keys = {}, []
        if variable := self.settings.api_key_env:
            keys.append(read_key(variable, "agent"))
            headers["Authorization"] = f"Bearer {keys[0]}"
        body = {"protocol": PROTOCOL_VERSION, **message}
        return await self._http.send(Request("POST", self._url, headers, body, keys), seconds)


class _RemoteConversation:
    """The remote agent in one conversation."""

    def __init__(self, agent: RemoteAgent, context: AgentContext) -> None:
        self._agent = agent
        self._context = context
        self._token = secrets.token_urlsafe(32)
        self._turns_sent = 0
        self._tool_url = ""
        context.listens = agent.settings.listens

    async def reply(self, heard: str) -> Answer:
        try:
            answer = await self._take_turn(heard)
        except ParticipantError as error:
            if self._agent.suspect_wrong_protocol:
                raise InputError(
                    f"{self._agent.name} failed on the check and on its first turn ({error}); it"
                    f" probably expects another request format, and {_SEE_PROTOCOL}"
                ) from error
            raise
        self._agent.suspect_wrong_protocol = False
        return answer

    async def _take_turn(self, heard: str) -> Answer:
        if self._turns_sent == 0:
            await self._start()
        message = turn_message(
            self._context,
            heard,
            turn=self._turns_sent,
            tool_url=self._tool_url,
            token=self._token,
        )
        self._turns_sent += 1
        response = await self._agent.retrier.send(partial(self._attempt, message), self._context)
        if response.status != 200:
            raise ParticipantError(f"it answered {response.summary}")
        return read_answer(response.body, self._context)

    async def _start(self) -> None:
        """Starts the tool server if needed, and schedules the `end` message for cleanup."""
        agent, cleanup = self._agent, self._context.cleanup
        started = time.perf_counter()
        local_url = await cleanup.enter_async_context(agent.tools.in_use())
        # Starting the server is mmtau's own time, not the agent's.
        self._context.waited = time.perf_counter() - started
        self._tool_url = agent.params.tool_url or local_url
        end = {"type": "end", "conversation": self._context.conversation}
        cleanup.push_async_callback(agent.notify, end)

    async def _attempt(self, message: dict[str, Any]) -> tuple[Response, bool]:
        """Sends a turn once. Returns the response, and whether the agent may have used a tool."""
        with self._agent.tools.open_turn(self._token, self._context) as turn:
            response = await self._post_unless_ended(message, turn)
        may_have_acted_unseen = self._agent.has_backend and response.status == BAD_GATEWAY
        return response, turn.calls > 0 or may_have_acted_unseen

    async def _post_unless_ended(self, message: dict[str, Any], turn: "OpenTurn") -> Response:
        """Waits for the agent's response, unless a tool call ends the conversation first."""
        posting = asyncio.create_task(self._agent.post(message, self._agent.settings.timeout))
        either: list[asyncio.Future[Any]] = [posting, turn.ended]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            posting.cancel()
        if turn.calls:
            self._agent.suspect_wrong_protocol = False
        if not posting.done():
            raise ParticipantError("a tool call ended the conversation")
        return posting.result()
