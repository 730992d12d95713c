"""Work that Ctrl-C and a scheduler's SIGTERM both stop cleanly."""

import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


def finishes(work: Coroutine[Any, Any, None]) -> bool:
    """Does the work, and tells whether it ended by itself."""
    import asyncio

    async def stoppable() -> None:
        task = asyncio.create_task(work)
        # Not by way of SIGINT, which a script's background jobs ignore. Windows has no handlers.
        with suppress(NotImplementedError):
            task.get_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    try:
        asyncio.run(stoppable())
    except (KeyboardInterrupt, asyncio.CancelledError):
        return False
    return True
