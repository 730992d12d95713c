"""What mmtau adds to the cost of its model calls.

    python -m benchmarks.harness [overhead] [concurrency]

The model server runs in this process, and whatever is measured runs in a process of its own.
"""

import argparse
import asyncio
import contextlib
import io
import json
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from tests.support.model_server import ModelServer, tool_call

CALLS = 20
EXCHANGES = 5


def play(request):
    """Exchanges of four calls: each side uses a tool and then speaks."""
    messages = request["messages"]
    tools = {tool["function"]["name"] for tool in request.get("tools", ())}
    is_caller = "reboot_device" in tools
    if not tools:
        return "OK"
    if messages[-1]["role"] != "tool":
        return tool_call("toggle_data") if is_caller else tool_call("get_details_by_id", id="P1001")
    if not is_caller:
        return "Thank you. Please switch mobile data off and on, and tell me what you see."
    last = sum(message["role"] == "tool" for message in messages) == EXCHANGES
    return "I did that, and the status bar has changed, but it's still slow." + " ###STOP###" * last


def run_mmtau(url, conversations, concurrency=16):
    """CPU seconds from the command line to the written report."""
    from mmtau.cli import main

    flags = f"--modality text --limit 50 --trials {conversations // 50} --concurrency {concurrency}"
    started = time.process_time()
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        model = ["--agent", "openai/gpt-4.1", "--api-base", url]
        with contextlib.redirect_stderr(io.StringIO()):
            assert main(["run", *flags.split(), *model, "--out", folder]) == 0
    return time.process_time() - started


def run_bare(url, requests, conversations):
    """CPU seconds to send one conversation's requests, with nothing but litellm."""
    import litellm

    async def converse(gate):
        async with gate:
            for request in json.loads(requests):
                request["model"] = "openai/gpt-4.1"
                await litellm.acompletion(**request, api_base=url, api_key="none")

    async def converse_all():
        gate = asyncio.Semaphore(16)
        await asyncio.gather(*(converse(gate) for _ in range(conversations)))

    started = time.process_time()
    asyncio.run(converse_all())
    return time.process_time() - started


def fresh_process():
    """One that has paid for its imports and first calls already."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def overhead(conversations=200, rounds=3):
    with ModelServer(play) as server, fresh_process() as ours, fresh_process() as bare:
        ours.submit(run_mmtau, server.url, 50, 1).result()
        assert server.count == 1 + 50 * CALLS
        requests = json.dumps(server.requests[1 : 1 + CALLS])
        bare.submit(run_bare, server.url, requests, 5).result()
        ratios = []
        for _ in range(rounds):
            server.requests.clear()
            with_us = ours.submit(run_mmtau, server.url, conversations).result()
            without = bare.submit(run_bare, server.url, requests, conversations).result()
            ratios.append(with_us / without)
            each = (1000 * seconds / conversations for seconds in (with_us, without))
            print("CPU for a conversation: mmtau {:.0f} ms, bare litellm {:.0f} ms".format(*each))
    print(f"Ratio, with set-up, grading, storing, judging and the report: {median(ratios):.2f}")


def concurrency():
    with ModelServer(play, latency=1, record=False) as server, fresh_process() as process:
        process.submit(run_mmtau, server.url, 100, 64).result()
    print(f"Requests in flight at --concurrency 64, with 1 s of latency: {server.peak}")


if __name__ == "__main__":
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    parts = {"overhead": overhead, "concurrency": concurrency}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    for name in parser.parse_args().parts or parts:
        parts[name]()
