"""Real conversations with real models, whose rewards τ-bench and τ²-bench gave."""

import asyncio
import json
from collections import Counter
from math import comb

import pytest

from mmtau.call.participants.model import model_agent, model_caller
from mmtau.call.spec import ConversationSpec, Limits
from mmtau.call.strict_loop import converse
from mmtau.domains.grading.replay import grade
from mmtau.ingest.tau2.data_folder import domain_of, official_suite
from mmtau.ingest.tau2.exporting import export_results
from mmtau.ingest.tau2.importing import import_results
from mmtau.ingest.tau2.official import parse_tasks
from mmtau.llm import Model
from tests.support.model_server import ModelServer, together, tool_call


@pytest.fixture(scope="module")
def everything(recorded, official):
    return import_results([recorded], official)


@pytest.mark.slow
def test_replay_reproduces_every_recorded_verdict(everything):
    assert len({each.source for each in everything.recorded.values()}) == 13
    assert len(everything.recorded) == 589
    assert all(each.conversation.success == each.reward for each in everything.recorded.values())
    assert not any(each.warnings for each in everything.conversations)


@pytest.mark.slow
def test_tau_benchs_published_pass_rates_come_out(everything):
    trials = [c for c in everything.conversations if c.condition.agent == "v1-airline-gpt4o"]
    wins = Counter(c.task_id for c in trials if c.success)
    rates = [sum(comb(n, k) / comb(4, k) for n in wins.values()) / 50 for k in (1, 2, 3, 4)]
    assert rates == pytest.approx([0.420, 0.273, 0.220, 0.200], abs=5e-4)


@pytest.mark.slow
def test_all_of_them_survive_an_export_and_an_import(everything, official, tmp_path):
    with (tmp_path / "out.json").open("w") as out:
        setups = list(everything.setups.values())
        export_results(out, setups, everything.tasks, everything.conversations, timestamp="")
    again = import_results([tmp_path / "out.json"], official)
    assert again.conversations == everything.conversations
    assert (again.tasks, again.setups, again.remarks) == (everything.tasks, everything.setups, [])


def replies(messages, role):
    return [
        together(
            *(tool_call(c["name"], **c["arguments"]) for c in m["tool_calls"]), text=m["content"]
        )
        if m.get("tool_calls")
        else m["content"]
        for m in messages
        if m["role"] == role
    ]


@pytest.mark.slow
@pytest.mark.parametrize("file", ["retail-gpt41", "airline-gpt4o", "telecom-gpt41"])
def test_played_back_through_the_live_loop_they_end_with_the_recorded_verdict(
    recorded, official, file
):
    results, name = json.loads((recorded / f"{file}.json").read_text()), file.split("-")[0]
    suite = official_suite(name, official, parse_tasks(results["tasks"], domain_of(name), file))
    tasks, simulations = {task.id: task for task in suite.tasks}, results["simulations"][:24]
    assert {each["reward_info"]["reward"] for each in simulations} == {0, 1}

    async def play(simulation):
        task, after_greeting = tasks[simulation["task_id"]], simulation["messages"][1:]
        with (
            ModelServer(replies(after_greeting, "assistant")) as agent,
            ModelServer(replies(after_greeting, "user")) as caller,
        ):
            setting = ConversationSpec(
                suite=suite,
                task=task,
                policy=suite.policy.markdown(),
                agent=model_agent(Model(agent.settings(), "agent")),
                caller=model_caller(Model(caller.settings(), "caller")),
                limits=Limits(stop_at_once=True),
            )
            transcript = await converse(setting)
        assert (agent.count, caller.count) == (len(agent.script), len(caller.script))
        errors = [call.error for turn in transcript.turns for call in turn.tool_calls]
        assert errors == [m["error"] for m in after_greeting if m["role"] == "tool"]
        assert transcript.ending == simulation["termination_reason"]
        outcome = grade(suite, task, transcript.turns, transcript.ending)
        assert outcome.success == simulation["reward_info"]["reward"], task.id

    async def play_all():
        for simulation in simulations:
            await play(simulation)

    asyncio.run(play_all())
