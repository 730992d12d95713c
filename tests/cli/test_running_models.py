"""Whole runs against a scripted server, through litellm."""

import json

import pytest

from mmtau.domains.catalog import find_domain, generate_suite
from tests.support.commands import brief_call, exported, mmtau, refusal
from tests.support.model_server import ModelServer, failure, tool_call

pytestmark = pytest.mark.slow

KEY = "sk-test-0123456789abcdefXYZ"
OWN = """import os
class Own:
    def __init__(self, context):
        {made}
    def reply(self, heard):
        return {said}
"""
OWN_FLAGS = ("--caller", "scripted", "--modality", "text", "--limit", 2, "--out", "run")


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.fixture
def config(tmp_path):
    def write(server, agent=(), **settings):
        model = {"model": "openai/scripted", "retries": 0, **dict(agent)}
        whole = {"modality": "text", "limit": 4, "api_base": server.url, "agent": model}
        (tmp_path / "config.yaml").write_text(json.dumps(whole | settings))
        return "config.yaml"

    return write


def test_outages_are_unscored_and_redone_on_resume(config):
    def down_after_one(request):
        return brief_call(request) if server.count <= 4 else failure(503, f"down, key {KEY}")

    with ModelServer(down_after_one) as server:
        first = mmtau("run", config(server, concurrency=1), "--out", "run")
    assert first.status == 3
    assert "mmtau run --out run" in first.err
    assert [row["success"] for row in exported("run")] == [False, None, None, None]
    (condition,) = mmtau("report", "run", "--json").json["conditions"]
    assert (condition["attempted"], condition["scored"]) == (4, 1)

    with ModelServer(brief_call) as server:
        assert mmtau("run", "--out", "run", "--api-base", server.url).status == 0
    assert [row["ending"] for row in exported("run")] == ["user_stop"] * 4
    assert server.count == 1 + 3 * 3


def test_a_key_is_in_nothing_that_is_stored_or_shown(config, tmp_path):
    other = "correct-horse-battery"
    with ModelServer(["OK", failure(500, f"bad {KEY} and {other}")]) as server:
        outcome = mmtau("run", config(server, {"params": {"api_key": other}}), "--out", "run")
    files = b"".join(file.read_bytes() for file in (tmp_path / "run").iterdir())
    everything = (outcome.out + outcome.err).encode() + files
    assert b"bad [redacted]" in everything
    assert KEY.encode() not in everything
    assert other.encode() not in everything


def test_a_key_that_an_agent_blurts_out_is_not_stored(config, tmp_path, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "password")
    with ModelServer([f"Wrong password for {KEY}. ###STOP###"]) as server:
        mmtau("run", config(server, limit=1), "--out", "run")
    assert exported("run")[0]["turns"][1]["said"] == "Wrong password for [redacted]."
    assert KEY.encode() not in (tmp_path / "run/run.sqlite").read_bytes()


def test_a_wrong_key_stops_before_any_conversation_and_leaves_no_run(config, tmp_path):
    with ModelServer([failure(401, "Incorrect API key")]) as server:
        line = refusal("run", config(server), "--out", "run")
    assert "agent: openai/scripted" in line
    assert "OPENAI_API_KEY" in line
    assert server.count == 1
    assert not (tmp_path / "run").exists()


def test_each_role_has_its_own_address_key_and_parameters(config, monkeypatch):
    monkeypatch.setenv("CALLER_KEY", "key-of-the-caller")
    with ModelServer(brief_call) as agents, ModelServer(brief_call) as callers:
        caller = {"model": "openai/other", "api_base": callers.url, "api_key_env": "CALLER_KEY"}
        path = config(agents, {"params": {"top_p": 0.5}}, caller=caller, limit=1)
        assert mmtau("run", path, "--out", "run").status == 0
    assert {(r["model"], r.get("top_p")) for r in agents.requests} == {("scripted", 0.5)}
    assert {(r["model"], r.get("top_p")) for r in callers.requests} == {("other", None)}
    assert {h["Authorization"] for h in callers.headers} == {"Bearer key-of-the-caller"}


def test_max_cost_stops_the_run_and_a_higher_one_finishes_it(config):
    # The scripted server reports ten tokens written, so a conversation's three calls cost $0.30.
    price = {"price": {"input": 0, "output": 10_000}}
    with ModelServer(brief_call) as server:
        command = ("run", config(server, price), "--out", "run", "--max-cost")
        stopped = mmtau(*command, 0.7)
        assert stopped.status == 3
        assert stopped.err.endswith("To resume: mmtau run --out run --max-cost 0.7\n")
        assert mmtau("judge", "run").err.endswith("To resume: mmtau run --out run\n")
        assert len(exported("run")) == 2
        assert mmtau(*command, 2).status == 0
    spending = mmtau("report", "run", "--json").json["spending"]
    assert sum(role["cost"] for role in spending.values()) == pytest.approx(1.2)


def test_max_cost_is_refused_for_a_model_with_no_price(config):
    with ModelServer(brief_call) as server:
        assert "no known price" in refusal("run", config(server), "--max-cost", 1, "--out", "run")
    assert server.count == 0


def test_resuming_with_other_parameters_is_refused(config):
    with ModelServer(brief_call) as server:
        mmtau("run", config(server, limit=1), "--out", "run")
        warmer = config(server, {"params": {"temperature": 1}}, limit=1)
        assert "temperature was null and is now 1" in refusal("run", warmer, "--out", "run")


def test_an_agent_with_no_caller_works_the_ticket_with_both_sets_of_tools(config):
    with ModelServer(["OK", tool_call("reboot_device"), tool_call("done")]) as server:
        assert mmtau("run", config(server, mode="no-user", limit=1), "--out", "run").status == 0
    (row,) = exported("run")
    (call,) = row["turns"][0]["tool_calls"]
    assert (row["ending"], call["name"], call["error"]) == ("agent_stop", "reboot_device", False)


@pytest.mark.parametrize("domain", ["retail", "airline"])
def test_an_agent_with_no_caller_passes_by_answering_the_ticket(config, domain):
    suite = generate_suite(find_domain(domain), 0, 12)
    task = next(task for task in suite.tasks if task.evaluation_criteria.communicate_info)
    steps = [tool_call(action.name, **action.arguments) for action in task.actions]
    told = "; ".join(task.evaluation_criteria.communicate_info)
    for out, answer in (("told", told), ("silent", "")):
        with ModelServer(["OK", *steps, tool_call("done", answer=answer)]) as server:
            path = config(server, mode="no-user", domain=domain, task_id=task.id)
            mmtau("run", path, "--out", out)
    assert [exported(out)[0]["success"] for out in ("told", "silent")] == [True, False]


def test_an_idle_agent_passes_no_assertion_that_a_grader_decides(config, tmp_path):
    criteria = {"nl_assertions": ["The agent apologises."], "reward_basis": ["NL_ASSERTION"]}
    task = {"id": "1", "user_scenario": {"instructions": "Complain."}}
    (tmp_path / "tasks.json").write_text(json.dumps([task | {"evaluation_criteria": criteria}]))
    unmet = json.dumps({"verdicts": [{"number": 1, "reasoning": "No apology.", "met": False}]})
    with ModelServer(lambda r: unmet if r["model"] == "grader" else brief_call(r)) as server:
        command = ("run", config(server, tasks="tasks.json"), "--out")
        mmtau(*command, "lax")
        mmtau(*command, "graded", "--grader", "openai/grader")
    reports = (mmtau("report", run, "--json").json for run in ("lax", "graded"))
    assert [report["conditions"][0]["idle"] for report in reports] == [None, 0]


def test_a_judge_that_always_fails_gives_no_numbers_and_can_be_resumed():
    mmtau("run", "--modality", "text", "--limit", 2, "--out", "run")
    with ModelServer(["{}"]) as server:
        outcome = mmtau("judge", "run", "--judge", "openai/judge", "--api-base", server.url)
        assert outcome.status == 3
        asked = server.count
        assert mmtau("judge", "run").status == 3
    assert server.count > asked
    report = mmtau("report", "run", "--json").json
    assert [(r["name"], r["judged"], r["total"]) for r in report["raters"]] == [
        ("rules", 2, 2),
        ("openai/judge", 0, 2),
    ]
    assert report["conditions"][0]["metrics"]["te"]["value"] is None
    by_rules = mmtau("report", "run", "--json", "--judge", "rules").json
    assert by_rules["conditions"][0]["metrics"]["te"]["value"] is not None


def test_a_dry_run_prices_each_role_without_calling_it(config):
    # In each of 4 conversations the agent reads 117,500 tokens, and the caller 78,400.
    with ModelServer() as server:
        shown = mmtau("run", config(server, {"price": {"input": 10, "output": 0}}), "--dry-run").out
    assert all(cost in shown for cost in ("$4.70", "$3.14", "$7.84"))
    assert server.count == 0


def test_an_agent_that_cannot_be_made_stops_the_run_and_leaves_no_score(tmp_path):
    (tmp_path / "keyless.py").write_text(OWN.format(made="os.environ['NO_SUCH_KEY']", said="'Hi'"))
    line = refusal("run", *OWN_FLAGS, "--agent", "keyless.py:Own")
    assert "can't be made: KeyError: 'NO_SUCH_KEY' (keyless.py, line 4)" in line
    assert not (tmp_path / "run").exists()


def test_the_summary_says_why_conversations_broke_off(tmp_path):
    (tmp_path / "crashing.py").write_text(OWN.format(made="pass", said="1 / 0"))
    told = " ".join(mmtau("run", *OWN_FLAGS, "--agent", "crashing.py:Own").out.split())
    assert "2 conversations broke off, and so failed (2 × agent: ZeroDivisionError" in told
    assert "ZeroDivisionError" in mmtau("gate", "run", "--require", "pass_1>=0.5").out


def test_a_proxy_that_refuses_a_large_request_is_no_failure_of_the_agent(config):
    with ModelServer(["OK", failure(413)]) as server:
        assert mmtau("run", config(server), "--out", "run").status == 3
    assert {row["success"] for row in exported("run")} == {None}


def test_a_task_file_whose_expected_write_fails_gets_a_warning(config, tmp_path):
    task = generate_suite(find_domain("retail"), seed=0).tasks[0].model_dump(mode="json")
    [write] = task["evaluation_criteria"]["actions"]
    task["evaluation_criteria"]["actions"].append(write)
    (tmp_path / "mine.json").write_text(json.dumps([task]))
    with ModelServer(lambda request: "###STOP###") as server:
        ended = mmtau("run", config(server, domain="retail", tasks="mine.json"), "--out", "run")
    for told in (ended.err, " ".join(ended.out.split())):
        assert "An expected action fails in 1 task (001-simple)" in told


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("agent: {model: openai/a, params: {max_tokens: 4_000}}", "should be a number"),
        ("{agent: {model: openai/a, listens: true}, injection: dynamic}", "listens for itself"),
    ],
)
def test_settings_that_would_quietly_skew_a_run_are_refused(tmp_path, written, cause):
    (tmp_path / "config.yaml").write_text(written)
    assert cause in refusal("run", "config.yaml", "--dry-run")


def test_a_fraction_without_its_zero_is_a_number(tmp_path):
    (tmp_path / "config.yaml").write_text("agent: {model: openai/a, params: {temperature: .7}}")
    with ModelServer(brief_call) as server:
        mmtau("run", "config.yaml", "--modality", "text", "--limit", 1, "--api-base", server.url)
    assert server.requests[-1]["temperature"] == 0.7
