"""The HTTP server that the developer's agent calls, during both development and scoring.

It has two groups of routes:

- /api/... is the business's API, with one route for each of the domain's tools.
- /v1/... is the gateway, an OpenAI-compatible proxy to the models that the agent may use.
"""

import json
import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from mmtau.call.participants.embedded_server import UNKNOWN_TOKEN, bearer_token, serving
from mmtau.call.participants.remote.http_client import read_up_to
from mmtau.construction.api.backend import ApiResponse, Backend, error_response
from mmtau.construction.api.openapi import Operation, describe, operations
from mmtau.construction.server.chat_format import ChatRequest, as_event_stream, openai_error
from mmtau.construction.server.gateway import CostMeter, Gateway
from mmtau.errors import InputError
from mmtau.inputs.settings import explain
from mmtau.llm.replies import read_request
from mmtau.records import ToolRequest

BodyT = TypeVar("BodyT", bound=BaseModel)

HOST = "127.0.0.1"
_MAX_REQUEST_BYTES = 256 * 1024
_MAX_CHAT_BYTES = 8 * 1024 * 1024


@dataclass
class Session:
    """The state that belongs to one bearer token."""

    backend: Backend
    """The business's API, on this session's own copy of the database."""
    meter: CostMeter
    """Adds up the cost of this session's model requests."""


FindSession = Callable[[str], Session | None]
"""Returns a token's session, or None if the token isn't valid at the moment."""


def make_app(domain: str, find_session: FindSession, gateway: Gateway) -> FastAPI:
    """Builds the app with the business's API routes and the gateway's routes."""
    app = FastAPI(openapi_url=None, exception_handlers={HTTPException: _handle_http_error})
    for operation in operations(domain).values():
        path, endpoint = f"/api/{operation.name}", _operation_endpoint(operation, find_session)
        app.add_api_route(path, endpoint, methods=[operation.method])

    @app.get("/openapi.json")
    async def description() -> Response:
        return respond(ApiResponse(200, describe(domain)))

    @app.get("/api/jobs/{number}")
    async def job(request: Request, number: str) -> Response:
        return respond(require_session(request, find_session).backend.job(number))

    @app.get("/api/pages/{number}")
    async def page(request: Request, number: str) -> Response:
        return respond(require_session(request, find_session).backend.page(number))

    @app.get("/v1/models")
    async def models(request: Request) -> Response:
        require_session(request, find_session)
        return respond(gateway.models())

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> Response:
        chat = await read_body(request, find_session, ChatRequest, _MAX_CHAT_BYTES)
        answer = await gateway.complete(chat, require_session(request, find_session).meter)
        if chat.stream and answer.status == 200:
            return Response(as_event_stream(answer.body), media_type="text/event-stream")
        return respond(answer)

    return app


def require_session(request: Request, find_session: FindSession) -> Session:
    """Returns the session of the request's bearer token, or refuses the request with 401."""
    token = bearer_token(request.headers)
    if token and (session := find_session(token)):
        return session
    raise HTTPException(401, UNKNOWN_TOKEN, {"WWW-Authenticate": "Bearer"})


async def read_body(
    request: Request,
    find_session: FindSession,
    model: type[BodyT],
    max_bytes: int = _MAX_REQUEST_BYTES,
) -> BodyT:
    """Checks the request's token, then parses its JSON body as `model`."""
    require_session(request, find_session)
    try:
        return model.model_validate_json(await _read_bytes(request, max_bytes))
    except ValidationError as problem:
        raise HTTPException(422, explain(problem)) from problem


def respond(answer: ApiResponse) -> Response:
    """Turns an `ApiResponse` into an HTTP response."""
    return Response(json.dumps(answer.body), answer.status, answer.headers, "application/json")


@asynccontextmanager
async def serve_app(app: FastAPI, port: int = 0) -> AsyncIterator[str]:
    """Serves the app on 127.0.0.1 while the `async with` block runs, and yields its URL.

    If `port` is 0, any free port is used.
    """
    try:
        listener = socket.create_server((HOST, port), backlog=1024)
    except OSError as problem:
        raise InputError(f"can't listen on port {port}: it is taken, or not allowed") from problem
    # Turn off Nagle's algorithm. With it on, each response's body waits about 40 ms for the other
    # side to acknowledge the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    async with serving(app, listener):
        yield f"http://{HOST}:{listener.getsockname()[1]}"


def _operation_endpoint(
    operation: Operation, find_session: FindSession
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        if operation.method == "GET":
            tool_request = _tool_request_from_query(operation, request)
        else:
            require_session(request, find_session)
            text = (await _read_bytes(request, _MAX_REQUEST_BYTES)).decode(errors="replace")
            tool_request = read_request(operation.name, text)
        key = request.headers.get("idempotency-key", "")
        fresh = "no-cache" in request.headers.get("cache-control", "").lower()
        # Look up the session after reading the body, because the agent's turn may have ended in the
        # meantime.
        return respond(
            require_session(request, find_session).backend.request(
                operation, tool_request, key, fresh=fresh
            )
        )

    return endpoint


def _tool_request_from_query(operation: Operation, request: Request) -> ToolRequest:
    """Reads a GET request's arguments. Giving one name twice makes it malformed."""
    pairs = request.query_params.multi_items()
    if len(pairs) > len(dict(pairs)):
        return ToolRequest(name=operation.name, malformed=request.url.query)
    schemas = operation.parameters["properties"]
    arguments: dict[str, Any] = {}
    for name, text in pairs:
        wants_integer = schemas.get(name, {}).get("type") == "integer"
        is_integer = re.fullmatch(r"-?[0-9]{1,18}", text)  # 18 digits fit in 64 bits.
        arguments[name] = int(text) if wants_integer and is_integer else text
    return ToolRequest(name=operation.name, arguments=arguments)


async def _read_bytes(request: Request, max_bytes: int) -> bytes:
    body = await read_up_to(max_bytes, request.stream())
    if body is None:
        raise HTTPException(413, f"a request may have {max_bytes // 1024} kB at most")
    return body


async def _handle_http_error(request: Request, problem: HTTPException) -> Response:
    """Formats an error: in OpenAI's format for /v1/ routes, and as `{"error": ...}` otherwise."""
    if request.url.path.startswith("/v1/"):
        return respond(openai_error(problem.status_code, "invalid_request_error", problem.detail))
    return respond(error_response(problem.status_code, problem.detail, dict(problem.headers or {})))
