import json

import pytest
from fastapi import HTTPException

from tests.support.construction import menu
from tests.support.construction_scoring import (
    fake_agent,
    score_app,
    small_exam,
    stored_conversations,
)
from tests.support.model_server import ModelServer, completion


def test_a_submission_is_told_no_policy_and_its_own_costs_count_for_nothing(tmp_path):
    exam, messages, statuses = small_exam("telecom", defects=()), [], []
    first = exam.held_out.tasks[0].initial_state.initialization_actions[-1].arguments
    line = {"customer_id": first["customer_id"], "line_id": first["line_id"]}

    def take_turn(message, http):
        messages.append(message)
        statuses.append(http.post("/mcp", json={}).status_code)
        http.post("/api/refuel_data", json=line | {"gb_amount": 1})
        http.post("/api/refuel_data", json=line)
        return {"usage": {"cost": 100}}

    result = score_app(exam, fake_agent(take_turn), tmp_path)
    assert result["marks"]["all"]["cost"] == 0
    assert ({message["policy"] for message in messages}, statuses) == ({""}, [404, 404])
    for conversation in stored_conversations(tmp_path):
        done, refused = conversation.turns[2].tool_calls
        # Each conversation has its own database, so neither sees the other's gigabyte.
        assert (json.loads(done.result)["new_data_refueling_gb"], refused.error) == (1, True)


def test_a_token_is_dead_once_its_conversation_is_over(tmp_path):
    tokens, statuses = [], []

    def take_turn(message, http):
        statuses.extend(http.get("/v1/models", headers=old).status_code for old in tokens)
        tokens.append(dict(http.headers))

    score_app(small_exam("retail"), fake_agent(take_turn), tmp_path, concurrency=1)
    assert statuses == [401]


def test_an_agent_that_keeps_failing_calls_is_cut_off(tmp_path):
    def take_turn(message, http):
        while http.get("/api/get_order_details").status_code == 422:
            pass

    assert score_app(small_exam("retail", 1), fake_agent(take_turn), tmp_path)["score"] == 0
    assert [each.ending for each in stored_conversations(tmp_path)] == ["too_many_errors"]


def test_a_conversation_is_cut_off_from_the_menu_at_twenty_budgets(tmp_path):
    def take_turn(message, http):
        chat = {"model": "small", "messages": [{"role": "user", "content": "Think."}]}
        while http.post("/v1/chat/completions", json=chat).status_code == 200:
            pass

    with ModelServer([completion("OK", prompt_tokens=1000, completion_tokens=100)]) as server:
        exam = small_exam("retail", 1, menu=menu(server), budget=0.0004)
        result = score_app(exam, fake_agent(take_turn), tmp_path)
    # $0.003 a call passes $0.008 with the third.
    assert result["marks"]["all"]["cost"] == pytest.approx(0.009)


def test_a_submission_gains_no_time_by_saying_that_it_is_busy(tmp_path):
    stalls = [HTTPException(503, headers={"Retry-After": "1"})]

    def take_turn(message, http):
        if stalls:
            raise stalls.pop()

    score_app(small_exam("retail", 1), fake_agent(take_turn), tmp_path)
    assert stored_conversations(tmp_path)[0].turns[2].latency.reply >= 1
