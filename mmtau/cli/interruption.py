"""Runs async work so that Ctrl-C and a job scheduler's SIGTERM both stop it cleanly."""

import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


def run_until_interrupted(work: Coroutine[Any, Any, None]) -> bool:
    """Runs the coroutine. Returns True if it finished, and False if it was interrupted."""
    import asyncio

    async def stoppable() -> None:
        task = asyncio.create_task(work)
        # On SIGTERM, cancel the task directly. Raising SIGINT instead wouldn't work in a shell
        # script's background job, which ignores SIGINT. Windows doesn't support these handlers.
        with suppress(NotImplementedError):
            task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)
            # A closed terminal sends SIGHUP. Under nohup it is ignored, and must stay so.
            if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
                task.get_loop().add_signal_handler(signal.SIGHUP, task.cancel)
        await task

    try:
        asyncio.run(stoppable())
    except (KeyboardInterrupt, asyncio.CancelledError):
        return False
    return True
