"""Users' own classes as agents and callers, sync or async, kept from harming the run."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from mmtau.dialogue.seats import (
    AgentSeat,
    Answer,
    MakeAgent,
    MakeCaller,
    ParticipantError,
    Seat,
)
from mmtau.errors import InputError, OutageError
from mmtau.llm.settings import TIMEOUT
from mmtau.records import ToolCall, ToolRequest

_CONTRACT = "a class with __init__(self, seat) and reply(self, heard)"
_PACKAGE = Path(__file__).parents[1]

_Outcome = tuple[Any, BaseException | None]


def python_agent(make: object, timeout: float = TIMEOUT) -> MakeAgent:
    """`make` is a class, or any function of the seat that returns an object with `reply`."""
    return partial(_Guarded, _checked(make, "agent"), "agent", timeout)


def python_caller(make: object, timeout: float = TIMEOUT) -> MakeCaller:
    return partial(_Guarded, _checked(make, "caller"), "caller", timeout)


class _Guarded:
    """Sync code runs in one thread for the whole conversation, and async code on the loop."""

    def __init__(self, make: Callable[[Seat], Any], role: str, timeout: float, seat: Seat) -> None:
        self._make, self._role, self._timeout, self._seat = make, role, timeout, seat
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.get_ident()
        self._own: Any = None
        self._jobs: SimpleQueue[Callable[[], None] | None] | None = None
        self._call_all, seat.call_all = seat.call_all, self._call_from_any_thread
        if isinstance(seat, AgentSeat):
            seat.listens = getattr(make, "listens", False) is True

    async def reply(self, heard: str) -> Any:
        # A task of its own can be left behind, if it won't be cancelled.
        turn = asyncio.create_task(self._turn(heard))
        try:
            done, _ = await asyncio.wait([turn], timeout=self._timeout)
        finally:
            turn.cancel()
        if not done:
            raise ParticipantError(f"no reply within {self._timeout:g} s")
        reply, error = turn.result()
        if isinstance(error, InputError | OutageError | ParticipantError | KeyboardInterrupt):
            raise error
        if error:
            raise ParticipantError(_described(error)) from error
        return self._accepted(reply)

    async def _turn(self, heard: str) -> _Outcome:
        try:
            if self._own is None:
                self._own = await self._run(self._make, self._seat)
                if not callable(getattr(self._own, "reply", None)):
                    raise _misfit(self._make, self._role)
            return await self._run(self._own.reply, heard), None
        except BaseException as error:  # noqa: BLE001 - `sys.exit()` in a task would end the loop.
            return None, error

    async def _run(self, function: Callable[[Any], Any], argument: object) -> Any:
        if inspect.iscoroutinefunction(getattr(function, "reply", function)):
            result = function(argument)
        else:
            outcome: Future[_Outcome] = Future()
            self._in_thread(partial(_settle, outcome, function, argument))
            result = _unpacked(await asyncio.wrap_future(outcome))
        return await result if inspect.isawaitable(result) else result

    def _in_thread(self, job: Callable[[], None]) -> None:
        if self._jobs is None:
            self._jobs = SimpleQueue()
            self._seat.cleanup.callback(self._jobs.put, None)
            # Not an executor: Python would wait at exit for a thread that hangs.
            threading.Thread(target=_work_through, args=[self._jobs], daemon=True).start()
        self._jobs.put(job)

    def _call_from_any_thread(self, requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
        if threading.get_ident() == self._loop_thread:
            return self._call_all(requests, aside)
        outcome: Future[_Outcome] = Future()
        self._loop.call_soon_threadsafe(_settle, outcome, self._call_all, requests, aside)
        calls: list[ToolCall] = _unpacked(outcome.result())
        return calls

    def _accepted(self, reply: object) -> object:
        seat = self._seat
        if isinstance(seat, AgentSeat) and seat.solo:
            return ""
        if isinstance(seat, AgentSeat) and isinstance(reply, Answer):
            texts = isinstance(reply.text, str) and isinstance(reply.heard, str | None)
            if texts and isinstance(reply.audio, bytes | None):
                return reply
            raise ParticipantError("an Answer holds text and heard as str, and audio as bytes")
        if not isinstance(reply, str):
            raise ParticipantError(f"reply returned {type(reply).__name__}, not text")
        return reply


def _checked(make: object, role: str) -> Callable[[Seat], Any]:
    if not callable(make) or (inspect.isclass(make) and not hasattr(make, "reply")):
        raise _misfit(make, role)
    try:
        inspect.signature(make).bind("seat")
    except (TypeError, ValueError) as error:
        raise _misfit(make, role) from error
    return make


def _misfit(make: object, role: str) -> InputError:
    name = getattr(make, "__name__", f"an instance of {type(make).__name__}")
    return InputError(f"{role}: {name} won't do; give {_CONTRACT}")


def _work_through(jobs: SimpleQueue[Callable[[], None] | None]) -> None:
    while job := jobs.get():
        job()


def _settle(outcome: Future[_Outcome], function: Callable[..., Any], *arguments: object) -> None:
    """An error travels as a value, because futures treat some errors as their own."""
    if outcome.set_running_or_notify_cancel():
        try:
            outcome.set_result((function(*arguments), None))
        except BaseException as error:  # noqa: BLE001
            outcome.set_result((None, error))


def _unpacked(outcome: _Outcome) -> Any:
    result, error = outcome
    if error:
        raise error
    return result


def _described(error: BaseException) -> str:
    """With the user's own line that led to it, which is all of the traceback that is kept."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not Path(frame.filename).is_relative_to(_PACKAGE)]
    own = [frame for frame in own if frame.filename == own[0].filename]
    where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}{where}"
