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
from mmtau.construction.development.service import DevelopmentService
from mmtau.construction.exam.generation import generate_exam
from mmtau.construction.exam.ledger import Ledger
from mmtau.construction.exam.terms import Terms, load_terms
from mmtau.construction.kit.contents import kit_files
from mmtau.construction.server.app import serve_app

SEED = 20_250_101


class LosslessSpeech:
    """A fast stand-in for `Speech`, which stores each character of the text as one sample."""

    async def speak(self, text, channel, **_):
        return Transmission(text, encode(np.array(list(text.encode())) / 2**15))

    async def recognize(self, audio):
        return " ".join(bytes(to_pcm(decode(audio)).tolist()).decode().split("\0")), None


@cache
def exam_of(domain, seed=SEED):
    return generate_exam(domain, seed, load_terms(), inherited=True)


@cache
def kit_of(domain, seed=SEED):
    return asyncio.run(kit_files(exam_of(domain, seed), LosslessSpeech()))


def varied(exam, *, tasks=None, defects=None, **terms):
    """A copy of the exam with only some of its tasks or defects, or with other terms."""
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
        async with serve_app(app) as address:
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
    """Starts the development service, and gives an HTTP client that has its token."""
    service = DevelopmentService(exam, folder, Ledger(folder), {}, client_model)
    token = {"Authorization": f"Bearer {service.token}"}
    with (
        serving(service.app()) as address,
        httpx.Client(base_url=address, headers=token, trust_env=False, timeout=60) as http,
    ):
        yield http


def record_of(medium):
    """The newest of the retail kit that tells a rule."""
    records = (r for r in exam_of("retail").records if r.medium == medium)
    return max((r for r in records if r.statements[0].status != "hint"), key=lambda r: r.date)
