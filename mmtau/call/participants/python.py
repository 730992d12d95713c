"""Users' own classes as agents and callers, sync or async, kept from harming the run."""

import asyncio
import inspect
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from mmtau.call.context import (
    AgentContext,
    Answer,
    MakeAgent,
    MakeCaller,
    ParticipantContext,
    ParticipantError,
)
from mmtau.errors import InputError, OutageError
from mmtau.llm import ModelSettings
from mmtau.llm.throttle import Throttle
from mmtau.records import ToolCall, ToolRequest

_PACKAGE = Path(__file__).parents[2]

END_HOOK = "on_conversation_end"
END_HOOK_SECONDS = 10.0

_Outcome = tuple[Any, BaseException | None]


def python_agent(make: object, settings: ModelSettings) -> MakeAgent:
    """`make` is a class, or any function of the seat that returns an object with `reply`."""
    return _guard(make, settings, "agent")


def python_caller(make: object, settings: ModelSettings) -> MakeCaller:
    return _guard(make, settings, "caller")


@dataclass(frozen=True)
class _Own:
    make: Callable[..., Any]
    settings: ModelSettings
    role: str
    throttle: Throttle


def _guard(
    make: object, settings: ModelSettings, role: str
) -> Callable[[ParticipantContext], "_Guarded"]:
    if not callable(make) or (inspect.isclass(make) and not hasattr(make, "reply")):
        raise _misfit(settings, role)
    try:
        inspect.signature(make).bind("context", **settings.params)
    except (TypeError, ValueError) as error:
        raise _misfit(settings, role) from error
    return partial(_Guarded, _Own(make, settings, role, Throttle(settings.max_concurrency)))


class _Guarded:
    """Sync code runs in one thread for the whole conversation, and async code on the loop."""

    def __init__(self, own: _Own, context: ParticipantContext) -> None:
        self._own, self._context = own, context
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.get_ident()
        self._participant: Any = None
        self._jobs: SimpleQueue[Callable[[], None] | None] | None = None
        self._call_all = context.call_all
        self._prepare(context)

    def _prepare(self, context: ParticipantContext) -> None:
        """Readies the seat for a user's code, which must reach nothing else through it."""

        # Closures, because a bound method's `__self__` would lead here, and on to the event loop.
        def call_all(requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
            return deepcopy(self._call_from_any_thread(requests, aside))

        async def end() -> None:
            await self._end()

        context.call_all = call_all
        context.cleanup.push_async_callback(end)
        # Copies, so that editing them changes neither the record, the task nor the domain's tools.
        context.tools, context.history = deepcopy(context.tools), deepcopy(context.history)
        if isinstance(context, AgentContext):
            context.plan = deepcopy(context.plan)
            context.listens = self._own.settings.listens

    async def reply(self, heard: str) -> Any:
        timeout, asked = self._own.settings.timeout, time.perf_counter()
        async with self._own.throttle.slot():
            self._context.waited = time.perf_counter() - asked
            # A task of its own can be left behind, if it won't be cancelled.
            turn = asyncio.create_task(self._turn(heard))
            try:
                done, _ = await asyncio.wait([turn], timeout=timeout)
            finally:
                turn.cancel()
        if not done:
            raise ParticipantError(f"no reply within {timeout:g} s")
        reply, error = turn.result()
        if isinstance(error, InputError | OutageError | ParticipantError | KeyboardInterrupt):
            raise error
        if error:
            raise ParticipantError(_described(error)) from error
        return self._accepted(reply)

    async def _turn(self, heard: str) -> _Outcome:
        try:
            if self._participant is None:
                self._participant = await self._made()
            return await self._run(self._participant.reply, heard, {}), None
        except BaseException as error:  # noqa: BLE001 - `sys.exit()` in a task would end the loop.
            return None, error

    async def _made(self) -> Any:
        """What fails here, such as for a missing key, is no verdict on how it handles callers."""
        own = self._own
        try:
            made = await self._run(own.make, self._context, own.settings.params)
        except (InputError, OutageError):
            raise
        except Exception as error:
            cause = f"{own.settings.model} can't be made: {_described(error)}"
            raise InputError(f"{own.role}: {cause}") from error
        if not callable(getattr(made, "reply", None)):
            raise _misfit(own.settings, own.role)
        return made

    async def _run(self, function: Callable[..., Any], first: object, named: dict[str, Any]) -> Any:
        """A class is made on the loop if it replies there."""
        call = partial(function, first, **deepcopy(named))
        if inspect.iscoroutinefunction(getattr(function, "reply", function)):
            result = call()
        else:
            outcome: Future[_Outcome] = Future()
            self._in_thread(partial(_settle, outcome, call))
            result = _unpacked(await asyncio.wrap_future(outcome))
        return await result if inspect.isawaitable(result) else result

    async def _end(self) -> None:
        """Runs the participant's end hook, if it has one, and lets its thread finish."""
        try:
            if inspect.getattr_static(self._participant, END_HOOK, None):
                await self._wait_for_end_hook()
        finally:
            if self._jobs:
                self._jobs.put(None)

    async def _wait_for_end_hook(self) -> None:
        """A hook that fails or hangs leaves a warning, and has no effect on the grade."""
        seconds = min(END_HOOK_SECONDS, self._own.settings.timeout)
        ending = asyncio.create_task(self._run_end_hook())
        try:
            done, _ = await asyncio.wait([ending], timeout=seconds)
        finally:
            ending.cancel()
        name = f"the {self._own.role}'s {END_HOOK}"
        if not done:
            self._context.warnings.append(f"{name} didn't finish within {seconds:g} s")
        elif error := ending.result():
            self._context.warnings.append(f"{name} failed: {_described(error)}")

    async def _run_end_hook(self) -> BaseException | None:
        """Runs the hook where `reply` ran, since a connection belongs to its thread or loop."""
        try:
            hook = getattr(self._participant, END_HOOK)
            if any(map(inspect.iscoroutinefunction, (hook, self._participant.reply))):
                result = hook()
            else:
                outcome: Future[_Outcome] = Future()
                self._in_thread(partial(_settle_even_if_late, outcome, hook))
                result = _unpacked(await asyncio.wrap_future(outcome))
            if inspect.isawaitable(result):
                await result
        except BaseException as error:  # noqa: BLE001 - `sys.exit()` in a task would end the loop.
            return error
        return None

    def _in_thread(self, job: Callable[[], None]) -> None:
        if self._jobs is None:
            self._jobs = SimpleQueue()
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
        context = self._context
        if isinstance(context, AgentContext) and context.solo and reply is None:
            return ""
        if isinstance(context, AgentContext) and isinstance(reply, Answer):
            texts = isinstance(reply.text, str) and isinstance(reply.heard, str | None)
            if texts and isinstance(reply.audio, bytes | None):
                return reply
            raise ParticipantError("an Answer holds text and heard as str, and audio as bytes")
        if not isinstance(reply, str):
            raise ParticipantError(f"reply returned {type(reply).__name__}, not text")
        return reply


def _misfit(settings: ModelSettings, role: str) -> InputError:
    made_with = ", ".join(["self", "context", *settings.params])
    wanted = f"a class with __init__({made_with}) and reply(self, heard)"
    return InputError(f"{role}: {settings.model} should be {wanted}")


def _work_through(jobs: SimpleQueue[Callable[[], None] | None]) -> None:
    while job := jobs.get():
        job()


def _settle(outcome: Future[_Outcome], function: Callable[..., Any], *arguments: object) -> None:
    if outcome.set_running_or_notify_cancel():
        outcome.set_result(_attempt(function, *arguments))


def _settle_even_if_late(outcome: Future[_Outcome], function: Callable[[], Any]) -> None:
    """Runs it even if nobody waits any more, as when it was queued behind a `reply` that hung."""
    result = _attempt(function)
    if outcome.set_running_or_notify_cancel():
        outcome.set_result(result)


def _attempt(function: Callable[..., Any], *arguments: object) -> _Outcome:
    """An error travels as a value, because futures treat some errors as their own."""
    try:
        return function(*arguments), None
    except BaseException as error:  # noqa: BLE001
        return None, error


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
