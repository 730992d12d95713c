"""Gives a live call a thread of its own, so that the rest of the run can't delay its frames.

The run's *main loop* has the models, tools, speech, grading and store, any of which may block it.
"""

import asyncio
import gc
import sys
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")

# A thread waits this long for the interpreter's lock each time that it needs it back from a busy
# one, which is many times in a frame. Python's default is 5 ms.
_SWITCH_SECONDS = 0.0001


async def in_frame_thread(work: Coroutine[Any, Any, T]) -> T:
    """Runs the coroutine in a new thread and event loop. If cancelled, it awaits its cleanup."""
    loop = asyncio.new_event_loop()
    task, finished = loop.create_task(work), Future[None]()
    finished.set_running_or_notify_cancel()

    def run() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            finished.set_result(None)

    with _interpreter.kept_responsive():
        threading.Thread(target=run, name="frames", daemon=True).start()
        try:
            await asyncio.wrap_future(finished)
        except asyncio.CancelledError:
            with suppress(RuntimeError):  # The loop has just closed.
                loop.call_soon_threadsafe(task.cancel)
            await asyncio.wrap_future(finished)
            if not task.cancelled():
                task.exception()  # Otherwise asyncio would log it.
            raise
    return task.result()


class _Interpreter:
    """Changes two of Python's settings for as long as any live call goes on."""

    def __init__(self) -> None:
        self._calls = 0
        self._usual_switch_seconds = sys.getswitchinterval()

    @contextmanager
    def kept_responsive(self) -> Iterator[None]:
        if not self._calls:
            self._usual_switch_seconds = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
            # A garbage collection of all that is loaded would stop every thread for many frames.
            gc.freeze()
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            if not self._calls:
                sys.setswitchinterval(self._usual_switch_seconds)
                gc.unfreeze()


_interpreter = _Interpreter()
