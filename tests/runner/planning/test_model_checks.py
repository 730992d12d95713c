import asyncio

import pytest

from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.model_checks import check_models
from mmtau.runner.planning.plan import make_plan
from tests.support.commands import refusal
from tests.support.model_server import ModelServer


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


def models_of(server, **flags):
    config = resolve_config(None, {"limit": 1, "api_base": server.url, **flags})
    return make_plan(config).participants.models()


@pytest.mark.parametrize(("role", "unit"), [("tts", "characters"), ("asr", "seconds")])
def test_max_cost_is_refused_before_the_run_for_speech_with_no_price(server, tmp_path, role, unit):
    flags = (f"--{role}", "openai/own-speech", "--api-base", server.url)
    message = refusal("run", *flags, "--limit", 1, "--max-cost", 1, "--out", tmp_path / "run")
    assert f"{role} openai/own-speech has no known price" in message
    assert f"per million {unit}" in message
    assert server.count == 0
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("speech", "roles"),
    [
        ({"tts": "openai/tts-1", "asr": "openai/gpt-transcribe"}, ["tts", "asr"]),
        ({"tts": {"model": "openai/own", "price": {"input": 15, "output": 0}}}, ["tts"]),
        ({"asr": {"model": "openai/own", "price": {"input": 0, "output": 0}}}, ["asr"]),
        ({}, []),
    ],
    ids=["listed", "priced", "free", "local"],
)
def test_speech_with_a_known_price_goes_with_max_cost(server, speech, roles):
    models = models_of(server, speech=speech)
    asyncio.run(check_models(models, max_cost=1))
    assert [model.role for model in models] == roles
    assert server.count == 0


def test_a_text_run_needs_no_price_for_speech(server):
    assert models_of(server, modality="text", speech={"tts": "openai/own-speech"}) == []
