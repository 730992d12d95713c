"""Each server refuses a request that breaks its provider's rule, sent through bare litellm."""

import pytest

from mmtau.llm.litellm_adapter import load_litellm
from tests.support.providers import (
    Anthropic,
    Call,
    Gemini,
    Gemma,
    Mistral,
    Ollama,
    OpenAIChat,
    OpenAIResponses,
    Says,
)

SYSTEM = {"role": "system", "content": "Follow the policy. " * 200}
USER = {"role": "user", "content": "Hello"}
ASSISTANT = {"role": "assistant", "content": "Hi"}
TOOL = {"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}
OPEN_SCHEMA = {"name": "a", "strict": True, "schema": {"type": "object", "properties": {}}}


def calling(call_id="abcdefghi"):
    call = {"id": call_id, "type": "function", "function": {"name": "look", "arguments": "{}"}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def result(call_id="abcdefghi"):
    return {"role": "tool", "tool_call_id": call_id, "content": "found"}


def send(server, messages, **params):
    return load_litellm().completion(
        server.model, messages, api_base=server.url, api_key="none", max_retries=0, **params
    )


def refusal(server, messages, **params):
    with pytest.raises(load_litellm().BadRequestError):
        send(server, messages, **params)
    return server.refusals[-1]


@pytest.mark.parametrize(
    ("provider", "messages", "rule"),
    [
        (OpenAIChat, [USER, calling(), USER], "followed by tool messages"),
        (OpenAIChat, [USER, {"role": "assistant"}, USER], "got null"),
        (OpenAIResponses, [USER, calling(), USER], "No function_call_output"),
        (Anthropic, [USER, calling(), USER], "needs a `tool_result`"),
        (Gemini, [calling(), result()], "right after a user turn"),
        (Mistral, [SYSTEM, ASSISTANT, USER], "must alternate"),
        (Mistral, [USER, SYSTEM, USER], "must alternate"),
        (Mistral, [USER, calling(), result(), USER], "must alternate"),
        (Mistral, [USER, calling("call_1"), result("call_1")], "length 9"),
        (Gemma, [SYSTEM, ASSISTANT, USER], "must alternate"),
        (Gemma, [USER, USER], "must alternate"),
        (Gemma, [USER, calling(), result(), USER], "must alternate"),
    ],
)
def test_messages_in_a_wrong_order_or_form_are_refused(start, provider, messages, rule):
    assert rule in refusal(start(provider), messages, tools=[TOOL])


@pytest.mark.parametrize(
    ("provider", "params", "rule"),
    [
        (
            OpenAIChat,
            {"response_format": {"type": "json_schema", "json_schema": OPEN_SCHEMA}},
            "Invalid schema",
        ),
        (
            OpenAIResponses,
            {"response_format": {"type": "json_schema", "json_schema": OPEN_SCHEMA}},
            "Invalid schema",
        ),
        (Mistral, {"max_tokens": 40_000}, "is too large"),
    ],
)
def test_a_wrong_parameter_is_refused(start, provider, params, rule):
    assert rule in refusal(start(provider), [USER], **params)


def test_anthropic_binds_a_thinking_block_to_all_that_came_before_it(start):
    server = start(Anthropic)
    thought = send(server, [SYSTEM, USER], tools=[TOOL]).choices[0].message.model_dump()
    send(server, [SYSTEM, USER, thought, USER], tools=[TOOL])
    for messages, tools in [
        ([SYSTEM | {"content": "Go slowly."}, USER, thought, USER], [TOOL]),
        ([SYSTEM, USER | {"content": "Hullo"}, thought, USER], [TOOL]),
        ([SYSTEM, USER, thought, USER], None),
    ]:
        assert "bound to a different conversation" in refusal(server, messages, tools=tools)


def test_anthropic_caches_only_what_is_marked(start):
    server = start(Anthropic)
    marked = SYSTEM | {"cache_control": {"type": "ephemeral"}}
    usages = [send(server, [system, USER]).usage for system in (SYSTEM, SYSTEM, marked, marked)]
    assert [usage.cache_read_input_tokens > 0 for usage in usages] == [False, False, False, True]


def test_gemini_takes_a_signature_only_with_the_call_that_it_signed(start):
    server = start(Gemini, [Says(call=Call("look", {"id": 1})), "OK"])
    signed = send(server, [USER], tools=[TOOL]).choices[0].message.model_dump()
    [call] = signed["tool_calls"]
    send(server, [USER, signed, result(call["id"])], tools=[TOOL])
    call["function"]["arguments"] = '{"id": 2}'
    # litellm answers the refusal by trying again with the stand-in signature.
    send(server, [USER, signed, result(call["id"])], tools=[TOOL])
    assert server.refusals == ["Corrupted thought signature."]


def test_ollama_cuts_a_long_prompt_unless_num_ctx_is_set(start):
    server = start(Ollama)
    long = [{"role": "user", "content": "word " * 8000}]
    assert send(server, long).usage.prompt_tokens == 4096
    assert send(server, long, num_ctx=16_000).usage.prompt_tokens > 8000
    assert server.prompts_cut == 1
