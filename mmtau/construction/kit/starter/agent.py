"""A support agent to start from. It needs nothing but Python.

    python agent.py --model NAME     a model of the menu, prompted with prompt.md
    python agent.py                  with no model, every call goes to a person

It trusts the API's description, and knows only the rules that prompt.md tells it.
"""

import argparse
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

Json = dict[str, Any]

HTTP = build_opener(ProxyHandler({}))


class Conversation:
    def __init__(self, url: str, token: str, model: str | None) -> None:
        self.url, self.token, self.model = url, token, model
        self.operations = {
            operation["operationId"]: operation
            for methods in self.send("/openapi.json")["paths"].values()
            for operation in methods.values()
        }
        prompt = Path(__file__).with_name("prompt.md").read_text("utf-8")
        self.messages: list[Json] = [{"role": "system", "content": prompt}]

    def reply(self, heard: str) -> str:
        if not self.model:
            self.use("transfer_to_human_agents", {"summary": heard})
            return "I'm transferring you to a colleague."
        self.messages.append({"role": "user", "content": heard or "[Nothing was understood.]"})
        while calls := (message := self.think()).get("tool_calls"):
            for call in calls:
                function = call["function"]
                result = json.dumps(self.use(function["name"], json.loads(function["arguments"])))
                self.messages.append(
                    {"role": "tool", "tool_call_id": call["id"], "content": result}
                )
        return str(message["content"] or "")

    def think(self) -> Json:
        tools = [as_tool(operation) for operation in self.operations.values()]
        request = {"model": self.model, "messages": self.messages, "tools": tools}
        self.messages.append(self.send("/v1/chat/completions", request)["choices"][0]["message"])
        return self.messages[-1]

    def use(self, name: str, arguments: Json) -> Any:
        if "requestBody" in self.operations.get(name, {}):
            return self.send(f"/api/{name}", arguments)
        return self.send(f"/api/{name}?{urlencode(arguments)}")

    def send(self, path: str, body: Json | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        try:
            with HTTP.open(Request(self.url + path, data, headers)) as response:
                return json.load(response)
        except HTTPError as error:
            return {"status": error.code, **json.load(error)}


def as_tool(operation: Json) -> Json:
    query = [each for each in operation["parameters"] if each["in"] == "query"]
    schema = {
        "type": "object",
        "properties": {each["name"]: each["schema"] for each in query},
        "required": [each["name"] for each in query if each["required"]],
    }
    if "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
    function = {"name": operation["operationId"], "description": operation["description"]}
    return {"type": "function", "function": function | {"parameters": schema}}


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port: int, model: str | None) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.model = model
        self.conversations: dict[str, Conversation] = {}

    def answer(self, message: Json) -> Json:
        if message["type"] == "end":
            self.conversations.pop(message["conversation"], None)
        if message["type"] != "turn":
            return {}
        if message["conversation"] not in self.conversations:
            url, token = message["tools"]["url"], message["tools"]["token"]
            self.conversations[message["conversation"]] = Conversation(url, token, self.model)
        return {"text": self.conversations[message["conversation"]].reply(message["text"])}


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(self.server.answer(message)).encode()
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--model")
    parser.add_argument("--port", type=int, default=8200)
    given = parser.parse_args()
    server = Server(given.port, given.model)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
