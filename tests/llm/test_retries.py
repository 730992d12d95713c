import asyncio
import random
import time
from email.utils import formatdate

import pytest

from mmtau.errors import OutageError
from mmtau.llm import Model
from mmtau.llm.retries import backoff
from tests.llm.asking import HELLO, ask
from tests.support.model_server import CUT, HANG, Response, completion, failure

pytestmark = pytest.mark.usefixtures("waits")


def all_at_once(*models):
    async def crowd():
        return await asyncio.gather(*(model.complete(HELLO) for model in models))

    return asyncio.run(crowd())


@pytest.mark.parametrize(
    "fault",
    [
        failure(429),
        failure(500),
        failure(529, "Overloaded"),
        CUT,
        Response("<html>"),
        Response({"choices": []}),
        completion("Half a", finish_reason="error"),
    ],
)
def test_a_temporary_fault_gets_exactly_the_retries_that_were_set(server, fault):
    with pytest.raises(OutageError, match=r"^agent: openai/scripted is unavailable"):
        ask(server, [fault], retries=2)
    assert server.count == 3


def test_a_hang_is_tried_again(server):
    assert ask(server, [HANG, "Hi"], timeout=0.5).text == "Hi"


@pytest.mark.parametrize(
    "header",
    [
        lambda: {"Retry-After": "100"},
        lambda: {"retry-after-ms": "100000"},
        lambda: {"Retry-After": formatdate(time.time() + 100, usegmt=True)},
    ],
)
def test_retry_after_is_honoured(server, waits, header):
    assert ask(server, [failure(429, headers=header()), "Hi"]).text == "Hi"
    assert waits == [pytest.approx(100, abs=30)]


def test_a_wait_of_hours_is_an_outage_at_once(server):
    with pytest.raises(OutageError):
        ask(server, [failure(429, headers={"Retry-After": "7200"}), "Hi"])


@pytest.mark.slow
def test_with_one_attempt_in_five_failing_no_request_is_lost(server):
    rng = random.Random(1)
    faults = [failure(429), failure(500), CUT]
    server.script = lambda request: rng.choice(faults) if rng.random() < 0.2 else "Hi"
    replies = all_at_once(*[Model(server.settings(), "agent")] * 100)
    assert [reply.text for reply in replies] == ["Hi"] * 100
    assert server.count > 110


@pytest.mark.slow
def test_sixty_four_requests_are_in_flight_together(server):
    everyone = asyncio.Barrier(64)

    async def once_all_are_here(request):
        await everyone.wait()
        return "Hi"

    server.script = once_all_are_here
    all_at_once(*[Model(server.settings(timeout=60, retries=0), "agent")] * 64)
    assert server.peak == 64


def test_roles_on_one_model_share_its_limit(server):
    server.latency = 0.02
    limited = Model(server.settings(max_concurrency=2), "agent")
    all_at_once(*[limited, Model(server.settings(), "caller")] * 6)
    assert server.peak <= 2


@pytest.mark.slow
def test_the_limit_backs_off_to_what_the_provider_allows(server):
    busy = []

    async def three_at_a_time(request):
        if len(busy) == 3:
            return failure(429)
        busy.append(request)
        await asyncio.sleep(0.03)
        busy.pop()
        return "Hi"

    server.script = three_at_a_time
    all_at_once(*[Model(server.settings(), "agent")] * 40)
    # The first burst loses up to 37. Retrying at once without a limit would lose hundreds.
    assert server.count < 40 + 37 + 15


def test_the_default_retries_outlast_a_limit_by_the_minute():
    assert sum(backoff(n, rate_limited=True, retry_after=None) for n in range(1, 11)) > 60
