"""Runs a hook: the user's step that resets the agent's backend, or checks its state."""

import asyncio
import inspect
import json
import os
import shutil
import signal
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from mmtau.call.backend.settings import HookSettings
from mmtau.call.context import ParticipantError
from mmtau.call.participants.python.threads import WorkerThread
from mmtau.call.participants.remote.http_client import HttpClient
from mmtau.call.participants.remote.request_template import TemplateError
from mmtau.errors import InputError, OutageError
from mmtau.inputs.characters import storable
from mmtau.inputs.paths import user_path
from mmtau.inputs.plugins import describe_failure, load_plugin, source_digest
from mmtau.inputs.text import MEGABYTE
from mmtau.redaction import redact

_MAX_MEGABYTES = 1
_LONGEST_REASON = 500

HookInput = dict[str, JsonValue]
"""What every hook is given: `conversation`, `scenario` and `facts`."""


@dataclass(frozen=True)
class StateCheck:
    """What the check hook found."""

    ok: bool | None
    """None if the hook has nothing to check in this scenario."""
    reason: str = ""


class _HookError(Exception):
    """The hook broke. Its message completes "the reset hook …"."""


class Hook:
    """One hook. A mistake in its settings is an `InputError`, and a failure an `OutageError`."""

    def __init__(self, name: str, settings: HookSettings) -> None:
        self._name, self._settings = name, settings
        self._where = f"backend: {name}"
        if settings.python:
            self._function = _load_function(settings.python, self._where)
        elif settings.command:
            self._command = _locate(settings.command, self._where)
        else:
            settings.check_environment(self._where)
            self._http = HttpClient(_MAX_MEGABYTES)

    @property
    def identity(self) -> JsonValue:
        """What the hook does, compared on resume. Hosts, folders and timeouts are left out."""
        settings = self._settings
        if settings.python:
            return f"{Path(settings.python).name} {source_digest(settings.python)}"
        if settings.command:
            return " ".join(Path(part).name for part in settings.command)
        return settings.identity

    async def run(self, given: HookInput) -> object:
        """Runs the hook, and returns a function's result, or the bytes of any other answer."""
        settings = self._settings
        try:
            async with asyncio.timeout(settings.timeout):
                if settings.python:
                    return await self._call_function(given)
                if settings.command:
                    return await self._run_command(given)
                return await self._send_request(given)
        except TimeoutError as error:
            raise self._outage(f"didn't finish within {settings.timeout:g} s") from error
        except _HookError as error:
            raise self._outage(str(error)) from error

    async def check(self, given: HookInput) -> StateCheck:
        """Runs the hook, and reads its answer as a verdict on the state."""
        answer = await self.run(given)
        if isinstance(answer, bytes):
            try:
                answer = json.loads(answer)
            except (ValueError, RecursionError) as error:
                raise self._outage("didn't answer in JSON") from error
        if isinstance(answer, bool):
            return StateCheck(answer)
        if isinstance(answer, dict) and isinstance(answer.get("ok", "absent"), bool | None):
            reason = redact(str(answer.get("reason") or ""))[:_LONGEST_REASON]
            return StateCheck(answer["ok"], storable(reason))
        raise self._outage('should answer {"ok": true}, {"ok": false} or {"ok": null}')

    def _outage(self, what_happened: str) -> OutageError:
        return OutageError(redact(f"the {self._name} hook {what_happened}"))

    async def _send_request(self, given: HookInput) -> bytes:
        try:
            request = self._settings.filled_in(given, self._where, default_body=given)
            response = await self._http.send(request, 2 * self._settings.timeout)
        except (TemplateError, ParticipantError) as error:
            raise _HookError(f"failed: {error}") from error
        if response.status is None:
            raise _HookError("can't be reached")
        if not response.is_success:
            raise _HookError(f"answered {response.summary}")
        return response.body

    async def _run_command(self, given: HookInput) -> bytes:
        pipe = asyncio.subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                *self._command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise _HookError(f"can't be started: {error.strerror}") from error
        try:
            output, errors = await _communicate(process, json.dumps(given).encode())
        except asyncio.CancelledError:
            _stop(process)
            await process.wait()
            raise
        if process.returncode:
            last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
            cause = redact(last_line)[:200]
            raise _HookError(f"ended with status {process.returncode} {cause}".strip())
        return output

    async def _call_function(self, given: HookInput) -> object:
        worker = WorkerThread()
        try:
            answer = await worker.run(partial(self._function, **deepcopy(given)))
            return await answer if inspect.isawaitable(answer) else answer
        except (Exception, SystemExit) as error:
            raise _HookError(f"failed: {describe_failure(error)}") from error
        finally:
            worker.stop()


async def _communicate(process: asyncio.subprocess.Process, given: bytes) -> tuple[bytes, bytes]:
    """Like `process.communicate`, but it stops a command that prints too much."""
    limit = _MAX_MEGABYTES * MEGABYTE

    async def read(stream: asyncio.StreamReader | None) -> bytes:
        assert stream
        printed = bytearray()
        while chunk := await stream.read(limit):
            if len(printed) <= limit:
                printed += chunk
            if len(printed) > limit:
                _stop(process)
        return bytes(printed)

    assert process.stdin
    process.stdin.write(given)
    process.stdin.close()
    output, errors = await asyncio.gather(read(process.stdout), read(process.stderr))
    await process.wait()
    if max(len(output), len(errors)) > limit:
        raise _HookError(f"printed more than {_MAX_MEGABYTES} MB")
    return output, errors


def _stop(process: asyncio.subprocess.Process) -> None:
    """Stops its children too, or they could reset the next conversation's state."""
    with suppress(ProcessLookupError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()


def _load_function(spec: str, where: str) -> Callable[..., Any]:
    function: Callable[..., Any] = load_plugin(spec)
    try:
        inspect.signature(function).bind(conversation="", scenario="", facts={})
    except (TypeError, ValueError) as error:
        wanted = "a function of (conversation, scenario, facts)"
        raise InputError(f"{where}: {spec} should be {wanted}") from error
    return function


def _locate(command: tuple[str, ...], where: str) -> list[str]:
    """The command with the real path of each file that it names."""
    located = []
    for part in command:
        # Unlike `Path.is_file`, this doesn't raise an error for a long argument.
        is_file = os.path.isfile(user_path(part))  # noqa: PTH113
        located.append(str(user_path(part).absolute()) if is_file else part)
    if not shutil.which(located[0]):
        raise InputError(f"{where}: {command[0]} isn't a program that can be run")
    return located
