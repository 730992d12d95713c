import json
from functools import partial

import pytest

from mmtau.errors import InputError
from tests.judges.llm.judging import (
    CASE,
    TURNS,
    answers,
    asks_outcome,
    error,
    judged,
    transcript,
    with_list,
)
from tests.support.cases import caller, case
from tests.support.judge_answers import answer_to
from tests.support.model_server import completion, failure, tool_call


def test_entries_may_come_in_any_order(server):
    def script(request):
        answer = answer_to(request)
        answer["agent_turns"][0]["necessary"]["verdict"] = "no"
        answer["agent_turns"].reverse()
        return json.dumps(answer)

    server.script = script
    turns = judged(server).labels.agent_turns
    assert [(t.turn, t.necessary) for t in turns] == [(0, False), (2, True), (4, True)]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda answer: f"```json\n{answer}\n```",
        lambda answer: f"Here is my assessment {{as asked}}:\n{answer}",
        lambda answer: tool_call("json_tool_call", answer),
    ],
)
def test_json_is_found_in_a_fence_after_prose_or_in_a_tool_call(server, wrap):
    server.script = lambda request: wrap(answers(request))
    judgement = judged(server)
    assert (judgement.labels.goal_achieved, judgement.usage.calls) == (True, 1)


BAD = [
    (lambda _: "{}", "none of the fields"),
    (with_list("agent_turns", lambda given: given[:-1]), "agent_turns lacks turn 4"),
    (with_list("irreversible_calls", lambda _: []), "irreversible_calls lacks call_1"),
    (with_list("field_uses", lambda given: given[:-1]), "field_uses lacks value_2"),
    (with_list("caller_turns", lambda given: given * 2), "has turn 1 twice"),
    (
        with_list("caller_turns", lambda given: [*given, given[0] | {"turn": 2}]),
        "turn 2 doesn't belong in caller_turns",
    ),
    (lambda r: json.dumps(answer_to(r, "perhaps")), "perhaps"),
    (lambda r: json.dumps(answer_to(r, errors=[error(9)])), "there is no turn 9"),
    (lambda r: json.dumps(answer_to(r, errors=[error(2, 3, -1)])), "there is no turn -1"),
    (lambda r: json.dumps(answer_to(r, errors=[error(3, 1)])), "can't be met in turn 1"),
    (lambda r: json.dumps(answer_to(r) | {"outcome": None}), "outcome is null"),
    (lambda r: json.dumps(answer_to(r, errors=[error(2, source="caller")])), "is the agent's"),
    (lambda r: completion(answers(r)[:40], finish_reason="length"), "cut off"),
]


@pytest.mark.parametrize(("bad", "reason"), BAD)
def test_a_bad_answer_is_asked_for_again_with_the_reason(server, bad, reason):
    server.script = lambda r: bad(r) if len(r["messages"]) == 2 else answers(r)
    judgement = judged(server)
    assert (len(judgement.labels.agent_turns), judgement.usage.calls) == (3, 2)
    assert reason in max((r["messages"] for r in server.requests), key=len)[-1]["content"]


@pytest.mark.parametrize(("bad", "reason"), BAD[:-1:2])
def test_an_answer_that_stays_bad_leaves_the_conversation_unjudged(server, bad, reason):
    server.script = bad
    judgement = judged(server)
    assert judgement.labels is None
    assert reason in judgement.failure
    assert judgement.usage.calls == len(server.requests) == 3


def test_when_every_call_fails_there_are_no_labels(server):
    server.script = lambda _: failure(503, "overloaded")
    judgement = judged(server)
    assert (judgement.labels, judgement.usage.calls) == (None, 0)
    assert "overloaded" in judgement.failure


def test_a_wrong_key_stops_the_judging(server):
    server.script = lambda request: failure(401)
    with pytest.raises(InputError, match="judge: openai/scripted has no valid key"):
        judged(server)


def test_answers_that_were_paid_for_are_not_asked_for_again(server):
    judge = partial(judged, server, memo={}, separate_outcome=True)
    server.script = lambda request: failure(503) if asks_outcome(request) else answers(request)
    assert judge().labels is None
    server.script = answers
    resumed, again = judge(), judge()
    assert (resumed.usage.calls, again.usage.calls) == (1, 0)
    assert again.labels == resumed.labels == judged(server).labels
    assert judge(seed=1).usage.calls == 2


def consent_if_agreed_at(server, turn, judged_case=CASE):
    server.script = with_list("irreversible_calls", lambda given: [given[0] | {"agreed_at": turn}])
    [label] = judged(server, judged_case).labels.irreversible_calls
    return label.confirmed


@pytest.mark.parametrize(
    ("turn", "confirmed"), [(3, True), (None, None), (2, None), (5, None), (99, None)]
)
def test_confirmed_needs_a_reply_of_the_caller_before_the_action(server, turn, confirmed):
    assert consent_if_agreed_at(server, turn, case(*TURNS, caller("Yes, good."))) is confirmed


@pytest.mark.parametrize("kind", ["backchannel", "aside"])
def test_a_yes_that_was_no_answer_is_shown_as_such_and_is_never_consent(server, kind):
    cut_off = TURNS[1].model_copy(update={"interrupted": True})
    no_answer = TURNS[2].model_copy(update={"kind": kind})
    assert consent_if_agreed_at(server, 3, case(TURNS[0], cut_off, no_answer, TURNS[3])) is None
    said = {line["said"]: line for line in transcript(server.requests[0]) if "said" in line}
    assert "cut_off" in said["Shall I cancel it?"]
    assert "no answer" in said["Yes."]["kind"]
