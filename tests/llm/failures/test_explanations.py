import asyncio

import pytest

from mmtau.errors import InputError
from mmtau.llm import ContextTooLongError, Model, ModelSettings
from tests.llm.asking import ask
from tests.support.model_server import failure

pytestmark = pytest.mark.usefixtures("waits")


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


def test_an_unknown_model_that_is_retired_is_said_to_be(server):
    with pytest.raises(InputError, match="it was retired on 2026-10-23"):
        ask(server, [failure(404)], model="openai/gpt-4.1-nano")
