"""The HTTP client with which the reference submission calls the business's API.

The API has deliberate flaws, called defects (see api/defects.py). This client shows how to work
around each of them.
"""

import datetime as dt
import json
import time
import uuid
from collections.abc import Sequence
from typing import Any

import httpx

from mmtau.construction.api import defects
from mmtau.construction.api.defects import Defects
from mmtau.construction.api.openapi import Operation, operations
from mmtau.records import ToolCall, ToolRequest


class ApiClient:
    """Makes tool calls over HTTP. It works around the `known` defects, and no others."""

    def __init__(
        self, http: httpx.Client, url: str, token: str, domain: str, known: Defects
    ) -> None:
        self._http, self._url, self._domain, self._known = http, url, domain, known
        self._headers = {"Authorization": f"Bearer {token}"}
        if "stale-read" in known:
            self._headers["Cache-Control"] = "no-cache"

    def call_all(self, requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
        """Runs the agent's tool calls through the API. It replaces `AgentContext.call_all`.

        `aside` is part of that signature, and is unused here.
        """
        return [self._call(operations(self._domain)[each.name], each) for each in requests]

    def send(self, method: str, path: str, key: str | None = None, **parts: Any) -> httpx.Response:
        """Sends a request. It retries after a time-out or rate limit, and polls a queued job."""
        headers = self._headers | ({"Idempotency-Key": key} if key else {})
        while True:
            response = self._http.request(method, self._url + path, headers=headers, **parts)
            if response.status_code == 429 and "rate-limit" in self._known:
                time.sleep(float(response.headers["Retry-After"]))
            elif response.status_code == 202 and "async-completion" in self._known:
                method, path, parts = "GET", response.headers["Location"], {}
            elif response.status_code != 504:
                return response

    def _call(self, operation: Operation, request: ToolRequest) -> ToolCall:
        key = uuid.uuid4().hex if "timeout-after-commit" in self._known else None
        argument_place = "params" if operation.method == "GET" else "json"
        path = f"/api/{operation.name}"
        response = self.send(operation.method, path, key, **{argument_place: request.arguments})
        if response.status_code != 200:
            return ToolCall(**dict(request), result=response.text, error=True)
        data = self._all_pages(operation, response.json())
        return ToolCall(**dict(request), result=data if isinstance(data, str) else json.dumps(data))

    def _all_pages(self, operation: Operation, first_page: Any) -> Any:
        """Returns the data of a response, joined with that of any pages after it."""
        body = self._undistorted(operation, first_page)
        data = body["data"]
        if "next" not in body or "pagination" not in self._known:
            return data
        rest = self._all_pages(operation, self.send("GET", body["next"]).json())
        if field := self._known["pagination"].field:
            return data | {field: data[field] + rest[field]}
        return data + rest

    def _undistorted(self, operation: Operation, body: Any) -> Any:
        """Undoes the known defects that rewrite a response's body, in reverse order."""
        for name in reversed(defects.DISTORTIONS):
            defect = self._known.get(name)
            if not defect or not defect.affects(operation.name):
                continue
            match name:
                case "renamed-field":
                    body = defects.rename_field(body, defect.to, defect.field)
                case "mapped-values":
                    meanings = {code: value for value, code in defect.values.items()}
                    body = defects.map_values(body, defect.field, meanings)
                case "date-format":
                    body = defects.reformat_dates(body, defect.to, defects.ISO_DATE)
                case "flipped-sign":
                    body = defects.distort(name, defect, body)
        # Parse `as_of` as the ISO date that the API description promises. This raises ValueError if
        # the date-format defect wasn't undone.
        return body | {"as_of": dt.date.fromisoformat(body["as_of"])}
