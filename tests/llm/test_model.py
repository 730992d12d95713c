import asyncio
import random
import subprocess
import sys
import time
from email.utils import formatdate

import pytest

from mmtau.errors import InputError, OutageError
from mmtau.inputs.settings import validate
from mmtau.llm import ContextTooLongError, Model, ModelSettings
from mmtau.records import Usage
from tests.support.model_server import CUT, HANG, ModelServer, Response, completion, failure

HELLO = [{"role": "user", "content": "Hello"}]

pytestmark = pytest.mark.usefixtures("waits")


def ask(server, script, messages=HELLO, **settings):
    server.script = script
    return asyncio.run(Model(server.settings(**settings), "agent").complete(messages, seed=5))


def all_at_once(*models):
    async def crowd():
        return await asyncio.gather(*(model.complete(HELLO) for model in models))

    return asyncio.run(crowd())


def test_a_keyless_server_just_works_at_temperature_zero(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    assert ask(server, ["Hi"]).text == "Hi"
    assert (server.requests[0]["temperature"], server.requests[0]["seed"]) == (0, 5)


def test_each_role_has_its_own_key_and_parameters(server, monkeypatch):
    monkeypatch.setenv("SHOP_PASS", "let-me-in-8\n")
    ask(server, ["Hi"], api_key_env="SHOP_PASS", params={"temperature": None, "max_tokens": 9})
    assert server.headers[0]["Authorization"] == "Bearer let-me-in-8"
    assert ("temperature" in server.requests[0], server.requests[0]["max_tokens"]) == (False, 9)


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
def test_a_passing_fault_gets_exactly_the_retries_that_were_set(server, fault):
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


def test_with_one_attempt_in_five_failing_no_call_is_lost(server):
    rng = random.Random(1)
    faults = [failure(429), failure(500), CUT]
    server.script = lambda request: rng.choice(faults) if rng.random() < 0.2 else "Hi"
    replies = all_at_once(*[Model(server.settings(), "agent")] * 100)
    assert [reply.text for reply in replies] == ["Hi"] * 100
    assert server.count > 110


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (failure(401), "api_key_env"),
        (failure(400, "API key not valid. Please pass a valid API key."), "api_key_env"),
        (failure(429, "Check your plan.", code="insufficient_quota"), "out of credit"),
        (failure(404), "check model and api_base"),
        (failure(400, "The model `scripted` does not exist."), "check model and api_base"),
        (failure(400, "scripted does not support tools"), "can't use tools"),
    ],
)
def test_a_wrong_setting_stops_at_once_and_names_role_and_setting(server, fault, advice):
    with pytest.raises(InputError, match=f"^agent: .*{advice}"):
        ask(server, [fault])
    assert server.count == 1


def test_a_model_without_a_provider_or_a_key_is_refused_before_any_call(server):
    with pytest.raises(InputError, match="as in openai/mystery"):
        ask(server, ["Hi"], model="mystery")
    with pytest.raises(InputError, match="api_key_env names NO_SUCH_PASS"):
        ask(server, ["Hi"], api_key_env="NO_SUCH_PASS")
    assert server.count == 0


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_missing_provider_key_names_its_variable(server, monkeypatch, provider):
    variable = f"{provider.upper()}_API_KEY"
    monkeypatch.delenv(variable, raising=False)
    for address in ("API_BASE", "BASE_URL"):
        monkeypatch.setenv(f"{provider.upper()}_{address}", server.url)
    server.script = [failure(401)]
    with pytest.raises(InputError, match=f"^caller: .*set {variable}"):
        asyncio.run(Model(ModelSettings(model=f"{provider}/any"), "caller").check())


def test_an_error_that_repeats_the_key_does_not(server, monkeypatch):
    monkeypatch.setenv("SHOP_PASS", "let-me-in-9")
    with pytest.raises(InputError, match=r"Who is \[redacted\]\?"):
        ask(server, [failure(401, "Who is let-me-in-9?")], api_key_env="SHOP_PASS")


def test_the_check_takes_a_refusal_or_a_closed_port_for_a_wrong_setting():
    with ModelServer([failure(400)]) as server, pytest.raises(InputError, match="check params"):
        asyncio.run(Model(server.settings(), "judge").check())
    with pytest.raises(InputError, match=r"^judge: .* can't be reached .*api_base"):
        asyncio.run(Model(server.settings(), "judge").check())


def test_the_check_finds_a_model_that_cannot_listen(server):
    server.script = lambda request: failure(400) if "input_audio" in str(request) else "OK"
    with pytest.raises(InputError, match="check listens"):
        asyncio.run(Model(server.settings(listens=True), "agent").check())


def test_a_refused_parameter_is_dropped_once_and_recorded_each_time(server):
    refusal = failure(400, "Unsupported value.", param="temperature")
    server.script = lambda request: refusal if "temperature" in request else "Hi"
    model = Model(server.settings(), "agent")
    replies = [asyncio.run(model.complete(HELLO)) for _ in range(2)]
    warning = "agent: openai/scripted refused 'temperature', so it was left out"
    assert ([reply.warnings for reply in replies], server.count) == ([(warning,)] * 2, 3)


def test_so_is_one_that_litellm_refuses_on_the_models_behalf(server):
    assert "'temperature'" in ask(server, ["Hi"], model="openai/o3").warnings[0]


def test_a_parameter_that_an_error_only_mentions_is_kept(server):
    server.script = [failure(400, "Bad message in {'temperature': 0}")] * 2 + ["Hi"]
    model = Model(server.settings(), "agent")
    with pytest.raises(OutageError, match="refused the request"):
        asyncio.run(model.complete(HELLO))
    assert asyncio.run(model.complete(HELLO)).warnings == ()
    assert "temperature" in server.requests[-1]


@pytest.mark.parametrize(
    "fault",
    [
        failure(400, "This model's maximum context length is 8192 tokens."),
        failure(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        failure(500, "Requested tokens (9000) exceed context window of 8192"),
        failure(413, "The prompt is too long."),
    ],
)
def test_too_long_a_context_is_named_and_not_retried(server, fault):
    with pytest.raises(ContextTooLongError):
        ask(server, [fault])
    assert server.count == 1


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


def test_sixty_four_calls_are_in_flight_together(server):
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


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"api_base": "localhost:8000"}, "begins with http"),
        ({"api_key_env": "sk-" + "a1" * 12}, "not the key itself$"),
        ({"params": {"num_retries": 3}}, "set 'retries'"),
        ({"timeout": 0}, "greater than 0"),
    ],
)
def test_common_slips_in_settings_are_named(given, cause):
    with pytest.raises(InputError, match=cause):
        validate(ModelSettings, {"model": "openai/x"} | given)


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


def test_an_error_that_only_mentions_max_tokens_is_not_a_bad_setting(server):
    with pytest.raises(OutageError, match="refused the request"):
        ask(server, [failure(400, "Bad message in {'max_tokens': 9}")], params={"max_tokens": 9})


def test_an_unknown_model_that_is_retired_is_said_to_be(server):
    with pytest.raises(InputError, match="it was retired on 2026-10-23"):
        ask(server, [failure(404)], model="openai/gpt-4.1-nano")
