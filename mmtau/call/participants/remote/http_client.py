"""Posts one message to a remote agent, with limits on the time and on the reply's size."""

import asyncio
from dataclasses import dataclass
from typing import Any

import httpx

from mmtau.call.context import ParticipantError
from mmtau.call.participants.remote.protocol import PROTOCOL_VERSION
from mmtau.llm import ModelSettings
from mmtau.llm.failures.retry_after import read_retry_after
from mmtau.llm.litellm_adapter import read_key
from mmtau.redaction import redact

LOOPBACK_HOSTS = ("127.0.0.1", "::1", "localhost")

_NOTIFICATION_SECONDS = 5.0


@dataclass(frozen=True)
class Response:
    """The agent's HTTP response to one message."""

    status: int | None
    """The HTTP status, or None if no connection was made and the message wasn't delivered."""
    body: bytes = b""
    retry_after: float | None = None

    @property
    def summary(self) -> str:
        """The status and the start of the body, on one line and without credentials."""
        text = redact(self.body[:2000].decode(errors="replace"))
        excerpt = " ".join(text.split())[:200]
        return f"{self.status} {excerpt}".strip()

    @property
    def is_web_page(self) -> bool:
        return self.body.lstrip().lower().startswith((b"<!doctype html", b"<html"))


class HttpClient:
    """Sends messages to one agent's address."""

    def __init__(self, url: httpx.URL, settings: ModelSettings, max_reply_megabytes: float) -> None:
        self._url = url
        self._settings = settings
        self._max_megabytes = max_reply_megabytes
        self._tls = httpx.create_ssl_context()

    async def notify(self, message: dict[str, Any]) -> Response:
        """Sends a message that needs no reply. A timeout or a cut connection counts as a 500."""
        try:
            return await self.post(message, min(_NOTIFICATION_SECONDS, self._settings.timeout))
        except ParticipantError:
            return Response(500)

    async def post(self, message: dict[str, Any], seconds: float) -> Response:
        """Sends a message. A late, broken or oversized response raises `ParticipantError`."""
        payload = {"protocol": PROTOCOL_VERSION, **message}
        client = self._new_client(seconds)
        try:
            async with (
                asyncio.timeout(seconds),
                client,
                client.stream("POST", self._url, json=payload) as response,
            ):
                body = await self._read_body(response)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            return Response(None)
        except TimeoutError as error:
            raise ParticipantError(f"no reply within {seconds:g} s") from error
        except httpx.HTTPError as error:
            raise ParticipantError(f"the connection broke ({type(error).__name__})") from error
        retry_after = read_retry_after(response.headers.get("retry-after"))
        return Response(response.status_code, body, retry_after)

    def _new_client(self, seconds: float) -> httpx.AsyncClient:
        """Creates a client for one message.

        Connections aren't reused, because the error from a stale one would be blamed on the agent.
        """
        # Ask for no compression, because a compressed reply could bypass the size limit.
        headers = {"Accept-Encoding": "identity"}
        if variable := self._settings.api_key_env:
            headers["Authorization"] = f"Bearer {read_key(variable, 'agent')}"
        return httpx.AsyncClient(
            headers=headers,
            verify=self._tls,
            trust_env=self._url.host not in LOOPBACK_HOSTS,
            timeout=httpx.Timeout(None, connect=seconds / 2),
        )

    async def _read_body(self, response: httpx.Response) -> bytes:
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > self._max_megabytes * 2**20:
                raise ParticipantError(f"the reply was larger than {self._max_megabytes:g} MB")
        return bytes(body)
