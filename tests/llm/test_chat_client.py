import asyncio

import pytest

from mmtau.errors import OutageError
from mmtau.llm import Model
from tests.llm.asking import HELLO, ask
from tests.support.model_server import failure

pytestmark = pytest.mark.usefixtures("waits")


def test_a_refused_parameter_is_dropped_once_and_recorded_each_time(server):
    refusal = failure(400, "Unsupported value.", param="temperature")
    server.script = lambda request: refusal if "temperature" in request else "Hi"
    model = Model(server.settings(), "agent")
    replies = [asyncio.run(model.complete(HELLO)) for _ in range(2)]
    warning = "agent: openai/scripted refused 'temperature', so it was left out"
    assert ([reply.warnings for reply in replies], server.count) == ([(warning,)] * 2, 3)


def test_a_parameter_that_litellm_refuses_for_the_model_is_dropped_too(server):
    assert "'temperature'" in ask(server, ["Hi"], model="openai/o3").warnings[0]


def test_a_parameter_that_an_error_only_mentions_is_kept(server):
    server.script = [failure(400, "Bad message in {'temperature': 0}")] * 2 + ["Hi"]
    model = Model(server.settings(), "agent")
    with pytest.raises(OutageError, match="refused the request"):
        asyncio.run(model.complete(HELLO))
    assert asyncio.run(model.complete(HELLO)).warnings == ()
    assert "temperature" in server.requests[-1]


def test_an_error_that_only_mentions_max_tokens_is_not_a_bad_setting(server):
    with pytest.raises(OutageError, match="refused the request"):
        ask(server, [failure(400, "Bad message in {'max_tokens': 9}")], params={"max_tokens": 9})
