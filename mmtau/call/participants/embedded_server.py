"""Runs an HTTP server inside mmtau's event loop, for the requests that a user's agent sends."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any

import uvicorn
from starlette.datastructures import Headers
from starlette.types import ASGIApp

UNKNOWN_TOKEN = "this token is unknown, or it isn't the agent's turn"
"""Why a request is refused with 401."""


@asynccontextmanager
async def serving(
    app: ASGIApp, listener: socket.socket, lifespan: AbstractAsyncContextManager[Any] | None = None
) -> AsyncIterator[None]:
    """Serves the app on this socket inside the block, and then closes the socket.

    `lifespan` is entered and left in the server's own task, whichever tasks enter and leave this.
    """
    config = uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)

    async def serve() -> None:
        async with lifespan or nullcontext():
            await server.serve([listener])

    task = asyncio.create_task(serve())
    with listener:
        try:
            yield
        finally:
            server.should_exit = True
            await task


def bearer_token(headers: Headers) -> str:
    """The request's bearer token, or an empty string if it has none."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class _Server(uvicorn.Server):
    def capture_signals(self) -> Any:
        """Installs no signal handlers, so that Ctrl-C reaches the command."""
        return nullcontext()
