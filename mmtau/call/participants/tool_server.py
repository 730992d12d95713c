"""A Model Context Protocol (MCP) server through which remote agents call their tools.

Each conversation has its own bearer token, which is accepted only during the agent's turn. For a
deployed bot, the whole call is one such turn.
"""

import asyncio
import contextlib
import json
import logging
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mmtau.call.context import AgentContext
from mmtau.call.participants.embedded_server import UNKNOWN_TOKEN, bearer_token, serving
from mmtau.call.participants.remote.http_client import masked
from mmtau.errors import InputError
from mmtau.llm.replies import read_request

LARGEST_REQUEST_BYTES = 256 * 1024
REPORT_PATH = "/report"
"""What follows the server's URL in the address at which a bot reports its own tool calls."""

# Silence these loggers, because a bad request already gets an error response.
logging.getLogger("mcp.server").addHandler(logging.NullHandler())
logging.getLogger("uvicorn.error").addHandler(logging.NullHandler())


@dataclass
class OpenTurn:
    """A turn that a remote agent is taking. Its token works only while the turn is open."""

    context: AgentContext
    ended: asyncio.Future[None]
    """A future that completes when a tool call ends the conversation."""
    calls: int = 0
    """How many tool calls the agent has made in this turn."""
    secrets: Sequence[str] = field(default=(), repr=False)
    """Tokens that are masked if the agent puts them in a tool's arguments."""
    take_report: ASGIApp | None = None
    """Answers requests to `REPORT_PATH`, for an agent that has no reply to put its report in."""


class ToolServer:
    """Serves the tools of all of one remote agent's conversations."""

    def __init__(self, host: str, port: int) -> None:
        self._host, self._port = host, port
        self._open_turns: dict[str, OpenTurn] = {}
        """The turns in progress, keyed by their bearer token."""
        self._active_conversations = 0
        self._start_or_stop = asyncio.Lock()
        self._running = contextlib.AsyncExitStack()
        self._url: str | None = None

    @contextlib.asynccontextmanager
    async def in_use(self) -> AsyncIterator[str]:
        """Keeps the server running inside the block, and yields its URL.

        The first conversation to enter starts the server, and the last to leave stops it.
        """
        self._active_conversations += 1
        try:
            async with self._start_or_stop:
                if self._url is None:
                    self._url = await self._running.enter_async_context(self._listening())
            yield self._url
        finally:
            self._active_conversations -= 1
            async with self._start_or_stop:
                if not self._active_conversations:
                    self._url = None
                    await self._running.aclose()

    @contextlib.contextmanager
    def open_turn(self, token: str, context: AgentContext) -> Iterator[OpenTurn]:
        """Accepts tool calls with this token inside the block."""
        ended = asyncio.get_running_loop().create_future()
        self._open_turns[token] = OpenTurn(context, ended, secrets=[token])
        try:
            yield self._open_turns[token]
        finally:
            del self._open_turns[token]

    async def on_refusal(self, token: str, request: Request) -> None:
        """Runs before a request is refused because its token belongs to no open turn."""

    @contextlib.asynccontextmanager
    async def _listening(self) -> AsyncIterator[str]:
        """Runs the server inside the block, and yields its URL."""
        host = self._host
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, self._port), family=family, backlog=1024)
        except OSError as error:
            where = f"tool_host {host}, tool_port {self._port}"
            raise InputError(f"agent: can't listen at {where}: {error.strerror}") from error
        sessions = StreamableHTTPSessionManager(
            Server("mmtau", on_list_tools=self._list_tools, on_call_tool=self._call_tool),
            json_response=True,
            stateless=True,
            max_request_body_size=LARGEST_REQUEST_BYTES,
        )
        async with serving(partial(self._serve_if_authorised, sessions), listener, sessions.run()):
            yield f"http://{_host_in_url(host)}:{listener.getsockname()[1]}/mcp"

    async def _serve_if_authorised(
        self, sessions: StreamableHTTPSessionManager, scope: Scope, receive: Receive, send: Send
    ) -> None:
        headers = Headers(scope=scope)
        turn = self._turn_for(headers)
        if turn is None:
            await self.on_refusal(bearer_token(headers), Request(scope, receive))
            refusal = {"error": UNKNOWN_TOKEN}
            await JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        elif turn.take_report and scope["path"].endswith(REPORT_PATH):
            await turn.take_report(scope, receive, send)
        else:
            _add_json_headers(scope)
            await sessions.handle_request(scope, receive, send)

    def _turn_for(self, headers: Headers) -> OpenTurn | None:
        """The open turn that a request's bearer token belongs to."""
        return self._open_turns.get(bearer_token(headers))

    async def _list_tools(
        self, context: ServerRequestContext[Any, Any], _: object
    ) -> types.ListToolsResult:
        turn = self._turn_for(context.request.headers) if context.request else None
        if turn is None:
            return types.ListToolsResult(tools=[])
        tools = [
            types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters)
            for tool in turn.context.tools
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, context: ServerRequestContext[Any, Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # The turn may have ended while the request was being read.
        turn = self._turn_for(context.request.headers) if context.request else None
        if not turn or turn.ended.done():
            return _result("Error: it isn't the agent's turn", error=True)
        turn.calls += 1
        arguments = masked(json.dumps(params.arguments or {}).encode(), turn.secrets)
        request = read_request(params.name, arguments.decode())
        try:
            [call] = turn.context.call_all([request], "")
        except BaseException:  # noqa: BLE001 - `ToolExecutor` raises it again later.
            turn.ended.set_result(None)
            return _result("Error: the conversation is over", error=True)
        note = turn.context.note
        meta = {"note": note.model_dump()} if note else None
        return _result(call.result, error=call.error, meta=meta)


def _host_in_url(host: str) -> str:
    """The host name to put in the URL of a server that listens on `host`."""
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    is_ipv6 = ":" in host
    return f"[{host}]" if is_ipv6 else host


def _add_json_headers(scope: Scope) -> None:
    """Fills in the headers that MCP demands and that a plain HTTP client leaves out."""
    if scope["method"] == "POST":
        headers = MutableHeaders(scope=scope)
        headers.setdefault("accept", "application/json, text/event-stream")
        # Always overwritten, because curl and urllib label a body as form data by default.
        headers["content-type"] = "application/json"


def _result(text: str, *, error: bool, meta: dict[str, Any] | None = None) -> types.CallToolResult:
    content = types.TextContent(type="text", text=text)
    return types.CallToolResult(content=[content], is_error=error, _meta=meta)
