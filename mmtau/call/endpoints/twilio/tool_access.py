"""Lets a bot use the domain's tools, or report its own tool calls, for the length of one call."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager

from pydantic import JsonValue
from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from mmtau.call.backend.reports import MAX_CALLS
from mmtau.call.context import ConversationOver, ParticipantError
from mmtau.call.participants.remote.http_client import masked, read_up_to
from mmtau.call.participants.tool_server import REPORT_PATH, OpenTurn, ToolServer
from mmtau.call.session import Session
from mmtau.inputs.text import MEGABYTE

_MAX_REPORT_MEGABYTES = 1


class BotsToolServer(ToolServer):
    """A tool server that notes the tool calls and reports that come after their call is over."""

    def __init__(self, host: str, port: int) -> None:
        super().__init__(host, port)
        self._conversation_by_token: dict[str, str] = {}
        self._late: set[str] = set()

    def new_token(self, conversation: str) -> str:
        token = secrets.token_urlsafe(32)
        self._conversation_by_token[token] = conversation
        return token

    @asynccontextmanager
    async def watch(self) -> AsyncIterator[set[str]]:
        """Listens between calls too. Yields the growing set of conversations with late requests."""
        async with self.in_use():
            yield self._late

    async def on_refusal(self, token: str, request: Request) -> None:
        conversation = self._conversation_by_token.get(token)
        if conversation and request.method == "POST" and await _may_hold_a_tool_call(request):
            self._late.add(conversation)


class ToolAccess:
    """One call's token for the tool server. Its methods run on the run's main loop."""

    _turn: OpenTurn

    def __init__(self, server: BotsToolServer, public_url: str | None, session: Session) -> None:
        self._server, self._public_url, self._session = server, public_url, session
        self.token = server.new_token(session.agent_context.conversation)
        self._while_open = ExitStack()
        self._reported_with_id: list[JsonValue] = []

    async def open(self, call_secrets: Sequence[str]) -> dict[str, str]:
        """Accepts the token until `close`. Returns the stream's parameters.

        The secrets are masked in whatever the bot sends.
        """
        context = self._session.agent_context
        local_url = await context.cleanup.enter_async_context(self._server.in_use())
        context.cleanup.enter_context(self._while_open)
        self._turn = self._while_open.enter_context(self._server.open_turn(self.token, context))
        self._turn.secrets = [self.token, *call_secrets]
        self._turn.take_report = self._take_report
        url = self._public_url or local_url
        return {
            "mmtau_conversation": context.conversation,
            "mmtau_token": self.token,
            "mmtau_tools_url": url,
            "mmtau_report_url": url.rstrip("/") + REPORT_PATH,
        }

    async def close(self) -> None:
        self._while_open.close()

    async def _take_report(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = JSONResponse({"ok": True})
        try:
            body = await _read_body(Request(scope, receive))
            tool_calls = _tool_calls_in(masked(body, self._turn.secrets))
            self._session.add_report(self._without_repeats(tool_calls))
        except ParticipantError as error:
            self._session.lose_report(error)
            response = JSONResponse({"error": str(error)}, 400)
        except ConversationOver as limit_reached:
            self._session.tools.end_with(limit_reached)
        await response(scope, receive, send)

    def _without_repeats(self, tool_calls: JsonValue) -> JsonValue:
        """Leaves out what an earlier report had, with the same `id`, as when a POST is retried."""
        if not isinstance(tool_calls, list) or len(tool_calls) > MAX_CALLS:
            return tool_calls  # It is refused when it is read.
        new = [call for call in tool_calls if call not in self._reported_with_id]
        self._reported_with_id += [
            call for call in new if isinstance(call, dict) and call.get("id")
        ]
        return new


async def _may_hold_a_tool_call(request: Request) -> bool:
    """False for an empty report, and for what an MCP client sends besides its tool calls."""
    try:
        message = from_json(await _read_body(request))
    except (ParticipantError, ValueError):
        return True
    if not isinstance(message, dict):
        return True
    if "jsonrpc" in message:
        return message.get("method") == "tools/call"
    return message.get("tool_calls") != []


async def _read_body(request: Request) -> bytes:
    try:
        body = await read_up_to(_MAX_REPORT_MEGABYTES * MEGABYTE, request.stream())
    except ClientDisconnect:
        raise ParticipantError("its report broke off") from None
    if body is None:
        raise ParticipantError(f"its report was larger than {_MAX_REPORT_MEGABYTES} MB")
    return body


def _tool_calls_in(body: bytes) -> JsonValue:
    try:
        report: JsonValue = from_json(body)
    except ValueError as error:
        raise ParticipantError(f"its report is not JSON ({error})") from error
    if not isinstance(report, dict) or report.get("tool_calls") is None:
        raise ParticipantError('its report should be {"tool_calls": [...]}')
    return report["tool_calls"]
