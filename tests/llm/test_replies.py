import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.llm.replies import read_reply, without_reasoning
from tests.support.model_server import tool_call


@pytest.mark.parametrize(
    "text",
    [
        "<think>a\nb</think>\nHello",
        "<Thinking>a</Thinking>Hel<think>b</think>lo",
        "[THINK]a[/THINK]Hello",
        "the template opened this</think>Hello",
        "Hello <think>cut off",
    ],
)
def test_reasoning_is_set_aside(text):
    assert without_reasoning(text) == "Hello"


@pytest.mark.parametrize("nothing", ["", " ", "null", "{}"])
def test_no_arguments_are_an_empty_object(nothing):
    [request] = read_reply({"message": tool_call("ping", nothing)}).requests
    assert (request.arguments, request.malformed) == ({}, None)


@pytest.mark.parametrize("written", ['{"id": "7', '"7"', '{"id": NaN}', "[" * 9999, "{} {}"])
def test_arguments_that_are_no_object_are_kept_as_written(written):
    assert read_reply({"message": tool_call("ping", written)}).requests[0].malformed == written


@given(st.text(st.characters()), st.text(st.characters()))
def test_whatever_a_model_writes_can_be_stored_and_sent_back(name, written):
    reply = read_reply({"message": tool_call(name, written) | {"content": written}})
    [call] = json.loads(json.dumps(reply.message, ensure_ascii=False).encode())["tool_calls"]
    assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", call["function"]["name"])
    assert isinstance(json.loads(call["function"]["arguments"]), dict)
    assert json.loads(reply.requests[0].model_dump_json())["id"] == call["id"]
