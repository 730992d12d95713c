import json

import pytest

from tests.judges.llm.judging import (
    TURNS,
    answers,
    asks_outcome,
    error,
    judged,
    question,
    transcript,
)
from tests.support.cases import agent, call, caller, cancel, case
from tests.support.judge_answers import answer_to
from tests.support.model_server import completion, failure


def test_a_call_too_long_for_one_answer_is_asked_about_after_the_same_prefix(server):
    labels = judged(server, case(*TURNS * 3), params={"max_tokens": 800}).labels
    assert sorted(t.turn for t in labels.agent_turns + labels.caller_turns) == list(range(13))
    assert labels.goal_achieved
    assert max(len(answers(request)) for request in server.requests) < 800 * 4
    prefixes = {json.dumps(request).partition("</transcript>")[0] for request in server.requests}
    assert len(prefixes) == 1 < len(server.requests)


def test_an_unknown_limit_on_answers_is_found_from_those_that_are_cut_off(server):
    def script(request):
        answer = answers(request)
        return completion(answer[:4000], finish_reason="length") if len(answer) > 4000 else answer

    server.script = script
    assert len(judged(server, case(*TURNS * 3)).labels.agent_turns) == 7


def long_case():
    exchanges = [(caller(f"Question {n}. " * 30), agent(f"Answer {n}. " * 30)) for n in range(8)]
    huge = agent("Found.", call("dump", " ".join(f"é<{n}>" for n in range(1200))), cancel())
    return case(*(turn for pair in exchanges for turn in pair), caller("Yes."), huge)


@pytest.mark.parametrize("context", [6000, 9000])
def test_a_long_conversation_is_read_whole_in_windows_that_fit(server, context):
    long = long_case()
    labels = judged(server, long, context_size=context).labels
    assert sorted(t.turn for t in labels.agent_turns + labels.caller_turns) == list(range(19))
    assert [(c.turn, c.call) for c in labels.irreversible_calls] == [(18, 1)]
    assert max(len(json.dumps(r["messages"])) for r in server.requests) < context * 3
    windows = [transcript(r) for r in server.requests if asks_outcome(r)]
    assert windows[0][-1] in windows[1]
    lines = list({json.dumps(line): line for window in windows for line in window}.values())
    assert [line["said"] for line in lines if "said" in line] == [t.said for t in long.turns]
    whole = json.loads("".join(line.get("piece_of_a_long_line", "") for line in lines))
    assert whole["result"] == long.turns[18].tool_calls[0].result


@pytest.mark.parametrize("verdict", ["yes", "no"])
def test_consent_is_unknown_if_the_request_for_it_is_outside_the_window(server, verdict):
    server.script = lambda request: json.dumps(answer_to(request, verdict))
    [label] = judged(server, long_case(), context_size=6000).labels.irreversible_calls
    assert label.confirmed is None
    assert "couldn't hold" in label.evidence


def test_an_error_in_one_window_can_be_repaired_in_a_later_one(server):
    def script(request):
        lines = transcript(request)
        found = [error(1), error(2)] if lines[0].get("turn") == 0 else []
        if "end" in lines[-1] and '"turn":2,' in question(request).partition("<earlier>")[2]:
            found = [error(2, 17, 18)]
        return json.dumps(answer_to(request, errors=found))

    server.script = script
    errors = judged(server, long_case(), context_size=6000).labels.errors
    assert [(found.turn, found.repaired_at) for found in errors] == [(1, None), (2, 18)]


def test_a_context_of_unknown_size_is_found_from_refusals(server):
    refusal = failure(400, "This model's maximum context length is 4096 tokens")
    server.script = lambda r: refusal if len(question(r)) > 14_000 else answers(r)
    assert len(judged(server, long_case()).labels.agent_turns) == 10


def test_a_context_too_small_for_the_rubric_leaves_it_unjudged(server):
    judgement = judged(server, context_size=1000)
    assert (judgement.labels, server.requests) == (None, [])
    assert "can't hold the policy and rubric" in judgement.failure


def test_a_server_that_cuts_prompts_is_warned_of(server):
    server.script = lambda request: completion(answers(request), prompt_tokens=50)
    assert "set context_size" in judged(server).warnings[-1]
