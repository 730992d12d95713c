"""Which conversations get a grade, and what is kept with it."""

import gc
import json
import weakref

import pytest

from mmtau.runner.garbage import freeing_finished_calls
from tests.support.commands import brief_call, mmtau
from tests.support.model_server import ModelServer, completion, failure

KIND = "The agent is kind."


def run_task(tmp_path, server, criteria, *flags):
    task = {"id": "a", "user_scenario": {"instructions": "Say hello."}}
    (tmp_path / "tasks.json").write_text(json.dumps([task | {"evaluation_criteria": criteria}]))
    model = {"model": "openai/scripted", "api_base": server.url, "retries": 0}
    config = {"agent": model, "caller": model, "grader": model | {"model": "openai/grader"}}
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    outcome = mmtau(
        *("run", tmp_path / "config.yaml", "--modality", "text", "--domain", "telecom"),
        *("--tasks", tmp_path / "tasks.json", "--out", tmp_path / "run", *flags),
    )
    (row,) = mmtau("export", tmp_path / "run").rows
    return outcome, row


def with_grader(reply):
    def script(request):
        asks_for_verdicts = request["model"] == "grader" and KIND in str(request["messages"])
        return reply if asks_for_verdicts else brief_call(request)

    return ModelServer(script)


def judged_on(*told):
    basis = ["COMMUNICATE", "NL_ASSERTION"]
    return {"communicate_info": told, "nl_assertions": [KIND], "reward_basis": basis}


def test_a_task_with_no_criteria_is_finished_but_ungraded(tmp_path):
    with ModelServer(brief_call) as server:
        outcome, row = run_task(tmp_path, server, None)
        asked = len(server.requests)
        mmtau("run", "--out", tmp_path / "run")
        assert len(server.requests) == asked
    assert outcome.status == 0
    assert (row["status"], row["success"]) == ("ungraded", None)


def test_the_graders_reasoning_is_kept_with_the_grade(tmp_path):
    verdict = {"number": 1, "reasoning": "It said please.", "met": True}
    with with_grader(json.dumps({"verdicts": [verdict]})) as server:
        _, row = run_task(tmp_path, server, judged_on("restart"))
    assert row["success"] is True
    assert row["grade"]["criteria"][-1]["reason"] == "It said please."


@pytest.mark.parametrize(("told", "success"), [("restart", None), ("refund", False)])
def test_a_graders_outage_spoils_only_a_call_that_could_still_pass(tmp_path, told, success):
    with with_grader(failure(500)) as server:
        _, row = run_task(tmp_path, server, judged_on(told))
    assert row["success"] is success


@pytest.mark.parametrize("finish_reason", ["stop", "content_filter"])
def test_a_caller_who_says_nothing_is_not_charged_to_the_agent(tmp_path, finish_reason):
    def script(request):
        reply = brief_call(request)
        if reply == "My phone is broken." and len(str(request["messages"])) > 1000:
            return completion({"role": "assistant", "content": ""}, finish_reason=finish_reason)
        return reply

    with ModelServer(script) as server:
        outcome, row = run_task(tmp_path, server, {"communicate_info": ["restart"]})
    assert outcome.status == 3
    assert (row["status"], row["ending"], row["success"]) == ("outage", "user_error", None)


def test_assertions_that_do_not_count_are_warned_of(tmp_path):
    with ModelServer(brief_call) as server:
        outcome, _ = run_task(tmp_path, server, {"actions": [], "nl_assertions": [KIND]})
    assert "NL_ASSERTION" in outcome.err
    assert "NL_ASSERTION" in mmtau("report", tmp_path / "run").out


def test_an_agent_that_never_uses_a_tool_is_warned_of(tmp_path):
    transfer = {"name": "transfer_to_human_agents", "arguments": {"summary": ""}}
    with ModelServer(brief_call) as server:
        outcome, _ = run_task(tmp_path, server, {"actions": [transfer]})
    assert "never used one of mmtau's tools" in " ".join(outcome.out.split())


def test_finished_calls_are_freed_without_going_through_all_that_was_loaded_before():
    class Call:
        def __init__(self):
            self.itself = self

    loaded_before = Call()
    with freeing_finished_calls() as call_ended:
        assert not any(each is loaded_before for each in gc.get_objects())
        call = Call()
        gc.collect()  # It is now so old that only a full collection frees it.
        finished = weakref.ref(call)
        del call
        for _ in range(16):
            call_ended()
        assert finished() is None
    assert gc.get_freeze_count() == 0
