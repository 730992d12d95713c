"""Sends a request to a model, and retries temporary failures.

Each attempt has a timeout, and waits for the *throttle*, which limits concurrent requests.
"""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from mmtau.llm.failures.diagnosis import diagnose
from mmtau.llm.failures.failure import Failure, FailureKind
from mmtau.llm.settings import ModelSettings
from mmtau.llm.throttle import shared_throttle

LONGEST_WAIT_SECONDS = 300.0
"""If a server asks for a longer wait than this, the request is given up."""
NO_REPLY = Failure(FailureKind.TEMPORARY, "the server sent no reply")

_FIRST_WAIT_SECONDS = 0.25
_RETRIES_WHEN_CHECKING = 3
"""The limit on retries for the check before a run. It is low so that a wrong URL fails quickly."""

Send = Callable[[], Awaitable[Any]]
"""Makes one attempt. It returns litellm's response or a `Failure`, or raises litellm's error."""


class Success(NamedTuple):
    """litellm's response, and the seconds that the successful attempt took."""

    response: Any
    seconds: float


async def send_with_retries(
    send: Send, settings: ModelSettings, *, checking: bool
) -> Success | Failure:
    """Calls `send` until it succeeds. Returns the success, or the last failure if it gives up."""
    failures = 0
    while True:
        outcome = await _attempt(send, settings)
        if isinstance(outcome, Success):
            return outcome
        failures += 1
        wait = wait_before_retry(outcome, failures, settings, checking=checking)
        if wait is None:
            return outcome
        await asyncio.sleep(wait)


def wait_before_retry(
    failure: Failure, failures: int, settings: ModelSettings, *, checking: bool
) -> float | None:
    """The seconds to wait after the latest of a request's `failures`, or None to give up.

    `checking` is True for the request that checks a model before a run, which gets fewer retries.
    """
    retries = min(settings.retries, _RETRIES_WHEN_CHECKING) if checking else settings.retries
    is_long_wait = (failure.retry_after or 0) > LONGEST_WAIT_SECONDS
    if failures > retries or is_long_wait or not failure.is_worth_retrying:
        return None
    rate_limited = failure.kind is FailureKind.RATE_LIMIT
    return backoff(failures, rate_limited=rate_limited, retry_after=failure.retry_after)


def backoff(failures: int, *, rate_limited: bool, retry_after: float | None) -> float:
    """The seconds to wait: what the server asked for, plus a wait that doubles with each failure.

    The ceiling is higher after a rate limit (429). Most rate limits reset every minute, so ten
    waits must add up to more than a minute.
    """
    ceiling = 30.0 if rate_limited else 4.0
    doublings = min(failures - 1, 10)
    own_wait = min(_FIRST_WAIT_SECONDS * 2.0**doublings, ceiling)
    jitter = random.uniform(0.5, 1.0)
    return (retry_after or 0.0) + own_wait * jitter


async def _attempt(send: Send, settings: ModelSettings) -> Success | Failure:
    throttle = shared_throttle((settings.model, settings.api_base, settings.api_key_env))
    if settings.max_concurrency:
        throttle.cap(settings.max_concurrency)
    async with throttle.permit():
        started = time.perf_counter()
        try:
            # litellm's own timeout is for each read, so a slow trickle of bytes would never end.
            async with asyncio.timeout(settings.timeout):
                response = await send()
        except TimeoutError:
            return Failure(FailureKind.TEMPORARY, f"no answer within {settings.timeout:g} s")
        except Exception as error:  # noqa: BLE001 - litellm can raise any exception type.
            failure = diagnose(error)
            if failure.kind is FailureKind.RATE_LIMIT:
                throttle.lower_limit()
            return failure
        throttle.raise_limit()
    if isinstance(response, Failure):
        return response
    return Success(response, time.perf_counter() - started)
