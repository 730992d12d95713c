"""Limits the number of concurrent requests, and lowers that limit when a server answers 429."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

_GROWTH_PER_ANSWER = 1 / 8
"""How much each answer raises the limit. Eight answers undo one 429 (Too Many Requests)."""


class Throttle:
    """A first-come, first-served semaphore whose limit can go down and up."""

    def __init__(self, ceiling: int | None = None) -> None:
        self._ceiling = ceiling or math.inf
        self._limit = self._ceiling
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    def cap(self, ceiling: int) -> None:
        """Permanently keeps the limit at or below `ceiling`."""
        self._ceiling = min(self._ceiling, ceiling)
        self._limit = min(self._limit, ceiling)

    def raise_limit(self) -> None:
        """Raises the limit slightly. Call this after a request is answered."""
        self._limit = min(self._limit + _GROWTH_PER_ANSWER, self._ceiling)

    def lower_limit(self) -> None:
        """Lowers the limit by one. Call this after a 429, inside that request's `permit` block."""
        self._limit = max(1.0, min(self._limit, self._in_flight) - 1)

    @asynccontextmanager
    async def permit(self) -> AsyncIterator[None]:
        """Waits until one more request is allowed, and counts it as in flight inside the block."""
        granted = asyncio.get_running_loop().create_future()
        self._waiting.append(granted)
        self._grant_permits()
        try:
            await granted
            yield
        finally:
            # If the request is still waiting, this cancels it. If it got its permit, `cancel`
            # does nothing, and the permit is released below.
            granted.cancel()
            if not granted.cancelled():
                self._in_flight -= 1
                self._grant_permits()

    def _grant_permits(self) -> None:
        while self._waiting and self._in_flight + 1 <= self._limit:
            first = self._waiting.popleft()
            if not first.cancelled():
                self._in_flight += 1
                first.set_result(None)


_throttles: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[Hashable, Throttle]]
_throttles = WeakKeyDictionary()


def shared_throttle(service: Hashable) -> Throttle:
    """The throttle that all users of one service share in this event loop."""
    by_service = _throttles.setdefault(asyncio.get_running_loop(), {})
    if service not in by_service:
        by_service[service] = Throttle()
    return by_service[service]
