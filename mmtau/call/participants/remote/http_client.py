"""Sends one request to a user's server, with limits on the time and on the reply's size."""

import asyncio
import json
import logging
from collections.abc import AsyncIterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
from pydantic import JsonValue

from mmtau.call.context import ParticipantError
from mmtau.inputs.text import MEGABYTE
from mmtau.llm.failures.retry_after import read_retry_after
from mmtau.redaction import MASK, could_be_said, is_secret_name, redact

LOOPBACK_HOSTS = ("127.0.0.1", "::1", "localhost")


def _redact_log_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = redact(record.getMessage()), ()
    return True


# httpx logs each request's address, whose query may hold a token.
logging.getLogger("httpx").addFilter(_redact_log_record)


@dataclass(frozen=True)
class Request:
    method: str
    url: httpx.URL
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: JsonValue = None
    secrets: Sequence[str] = field(default=(), repr=False)
    """The headers' values, which are masked if the server sends them back."""
    form: Mapping[str, str] | None = None
    """Form fields, which are sent in place of the JSON `body`."""

    @property
    def secrets_unlike_speech(self) -> list[str]:
        """The secrets that are masked even in a successful reply, whose words must be exact.

        An agent may well say a header's value such as "Boston" or "C1001". It won't say a
        credential such as "hunter2", nor "Bearer" and then a word.
        """
        found = [secret for secret in self.secrets if not could_be_said(secret)]
        for name, value in self.headers.items():
            secrets = [secret for secret in self.secrets if secret in value]
            if secrets and is_secret_name(name):
                found += [part for part in (value, *secrets) if not _is_a_word_or_number(part)]
        return found


@dataclass(frozen=True)
class Response:
    """The server's HTTP response to one request."""

    status: int | None
    """The HTTP status, or None if no connection was made and the message wasn't delivered."""
    body: bytes = b""
    retry_after: float | None = None

    @property
    def is_success(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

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
    """Sends requests. It never follows a redirect, so a header reaches only the named host."""

    def __init__(self, max_reply_megabytes: float) -> None:
        self._max_megabytes = max_reply_megabytes
        self._tls = httpx.create_ssl_context()

    async def send(self, request: Request, seconds: float) -> Response:
        """Sends a request. A late, broken or oversized response raises `ParticipantError`."""
        client = self._new_client(request, seconds)
        method, url = request.method, request.url
        try:
            async with (
                asyncio.timeout(seconds),
                client,
                client.stream(method, url, json=request.body, data=request.form) as response,
            ):
                body = await self._read_body(response)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            return Response(None)
        except TimeoutError as error:
            raise ParticipantError(f"no reply within {seconds:g} s") from error
        except httpx.HTTPError as error:
            raise ParticipantError(f"the connection broke ({type(error).__name__})") from error
        secrets = request.secrets_unlike_speech if response.is_success else request.secrets
        retry_after = read_retry_after(response.headers.get("retry-after"))
        return Response(response.status_code, masked(body, secrets), retry_after)

    def _new_client(self, request: Request, seconds: float) -> httpx.AsyncClient:
        """Creates a client for one request.

        Connections aren't reused, because the error from a stale one would be blamed on the agent.
        """
        headers = httpx.Headers(request.headers)
        # Ask for no compression, because a compressed reply could bypass the size limit.
        headers["Accept-Encoding"] = "identity"
        return httpx.AsyncClient(
            headers=headers,
            verify=self._tls,
            trust_env=request.url.host not in LOOPBACK_HOSTS,
            timeout=httpx.Timeout(None, connect=seconds / 2),
        )

    async def _read_body(self, response: httpx.Response) -> bytes:
        body = await read_up_to(self._max_megabytes * MEGABYTE, response.aiter_raw())
        if body is None:
            raise ParticipantError(f"the reply was larger than {self._max_megabytes:g} MB")
        return body


async def read_up_to(max_bytes: float, chunks: AsyncIterable[bytes]) -> bytes | None:
    """A streamed body, or None as soon as it exceeds the limit."""
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        if len(body) > max_bytes:
            return None
    return bytes(body)


def _is_a_word_or_number(text: str) -> bool:
    return text.isalpha() or text.isdigit()


def masked(body: bytes, secrets: Sequence[str]) -> bytes:
    """The body, which may be JSON, with these secrets masked."""
    if not secrets:
        return body
    # JSON has several ways to write a character such as "/", so it is first put in one form.
    with suppress(ValueError, RecursionError):
        body = json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace")
    for secret in sorted(secrets, key=len, reverse=True):
        for written in (json.dumps(secret)[1:-1], secret):
            body = body.replace(written.encode(), MASK.encode())
    return body
