"""Calls the tools of mmtau's domain, at the address that a stream's custom parameters give."""

import json
from typing import Any

import aiohttp


class ToolError(Exception):
    """The tool refused the call."""


class MmtauTools:
    def __init__(self, parameters: dict[str, str]) -> None:
        self._url = parameters["mmtau_tools_url"]
        self._headers = {"Authorization": f"Bearer {parameters['mmtau_token']}"}

    async def call(self, name: str, **arguments: str) -> Any:
        request = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": name, "arguments": arguments},
        }
        async with aiohttp.request(
            "POST", self._url, json=request, headers=self._headers, raise_for_status=True
        ) as response:
            result = (await response.json())["result"]
        text = result["content"][0]["text"]
        if result["isError"]:
            raise ToolError(text)
        return json.loads(text)
