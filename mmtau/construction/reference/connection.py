"""A careful client of the API. What it hasn't been told of a defect, it doesn't handle."""

import datetime as dt
import json
import time
import uuid
from collections.abc import Sequence
from typing import Any

import httpx

from mmtau.construction.api import defects
from mmtau.construction.api.defects import Defects
from mmtau.construction.api.description import Operation, operations
from mmtau.records import ToolCall, ToolRequest


class Connection:
    def __init__(
        self, http: httpx.Client, url: str, token: str, domain: str, known: Defects
    ) -> None:
        self._http, self._url, self._domain, self._known = http, url, domain, known
        self._headers = {"Authorization": f"Bearer {token}"}
        if "stale-read" in known:
            self._headers["Cache-Control"] = "no-cache"

    def call_all(self, requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
        """What a seat does for its agent, by way of the API."""
        return [self._call(operations(self._domain)[each.name], each) for each in requests]

    def send(self, method: str, path: str, key: str | None = None, **parts: Any) -> httpx.Response:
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
        where = "params" if operation.method == "GET" else "json"
        path = f"/api/{operation.name}"
        response = self.send(operation.method, path, key, **{where: request.arguments})
        if response.status_code != 200:
            return ToolCall(**dict(request), result=response.text, error=True)
        data = self._whole(operation, response.json())
        return ToolCall(**dict(request), result=data if isinstance(data, str) else json.dumps(data))

    def _whole(self, operation: Operation, first_page: Any) -> Any:
        body = self._mended(operation, first_page)
        if "next" not in body or "pagination" not in self._known:
            return body["data"]
        data, rest = body["data"], self._whole(operation, self.send("GET", body["next"]).json())
        field = self._known["pagination"].field
        return data | {field: data[field] + rest[field]} if field else data + rest

    def _mended(self, operation: Operation, body: Any) -> Any:
        for name in reversed(defects.DISTORTIONS):
            if not ((defect := self._known.get(name)) and defect.affects(operation.name)):
                continue
            match name:
                case "renamed-field":
                    body = defects.renamed(body, defect.to, defect.field)
                case "mapped-values":
                    meanings = {code: value for value, code in defect.values.items()}
                    body = defects.mapped(body, defect.field, meanings)
                case "date-format":
                    body = defects.redated(body, defect.to, defects.ISO_DATE)
                case "flipped-sign":
                    body = defects.distort(name, defect, body)
        # Like the records themselves, it is read by the types that the description promises.
        return body | {"as_of": dt.date.fromisoformat(body["as_of"])}
