"""How many requests a model gets at once, and how long a failed one waits."""

import asyncio
import math
import random
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

LONGEST_WAIT = 300.0
"""Seconds. A server that asks for more is out for now."""

_FIRST_WAIT = 0.25
_GROWTH = 1 / 8
"""A 429 closes one slot and eight answers open one, so a stray 429 costs next to nothing."""


def backoff(failures: int, *, rate_limited: bool, retry_after: float | None) -> float:
    """Rate limits are mostly by the minute, so their waits add up to more than one."""
    longest = min(_FIRST_WAIT * 2.0 ** min(failures - 1, 10), 30.0 if rate_limited else 4.0)
    return (retry_after or 0.0) + longest * random.uniform(0.5, 1.0)


class Throttle:
    """A first-come, first-served limit that finds what the provider allows."""

    def __init__(self, ceiling: int | None = None) -> None:
        self._ceiling = self._limit = ceiling or math.inf
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    def cap(self, ceiling: int) -> None:
        self._ceiling = min(self._ceiling, ceiling)
        self._limit = min(self._limit, ceiling)

    def widen(self) -> None:
        self._limit = min(self._limit + _GROWTH, self._ceiling)

    def narrow(self) -> None:
        """Called from inside the slot of the request that was turned away."""
        self._limit = max(1.0, min(self._limit, self._in_flight) - 1)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        admitted = asyncio.get_running_loop().create_future()
        self._waiting.append(admitted)
        self._admit()
        try:
            await admitted
            yield
        finally:
            # `cancel` fails on a future that is done, which is to say admitted.
            if not admitted.cancel() and not admitted.cancelled():
                self._in_flight -= 1
                self._admit()

    def _admit(self) -> None:
        while self._waiting and self._in_flight + 1 <= self._limit:
            if not (first := self._waiting.popleft()).cancelled():
                self._in_flight += 1
                first.set_result(None)


_throttles: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[Hashable, Throttle]]
_throttles = WeakKeyDictionary()


def throttle_of(service: Hashable) -> Throttle:
    """Every role that uses one service in this event loop shares its throttle."""
    return _throttles.setdefault(asyncio.get_running_loop(), {}).setdefault(service, Throttle())
