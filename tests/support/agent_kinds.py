"""One scripted agent behind each way of reaching an agent, with a caller for it.

The caller says one sentence. The agent then makes one tool call, answers, and is hung up on.
"""

import json
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache

import aiohttp
import soxr

from mmtau.audio.sound import RATE, decode
from tests.support.model_server import ModelServer, Response, tool_call
from tests.support.realtime_server import RealtimeServer, calls, says
from tests.support.speech import with_speech
from tests.support.twilio_bot import TwilioBot, mu_law
from tests.support.twilio_calls import use_tool

KINDS = ("model", "remote", "twilio", "realtime")
PRICE = {"input": 1, "output": 1}
PROFILE = {"technical_skill": "low", "frustration": "low", "how_to_adapt": "Speak plainly."}


@dataclass(frozen=True)
class Script:
    request: str
    answer: str
    tool: str
    arguments: dict
    needs_exact_words: bool = False
    """Whether the agent acts only if it gets the request letter for letter."""

    def acts_on(self, heard):
        return self.request in heard or not self.needs_exact_words


@contextmanager
def participants(kind, script):
    """Starts the servers. Yields a config's `agent`, `caller` and `profiler`."""
    with ExitStack() as servers:
        caller = servers.enter_context(ModelServer(_caller(script)))
        profiler = servers.enter_context(ModelServer([json.dumps(PROFILE)]))
        start = {"model": _model, "remote": _remote, "twilio": _twilio, "realtime": _realtime}[kind]
        yield {
            "agent": start(script, servers),
            "caller": {"model": "openai/caller", "api_base": caller.url, "price": PRICE},
            "profiler": {"model": "openai/profiler", "api_base": profiler.url, "price": PRICE},
        }


def _caller(script):
    def reply(request):
        has_asked = any(message["role"] == "assistant" for message in request["messages"])
        return "###STOP###" if has_asked else script.request

    return reply


def _model(script, servers):
    def reply(request):
        last = request["messages"][-1]
        if last["role"] == "user" and script.acts_on(last["content"]):
            return tool_call(script.tool, **script.arguments)
        return script.answer

    server = servers.enter_context(ModelServer(reply))
    return {"model": "openai/agent", "api_base": server.url, "price": PRICE}


def _remote(script, servers):
    async def reply(message):
        if message["type"] == "turn" and script.acts_on(message["text"]):
            params = {"name": script.tool, "arguments": script.arguments}
            body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            headers = {"Authorization": f"Bearer {message['tools']['token']}"}
            async with aiohttp.request("POST", message["tools"]["url"], json=body, headers=headers):
                pass
        return Response({"text": script.answer})

    return {"model": servers.enter_context(ModelServer(reply)).url}


@cache
def _spoken(text):
    """The text in the agent's voice, as a phone bot sends it."""
    sent = with_speech(lambda speech: speech.speak(text, None, seed=0, speaker="agent"))
    return mu_law(soxr.resample(decode(sent.audio), RATE, 8000))


def _twilio(script, servers):
    greeting, answer = _spoken("How can I help?"), _spoken("That is done.")

    async def reply(call):
        if call.turns == 1:
            await use_tool(call, script.tool, **script.arguments)
        return answer

    bot = servers.enter_context(TwilioBot(greeting, reply, reply_after_ms=1000))
    return {
        "model": f"twilio:{bot.webhook}",
        "text": _remote(script, servers),
        "params": {"wrap_up_seconds": 0},
    }


def _realtime(script, servers):
    def reply(session):
        roles = [role for role, _ in session.dialogue]
        has_tools = bool(session.settings.get("tools"))
        if has_tools and "user" in roles and "function_call" not in roles:
            return calls(script.tool, **script.arguments)
        return says(script.answer, 300)

    server = servers.enter_context(RealtimeServer(reply, transcripts=[script.request]))
    return {"model": "realtime:agent", "api_base": server.url}
