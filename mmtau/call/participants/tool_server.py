"""Offers remote agents their tools over MCP, each conversation under a token of its own."""

import asyncio
import contextlib
import json
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import uvicorn
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mmtau.call.context import AgentContext
from mmtau.errors import InputError
from mmtau.llm.replies import read_request

LARGEST_REQUEST = 256 * 1024

# An agent's bad requests get their answer, and are no news for the terminal.
logging.getLogger("mcp.server").addHandler(logging.NullHandler())
logging.getLogger("uvicorn.error").addHandler(logging.NullHandler())


@dataclass
class Admission:
    """One turn in which a token opens a seat's tools."""

    context: AgentContext
    ended: asyncio.Future[None]
    """Done once a call has ended the conversation."""
    calls: int = 0


class ToolServer:
    def __init__(self, host: str, port: int) -> None:
        self._host, self._port = host, port
        self._admissions: dict[str, Admission] = {}
        self._users = 0
        self._switching = asyncio.Lock()
        self._running = contextlib.AsyncExitStack()
        self._url: str | None = None

    @contextlib.asynccontextmanager
    async def in_use(self) -> AsyncIterator[str]:
        """Gives the server's address. It listens for as long as any conversation needs it."""
        self._users += 1
        try:
            async with self._switching:
                self._url = self._url or await self._running.enter_async_context(self._listening())
            yield self._url
        finally:
            self._users -= 1
            async with self._switching:
                if not self._users:
                    self._url = None
                    await self._running.aclose()

    @contextlib.contextmanager
    def admitting(self, token: str, context: AgentContext) -> Iterator[Admission]:
        self._admissions[token] = Admission(context, asyncio.get_running_loop().create_future())
        try:
            yield self._admissions[token]
        finally:
            del self._admissions[token]

    @contextlib.asynccontextmanager
    async def _listening(self) -> AsyncIterator[str]:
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
            max_request_body_size=LARGEST_REQUEST,
        )
        server = _Embedded(partial(self._guard, sessions))
        serving = asyncio.create_task(server.serve_with(sessions, listener))
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        name = f"[{name}]" if ":" in name else name
        with listener:
            try:
                yield f"http://{name}:{listener.getsockname()[1]}/mcp"
            finally:
                server.should_exit = True
                await serving

    async def _guard(
        self, sessions: StreamableHTTPSessionManager, scope: Scope, receive: Receive, send: Send
    ) -> None:
        if self._admission(Headers(scope=scope)):
            _assume_json(scope)
            await sessions.handle_request(scope, receive, send)
        else:
            refusal = {"error": "this token is unknown, or it isn't the agent's turn"}
            await JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _admission(self, headers: Headers) -> Admission | None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return self._admissions.get(token.strip()) if scheme.lower() == "bearer" else None

    async def _list_tools(
        self, context: ServerRequestContext[Any, Any], _: object
    ) -> types.ListToolsResult:
        admission = context.request and self._admission(context.request.headers)
        return types.ListToolsResult(
            tools=[
                types.Tool(name=t.name, description=t.description, input_schema=t.parameters)
                for t in (admission.context.tools if admission else ())
            ]
        )

    async def _call_tool(
        self, context: ServerRequestContext[Any, Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # The turn may have ended while the request was being read.
        admission = context.request and self._admission(context.request.headers)
        if not admission or admission.ended.done():
            return _result("Error: it isn't the agent's turn", error=True)
        admission.calls += 1
        request = read_request(asked.name, json.dumps(asked.arguments or {}))
        try:
            [call] = admission.context.call_all([request], "")
        except BaseException:  # noqa: BLE001 - the loop keeps the error, and raises it itself.
            admission.ended.set_result(None)
            return _result("Error: the conversation is over", error=True)
        note = admission.context.note
        meta = {"note": note.model_dump()} if note else None
        return _result(call.result, error=call.error, meta=meta)


class _Embedded(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)

    async def serve_with(self, sessions: StreamableHTTPSessionManager, at: socket.socket) -> None:
        async with sessions.run():
            await self.serve([at])

    def capture_signals(self) -> Any:
        """Ctrl-C belongs to the run."""
        return contextlib.nullcontext()


def _assume_json(scope: Scope) -> None:
    """Fills in the headers that MCP demands and that a plain HTTP client leaves out."""
    if scope["method"] == "POST":
        headers = MutableHeaders(scope=scope)
        headers.setdefault("accept", "application/json, text/event-stream")
        # curl and urllib call any body a form unless they are told otherwise.
        headers["content-type"] = "application/json"


def _result(text: str, *, error: bool, meta: dict[str, Any] | None = None) -> types.CallToolResult:
    content = types.TextContent(type="text", text=text)
    return types.CallToolResult(content=[content], is_error=error, _meta=meta)
