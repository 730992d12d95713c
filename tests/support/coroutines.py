"""Runs a coroutine whose result is large."""

import asyncio


def run_async(coroutine):
    """Like `asyncio.run`, which in Python 3.11 spends time on making the result's `repr`."""
    with asyncio.Runner() as runner:
        return runner.get_loop().run_until_complete(coroutine)
