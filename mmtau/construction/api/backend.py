"""Answers one conversation's API requests by calling the domain's tools, and adds the defects.

Defects are triggered by counts of requests, never by time, so a conversation can be repeated.
"""

import datetime as dt
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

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


class DefectLog(BaseModel):
    """The defects that showed in one conversation, and those that the agent didn't handle."""

    met: list[DefectName]
    unhandled: list[DefectName]
    """Only those that its requests prove, such as a next page that it never fetched."""


@dataclass
class _Job:
    """A write that was accepted with 202. It is carried out once the agent has polled for it."""

    operation: Operation
    request: ToolRequest
    polls: int = 0
    response: ApiResponse | None = None


def error_response(status: int, cause: str, headers: dict[str, str] | None = None) -> ApiResponse:
    """An error in the API's own shape."""
    return ApiResponse(status, {"error": cause}, headers or {})


class Backend:
    """The API's state for one conversation. `call` runs a tool, and records that it did.

    A request's `signature` is its operation and arguments as a string, by which a repeat is known.
    """

    def __init__(
        self, call: Callable[[ToolRequest], ToolCall], defects: Defects, today: dt.date
    ) -> None:
        self._call, self._defects, self._today = call, defects, today
        self._request_count = 0
        # The signature and the response of each successful write.
        self._by_idempotency_key: dict[str, tuple[str, ApiResponse]] = {}
        # The data of the latest read, by signature.
        self._cached: dict[str, Any] = {}
        # The signature of the write that timed out, by operation. Each times out only once.
        self._timed_out: dict[str, str] = {}
        self._jobs: dict[str, _Job] = {}
        self._pages: dict[str, Callable[[], ApiResponse]] = {}
        self._met: set[DefectName] = set()
        # Defects that the agent hasn't handled yet, each with its request, job or page.
        self._unhandled: set[tuple[DefectName, str]] = set()

    @property
    def defect_log(self) -> DefectLog:
        return DefectLog(
            met=sorted(self._met), unhandled=sorted({name for name, _ in self._unhandled})
        )

    def request(
        self, operation: Operation, request: ToolRequest, key: str = "", *, fresh: bool = False
    ) -> ApiResponse:
        """Answers a request. `key` is its idempotency key, and `fresh` bypasses the stale cache."""
        if request.malformed is not None:
            self._call(request)
            return error_response(422, "the request should be a JSON object, with each name once")
        if problem := operation.validation_error(request.arguments):
            # Marked as malformed, it is recorded as a failed tool call and not carried out.
            self._call(request.model_copy(update={"malformed": json.dumps(request.arguments)}))
            return error_response(422, problem)
        signature = json.dumps([request.name, request.arguments], sort_keys=True)
        self._request_count += 1
        rate_limit = self._defect("rate-limit", operation)
        if rate_limit and self._request_count % rate_limit.size == 0:
            self._log_unhandled("rate-limit", signature)
            return error_response(429, "too many requests; try again", {"Retry-After": "0"})
        self._unhandled.discard(("rate-limit", signature))
        if operation.method == "GET":
            return self._read(operation, request, signature, fresh)
        if key not in self._by_idempotency_key:
            return self._write(operation, request, signature, key)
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

    def _read(
        self, operation: Operation, request: ToolRequest, signature: str, fresh: bool
    ) -> ApiResponse:
        call = self._call(request)
        if call.error:
            return _tool_error(call)
        # Reading the data back handles a time-out as well as an idempotency key does.
        self._unhandled -= {("timeout-after-commit", write) for write in self._timed_out.values()}
        data = _result_data(operation, call)
        if stale := self._defect("stale-read", operation):
            # The cache is one read behind, and starts with the field's earlier value.
            old = self._cached.get(signature, map_values(data, stale.field, stale.values))
            self._cached[signature] = data
            if old != data:
                self._log_unhandled("stale-read", signature)
                if not fresh:
                    return self._page_of(operation, old, self._today - dt.timedelta(days=1))
            self._unhandled.discard(("stale-read", signature))
        return self._page_of(operation, data, self._today)

    def _write(
        self, operation: Operation, request: ToolRequest, signature: str, key: str
    ) -> ApiResponse:
        if self._timed_out.get(operation.name) == signature:
            # Repeated without its key, the write is made twice. Nothing can handle that later.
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
        call = self._call(request)
        if call.error:
            return _tool_error(call)
        return self._page_of(operation, _result_data(operation, call), self._today)

    def _page_of(
        self, operation: Operation, data: Any, as_of: dt.date, start: int = 0
    ) -> ApiResponse:
        """Responds with the data, or with its page from `start` if the operation is paginated."""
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
                self._pages[number] = lambda: self._page_of(operation, data, as_of, end)
                self._log_unhandled("pagination", number)
                body["next"] = f"/api/pages/{number}"
        return ApiResponse(200, self._distorted(operation, body))

    def _distorted(self, operation: Operation, body: dict[str, Any]) -> dict[str, Any]:
        for name in DISTORTIONS:
            if defect := self._defect(name, operation):
                distorted = distort(name, defect, body)
                if distorted != body:
                    self._met.add(name)
                    body = distorted
        return body

    def _defect(self, name: DefectName, operation: Operation) -> Defect | None:
        """Returns the named defect if this operation has it."""
        defect = self._defects.get(name)
        return defect if defect and defect.affects(operation.name) else None

    def _log_unhandled(self, name: DefectName, subject: str) -> None:
        self._met.add(name)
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
