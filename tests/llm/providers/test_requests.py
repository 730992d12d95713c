"""Tests caching, prices, parameters and failures against each provider's mock server."""

import asyncio
import json
from datetime import date

import pytest
from pydantic import BaseModel

from mmtau.call.participants.model import DONE
from mmtau.errors import InputError
from mmtau.llm import ContextTooLongError, Model, ModelSettings
from mmtau.llm.providers import default_params, retirement
from tests.support.model_server import ModelServer, Response, failure
from tests.support.providers import (
    Anthropic,
    Gemini,
    Mistral,
    Ollama,
    OpenAIChat,
    OpenAIResponses,
)
from tests.support.providers.gemini import exhausted, quota_failure, retry_info

POLICY = {"role": "system", "content": "Follow the policy. " * 400}
HELLO = [POLICY, {"role": "user", "content": "Hello"}]

pytestmark = pytest.mark.usefixtures("waits")


class Verdict(BaseModel):
    passed: bool


def ask(server, messages=HELLO, **settings):
    model = Model(server.settings(**settings), "agent")
    return asyncio.run(model.complete(messages, tools=[DONE], seed=5))


def check(server, **settings):
    asyncio.run(Model(server.settings(**settings), "agent").check())


def test_claude_reads_the_whole_of_its_last_request_from_the_cache(start):
    server = start(Anthropic)
    first = ask(server)
    second = ask(server, [*HELLO, first.message, {"role": "user", "content": "More"}])
    assert (first.usage.cached_tokens, second.usage.cached_tokens) == (0, first.usage.prompt_tokens)


def test_of_a_single_question_only_the_system_prompt_is_cached(start):
    server = start(Anthropic, ['{"passed": true}'])
    model = Model(server.settings(), "judge")
    usages = [asyncio.run(model.structured(HELLO, Verdict)).usage for _ in range(2)]
    assert 0 < usages[1].cached_tokens < usages[1].prompt_tokens


def test_caching_can_be_turned_off(start):
    server = start(Anthropic)
    ask(server, params={"cache_control_injection_points": None})
    assert "cache_control" not in json.dumps(server.requests)


def test_a_server_that_refuses_cache_marks_is_asked_without_them(start):
    server = start(Anthropic, [failure(400, "system.0.cache_control: not permitted"), "Hi"])
    assert ask(server).text == "Hi"
    assert ["cache_control" in json.dumps(request) for request in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("bedrock/us.anthropic.claude-sonnet-4-6", True),
        ("vertex_ai/claude-sonnet-4-6", True),
        ("openrouter/anthropic/claude-sonnet-4.6", True),
        ("vertex_ai/gemini-3.5-flash", False),
        ("openai/gpt-5.4", False),
    ],
)
def test_cache_marks_are_for_claude_wherever_it_is_hosted(name, marked):
    params = default_params(ModelSettings(model=name), in_conversation=True)
    assert ("cache_control_injection_points" in params) == marked


@pytest.mark.parametrize(
    ("model", "price", "dollars"),
    [
        # 1,000 fresh, 8,000 read, 2,000 written and 100 output tokens. Sonnet 4.6 is listed at
        # $3 and $15 a million, with reads at a tenth and writes at 1.25 times.
        ("claude-sonnet-4-6", None, 0.003 + 0.0024 + 0.0075 + 0.0015),
        ("claude-sonnet-4-6", {"input": 10, "output": 20}, 0.01 + 0.008 + 0.025 + 0.002),
        ("unlisted", {"input": 10, "output": 20}, 0.01 + 0.008 + 0.025 + 0.002),
        (
            "unlisted",
            {"input": 10, "output": 20, "cached_input": 0, "cache_write": 20},
            0.01 + 0 + 0.04 + 0.002,
        ),
    ],
)
def test_cached_tokens_are_counted_and_priced(start, model, price, dollars):
    counts = {"input_tokens": 1000, "output_tokens": 100}
    counts |= {"cache_read_input_tokens": 8000, "cache_creation_input_tokens": 2000}
    reply = {"model": model, "content": [{"type": "text", "text": "Hi"}], "stop_reason": "end_turn"}
    server = start(Anthropic, [Response(reply | {"usage": counts})])
    usage = ask(server, model=f"anthropic/{model}", price=price).usage
    assert (usage.prompt_tokens, usage.cached_tokens) == (11_000, 8000)
    assert usage.cost == pytest.approx(dollars)


@pytest.mark.parametrize(
    ("provider", "model", "share"),
    [(OpenAIChat, None, 0.1), (OpenAIResponses, None, 0.1), (OpenAIChat, "openai/unlisted", 1)],
)
def test_a_users_price_gets_the_listed_discount_or_else_none(start, provider, model, share):
    server = start(provider)
    _, usage = (ask(server, model=model, price={"input": 1e6, "output": 0}).usage for _ in "12")
    assert usage.cached_tokens > 1000
    fresh = usage.prompt_tokens - usage.cached_tokens
    assert usage.cost == pytest.approx(fresh + share * usage.cached_tokens)


@pytest.mark.parametrize(
    ("model", "sent"), [("gemini-3-flash-preview", 1), ("gemini-2.5-flash-lite", 0)]
)
def test_gemini_3_keeps_its_own_temperature(start, model, sent):
    server = start(Gemini)
    assert ask(server, model=f"gemini/{model}").warnings == ()
    assert server.requests[0]["generationConfig"].get("temperature", 1) == sent


def test_a_low_temperature_for_gemini_3_is_sent_with_a_warning(start):
    server = start(Gemini)
    [warning] = ask(
        server, model="gemini/gemini-3-flash-preview", params={"temperature": 0}
    ).warnings
    assert "may loop" in warning
    assert server.requests[0]["generationConfig"]["temperature"] == 0


def test_a_seed_that_the_responses_api_loses_is_warned_of(start):
    settings = {"model": "openai/gpt-5.4", "params": {"reasoning_effort": "low"}}
    assert "gets no 'seed'" in str(ask(start(OpenAIResponses), **settings).warnings)


@pytest.mark.parametrize("provider", [OpenAIChat, Gemini, Mistral, Ollama])
def test_a_seed_that_is_sent_gets_no_warning(start, provider):
    server = start(provider)
    assert ask(server).warnings == ()
    assert '"seed": 5' in json.dumps(server.requests)


def test_the_check_finds_that_litellm_sends_claude_no_audio(start):
    with pytest.raises(InputError, match=r"^agent: .* can't listen.*`listens`"):
        check(start(Anthropic), listens=True)


@pytest.mark.parametrize("provider", [OpenAIChat, Gemini, Mistral])
def test_the_check_sends_audio_where_it_can_be_sent(start, provider):
    server = start(provider)
    check(server, listens=True)
    assert "UklGR" in json.dumps(server.requests)


@pytest.mark.parametrize("provider", [OpenAIChat, Anthropic, Gemini, Mistral])
def test_a_refused_max_tokens_is_a_bad_setting_in_any_role(start, provider):
    model = Model(start(provider).settings(params={"max_tokens": 500_000}), "judge")
    for request in (model.check, lambda: model.structured(HELLO, Verdict)):
        with pytest.raises(InputError, match=r"^judge: .* refused max_tokens of 500000"):
            asyncio.run(request())


def test_a_judge_with_a_modest_max_tokens_learns_that_the_prompt_is_too_long(start):
    server = start(Mistral, context=2400)
    model = Model(server.settings(params={"max_tokens": 1000}), "judge")
    with pytest.raises(ContextTooLongError, match="is too large"):
        asyncio.run(model.structured(HELLO, Verdict))


def test_geminis_wait_is_read_from_the_body(start, waits):
    minutely = quota_failure("GenerateRequestsPerMinutePerProjectPerModel")
    busy = exhausted("You exceeded your current quota.", minutely, retry_info("37s"))
    assert ask(start(Gemini, [busy, "Hi"])).text == "Hi"
    assert waits == [pytest.approx(37, abs=0.3)]


@pytest.mark.parametrize(
    ("provider", "fault", "cause"),
    [
        (Gemini, exhausted("Your prepayment credits are depleted."), "out of credit"),
        (Gemini, exhausted("Your project has exceeded its monthly spending cap."), "spending cap"),
        (
            Gemini,
            exhausted("Over quota.", quota_failure("RequestsPerDayPerModel"), retry_info("9s")),
            "limit of the account",
        ),
        (Anthropic, failure(400, "Your credit balance is too low."), "out of credit"),
        (Anthropic, failure(400, "You have reached your specified API usage limits."), "limits"),
        (
            OpenAIChat,
            failure(429, "Request too large for gpt-5.4 on tokens per min (TPM): Limit 30000"),
            "Request too large",
        ),
        (OpenAIResponses, failure(429, "No quota.", code="insufficient_quota"), "out of credit"),
    ],
)
def test_what_cannot_be_waited_out_stops_at_once_with_its_cause(start, provider, fault, cause):
    server = start(provider, [fault])
    with pytest.raises(InputError, match=f"^agent: .*{cause}"):
        ask(server)
    assert server.count == 1


@pytest.mark.parametrize("model", ["openai/any", "anthropic/any", "gemini/any", "hosted_vllm/any"])
def test_a_certificate_error_is_named(start, self_signed, model):
    with pytest.raises(InputError, match=r"certificate .*self.signed.*SSL_CERT_FILE"):
        ask(start(ModelServer, tls=self_signed), model=model)


def test_ollama_is_given_a_context_that_holds_the_prompt(start):
    server = start(Ollama)
    assert ask(server, [{"role": "user", "content": "word " * 20_000}]).warnings == ()
    assert server.prompts_cut == 0


def test_a_users_own_num_ctx_is_sent_and_is_the_judges_context(start):
    server = start(Ollama)
    model = Model(server.settings(params={"num_ctx": 600}), "judge")
    [warning] = asyncio.run(model.complete(HELLO)).warnings
    assert "fewer prompt tokens" in warning
    assert (model.context_size, server.prompts_cut) == (600, 1)


def test_ollamas_imitation_of_tool_calls_points_to_ollama_chat(start):
    [warning] = ask(start(Ollama), model="ollama/qwen3").warnings
    assert "use ollama_chat/qwen3" in warning


@pytest.mark.parametrize(
    ("today", "said"),
    [
        (date(2026, 1, 1), None),
        (date(2026, 10, 1), "will be retired on 2026-10-23, according to litellm"),
        (date(2026, 10, 23), "was retired on 2026-10-23, according to litellm"),
    ],
)
def test_a_retirement_is_read_from_litellms_list(today, said):
    assert retirement(ModelSettings(model="openai/gpt-4.1-nano"), today) == said
