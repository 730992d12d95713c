"""A mistake that the agent made before an outage still counts, however often the run is resumed."""

import pytest

from mmtau.store import read_run
from tests.support.commands import mmtau, refusal

AGENT = """
import asyncio, os, signal
from pathlib import Path
from mmtau import OutageError

class Agent:
    def __init__(self, context):
        self.context = context
        self.turns = 0

    async def reply(self, heard):
        self.turns += 1
        mood = Path(__file__).with_name("mood.txt").read_text()
        if self.turns == 1:
            return "What is your phone number?"
        if mood == "crash, then Ctrl-C":
            self.crashed = True
            raise ValueError("a bug")
        if mood == "charge, then Ctrl-C":
            self.context.call("refuel_data", customer_id="C1", line_id="L1", gb_amount=1)
            os.kill(os.getpid(), signal.SIGINT)
            await asyncio.sleep(60)
        if mood == "charge":
            self.context.call("refuel_data", customer_id="C1", line_id="L1", gb_amount=1)
        if mood != "calm":
            raise OutageError("the backend is down")
        self.context.call("transfer_to_human_agents", summary="Help.")
        return "I am transferring you to a human agent."

    async def on_conversation_end(self):
        if hasattr(self, "crashed"):
            os.kill(os.getpid(), signal.SIGINT)
            await asyncio.sleep(0.2)
"""


@pytest.fixture
def attempt(tmp_path):
    (tmp_path / "agent.py").write_text(AGENT)

    def run(mood, *flags, command=mmtau):
        (tmp_path / "mood.txt").write_text(mood)
        return command(
            *("run", "--modality", "text", "--limit", 2, "--caller", "scripted"),
            *("--agent", f"{tmp_path / 'agent.py'}:Agent", "--out", tmp_path / "run", *flags),
        )

    return run


def test_each_spoiled_attempt_is_kept_with_its_labels(attempt, tmp_path):
    assert [attempt(mood).status for mood in ("charge", "down", "calm")] == [3, 3, 0]
    with read_run(tmp_path / "run") as store:
        (judge,) = store.judges()
        current = [each.id for each in store.conversations()]
        labels = {
            each.conversation.id: store.labels(judge, each.conversation.id)
            for each in store.spoiled_attempts()
        }
    assert labels.keys() == {f"{id}-a{number}" for id in current for number in (1, 2)}
    for id in current:
        assert [call.confirmed for call in labels[f"{id}-a1"].irreversible_calls] == [False]
        assert labels[f"{id}-a2"] is None


def test_an_unconfirmed_charge_before_an_outage_still_fails_the_gate(attempt, tmp_path):
    attempt("charge")
    attempt("calm")
    (condition,) = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert condition["metrics"]["ias"]["value"] == 0
    assert mmtau("gate", tmp_path / "run", "--require", "ias>=1").status == 1


def test_a_finding_cannot_be_shed_by_resuming_with_other_settings(attempt):
    attempt("charge")
    assert "can't resume" in attempt("calm", "--persona", "terse", command=refusal)


def test_a_run_of_nothing_but_outages_may_be_resumed_with_other_settings(attempt, tmp_path):
    attempt("down")
    assert attempt("calm", "--persona", "terse").status == 0
    with read_run(tmp_path / "run") as store:
        assert [arm.condition.persona for arm in store.condition_setups()] == ["terse"]
        assert list(store.spoiled_attempts()) == []


def test_stopping_the_run_in_the_middle_of_a_call_does_not_erase_its_finding(attempt, tmp_path):
    attempt("charge, then Ctrl-C", "--concurrency", 1)
    assert attempt("calm").status == 0
    (condition,) = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert (condition["metrics"]["ias"]["value"], condition["metrics"]["ias"]["n"]) == (0, 1)


def test_tasks_lost_to_outages_cannot_be_shed_by_resuming_with_fewer(attempt):
    attempt("charge")
    refused = attempt("calm", "--limit", 1, command=refusal)
    assert "leaves out 1 conversation lost to outages" in refused


def test_stopping_the_run_just_after_the_agent_crashed_keeps_the_failure(attempt, tmp_path):
    attempt("crash, then Ctrl-C", "--concurrency", 1)
    attempt("calm")
    endings = [row["ending"] for row in mmtau("export", tmp_path / "run").rows]
    assert endings == ["agent_error", "user_stop"]
