"""A provider's fault is retried and then an outage. It is never the agent's failure."""

import pytest

from mmtau.call.context import STOP
from mmtau.call.participants.model import model_agent
from mmtau.errors import InputError
from mmtau.llm import Model
from mmtau.records import Ending
from tests.support.lamp import Script, run_conversation
from tests.support.model_server import ModelServer, Response, completion, failure
from tests.support.providers import (
    PROVIDERS,
    Anthropic,
    Gemini,
    Ollama,
    OpenAIChat,
    OpenAIResponses,
    Says,
)

pytestmark = pytest.mark.usefixtures("waits")

NO_WORDS = {"role": "assistant", "content": ""}
BLOCKED_PROMPT = {
    "promptFeedback": {"blockReason": "PROHIBITED_CONTENT"},
    "usageMetadata": {"promptTokenCount": 9, "totalTokenCount": 9},
}
FAILED = {"id": "r", "created_at": 0, "model": "gpt-5.4", "status": "failed", "output": []}
FAILED["error"] = {"code": "server_error", "message": "Something went wrong."}
FAULTS = [
    (ModelServer, completion("", finish_reason="abort")),
    (ModelServer, completion("Your refund is", finish_reason="abort")),
    (ModelServer, completion("", finish_reason="insufficient_system_resource")),
    (ModelServer, completion("<think>Hm", finish_reason="never_seen_before")),
    (ModelServer, Response({"choices": [{"message": NO_WORDS, "finish_reason": None}]})),
    (ModelServer, failure(500, "Context size has been exceeded.")),
    (ModelServer, failure(500, "Failed to allocate the context window.")),
    (ModelServer, failure(400, "Too many tokens, please wait before trying again.")),
    (OpenAIChat, Says(finish="content_filter")),
    (OpenAIResponses, Response(FAILED)),
    (Anthropic, Says(finish="never_seen_before")),
    (Gemini, Response(BLOCKED_PROMPT)),
    (Gemini, Says(finish="OTHER")),
    (Gemini, Says(finish="FINISH_REASON_UNSPECIFIED")),
    (Ollama, Response({"model": "", "message": NO_WORDS, "done": False})),
]


def attempts(server):
    """Leaves out litellm's questions to Ollama about the model."""
    return len(getattr(server, "prompts", server.requests))


def transcript_with(server):
    return run_conversation(
        model_agent(Model(server.settings(retries=2), "agent")), Script("Help.", STOP)
    )


@pytest.mark.parametrize(("provider", "fault"), FAULTS)
def test_a_fault_that_passes_is_retried_and_one_that_lasts_is_an_outage(start, provider, fault):
    recovered = transcript_with(start(provider, [fault, "Yes?"]))
    assert (recovered.ending, recovered.turns[2].said) == (Ending.USER_STOP, "Yes?")
    server = start(provider, [fault])
    assert (transcript_with(server).ending, attempts(server)) == (Ending.INFRASTRUCTURE_ERROR, 3)


@pytest.mark.parametrize(
    ("provider", "finish"),
    [
        *((provider, None) for provider in PROVIDERS),
        (OpenAIChat, "length"),
        (OpenAIResponses, "max_output_tokens"),
        (Anthropic, "max_tokens"),
        (Gemini, "MAX_TOKENS"),
    ],
)
def test_an_empty_reply_that_the_model_ended_is_the_agents_failure(start, provider, finish):
    server = start(provider, [Says(finish=finish), "Yes?"])
    assert (transcript_with(server).ending, attempts(server)) == (Ending.AGENT_ERROR, 1)


def test_an_unknown_finish_reason_is_harmless_beside_words(start):
    server = start(ModelServer, [completion("Yes?", finish_reason="never_seen_before")])
    assert (transcript_with(server).ending, server.count) == (Ending.USER_STOP, 1)


@pytest.mark.parametrize(
    "message",
    [
        "Rate limit reached for gpt-5.4 on requests per day (RPD): Limit 200. Try again in 7m12s.",
        "Rate limit reached for model `x` on tokens per day (TPD). Please try again in 2h14m3.5s.",
        "Rate limit reached. Please try again in 2h14m.",
    ],
)
def test_a_daily_limit_stops_the_run_with_its_cause(start, message):
    server = start(ModelServer, [failure(429, message)])
    with pytest.raises(InputError, match=r"limit of the account.*Rate limit reached"):
        transcript_with(server)
    assert server.count == 1


@pytest.mark.parametrize(
    ("wait", "seconds"), [("1m30.5s", 90.5), ("2 minutes", 120), ("20 s", 20), ("820ms", 0.82)]
)
def test_a_wait_in_the_message_is_read_in_its_units(start, waits, wait, seconds):
    busy = failure(429, f"Limit on tokens per min (TPM) reached. Please try again in {wait}.")
    assert transcript_with(start(ModelServer, [busy, "Yes?"])).ending == Ending.USER_STOP
    assert waits == [pytest.approx(seconds, abs=0.3)]
