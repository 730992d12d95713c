"""Wraps a user's own agent or caller, so that its errors and hangs can't harm the run."""

import asyncio
import inspect
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mmtau.call.context import (
    AgentContext,
    Answer,
    MakeAgent,
    MakeCaller,
    ParticipantContext,
    ParticipantError,
)
from mmtau.call.participants.python.threads import Outcome, WorkerThread, run_on_loop
from mmtau.errors import InputError, OutageError
from mmtau.llm import ModelSettings
from mmtau.llm.throttle import Throttle
from mmtau.records import ToolCall, ToolRequest

_MMTAU_FOLDER = Path(__file__).parents[3]

END_HOOK = "on_conversation_end"
"""The name of the optional method that is called when the conversation is over."""
END_HOOK_SECONDS = 10.0


def python_agent(make: object, settings: ModelSettings) -> MakeAgent:
    """Wraps a user's agent: a class, or a function from the context to an object with `reply`."""
    return partial(_Adapter, _validate_user_code(make, settings, "agent"))


def python_caller(make: object, settings: ModelSettings) -> MakeCaller:
    """Wraps a user's caller, which is written in the same way as an agent."""
    return partial(_Adapter, _validate_user_code(make, settings, "caller"))


@dataclass(frozen=True)
class _UserCode:
    """The user's class or function, and what all of its conversations share."""

    make: Callable[..., Any]
    settings: ModelSettings
    role: str
    throttle: Throttle


def _validate_user_code(make: object, settings: ModelSettings, role: str) -> _UserCode:
    """Wraps `make`, or raises `InputError` if it doesn't accept a context and `params`."""
    if not callable(make) or (inspect.isclass(make) and not hasattr(make, "reply")):
        raise _wrong_interface(settings, role)
    try:
        inspect.signature(make).bind("context", **settings.params)
    except (TypeError, ValueError) as error:
        raise _wrong_interface(settings, role) from error
    return _UserCode(make, settings, role, Throttle(settings.max_concurrency))


class _Adapter:
    """The user's agent or caller in one conversation.

    Sync code runs in one thread for the whole conversation. Async code runs on the event loop.
    """

    def __init__(self, code: _UserCode, context: ParticipantContext) -> None:
        self._code = code
        self._context = context
        self._loop = asyncio.get_running_loop()
        self._loop_thread_id = threading.get_ident()
        self._worker = WorkerThread()
        self._participant: Any = None
        """The user's object, which is made in its first turn."""
        self._call_all = context.call_all
        self._isolate(context)

    async def reply(self, heard: str) -> Any:
        """Runs the user's `reply` within the timeout. Its errors become `ParticipantError`."""
        timeout = self._code.settings.timeout
        queued = time.perf_counter()
        async with self._code.throttle.permit():
            self._context.waited = time.perf_counter() - queued
            outcome = await _run_within(timeout, partial(self._take_turn, heard))
        if outcome is None:
            raise ParticipantError(f"no reply within {timeout:g} s")
        error = outcome.error
        if isinstance(error, InputError | OutageError | ParticipantError | KeyboardInterrupt):
            raise error
        if error:
            raise ParticipantError(_describe(error)) from error
        return self._checked_reply(outcome.result)

    def _isolate(self, context: ParticipantContext) -> None:
        """Changes the context so that the user's code can't reach mmtau's internals through it."""

        # Closures, because a bound method's `__self__` would expose this adapter and its loop.
        def call_all(requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
            return deepcopy(self._call_from_any_thread(requests, aside))

        async def end() -> None:
            await self._end()

        context.call_all = call_all
        context.cleanup.push_async_callback(end)
        # Copies, so that the user's code can't change the stored turns, the task or the tools.
        context.tools = deepcopy(context.tools)
        context.history = deepcopy(context.history)
        if isinstance(context, AgentContext):
            context.plan = deepcopy(context.plan)
            context.listens = self._code.settings.listens

    def _call_from_any_thread(self, requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
        """Runs tool calls on the event loop, whichever thread asks for them."""
        if threading.get_ident() == self._loop_thread_id:
            return self._call_all(requests, aside)
        calls: list[ToolCall] = run_on_loop(self._loop, partial(self._call_all, requests, aside))
        return calls

    async def _take_turn(self, heard: str) -> Any:
        if self._participant is None:
            self._participant = await self._make_participant()
        reply = self._participant.reply
        return await self._run(partial(reply, heard), on_loop=inspect.iscoroutinefunction(reply))

    async def _make_participant(self) -> Any:
        """Creates the user's object. A failure is a set-up error, so it stops the whole run."""
        code = self._code
        make = partial(code.make, self._context, **deepcopy(code.settings.params))
        # A class whose `reply` is async is made on the event loop too.
        is_async = inspect.iscoroutinefunction(getattr(code.make, "reply", code.make))
        try:
            participant = await self._run(make, on_loop=is_async)
        except (InputError, OutageError):
            raise
        except Exception as error:
            cause = f"{code.settings.model} can't be made: {_describe(error)}"
            raise InputError(f"{code.role}: {cause}") from error
        if not callable(getattr(participant, "reply", None)):
            raise _wrong_interface(code.settings, code.role)
        return participant

    async def _run(
        self, function: Callable[[], Any], *, on_loop: bool, even_if_abandoned: bool = False
    ) -> Any:
        """Runs the user's function on the event loop or in the thread, and awaits its result."""
        if on_loop:
            result = function()
        else:
            result = await self._worker.run(function, even_if_abandoned=even_if_abandoned)
        return await result if inspect.isawaitable(result) else result

    def _checked_reply(self, reply: object) -> object:
        """Returns the reply if its type is allowed, and raises `ParticipantError` if not."""
        context = self._context
        if isinstance(context, AgentContext):
            if reply is None and context.solo:
                return ""
            if isinstance(reply, Answer):
                _check_types(reply)
                return reply
        if not isinstance(reply, str):
            raise ParticipantError(f"reply returned {type(reply).__name__}, not text")
        return reply

    async def _end(self) -> None:
        """Runs the participant's end hook, if it has one, and lets its thread finish."""
        try:
            if inspect.getattr_static(self._participant, END_HOOK, None):
                await self._wait_for_end_hook()
        finally:
            self._worker.stop()

    async def _wait_for_end_hook(self) -> None:
        """Runs the end hook.

        If it fails or hangs, this adds a warning and the grade is unaffected.
        """
        seconds = min(END_HOOK_SECONDS, self._code.settings.timeout)
        outcome = await _run_within(seconds, self._run_end_hook)
        name = f"the {self._code.role}'s {END_HOOK}"
        if outcome is None:
            self._context.warnings.append(f"{name} didn't finish within {seconds:g} s")
        elif outcome.error:
            self._context.warnings.append(f"{name} failed: {_describe(outcome.error)}")

    async def _run_end_hook(self) -> None:
        """Runs the hook where `reply` ran, since a connection belongs to its thread or loop."""
        hook = getattr(self._participant, END_HOOK)
        is_async = any(map(inspect.iscoroutinefunction, (hook, self._participant.reply)))
        # The hook may be queued behind a `reply` that hung, and must still run after that.
        await self._run(hook, on_loop=is_async, even_if_abandoned=True)


async def _run_within(seconds: float, function: Callable[[], Awaitable[Any]]) -> Outcome | None:
    """Returns what the function returned or raised, or None if it timed out.

    The function runs in a separate task, which can be abandoned if it ignores cancellation.
    """

    async def run() -> Outcome:
        try:
            return Outcome(result=await function())
        except BaseException as error:  # noqa: BLE001 - `sys.exit()` in a task would end the loop.
            return Outcome(error=error)

    task = asyncio.create_task(run())
    try:
        finished, _ = await asyncio.wait([task], timeout=seconds)
    finally:
        task.cancel()
    return task.result() if finished else None


def _check_types(answer: Answer) -> None:
    if not (
        isinstance(answer.text, str)
        and isinstance(answer.heard, str | None)
        and isinstance(answer.audio, bytes | None)
    ):
        raise ParticipantError("an Answer holds text and heard as str, and audio as bytes")


def _wrong_interface(settings: ModelSettings, role: str) -> InputError:
    parameters = ", ".join(["self", "context", *settings.params])
    wanted = f"a class with __init__({parameters}) and reply(self, heard)"
    return InputError(f"{role}: {settings.model} should be {wanted}")


def _describe(error: BaseException) -> str:
    """Describes the error on one line, with the line of the user's file that led to it."""
    message = " ".join(str(error).split())[:300]
    description = f"{type(error).__name__}: {message}"
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(_MMTAU_FOLDER)]
    if not outside:
        return description
    # The first file outside mmtau is the user's. Later ones may be libraries that it called.
    users_file = outside[0].filename
    line_numbers = [frame.lineno for frame in outside if frame.filename == users_file]
    return f"{description} ({Path(users_file).name}, line {line_numbers[-1]})"
