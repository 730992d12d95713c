"""A scripted OpenAI-style server on loopback, which records what it is asked.

    with ModelServer(["Hello", tool_call("get_user", id="7"), failure(429)]) as server:
        model = Model(server.settings(), "agent")

A script is a list of answers, whose last one repeats, or a function (sync or async) from the
request's JSON to an answer. An answer is text, a message as a dict, a `Response`, `HANG` or `CUT`.
"""

import asyncio
import inspect
import itertools
import json
import threading
from dataclasses import dataclass, field

from aiohttp import web

from mmtau.llm import ModelSettings

HANG = object()
CUT = object()

_call_numbers = itertools.count(1)


@dataclass(frozen=True)
class Response:
    body: object = b""
    """Bytes and text are sent as they are, anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


def tool_call(name, raw=None, /, **arguments):
    """A message that calls one tool. `raw` is sent in place of the arguments' JSON."""
    function = {"name": name, "arguments": json.dumps(arguments) if raw is None else raw}
    call = {"id": f"call_{next(_call_numbers)}", "type": "function", "function": function}
    return {"content": None, "tool_calls": [call]}


def together(*messages, text=None):
    """One message with the calls of several."""
    return {"content": text, "tool_calls": [c for m in messages for c in m["tool_calls"]]}


def completion(message, *, finish_reason=None, prompt_tokens=100, completion_tokens=10):
    message = {"content": message} if isinstance(message, str) else message
    choice = {
        "index": 0,
        "message": {"role": "assistant", **message},
        "finish_reason": finish_reason or ("tool_calls" if message.get("tool_calls") else "stop"),
    }
    usage = {
        "prompt_tokens": prompt_tokens,
        "completion_tokens": completion_tokens,
        "total_tokens": prompt_tokens + completion_tokens,
    }
    return Response(
        {"id": "scripted", "object": "chat.completion", "choices": [choice], "usage": usage}
    )


def failure(status, message="scripted failure", headers=None, **details):
    return Response({"error": {"message": message, **details}}, status, headers or {})


class ModelServer:
    base_path = "/v1"

    def __init__(self, script=("OK",), *, latency=0.0, record=True, tls=None):
        self.script = script
        self.latency = latency
        self.requests = []
        """The JSON of each request, unless `record` is off."""
        self.headers = []
        self.count = self.in_flight = self.peak = 0
        self._record, self._tls = record, tls

    def settings(self, model="openai/scripted", **others):
        return ModelSettings(model=model, api_base=self.url, **others)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        self._add_routes(app.router)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024, ssl_context=self._tls).start()
        scheme = "https" if self._tls else "http"
        self.url = f"{scheme}://127.0.0.1:{self._runner.addresses[0][1]}{self.base_path}"

    def _add_routes(self, router):
        router.add_post("/{path:.*}", self._serve)

    async def _serve(self, request):
        raw = await request.read()
        asked = self._parse(raw, request.content_type)
        index, self.count = self.count, self.count + 1
        if self._record:
            self.requests.append(asked)
            self.headers.append(request.headers)
        self.in_flight += 1
        self.peak = max(self.peak, self.in_flight)
        try:
            await asyncio.sleep(self.latency)
            answer = await self._answer(request.path, asked, index)
            if answer is HANG:
                await asyncio.Event().wait()
        finally:
            self.in_flight -= 1
        if answer is CUT:
            request.transport.abort()
            return web.Response()
        if not isinstance(answer, Response):
            answer = completion(answer, prompt_tokens=len(raw) // 4)
        if isinstance(answer.body, bytes | str):
            return web.Response(body=answer.body, status=answer.status, headers=answer.headers)
        return web.json_response(answer.body, status=answer.status, headers=answer.headers)

    def _parse(self, raw, content_type):
        return json.loads(raw) if content_type == "application/json" else {"raw": raw}

    async def _answer(self, path, asked, index):
        if not callable(self.script):
            return self.script[min(index, len(self.script) - 1)]
        answer = self.script(asked)
        return await answer if inspect.isawaitable(answer) else answer
