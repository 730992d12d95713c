"""The HTTP side of the API and the gateway, the same in the sandbox and in the exam."""

import asyncio
import json
import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import uvicorn
from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from mmtau.construction.api.backend import Answer, Backend, refusal
from mmtau.construction.api.description import Operation, describe, operations
from mmtau.construction.gateway import Chat, Gateway, Meter, as_events, error
from mmtau.errors import InputError
from mmtau.inputs.settings import explain
from mmtau.llm.replies import read_request
from mmtau.records import ToolRequest

FormT = TypeVar("FormT", bound=BaseModel)

HOST = "127.0.0.1"
_LARGEST_REQUEST = 256 * 1024
_LARGEST_CHAT = 8 * 1024 * 1024


@dataclass
class Visit:
    """What a token opens."""

    backend: Backend
    meter: Meter


Admit = Callable[[str], Visit | None]
"""Finds a token's visit, if the token is valid just now."""


def make_app(domain: str, admit: Admit, gateway: Gateway) -> FastAPI:
    app = FastAPI(openapi_url=None, exception_handlers={HTTPException: _refuse})
    for operation in operations(domain).values():
        path, endpoint = f"/api/{operation.name}", _endpoint(operation, admit)
        app.add_api_route(path, endpoint, methods=[operation.method])

    @app.get("/openapi.json")
    async def description() -> Response:
        return respond(Answer(200, describe(domain)))

    @app.get("/api/jobs/{number}")
    async def job(request: Request, number: str) -> Response:
        return respond(visit_of(request, admit).backend.job(number))

    @app.get("/api/pages/{number}")
    async def page(request: Request, number: str) -> Response:
        return respond(visit_of(request, admit).backend.page(number))

    @app.get("/v1/models")
    async def models(request: Request) -> Response:
        visit_of(request, admit)
        return respond(gateway.models())

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> Response:
        chat = await read_form(request, admit, Chat, _LARGEST_CHAT)
        answer = await gateway.complete(chat, visit_of(request, admit).meter)
        if chat.stream and answer.status == 200:
            return Response(as_events(answer.body), media_type="text/event-stream")
        return respond(answer)

    return app


def visit_of(request: Request, admit: Admit) -> Visit:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (visit := admit(token.strip())):
        return visit
    cause = "this token is unknown, or it isn't the agent's turn"
    raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


async def read_form(
    request: Request, admit: Admit, form: type[FormT], largest: int = _LARGEST_REQUEST
) -> FormT:
    visit_of(request, admit)
    try:
        return form.model_validate_json(await _body(request, largest))
    except ValidationError as problem:
        raise HTTPException(422, explain(problem)) from problem


def respond(answer: Answer) -> Response:
    return Response(json.dumps(answer.body), answer.status, answer.headers, "application/json")


@asynccontextmanager
async def listening(app: FastAPI, port: int = 0) -> AsyncIterator[str]:
    """Serves on loopback, and gives the address."""
    try:
        listener = socket.create_server((HOST, port), backlog=1024)
    except OSError as problem:
        raise InputError(f"can't listen on port {port}: it is taken, or not allowed") from problem
    # Otherwise each answer's body would wait some 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app, lifespan="off", ws="none", log_config=None, timeout_graceful_shutdown=1
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    with listener:
        try:
            yield f"http://{HOST}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await serving


class _Server(uvicorn.Server):
    def capture_signals(self) -> Any:
        """Signals belong to the command."""
        return nullcontext()


def _endpoint(operation: Operation, admit: Admit) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        if operation.method == "GET":
            asked = _from_query(operation, request)
        else:
            visit_of(request, admit)
            text = (await _body(request, _LARGEST_REQUEST)).decode(errors="replace")
            asked = read_request(operation.name, text)
        key = request.headers.get("idempotency-key", "")
        fresh = "no-cache" in request.headers.get("cache-control", "").lower()
        # The turn may have ended while the body was being read.
        return respond(visit_of(request, admit).backend.request(operation, asked, key, fresh=fresh))

    return endpoint


def _from_query(operation: Operation, request: Request) -> ToolRequest:
    pairs, schemas = request.query_params.multi_items(), operation.parameters["properties"]
    if len(pairs) > len(dict(pairs)):
        return ToolRequest(name=operation.name, malformed=request.url.query)
    numbers = {
        name: int(text)
        for name, text in pairs
        if schemas.get(name, {}).get("type") == "integer" and re.fullmatch(r"-?[0-9]{1,18}", text)
    }
    return ToolRequest(name=operation.name, arguments={**dict(pairs), **numbers})


async def _body(request: Request, largest: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise HTTPException(413, f"a request may have {largest // 1024} kB at most")
    return bytes(body)


async def _refuse(request: Request, problem: HTTPException) -> Response:
    """OpenAI's clients expect an error of their own shape."""
    if request.url.path.startswith("/v1/"):
        return respond(error(problem.status_code, "invalid_request_error", problem.detail))
    return respond(refusal(problem.status_code, problem.detail, dict(problem.headers or {})))
