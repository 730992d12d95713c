"""Whole runs with `--until-decided`, on a tiny domain and a line that nothing is misheard on."""

import json

import pytest

from mmtau import api
from tests.support import fuses
from tests.support.commands import exported, mmtau, refusal
from tests.support.model_server import ModelServer, failure, tool_call
from tests.support.speech import COUNTER, HUMMER

SETTINGS = {"domain": fuses.DOMAIN, "caller": fuses.CALLER, "channel": "perfect"}
SPEECH = {"tts": HUMMER, "asr": COUNTER, "cache": False}


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch, inline_speech, no_page):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    (tmp_path / "fuses.yaml").write_text(json.dumps(SETTINGS | {"speech": SPEECH}))


def run(agent, *flags, out="run"):
    return mmtau("run", "fuses.yaml", "--agent", fuses.agent(agent), "--out", out, *flags)


def results(folder="run"):
    """A run's looks, and the results of its last voice condition."""
    report = mmtau("report", folder, "--json").json
    return report["about"]["looks"], report["conditions"][-1]


def status(condition):
    return condition["readiness"]["verdict"]["status"]


def test_a_clear_failure_stops_at_the_first_look_and_every_reader_allows_for_it():
    outcome = run("Deaf", "--until-decided", "--limit", 20)
    assert outcome.status == 0
    assert "up to 20 tasks" in outcome.err
    # The first look spends 1%, and Wilson's 99% interval for 0 of 10 ends at 6.635 / 16.635.
    assert "0% success on 10 tasks (95% interval 0% to 40%): not ready" in outcome.err
    assert "Stopped after 10 tasks: the verdict is settled." in outcome.err
    looks, voice = results()
    assert (looks, status(voice)) == ([10], "not ready")
    assert voice["metrics"]["pass_1"]["high"] == pytest.approx(0.3989, abs=1e-4)
    # The ordinary interval of 10 in 10 starts at 72%, and would pass.
    assert mmtau("gate", "run", "--require", "pass_1.low>=0.7 where modality=text").status == 1
    assert "Conversations" not in mmtau("run", "--out", "run").err


@pytest.mark.slow
def test_it_goes_on_until_every_condition_is_settled():
    agents = [fuses.agent("Deaf"), fuses.agent("Flawless")]
    finished = api.run("fuses.yaml", agent=agents, until_decided=True, limit=30, out="run")
    voices = [each for each in finished.results["conditions"] if each["modality"] == "voice"]
    assert [status(each) for each in voices] == ["not ready", "ready"]
    assert finished.results["about"]["looks"] == [10, 20]
    page = (finished.folder / "report.html").read_text(encoding="utf-8")
    assert "looked at after 10 and 20 tasks" in page
    assert "--until-decided" in page or "until_decided: true" in page


@pytest.mark.slow
def test_the_outcome_does_not_depend_on_concurrency():
    flags = ("--until-decided", "--limit", 12, "--trials", 2, "--concurrency")
    run("Borderline", *flags, 1, out="one")
    run("Borderline", *flags, 16, out="many")
    assert exported("one") == exported("many")


@pytest.mark.slow
def test_a_fixed_run_can_grow_and_every_later_extension_is_another_look():
    run("Borderline", "--limit", 11)
    assert results()[0] == []
    outcome = mmtau("run", "--out", "run", "--until-decided", "--limit", 13)
    assert "Stopped after 13 tasks: that is the limit; raise --limit to go on." in outcome.err
    assert "leaves out 1 task" in refusal("run", "--out", "run", "--limit", 12)
    run("Borderline", "--limit", 15)
    looks, voice = results()
    assert (looks, voice["scored"], status(voice)) == ([11, 13, 15], 15, "inconclusive")


@pytest.mark.slow
def test_an_outage_and_the_budget_each_stop_it_and_it_resumes(tmp_path):
    down_after = [25]

    def script(request):
        if server.count > down_after[0]:
            return failure(503, "down")
        return "Done." if request["messages"][-1]["role"] == "tool" else tool_call("restore_power")

    with ModelServer(script) as server:
        # Each request costs $0.01, so a task costs $0.04 in text and voice together.
        model = {"model": "openai/scripted", "retries": 0, "price": {"input": 0, "output": 1000}}
        config = SETTINGS | {"speech": SPEECH, "agent": model, "api_base": server.url}
        (tmp_path / "model.yaml").write_text(
            json.dumps(config | {"until_decided": True, "limit": 30})
        )
        first = mmtau("run", "model.yaml", "--out", "run")
        down_after[0] = 1000
        second = mmtau("run", "--out", "run", "--max-cost", 0.7)
        third = mmtau("run", "--out", "run")
    assert (first.status, second.status, third.status) == (3, 0, 0)
    assert "the first 10 tasks must be finished and judged" in first.err
    assert "Stopped after 10 tasks: 20 would cost about $" in second.err
    looks, voice = results()
    assert (looks, voice["scored"], status(voice)) == ([10, 20], 20, "ready")


def test_a_dry_run_states_the_most_that_it_could_run():
    shown = " ".join(run("Flawless", "--until-decided", "--dry-run").out.split())
    assert "400 conversations" in shown
    assert "the most that it could run and cost" in shown
    assert "10, 20, 30, 40, 60, 80, 120, 160 and 200 tasks" in shown


@pytest.mark.parametrize(
    "flags",
    [
        ("--modality", "text"),
        ("--modality", "voice"),
        ("--tasks", "planted"),
        ("--mode", "no-user"),
    ],
)
def test_a_run_that_can_have_no_verdict_is_refused(flags):
    assert "--until-decided needs a verdict" in refusal("run", "--until-decided", *flags)
