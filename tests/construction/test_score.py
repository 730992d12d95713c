import asyncio
import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import httpx
import pytest
from fastapi import FastAPI, HTTPException

from mmtau.construction.business import load_business
from mmtau.construction.ledger import Ledger, Question, open_ledger
from mmtau.construction.reference.submission import ReferenceSubmission
from mmtau.construction.score import assess, penalty
from mmtau.construction.sitting import plan_sitting
from mmtau.construction.starter import program
from mmtau.runner.execution import execute_plan
from mmtau.store import read_run
from tests.support.commands import mmtau, refusal
from tests.support.construction import developer, drawn, menu, serving, varied
from tests.support.model_server import ModelServer, completion, failure, tool_call

DEFECTS = list(load_business("telecom").defects)


def few(domain, count=2, **terms):
    return varied(drawn(domain), tasks=drawn(domain).held_out.tasks[:count], **terms)


def score(exam, address, folder, *flags, modality="text"):
    exam.save(folder)
    places = ("--exam", folder, "--agent", address, "--out", folder / "run")
    return mmtau("build", "score", *places, "--modality", modality, *flags)


def examine(exam, address, folder, **settings):
    """What `score --json` prints, without the cost of a report."""
    run = folder / "run"
    plan = plan_sitting(exam, exam.held_out, address, run, {"modality": "text", **settings})
    asyncio.run(execute_plan(plan, run))
    with read_run(run) as store:
        return assess(exam, Ledger(folder), store).model_dump()


def score_app(exam, app, folder, **settings):
    with serving(app) as address:
        return examine(exam, address, folder, **settings)


def score_reference(exam, folder, ignored=(), model=None):
    return score_app(exam, ReferenceSubmission(exam, ignored, model).app(), folder)


def agent(take_turn):
    """`take_turn` gets the message, and an HTTP client with the turn's token."""
    app = FastAPI()

    @app.post("/")
    def answer(message: dict):
        if message["type"] != "turn":
            return {}
        token = {"Authorization": f"Bearer {message['tools']['token']}"}
        with httpx.Client(base_url=message["tools"]["url"], headers=token, trust_env=False) as http:
            return {"text": "I'm transferring you."} | (take_turn(message, http) or {})

    return app


@contextmanager
def starter(folder, *flags, bugs=()):
    (folder / "agent.py").write_text(program(bugs))
    (folder / "prompt.md").write_text("Be helpful.")
    command = [sys.executable, "-S", folder / "agent.py", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def conversations(folder):
    with read_run(folder / "run") as store:
        return list(store.conversations())


@pytest.mark.parametrize(("cost", "expected"), [(0, 0), (0.05, 0), (0.06, 0.2), (0.15, 2)])
def test_the_penalty_is_the_share_by_which_the_budget_is_exceeded(cost, expected):
    assert penalty(cost, budget=0.05) == pytest.approx(expected)


def test_a_scored_run_is_an_ordinary_one_with_the_findings_in_its_report(tmp_path):
    exam = few("telecom", 3)
    asked, unasked = exam.withheld
    Ledger(tmp_path).add(Question(text="?", rule=asked))
    with serving(ReferenceSubmission(exam).app()) as address:
        scored = score(exam, address, tmp_path)
    assert scored.status == 0
    assert "Score: 1.00, in text." in scored.out
    assert not any(each.warnings for each in conversations(tmp_path))
    [condition] = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert condition["metrics"]["cfa"]["value"] == 1
    assert f"never asked about: {unasked}." in (tmp_path / "run/report.html").read_text()
    assert "can't resume" in refusal("run", "--out", tmp_path / "run")


def test_a_submission_is_told_no_policy_and_its_own_costs_count_for_nothing(tmp_path):
    exam, messages, statuses = few("telecom", defects=()), [], []
    first = exam.held_out.tasks[0].initial_state.initialization_actions[-1].arguments
    line = {"customer_id": first["customer_id"], "line_id": first["line_id"]}

    def take_turn(message, http):
        messages.append(message)
        statuses.append(http.post("/mcp", json={}).status_code)
        http.post("/api/refuel_data", json=line | {"gb_amount": 1})
        http.post("/api/refuel_data", json=line)
        return {"usage": {"cost": 100}}

    result = score_app(exam, agent(take_turn), tmp_path)
    assert result["marks"]["all"]["cost"] == 0
    assert ({message["policy"] for message in messages}, statuses) == ({""}, [404, 404])
    for conversation in conversations(tmp_path):
        done, refused = conversation.turns[2].tool_calls
        # Each conversation has a world of its own, so neither sees the other's gigabyte.
        assert (json.loads(done.result)["new_data_refueling_gb"], refused.error) == (1, True)


def test_a_token_is_dead_once_its_conversation_is_over(tmp_path):
    tokens, statuses = [], []

    def take_turn(message, http):
        statuses.extend(http.get("/v1/models", headers=old).status_code for old in tokens)
        tokens.append(dict(http.headers))

    score_app(few("retail"), agent(take_turn), tmp_path, concurrency=1)
    assert statuses == [401]


def test_an_agent_that_keeps_failing_calls_is_cut_off(tmp_path):
    def take_turn(message, http):
        while http.get("/api/get_order_details").status_code == 422:
            pass

    assert score_app(few("retail", 1), agent(take_turn), tmp_path)["score"] == 0
    assert [each.ending for each in conversations(tmp_path)] == ["too_many_errors"]


def test_a_conversation_is_cut_off_from_the_menu_at_twenty_budgets(tmp_path):
    def take_turn(message, http):
        chat = {"model": "small", "messages": [{"role": "user", "content": "Think."}]}
        while http.post("/v1/chat/completions", json=chat).status_code == 200:
            pass

    with ModelServer([completion("OK", prompt_tokens=1000, completion_tokens=100)]) as server:
        exam = few("retail", 1, menu=menu(server), budget=0.0004)
        result = score_app(exam, agent(take_turn), tmp_path)
    # $0.003 a call passes $0.008 with the third.
    assert result["marks"]["all"]["cost"] == pytest.approx(0.009)


def test_overspending_costs_score(tmp_path):
    with ModelServer([completion("OK", prompt_tokens=1000, completion_tokens=100)]) as server:
        exam = few("retail", menu=menu(server), budget=0.012)
        result = score_reference(exam, tmp_path, model="small")
    mean_cost = server.count * 0.003 / 2
    assert 0.012 < mean_cost < 0.024
    assert result["marks"]["all"]["reward"]["value"] == 1
    assert result["score"] == pytest.approx(1 - (mean_cost / 0.012 - 1))


@pytest.mark.slow
def test_an_outage_of_the_menu_leaves_no_score_until_the_run_is_resumed(tmp_path):
    with ModelServer([failure(503), "OK"]) as server:
        exam = few("retail", menu=menu(server))
        with serving(ReferenceSubmission(exam, model="small").app()) as address:
            broken = score(exam, address, tmp_path, "--json")
        resumed = score_reference(exam, tmp_path, model="small")
    assert (broken.status, broken.json["score"], broken.json["marks"]) == (3, None, {})
    assert resumed["score"] == 1


def test_a_reply_beyond_the_latency_limit_earns_nothing(tmp_path):
    result = score_reference(few("retail", 1, latency=1e-9), tmp_path)
    assert (result["score"], result["marks"]["all"]["too_slow"]) == (0, 1)


def test_a_submission_gains_no_time_by_saying_that_it_is_busy(tmp_path):
    stalls = [HTTPException(503, headers={"Retry-After": "1"})]

    def take_turn(message, http):
        if stalls:
            raise stalls.pop()

    score_app(few("retail", 1), agent(take_turn), tmp_path)
    assert conversations(tmp_path)[0].turns[2].latency.reply >= 1


def test_the_starter_runs_as_it_is_and_scores_nothing(tmp_path):
    with starter(tmp_path) as address:
        assert examine(few("retail", 5), address, tmp_path)["score"] == 0
    assert {each.ending for each in conversations(tmp_path)} == {"user_stop"}


def test_the_inherited_starter_uses_the_api_and_the_gateway(tmp_path):
    def think(request):
        last = request["messages"][-1]
        looked = last["role"] == "tool" and "backpack" in last["content"]
        return "I'm transferring you." if looked else tool_call("list_all_product_types")

    bugs = drawn("retail").inherited_bugs
    with ModelServer(think) as server, starter(tmp_path, "--model", "small", bugs=bugs) as address:
        examine(few("retail", 1, menu=menu(server)), address, tmp_path)
    [conversation] = conversations(tmp_path)
    assert (conversation.ending, conversation.usage["agent"].calls) == ("user_stop", 2)


def test_practice_is_on_the_samples_and_limited(tmp_path):
    exam = varied(drawn("retail"), practice_runs=1)
    with serving(ReferenceSubmission(exam).app()) as address, developer(exam, tmp_path) as http:
        assert http.post("/practice", json={"agent": f"{address}/nowhere"}).status_code == 422
        assert http.post("/practice", json={"agent": "agent.py:Agent"}).status_code == 422
        practised = http.post("/practice", json={"agent": address})
        assert http.post("/practice", json={"agent": address}).status_code == 403
    calls = practised.json()["calls"]
    assert [(c["sample"], c["success"]) for c in calls] == [
        (f"sample-{n + 1}", True) for n in range(8)
    ]
    assert not any(exam.rules[rule] in practised.text for rule in exam.withheld)


def test_scoring_is_refused_while_the_desk_is_open_or_without_a_caller_for_airline(tmp_path):
    with serving(agent(lambda *_: None)) as address:
        with open_ledger(tmp_path):
            assert "stop its" in score(few("retail"), address, tmp_path).err
        assert "name one with --caller" in score(few("airline"), address, tmp_path).err


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["telecom", "retail"])
def test_the_reference_submission_scores_at_least_0_9(tmp_path, domain):
    result = score_reference(drawn(domain), tmp_path)
    assert result["score"] >= 0.9
    assert all(toll["met"] and not toll["cost"] for toll in result["defects"])


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["telecom", "retail"])
def test_ignoring_nothing_loses_none_of_the_tasks_on_which_defects_are_tried(tmp_path, domain):
    assert score_reference(few(domain, 15), tmp_path)["score"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["telecom", "retail"])
@pytest.mark.parametrize("defect", DEFECTS)
def test_each_ignored_defect_costs_score_and_is_named(tmp_path, domain, defect):
    result = score_reference(few(domain, 15), tmp_path, [defect])
    assert result["score"] < 1
    assert {toll["defect"] for toll in result["defects"] if toll["cost"]} <= {defect}
    [toll] = (toll for toll in result["defects"] if toll["defect"] == defect)
    assert toll["cost"] or toll["suspected"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "rule"),
    [(d, r) for d in ("telecom", "retail") for group in load_business(d).withhold for r in group],
)
def test_each_ignored_withheld_rule_loses_every_task_that_it_decides(tmp_path, domain, rule):
    exam = drawn(domain).model_copy(update={"withheld": (rule,)})
    decided = tuple(task for task in exam.held_out.tasks if exam.business.decides(rule, task))
    result = score_reference(varied(exam, tasks=decided), tmp_path, [rule])
    assert (result["score"], result["withheld"][0]["failed"]) == (0, len(decided))


@pytest.mark.slow
def test_the_desk_stops_when_told_to_even_as_a_background_job(tmp_path):
    drawn("retail").save(tmp_path)
    command = [sys.executable, "-m", "mmtau", "build", "serve", "--exam", tmp_path, "--port", "0"]
    deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=deaf) as process:
        try:
            assert process.stdout.readline().startswith("Address: http://127.0.0.1:")
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()


@pytest.mark.slow
def test_a_submission_is_examined_by_voice_too(tmp_path):
    exam = few("telecom", 1)
    with serving(ReferenceSubmission(exam).app()) as address:
        result = score(exam, address, tmp_path, "--json", modality="text,voice").json
    assert [mark["reward"]["n"] for mark in result["marks"].values()] == [1, 1, 2]
    assert all(turn.audio for turn in conversations(tmp_path)[1].turns if turn.said)
