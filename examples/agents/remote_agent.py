"""A remote agent with its own tool loop, on any model that has OpenAI's chat API.

    python examples/agents/remote_agent.py --model gpt-5.4
    mmtau run --agent http://127.0.0.1:8200 --caller openai/gpt-5.4

The model's key and address come from OPENAI_API_KEY and OPENAI_BASE_URL.
"""

import argparse
import json

import httpx2
import uvicorn
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from openai import AsyncOpenAI
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route


class Agent:
    def __init__(self, model):
        self.model, self.openai = model, AsyncOpenAI()
        self.conversations = {}

    async def handle(self, request):
        """Answers one of mmtau's messages: `check`, `turn` or `end`."""
        message = await request.json()
        if message["type"] == "turn":
            return JSONResponse(await self.take_turn(message))
        if message["type"] == "end":
            self.conversations.pop(message["conversation"], None)
        return JSONResponse({})

    async def take_turn(self, turn):
        """Adds the caller's turn to the history, and connects to mmtau's tools over MCP."""
        if turn["conversation"] not in self.conversations:
            self.conversations[turn["conversation"]] = first_messages(turn)
        messages = self.conversations[turn["conversation"]]
        messages.append({"role": "user", "content": content_of(turn)})
        token = {"Authorization": f"Bearer {turn['tools']['token']}"}
        async with (
            httpx2.AsyncClient(headers=token) as http,
            Client(streamable_http_client(turn["tools"]["url"], http_client=http)) as tools,
        ):
            return await self.run_tool_loop(messages, tools)

    async def run_tool_loop(self, messages, tools):
        """Asks the model, and runs its tool calls, until it has words for the caller."""
        offered = [openai_tool(tool) for tool in (await tools.list_tools()).tools]
        usage = {"calls": 0, "prompt_tokens": 0, "completion_tokens": 0}
        while True:
            response = await self.openai.chat.completions.create(
                model=self.model, messages=messages, tools=offered
            )
            usage["calls"] += 1
            usage["prompt_tokens"] += response.usage.prompt_tokens
            usage["completion_tokens"] += response.usage.completion_tokens
            reply = response.choices[0].message
            messages.append(reply.model_dump(exclude_none=True))
            if not reply.tool_calls:
                return {"text": reply.content, "usage": usage}
            for call in reply.tool_calls:
                arguments = json.loads(call.function.arguments or "{}")
                [result] = (await tools.call_tool(call.function.name, arguments)).content
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result.text})


def first_messages(turn):
    """The policy, and the call so far. Reading it makes `mmtau explain --from-history` work."""
    messages = [{"role": "system", "content": f"You are a support agent.\n\n{turn['policy']}"}]
    for earlier in turn["opening"]:
        for call in earlier["tool_calls"]:
            call_id = f"call_{len(messages)}"
            function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
            request = {"id": call_id, "type": "function", "function": function}
            messages.append({"role": "assistant", "tool_calls": [request]})
            messages.append({"role": "tool", "tool_call_id": call_id, "content": call["result"]})
        role = "assistant" if earlier["speaker"] == "agent" else "user"
        messages.append({"role": role, "content": earlier["text"] or "[Nothing was understood.]"})
    return messages


def content_of(turn):
    """The caller's turn for the model. With `listens: true`, it is audio in a voice call."""
    if turn["audio"]:
        return [{"type": "input_audio", "input_audio": {"data": turn["audio"], "format": "wav"}}]
    return turn["text"] or "[Nothing could be understood.]"


def openai_tool(tool):
    """An MCP tool in the form of OpenAI's `tools` parameter."""
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    return {"type": "function", "function": function}


def make_app(model):
    return Starlette(routes=[Route("/", Agent(model).handle, methods=["POST"])])


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", required=True)
    parser.add_argument("--port", type=int, default=8200)
    options = parser.parse_args()
    uvicorn.run(make_app(options.model), port=options.port, log_level="warning")
