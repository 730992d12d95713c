import asyncio
import subprocess
import sys

import pytest

from mmtau.errors import InputError
from mmtau.llm import Model, ModelSettings
from mmtau.records import Usage
from tests.llm.asking import HELLO, ask
from tests.support.model_server import ModelServer, completion, failure

pytestmark = pytest.mark.usefixtures("waits")


def test_a_keyless_server_just_works_at_temperature_zero(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    assert ask(server, ["Hi"]).text == "Hi"
    assert (server.requests[0]["temperature"], server.requests[0]["seed"]) == (0, 5)


def test_each_role_has_its_own_key_and_parameters(server, monkeypatch):
    monkeypatch.setenv("SHOP_PASS", "let-me-in-8\n")
    ask(server, ["Hi"], api_key_env="SHOP_PASS", params={"temperature": None, "max_tokens": 9})
    assert server.headers[0]["Authorization"] == "Bearer let-me-in-8"
    assert ("temperature" in server.requests[0], server.requests[0]["max_tokens"]) == (False, 9)


def test_a_model_without_a_provider_or_a_key_is_refused_before_any_request(server):
    with pytest.raises(InputError, match="as in openai/mystery"):
        ask(server, ["Hi"], model="mystery")
    with pytest.raises(InputError, match="api_key_env names NO_SUCH_PASS"):
        ask(server, ["Hi"], api_key_env="NO_SUCH_PASS")
    assert server.count == 0


def test_the_check_takes_a_refusal_or_a_closed_port_for_a_wrong_setting():
    with ModelServer([failure(400)]) as server, pytest.raises(InputError, match="check params"):
        asyncio.run(Model(server.settings(), "judge").check())
    with pytest.raises(InputError, match=r"^judge: .* can't be reached .*api_base"):
        asyncio.run(Model(server.settings(), "judge").check())


def test_the_check_finds_a_model_that_cannot_listen(server):
    server.script = lambda request: failure(400) if "input_audio" in str(request) else "OK"
    with pytest.raises(InputError, match="check listens"):
        asyncio.run(Model(server.settings(listens=True), "agent").check())


@pytest.mark.parametrize(("reported", "warned"), [(4096, True), (7000, False), (0, False)])
def test_a_prompt_that_the_server_silently_cuts_is_warned_of(server, reported, warned):
    eight_thousand_tokens = [{"role": "user", "content": "word " * 8000}]
    reply = ask(server, [completion("Hi", prompt_tokens=reported)], eight_thousand_tokens)
    assert any("fewer prompt tokens" in warning for warning in reply.warnings) == warned


@pytest.mark.parametrize(
    ("settings", "cost"),
    [
        ({"model": "openai/gpt-4.1"}, pytest.approx(1000 * 2e-6 + 100 * 8e-6)),
        ({"price": {"input": 1, "output": 5}}, pytest.approx(0.0015)),
        ({"price": {"input": 0, "output": 0}}, 0),
        ({}, None),
    ],
)
def test_cost_and_estimate_agree_and_are_unknown_without_a_price(server, settings, cost):
    server.script = [completion("Hi", prompt_tokens=1000, completion_tokens=100)]
    model = Model(server.settings(**settings), "agent")
    usage = asyncio.run(model.complete(HELLO)).usage
    assert (usage.cost, model.price(1000, 100)) == (cost, cost)
    assert usage == Usage(calls=1, prompt_tokens=1000, completion_tokens=100, cost=usage.cost)


@pytest.mark.parametrize(
    ("name", "size"), [("openai/gpt-4o", 128_000), ("hosted_vllm/gpt-4o", None)]
)
def test_the_context_size_is_that_of_the_providers_own_model(name, size):
    assert Model(ModelSettings(model=name), "judge").context_size == size


QUIET_USE = """
import asyncio, sys
from mmtau.llm import Model, ModelSettings

sys.addaudithook(
    lambda event, given: event == "socket.getaddrinfo" and given[0] != "127.0.0.1" and print(given)
)
model = Model(ModelSettings(model="openai/scripted", api_base=sys.argv[1]), "agent")
assert "litellm" not in sys.modules
for _ in range(3):
    asyncio.run(model.check())
"""


@pytest.mark.slow
def test_litellm_comes_late_looks_up_no_host_and_leaves_without_a_word(server):
    server.script = [failure(500), "OK"]
    command = [sys.executable, "-W", "default::ResourceWarning", "-c", QUIET_USE, server.url]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "", "")
