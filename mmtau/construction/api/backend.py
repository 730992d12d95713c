"""Answers one conversation's API requests by calling the domain's tools, and adds the defects.

A defect is a deliberate flaw in the API that the agent has to cope with. Defects are triggered by
counts of requests, never by time, so a conversation can be repeated. This is where each defect is
implemented:

- rate-limit, in `request`: every Nth request gets 429.
- stale-read, in `_read`: a read returns out-of-date data.
- async-completion, in `_write` and `job`: a write gets 202, and runs only once it is polled.
- timeout-after-commit, in `_write`: a write is carried out, but gets 504.
- pagination, in `_data_response` and `page`: a list comes one page at a time.
- The four defects that rewrite fields (`DISTORTIONS`), in `_distorted`.

Each of the first five is logged as unhandled when it is triggered. That entry is removed when the
agent reacts correctly, for example by retrying the request or fetching the next page.
"""

import datetime as dt
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from mmtau.construction.api.defects import (
    DISTORTIONS,
    Defect,
    DefectName,
    Defects,
    distort,
    map_values,
)
from mmtau.construction.api.openapi import Operation
from mmtau.records import ToolCall, ToolRequest

# A tool's error is only text, so its wording decides between 404 and 409.
_NOT_FOUND = re.compile(r"not found|^No \w+ has|has no ")
_POLLS_TO_FINISH = 2


@dataclass(frozen=True)
class ApiResponse:
    """An HTTP status, a JSON body and any headers."""

    status: int
    body: dict[str, Any]
    headers: dict[str, str] = field(default_factory=dict)


class DefectLog(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """Which defects were triggered in one conversation, and which the agent didn't handle."""

    triggered: list[DefectName] = Field(validation_alias="met", serialization_alias="met")
    """The defects that the agent ran into. Stored logs call this field `met`."""
    unhandled: list[DefectName]
    """The defects that the agent's requests show it didn't handle.

    An example is pagination, if the agent never fetched the next page. Defects that rewrite a field
    are never listed, because requests don't show whether the agent understood the field.
    """


@dataclass
class _Job:
    """A write that was accepted with 202. It is carried out once the agent has polled for it."""

    operation: Operation
    request: ToolRequest
    polls: int = 0
    response: ApiResponse | None = None


def error_response(status: int, cause: str, headers: dict[str, str] | None = None) -> ApiResponse:
    """Builds an error response, whose body is `{"error": cause}`."""
    return ApiResponse(status, {"error": cause}, headers or {})


class Backend:
    """The API's state for one conversation.

    `call` is the function that runs a tool and records the tool call. A request's `signature` is
    its operation and arguments as one string, which is used to recognise a repeated request.
    """

    def __init__(
        self, call: Callable[[ToolRequest], ToolCall], defects: Defects, today: dt.date
    ) -> None:
        self._call, self._defects, self._today = call, defects, today
        self._request_count = 0
        # For each idempotency key, the signature and response of the successful write that used it.
        self._by_idempotency_key: dict[str, tuple[str, ApiResponse]] = {}
        # The data of the latest read, by signature.
        self._last_read: dict[str, Any] = {}
        # For each operation, the signature of its write that timed out. An operation times out only
        # once.
        self._timed_out: dict[str, str] = {}
        self._jobs: dict[str, _Job] = {}
        self._pages: dict[str, Callable[[], ApiResponse]] = {}
        self._triggered: set[DefectName] = set()
        # Defects that the agent hasn't handled yet, each with its request, job or page.
        self._unhandled: set[tuple[DefectName, str]] = set()

    @property
    def defect_log(self) -> DefectLog:
        return DefectLog(
            triggered=sorted(self._triggered),
            unhandled=sorted({name for name, _ in self._unhandled}),
        )

    def request(
        self, operation: Operation, request: ToolRequest, key: str = "", *, fresh: bool = False
    ) -> ApiResponse:
        """Answers a request. `key` is its idempotency key, and `fresh` bypasses the stale cache."""
        if request.malformed is not None:
            self._call(request)
            return error_response(422, "the request should be a JSON object, with each name once")
        if problem := operation.validation_error(request.arguments):
            # Marking the request as malformed records a failed tool call without running the tool.
            self._call(request.model_copy(update={"malformed": json.dumps(request.arguments)}))
            return error_response(422, problem)
        signature = json.dumps([request.name, request.arguments], sort_keys=True)
        self._request_count += 1
        if self._is_rate_limited(operation):
            self._log_unhandled("rate-limit", signature)
            return error_response(429, "too many requests; try again", {"Retry-After": "0"})
        self._unhandled.discard(("rate-limit", signature))
        if operation.method == "GET":
            return self._read(operation, request, signature, fresh)
        if key not in self._by_idempotency_key:
            return self._write(operation, request, signature, key)
        # The agent is repeating a write under the same key, so it gets the saved response.
        first_signature, response = self._by_idempotency_key[key]
        if first_signature != signature:
            return error_response(409, "this idempotency key was used for another request")
        self._unhandled.discard(("timeout-after-commit", signature))
        return response

    def job(self, number: str) -> ApiResponse:
        """Answers a poll of a queued write. The second poll carries it out."""
        if not (job := self._jobs.get(number)):
            return error_response(404, "there is no such job")
        job.polls += 1
        if job.polls < _POLLS_TO_FINISH:
            return _queued(number)
        job.response = job.response or self._execute(job.operation, job.request)
        self._unhandled.discard(("async-completion", number))
        return job.response

    def page(self, number: str) -> ApiResponse:
        """Returns a later page of an earlier response."""
        if number not in self._pages:
            return error_response(404, "there is no such page")
        self._unhandled.discard(("pagination", number))
        return self._pages[number]()

    def _is_rate_limited(self, operation: Operation) -> bool:
        """Returns True if the rate limit, which refuses every Nth request, refuses this one."""
        rate_limit = self._defect("rate-limit", operation)
        if not rate_limit:
            return False
        every_nth = rate_limit.size
        return self._request_count % every_nth == 0

    def _read(
        self, operation: Operation, request: ToolRequest, signature: str, fresh: bool
    ) -> ApiResponse:
        """Answers a GET request, with out-of-date data if the stale-read defect applies."""
        call = self._call(request)
        if call.error:
            return _tool_error(call)
        # A read after a timed-out write counts as handling the time-out, because the agent can see
        # whether the write happened.
        self._unhandled -= {("timeout-after-commit", write) for write in self._timed_out.values()}
        data = _result_data(operation, call)
        if stale := self._defect("stale-read", operation):
            # The stale cache returns the previous read's data. On the first read, it returns the
            # current data with the defect's field set to an earlier value.
            old = self._last_read.get(signature, map_values(data, stale.field, stale.values))
            self._last_read[signature] = data
            if old != data:
                self._log_unhandled("stale-read", signature)
                if not fresh:
                    return self._data_response(operation, old, self._today - dt.timedelta(days=1))
            self._unhandled.discard(("stale-read", signature))
        return self._data_response(operation, data, self._today)

    def _write(
        self, operation: Operation, request: ToolRequest, signature: str, key: str
    ) -> ApiResponse:
        """Answers a POST request, applying async-completion and timeout-after-commit."""
        if self._timed_out.get(operation.name) == signature:
            # The agent retried a timed-out write without its idempotency key, so the write happens
            # twice. That can't be undone, so it is logged under a separate subject that is never
            # removed.
            self._log_unhandled("timeout-after-commit", f"{signature} again")
        if self._defect("async-completion", operation):
            number = str(len(self._jobs) + 1)
            self._jobs[number] = _Job(operation, request)
            self._log_unhandled("async-completion", number)
            response = _queued(number)
        else:
            response = self._execute(operation, request)
        if key and response.status < 400:
            self._by_idempotency_key[key] = signature, response
        timeout = self._defect("timeout-after-commit", operation)
        if timeout and response.status == 200 and operation.name not in self._timed_out:
            self._timed_out[operation.name] = signature
            self._log_unhandled("timeout-after-commit", signature)
            return error_response(504, "the upstream system didn't answer in time")
        return response

    def _execute(self, operation: Operation, request: ToolRequest) -> ApiResponse:
        """Runs the tool, and returns its result or its error as a response."""
        call = self._call(request)
        if call.error:
            return _tool_error(call)
        return self._data_response(operation, _result_data(operation, call), self._today)

    def _data_response(
        self, operation: Operation, data: Any, as_of: dt.date, start: int = 0
    ) -> ApiResponse:
        """Builds a 200 response from a tool's data.

        If the operation has the pagination defect, the response has only the page that begins at
        item `start`, and a link to the next page.
        """
        body = {"data": data, "as_of": as_of.isoformat()}
        if paging := self._defect("pagination", operation):
            end = start + paging.size
            if paging.field:
                items = data[paging.field]
                body["data"] = data | {paging.field: items[start:end]}
            else:
                items = data
                body["data"] = items[start:end]
            if end < len(items):
                number = str(len(self._pages) + 1)
                self._pages[number] = lambda: self._data_response(operation, data, as_of, end)
                self._log_unhandled("pagination", number)
                body["next"] = f"/api/pages/{number}"
        return ApiResponse(200, self._distorted(operation, body))

    def _distorted(self, operation: Operation, body: dict[str, Any]) -> dict[str, Any]:
        """Applies this operation's field-rewriting defects to a response's body."""
        for name in DISTORTIONS:
            if defect := self._defect(name, operation):
                distorted = distort(name, defect, body)
                if distorted != body:
                    self._triggered.add(name)
                    body = distorted
        return body

    def _defect(self, name: DefectName, operation: Operation) -> Defect | None:
        """Returns the named defect if this operation has it."""
        defect = self._defects.get(name)
        return defect if defect and defect.affects(operation.name) else None

    def _log_unhandled(self, name: DefectName, subject: str) -> None:
        """Logs a triggered defect. `subject` identifies the request, job or page that it hit."""
        self._triggered.add(name)
        self._unhandled.add((name, subject))


def _result_data(operation: Operation, call: ToolCall) -> Any:
    return call.result if operation.returns is str else json.loads(call.result)


def _tool_error(call: ToolCall) -> ApiResponse:
    cause = call.result.removeprefix("Error: ")
    return error_response(404 if _NOT_FOUND.search(cause) else 409, cause)


def _queued(number: str) -> ApiResponse:
    where = f"/api/jobs/{number}"
    body = {"status": "queued", "job": where, "note": "a job advances only while it is polled"}
    return ApiResponse(202, body, {"Location": where})
