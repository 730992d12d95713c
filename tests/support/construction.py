"""Exams, kits and servers for tests of the construction track."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache

import httpx
import numpy as np

from mmtau.audio.sound import decode, encode, to_pcm
from mmtau.audio.speech import Transmission
from mmtau.construction.desk import Desk
from mmtau.construction.drawing import draw_exam
from mmtau.construction.kit import kit_files
from mmtau.construction.ledger import Ledger
from mmtau.construction.server import listening
from mmtau.construction.terms import Terms, load_terms

SEED = 20_250_101


class Modem:
    """Stands in for the voice chain, with a sample for each character."""

    async def speak(self, text, channel, **_):
        return Transmission(text, encode(np.array(list(text.encode())) / 2**15))

    async def recognize(self, audio):
        return " ".join(bytes(to_pcm(decode(audio)).tolist()).decode().split("\0")), None


@cache
def drawn(domain, seed=SEED):
    return draw_exam(domain, seed, load_terms(), inherited=True)


@cache
def kit_of(domain, seed=SEED):
    return asyncio.run(kit_files(drawn(domain, seed), Modem()))


def varied(exam, *, tasks=None, defects=None, **terms):
    """With only some of its tasks or defects, or on other terms."""
    return exam.model_copy(
        update={
            "terms": Terms.model_validate(exam.terms.model_dump() | terms),
            "held_out": exam.held_out.model_copy(update={"tasks": tasks or exam.held_out.tasks}),
            "defects": {n: d for n, d in exam.defects.items() if defects is None or n in defects},
        }
    )


def menu(server, **others):
    """One model, `small`, at $2 and $10 for a million tokens."""
    offer = {"model": "openai/scripted", "api_base": server.url, "retries": 0, **others}
    return {"small": offer | {"price": {"input": 2, "output": 10}}}


@contextmanager
def serving(app):
    """Gives the address of the app, which is served from another thread."""
    started, stop = Future(), Future()

    async def serve():
        async with listening(app) as address:
            started.set_result(address)
            await asyncio.wrap_future(stop)

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    try:
        yield started.result(timeout=60)
    finally:
        stop.set_result(None)
        thread.join()


@contextmanager
def developer(exam, folder, client_model=None):
    """An HTTP client at the desk, with its token."""
    desk = Desk(exam, folder, Ledger(folder), {}, client_model)
    token = {"Authorization": f"Bearer {desk.token}"}
    with (
        serving(desk.app()) as address,
        httpx.Client(base_url=address, headers=token, trust_env=False, timeout=60) as http,
    ):
        yield http
