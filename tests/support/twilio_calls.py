"""Calls to a `TwilioBot`, and what its scripts do with mmtau's custom parameters."""

import asyncio

import aiohttp

from mmtau.call.endpoints.twilio.agent import deployed_agent
from mmtau.llm import ModelSettings
from tests.support.lamp import Script
from tests.support.live import live_call
from tests.support.twilio_bot import hum


def endpoint_for(address, params=None, **others):
    params = {"wrap_up_seconds": 0} | (params or {})
    settings = ModelSettings(model=f"twilio:{address}", params=params, **others)
    return deployed_agent(address, settings).endpoint


def call_bot(address, *replies, settings=None, **others):
    """Holds one call, whose caller gives these replies. Returns its transcript."""
    endpoint = endpoint_for(address, **settings or {})
    return asyncio.run(live_call(endpoint, Script(*replies or ["###STOP###"]), **others))


async def greet(call):
    """Greets, and listens until the caller hangs up."""
    await call.send_audio(hum(0.2))
    await asyncio.Future()


async def post(call, parameter, body):
    """Posts to an address that mmtau gave. Returns the status and the answer."""
    headers = {"Authorization": f"Bearer {call.parameters['mmtau_token']}"}
    content = {"data" if isinstance(body, str) else "json": body}
    url = call.parameters[parameter]
    async with aiohttp.request("POST", url, headers=headers, **content) as response:
        return response.status, await response.json()


async def use_tool(call, name, **arguments):
    params = {"name": name, "arguments": arguments}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    _, answer = await post(call, "mmtau_tools_url", request)
    return answer["result"]["content"][0]["text"]


async def report(call, *tool_calls):
    return await post(call, "mmtau_report_url", {"tool_calls": tool_calls})
