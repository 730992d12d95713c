import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from mmtau.errors import OutageError
from mmtau.llm import Model, UnusableReplyError
from mmtau.llm.replies import read_reply
from mmtau.llm.structured import parse
from tests.support.model_server import completion, failure, tool_call

GOOD = '{"passed": true}'


class Verdict(BaseModel):
    passed: bool = False
    evidence: str = ""


def parsed(message):
    message = {"content": message} if isinstance(message, str) else message
    return parse(read_reply({"message": message}), Verdict, None)


def judge(server, script, validate=None):
    server.script = script
    model = Model(server.settings(retries=0), "judge")
    question = [{"role": "user", "content": "Did it pass?"}]
    return asyncio.run(model.structured(question, Verdict, validate=validate))


@pytest.mark.parametrize(
    "message",
    [
        f"```json\n{GOOD}\n```",
        f'In {{short}}, a 5" nail. {GOOD} The tool gave {{"id": 7}}.',
        f'<think>{{"passed": false}}</think>{GOOD}',
        f'A draft: {{"passed": false}}. On reflection: {GOOD}',
        '{"passed": true, "evidence": "two\nlines"}',
        tool_call("verdict", passed=True),
    ],
)
def test_the_object_is_found_wherever_a_model_puts_it(message):
    assert parsed(message).passed


@given(st.text() | st.sampled_from(["</think>", '}{"', "\\"]))
def test_no_quoted_text_can_break_out_of_the_object(evidence):
    assert parsed(json.dumps({"evidence": evidence})) == Verdict(evidence=evidence)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("It passed.", "no JSON object"),
        ("{}", "none of the fields"),
        ('{"passed": "maybe"}', "passed: should be a valid boolean"),
        (f'{{"turns": [{GOOD}, ', "not valid"),
        (f'{GOOD} No: {{"passed": fals', "not valid"),
        (f"<think>{GOOD}", "no JSON object"),
    ],
)
def test_neither_a_default_nor_a_fragment_passes_for_an_answer(message, reason):
    with pytest.raises(ValueError, match=reason):
        parsed(message)


def test_the_model_is_asked_again_with_the_reason(server):
    def needs_evidence(verdict):
        if not verdict.evidence:
            raise ValueError("cite a turn")

    script = [completion(GOOD, finish_reason="length"), GOOD, '{"evidence": "turn 2"}']
    verdict, usage = judge(server, script, needs_evidence)
    assert (verdict.evidence, usage.calls) == ("turn 2", 3)
    assert "cut off" in server.requests[1]["messages"][-1]["content"]
    assert "cite a turn" in server.requests[2]["messages"][-1]["content"]


def test_after_three_bad_answers_it_gives_up_and_says_what_they_cost(server):
    with pytest.raises(UnusableReplyError, match="none of the fields") as raised:
        judge(server, [completion("{}", completion_tokens=7)])
    assert (raised.value.usage.calls, raised.value.usage.completion_tokens) == (3, 21)


def test_an_outage_also_says_what_was_spent_before_it(server):
    with pytest.raises(OutageError) as raised:
        judge(server, ["{}", failure(503)])
    assert raised.value.usage.calls == 1


@pytest.mark.parametrize("refusal", [failure(400, "No."), failure(500, "bad response_format")])
def test_a_refused_schema_is_left_to_the_prompt(server, refusal):
    assert judge(server, [refusal, GOOD]).value.passed
    assert ["response_format" in request for request in server.requests] == [True, False]
    assert '"evidence"' in server.requests[1]["messages"][0]["content"]


def schemas_sent(server, *forms):
    model = Model(server.settings(), "judge")
    for form in forms:
        asyncio.run(model.structured([{"role": "user", "content": "Did it pass?"}], form))
    return ["response_format" in request for request in server.requests]


def test_one_refusal_does_not_turn_a_schema_off(server):
    server.script = [failure(400), GOOD]
    assert schemas_sent(server, Verdict, Verdict) == [True, False, True]


def test_a_schema_that_is_refused_three_times_is_left_out_and_the_others_are_not(server):
    class Huge(Verdict):
        pass

    server.script = lambda r: failure(400) if "Huge" in str(r.get("response_format")) else GOOD
    assert schemas_sent(server, *[Huge] * 4, Verdict) == [True, False] * 3 + [False, True]
