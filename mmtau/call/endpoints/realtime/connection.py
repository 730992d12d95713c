"""One session with a realtime server: opening it, and reading its events in order."""

import asyncio
from typing import TYPE_CHECKING, Any, Self, TypeVar

import jmespath

from mmtau.call.context import ParticipantError
from mmtau.call.endpoints.realtime import events
from mmtau.call.endpoints.realtime.failures import (
    ServiceError,
    closed_connection,
    refused_connection,
    reported_error,
    service_error,
)
from mmtau.call.endpoints.realtime.responses import read_event
from mmtau.errors import OutageError
from mmtau.llm.failures.failure import FailureKind

if TYPE_CHECKING:
    from mmtau.call.live.socket import Socket

EventT = TypeVar("EventT", bound=events.Event)

_SETUP_SECONDS = 20
_MAX_UNREAD_BYTES = 64_000_000
_MAX_EVENTS = 10_000
"""In a session, counting all the deltas of an item as one. A turn has about ten."""


class Connection:
    """A socket to the server. Whatever goes wrong with it is raised as a `ServiceError`."""

    def __init__(self, socket: "Socket") -> None:
        self._socket = socket
        self._unread: asyncio.Queue[str | bytes | ServiceError] = asyncio.Queue()
        self._unread_bytes = 0
        self._events = 0
        self._streaming_item: str | None = None
        # It reads all the time, since a server drops a client that leaves its pings unanswered.
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url: str, headers: dict[str, str], session: dict[str, Any]) -> Self:
        """Connects, and waits until the server has accepted the session's settings."""
        # Imported here because aiohttp is slow to load.
        from mmtau.call.live.socket import Socket, SocketRefused

        try:
            connection = cls(await Socket.open(url, headers, _SETUP_SECONDS))
        except SocketRefused as refusal:
            raise refused_connection(refusal.status, refusal.headers) from None
        except OutageError as error:
            raise service_error(str(error), FailureKind.UNREACHABLE) from None
        try:
            await connection._set_up(session)
        except BaseException:
            await connection.close()
            raise
        return connection

    def send(self, event: dict[str, Any]) -> None:
        self._socket.send(event)

    async def next_event(self) -> events.Event:
        while True:
            frame = await self._unread.get()
            if isinstance(frame, ServiceError):
                self._unread.put_nowait(frame)
                raise frame
            self._unread_bytes -= len(frame)
            if event := read_event(frame):
                self._count(event)
                return event

    async def close(self) -> None:
        try:
            await self._socket.close()
        finally:
            self._reading.cancel()

    def _count(self, event: events.Event) -> None:
        if isinstance(event, events.AudioDelta | events.WordsDelta):
            if event.item_id == self._streaming_item:
                return
            self._streaming_item = event.item_id
        self._events += 1
        if self._events > _MAX_EVENTS:
            raise service_error("it sent a flood of events")

    async def _set_up(self, session: dict[str, Any]) -> None:
        try:
            async with asyncio.timeout(_SETUP_SECONDS):
                await self._wait_for(events.SessionCreated)
                self.send({"type": "session.update", "session": session})
                updated = await self._wait_for(events.SessionUpdated)
        except TimeoutError:
            problem = f"the session wasn't set up within {_SETUP_SECONDS} s"
            raise service_error(problem, FailureKind.UNREACHABLE) from None
        _require_same_formats(session, updated.session)

    async def _wait_for(self, kind: type[EventT]) -> EventT:
        while not isinstance(event := await self.next_event(), kind):
            if isinstance(event, events.Error):
                raise _about_settings(reported_error(event.error))
        return event

    async def _read(self) -> None:
        try:
            await self._socket.receive(self._on_message, self._on_close)
        except (ServiceError, ParticipantError) as error:
            # A broken frame is the provider's fault, and not the model's.
            self._unread.put_nowait(service_error(str(error)))

    def _on_message(self, frame: str | bytes) -> None:
        self._unread_bytes += len(frame)
        if self._unread_bytes > _MAX_UNREAD_BYTES:
            raise service_error("it sent a flood of events")
        self._unread.put_nowait(frame)

    def _on_close(self, code: int | None, reason: str) -> None:
        self._unread.put_nowait(closed_connection(code, reason))


def _require_same_formats(asked: dict[str, Any], granted: dict[str, Any]) -> None:
    """Audio in another format would be noise, though its transcript would read well."""
    for path in ("audio.input.format.type", "audio.output.format.type"):
        wanted, used = jmespath.search(path, asked), jmespath.search(path, granted)
        if wanted and used and used != wanted:
            problem = f"it keeps to {used} in place of {wanted}; try another audio_format"
            raise _about_settings(service_error(problem, FailureKind.REJECTED))


def _about_settings(error: ServiceError) -> ServiceError:
    error.is_about_settings = True
    return error
