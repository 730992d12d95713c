"""Sends a turn to a remote agent, and again while the agent is down or busy."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from mmtau.call.context import AgentContext
from mmtau.call.participants.remote.http_client import Response
from mmtau.errors import OutageError
from mmtau.llm import ModelSettings
from mmtau.llm.retries import LONGEST_WAIT_SECONDS, backoff
from mmtau.llm.throttle import Throttle

# HTTP statuses, by what they say about the agent.
BUSY = (429, 502, 503)
UNAUTHORISED = (401, 403)
BAD_GATEWAY = 502
"""Unlike the other signs of a busy agent, this can come after the agent has acted."""

Attempt = Callable[[], Awaitable[tuple[Response, bool]]]
"""Sends a turn once. Returns the response, and whether the agent may have used a tool meanwhile."""


class Retrier:
    """The retries, and the limit on concurrent requests, of one agent."""

    def __init__(self, name: str, settings: ModelSettings) -> None:
        self._name, self._retries = name, settings.retries
        self._throttle = Throttle(settings.max_concurrency)

    async def send(self, attempt: Attempt, context: AgentContext) -> Response:
        """Returns the first response that doesn't show an outage.

        Raises `OutageError` if the agent refuses the key, or if the turn can't be retried.
        """
        started, waited_before = time.perf_counter(), context.waited
        failures = 0
        while True:
            async with self._throttle.permit():
                context.waited = waited_before + time.perf_counter() - started
                response, may_have_acted = await attempt()
                status = response.status
                if status == 429:
                    self._throttle.lower_limit()
                else:
                    self._throttle.raise_limit()
            if status in UNAUTHORISED:
                raise OutageError(f"{self._name} answered {status}")
            is_down_or_busy = status is None or status in BUSY
            if not is_down_or_busy:
                return response
            failures += 1
            wait = backoff(failures, rate_limited=status == 429, retry_after=response.retry_after)
            # After a tool call, sending the turn again could repeat the action.
            if may_have_acted or failures > self._retries or wait > LONGEST_WAIT_SECONDS:
                cause = f"answered {status}" if status else "can't be reached"
                raise OutageError(f"{self._name} {cause}")
            await asyncio.sleep(wait)
