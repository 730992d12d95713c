"""Sends one request to a scripted server."""

import asyncio

from mmtau.llm import Model

HELLO = [{"role": "user", "content": "Hello"}]


def ask(server, script, messages=HELLO, **settings):
    server.script = script
    return asyncio.run(Model(server.settings(**settings), "agent").complete(messages, seed=5))
