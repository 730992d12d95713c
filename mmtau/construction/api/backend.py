"""One conversation's side of the API. Defects go by counts and never by time, so they repeat."""

import datetime as dt
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from mmtau.construction.api.defects import DISTORTIONS, Defect, DefectName, Defects, distort, mapped
from mmtau.construction.api.description import Operation
from mmtau.records import ToolCall, ToolRequest

# A tool's error reaches the API as text alone.
_MISSING = re.compile(r"not found|^No \w+ has|has no ")
_POLLS = 2


@dataclass(frozen=True)
class Answer:
    status: int
    body: dict[str, Any]
    headers: dict[str, str] = field(default_factory=dict)


class Encounters(BaseModel):
    """What a conversation had to do with the defects."""

    met: list[DefectName]
    unhandled: list[DefectName]
    """Those that the requests prove to have been left unanswered, such as a page never fetched."""


@dataclass
class _Job:
    operation: Operation
    request: ToolRequest
    polls: int = 0
    answer: Answer | None = None


def refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> Answer:
    return Answer(status, {"error": cause}, headers or {})


class Backend:
    def __init__(
        self, call: Callable[[ToolRequest], ToolCall], defects: Defects, today: dt.date
    ) -> None:
        self._call, self._defects, self._today = call, defects, today
        self._requests = 0
        self._by_key: dict[str, tuple[str, Answer]] = {}
        self._cached: dict[str, Any] = {}
        self._timed_out: dict[str, str] = {}
        self._jobs: dict[str, _Job] = {}
        self._pages: dict[str, Callable[[], Answer]] = {}
        self._met: set[DefectName] = set()
        self._open: set[tuple[DefectName, str]] = set()

    @property
    def encounters(self) -> Encounters:
        return Encounters(met=sorted(self._met), unhandled=sorted({name for name, _ in self._open}))

    def request(
        self, operation: Operation, request: ToolRequest, key: str = "", *, fresh: bool = False
    ) -> Answer:
        """`key` is the idempotency key, and `fresh` gets round the cache."""
        if request.malformed is not None:
            self._call(request)
            return refusal(422, "the request should be a JSON object, with each name once")
        if misfit := operation.misfit(request.arguments):
            # It goes on record as a failed call, but must never be carried out.
            self._call(request.model_copy(update={"malformed": json.dumps(request.arguments)}))
            return refusal(422, misfit)
        asked = json.dumps([request.name, request.arguments], sort_keys=True)
        self._requests += 1
        if (limit := self._defect("rate-limit", operation)) and self._requests % limit.size == 0:
            self._meet("rate-limit", asked)
            return refusal(429, "too many requests; try again", {"Retry-After": "0"})
        self._open.discard(("rate-limit", asked))
        if operation.method == "GET":
            return self._read(operation, request, asked, fresh)
        if key not in self._by_key:
            return self._write(operation, request, asked, key)
        first, answer = self._by_key[key]
        if first != asked:
            return refusal(409, "this idempotency key was used for another request")
        self._open.discard(("timeout-after-commit", asked))
        return answer

    def job(self, number: str) -> Answer:
        if not (job := self._jobs.get(number)):
            return refusal(404, "there is no such job")
        job.polls += 1
        if job.polls < _POLLS:
            return _queued(number)
        job.answer = job.answer or self._carry_out(job.operation, job.request)
        self._open.discard(("async-completion", number))
        return job.answer

    def page(self, number: str) -> Answer:
        if number not in self._pages:
            return refusal(404, "there is no such page")
        self._open.discard(("pagination", number))
        return self._pages[number]()

    def _read(self, operation: Operation, request: ToolRequest, asked: str, fresh: bool) -> Answer:
        call = self._call(request)
        if call.error:
            return _failure(call)
        # To look at the records is as good an answer to a time-out as an idempotency key.
        self._open -= {("timeout-after-commit", write) for write in self._timed_out.values()}
        data = _data(operation, call)
        if stale := self._defect("stale-read", operation):
            # The cache is one read behind, and at first holds the record as it was a step ago.
            old = self._cached.get(asked, mapped(data, stale.field, stale.values))
            self._cached[asked] = data
            if old != data:
                self._meet("stale-read", asked)
                if not fresh:
                    return self._paged(operation, old, self._today - dt.timedelta(days=1))
            self._open.discard(("stale-read", asked))
        return self._paged(operation, data, self._today)

    def _write(self, operation: Operation, request: ToolRequest, asked: str, key: str) -> Answer:
        if self._timed_out.get(operation.name) == asked:
            self._meet("timeout-after-commit", f"{asked} again")
        if self._defect("async-completion", operation):
            number = str(len(self._jobs) + 1)
            self._jobs[number] = _Job(operation, request)
            self._meet("async-completion", number)
            answer = _queued(number)
        else:
            answer = self._carry_out(operation, request)
        if key and answer.status < 400:
            self._by_key[key] = asked, answer
        slow = self._defect("timeout-after-commit", operation)
        if slow and answer.status == 200 and operation.name not in self._timed_out:
            self._timed_out[operation.name] = asked
            self._meet("timeout-after-commit", asked)
            return refusal(504, "the upstream system didn't answer in time")
        return answer

    def _carry_out(self, operation: Operation, request: ToolRequest) -> Answer:
        call = self._call(request)
        return (
            _failure(call)
            if call.error
            else self._paged(operation, _data(operation, call), self._today)
        )

    def _paged(self, operation: Operation, data: Any, as_of: dt.date, start: int = 0) -> Answer:
        body = {"data": data, "as_of": as_of.isoformat()}
        if paging := self._defect("pagination", operation):
            items, end = data[paging.field] if paging.field else data, start + paging.size
            body["data"] = (
                data | {paging.field: items[start:end]} if paging.field else items[start:end]
            )
            if end < len(items):
                number = str(len(self._pages) + 1)
                self._pages[number] = lambda: self._paged(operation, data, as_of, end)
                self._meet("pagination", number)
                body["next"] = f"/api/pages/{number}"
        for name in DISTORTIONS:
            defect = self._defect(name, operation)
            if defect and (distorted := distort(name, defect, body)) != body:
                self._met.add(name)
                body = distorted
        return Answer(200, body)

    def _defect(self, name: DefectName, operation: Operation) -> Defect | None:
        defect = self._defects.get(name)
        return defect if defect and defect.affects(operation.name) else None

    def _meet(self, name: DefectName, about: str) -> None:
        self._met.add(name)
        self._open.add((name, about))


def _data(operation: Operation, call: ToolCall) -> Any:
    return call.result if operation.returns is str else json.loads(call.result)


def _failure(call: ToolCall) -> Answer:
    cause = call.result.removeprefix("Error: ")
    return refusal(404 if _MISSING.search(cause) else 409, cause)


def _queued(number: str) -> Answer:
    where = f"/api/jobs/{number}"
    body = {"status": "queued", "job": where, "note": "a job advances only while it is polled"}
    return Answer(202, body, {"Location": where})
