"""A websocket to a deployed agent, which never makes the frames wait."""

import asyncio
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Self
from urllib.parse import urlsplit

import aiohttp

from mmtau.call.context import ParticipantError
from mmtau.call.live.clock import WallClock
from mmtau.errors import OutageError
from mmtau.redaction import redact

MAX_MESSAGE_MEGABYTES = 8
_MOST_UNSENT = 100_000
_CLOSING_SECONDS = 2
# Reading keeps below these rates, so that a flood leaves time for every call's frames.
_MESSAGES_A_SECOND, _BYTES_A_SECOND = 20_000, 20 << 20
_SHORTEST_REST_SECONDS = 0.001

Message = str | bytes | Mapping[str, Any]
OnMessage = Callable[[str | bytes], object]
OnClose = Callable[[int | None, str], object]
"""Takes the code and the reason with which the agent closed. The code is None if it never did."""


class SocketRefused(OutageError):  # noqa: N818
    """The server answered, but not with a websocket."""

    def __init__(self, url: str, status: int, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(f"{shown(url)} answered {status} instead of opening a websocket")
        self.status, self.headers = status, headers or {}


def shown(url: str) -> str:
    """An address for a message. Only its host is given, since any other part may be a token."""
    parts = urlsplit(url)
    return redact(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}")


class Socket:
    """An open websocket. It connects to its address alone, and follows no redirect."""

    def __init__(self, client: aiohttp.ClientSession, socket: aiohttp.ClientWebSocketResponse):
        self._client, self._socket = client, socket
        self._unsent = asyncio.Queue[Message | None]()
        self._sending = asyncio.create_task(self._send_in_order())

    @classmethod
    async def open(cls, url: str, headers: Mapping[str, str], seconds: float) -> Self:
        """Raises `OutageError` if there is no websocket at the address within the time."""
        tracing = aiohttp.TraceConfig()
        tracing.on_request_redirect.append(partial(_refuse_redirect, url))
        client = aiohttp.ClientSession(trace_configs=[tracing])
        try:
            return cls(client, await _connect(client, url, headers, seconds))
        except BaseException:
            await client.close()
            raise

    def send(self, message: Message) -> None:
        """Queues a message. A mapping is sent as JSON."""
        if self._unsent.qsize() >= _MOST_UNSENT:
            raise ParticipantError("it stopped reading from its socket")
        self._unsent.put_nowait(message)

    def listen(self, clock: WallClock, on_message: OnMessage, on_close: OnClose) -> None:
        """Hands on each message that arrives. What a callback raises ends the call."""
        clock.soon(partial(self.receive, on_message, on_close))

    async def close(self) -> None:
        """Sends what is queued and closes, or gives up on an agent that doesn't respond."""
        self._unsent.put_nowait(None)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_CLOSING_SECONDS):
                    await self._sending
                    await self._socket.close()
        finally:
            await self._client.close()

    async def _send_in_order(self) -> None:
        # If the connection is lost, it is for `receive` to say how.
        with suppress(aiohttp.ClientError, OSError):
            while (message := await self._unsent.get()) is not None:
                if isinstance(message, bytes):
                    await self._socket.send_bytes(message)
                else:
                    text = message if isinstance(message, str) else json.dumps(message)
                    await self._socket.send_str(text)

    async def receive(self, on_message: OnMessage, on_close: OnClose) -> None:
        """Hands on each message until the socket closes. In a call, `listen` runs this."""
        owed_seconds = 0.0
        message = await self._socket.receive()
        while message.type in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            on_message(message.data)
            owed_seconds += 1 / _MESSAGES_A_SECOND + len(message.data) / _BYTES_A_SECOND
            if owed_seconds > _SHORTEST_REST_SECONDS:
                await asyncio.sleep(owed_seconds)
                owed_seconds = 0
            message = await self._socket.receive()
        if message.type is aiohttp.WSMsgType.CLOSE:
            on_close(message.data, redact(str(message.extra or ""))[:200])
        elif isinstance(message.data, aiohttp.WebSocketError):
            raise ParticipantError(_bad_frame(message.data))
        else:
            on_close(None, "")


async def _connect(
    client: aiohttp.ClientSession, url: str, headers: Mapping[str, str], seconds: float
) -> aiohttp.ClientWebSocketResponse:
    try:
        async with asyncio.timeout(seconds):
            limit = MAX_MESSAGE_MEGABYTES << 20
            return await client.ws_connect(url, headers=headers, max_msg_size=limit)
    except aiohttp.WSServerHandshakeError as error:
        raise SocketRefused(url, error.status, error.headers) from None
    except TimeoutError:
        raise OutageError(f"{shown(url)} didn't open a websocket within {seconds:g} s") from None
    except aiohttp.ClientSSLError:
        raise OutageError(f"{shown(url)} has no valid TLS certificate") from None
    except (aiohttp.ClientError, OSError, ValueError) as error:
        is_refused = isinstance(getattr(error, "os_error", None), ConnectionRefusedError)
        cause = "the connection was refused" if is_refused else type(error).__name__
        raise OutageError(f"{shown(url)} can't be reached ({cause})") from None


async def _refuse_redirect(
    url: str, client: object, context: object, redirect: aiohttp.TraceRequestRedirectParams
) -> None:
    redirect.response.close()
    raise SocketRefused(url, redirect.response.status)


def _bad_frame(error: aiohttp.WebSocketError) -> str:
    if error.code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG:
        return f"it flooded the call with a message of over {MAX_MESSAGE_MEGABYTES} MB"
    return f"it sent a broken websocket frame (code {error.code})"
