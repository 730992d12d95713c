"""Runs async work so that Ctrl-C and a job scheduler's SIGTERM both stop it cleanly."""

import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


def run_until_interrupted(work: Coroutine[Any, Any, None]) -> bool:
    """Does the work. Returns True if it finished, and False if it was interrupted."""
    import asyncio

    async def stoppable() -> None:
        task = asyncio.create_task(work)
        # The handler cancels the task itself: a script's background jobs would ignore a SIGINT.
        # On Windows, the loop has no signal handlers.
        with suppress(NotImplementedError):
            task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    try:
        asyncio.run(stoppable())
    except (KeyboardInterrupt, asyncio.CancelledError):
        return False
    return True
