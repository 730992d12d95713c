import shutil

import pytest

from mmtau.store import read_run
from tests.support import interview, top_up
from tests.support.commands import exported, mmtau, refusal
from tests.support.model_server import ModelServer, failure
from tests.support.runs import paired_run
from tests.support.speech import COUNTER, HUMMER

# One call at a time, so that each gets the same draws of `luck` in every run.
IN_ORDER = ("--concurrency", 1)


@pytest.fixture(autouse=True)
def _quick_and_seeded(inline_speech, no_page):
    interview.luck.seed(0)


@pytest.fixture
def make_run(tmp_path, monkeypatch):
    def make(agent, *flags, tasks=2, line_errors=1.0):
        interview.mishear(monkeypatch, line_errors)
        if agent:
            # By its file's path the module would be loaded anew, with `luck` unseeded.
            agent = agent if ":" in agent else f"{interview.__name__}:{agent}"
            flags += ("--agent", agent, "--caller", f"{interview.__file__}:Caller")
        outcome = mmtau(
            *("run", *flags, "--out", tmp_path / "run", "--limit", tasks, "--modality", "voice"),
            *("--domain", f"{top_up.__file__}:top_up", "--tts", HUMMER, "--asr", COUNTER),
            *IN_ORDER,
        )
        assert outcome.status == 0, outcome.err
        return tmp_path / "run"

    return make


@pytest.fixture
def model_run(make_run, tmp_path):
    with ModelServer(interview.as_model) as server:
        config = tmp_path / "model.yaml"
        config.write_text(
            f"api_base: {server.url}\n"
            "agent: {model: openai/scripted, retries: 0, price: {input: 100, output: 100}}"
        )
        yield make_run(None, config, tasks=1), server


def named_turns(run, *flags):
    calls = mmtau("explain", run, "--json", *IN_ORDER, *flags).json["calls"]
    return [call["rescue"] and call["rescue"]["turn"] for call in calls]


@pytest.mark.slow
def test_the_decisive_mishearing_is_named_among_harmless_ones(make_run):
    # Even a harmless turn's repair is mostly followed by a pass, since the line is then said anew.
    run = make_run("Unreliable", tasks=30, line_errors=0.4)
    turns = named_turns(run)
    lost_to_the_line = []
    for call in exported(run):
        if not call["success"]:
            turn = call["turns"][interview.LINE_TURN]
            lost_to_the_line.append(turn["said"] != turn["heard"])
    named = [turn for turn, was_lost in zip(turns, lost_to_the_line, strict=True) if was_lost]
    assert len(named) >= 10
    assert named.count(interview.LINE_TURN) >= 0.9 * len(named)


@pytest.mark.slow
def test_no_turn_is_named_for_an_agent_that_fails_at_random(make_run):
    turns = named_turns(make_run("CoinToss", tasks=24, line_errors=0))
    assert len(turns) >= 10
    assert turns.count(None) >= 0.9 * len(turns)


def test_the_summary_offers_a_replay_until_the_cause_is_proven(make_run):
    run = make_run("Agent", tasks=1)
    before = mmtau("report", run).out
    mmtau("explain", run)
    after = mmtau("report", run).out
    assert ("1 call, likely:" in before, "mmtau explain" in before) == (True, True)
    assert ("1 call, proven:" in after, "mmtau explain" in after) == (True, False)


def test_the_finding_proves_the_cause_and_changes_no_figure(make_run):
    run = make_run("Agent")
    before, conversations = mmtau("report", run, "--json").json, exported(run)
    outcome = mmtau("explain", run)
    after = mmtau("report", run, "--json").json
    assert outcome.status == 0
    assert outcome.err.startswith("Explaining 2 failed calls takes about 40 replays")
    assert "2 failed calls: 2 rescued by repairing one turn." in outcome.out
    assert "4 of 4 with it repaired, 0 of 4 unchanged" in outcome.out
    assert exported(run) == conversations
    assert after["spending"] == before["spending"]
    assert after["conditions"][0]["metrics"] == before["conditions"][0]["metrics"]
    proven = [
        {cause["cause"]: cause["proven"] for cause in report["conditions"][0]["causes"]}
        for report in (before, after)
    ]
    assert [each["misheard_request"] for each in proven] == [0, 2]


def test_a_call_that_fails_with_perfect_hearing_is_not_blamed_on_it(make_run):
    calls = mmtau("explain", make_run("Idle"), "--json").json["calls"]
    assert [(call["finding"], call["turns_tested"]) for call in calls] == [("not_hearing", 0)] * 2


def test_the_turn_that_crashed_the_agent_is_named(make_run):
    assert named_turns(make_run("Crashes", tasks=1, line_errors=0)) == [1]


@pytest.mark.slow
def test_hearing_is_not_ruled_out_by_a_replay_that_keeps_an_untested_mishearing(make_run):
    (call,) = mmtau("explain", make_run("LongWinded", tasks=1, line_errors=0), "--json").json[
        "calls"
    ]
    assert (call["finding"], call["heard_as_said"]["passed"]) == ("no_single_turn", 1)


def test_a_run_that_was_resumed_with_fewer_tasks_is_explained_whole(make_run):
    make_run("Agent", tasks=2)
    assert named_turns(make_run("Agent", tasks=1)) == [interview.LINE_TURN] * 2


def test_an_agent_that_does_not_repeat_itself_needs_the_history(make_run):
    run = make_run("Chatty", tasks=1)
    outcome = mmtau("explain", run)
    assert "1 that can't be replayed" in outcome.out
    assert "--from-history" in outcome.out
    assert named_turns(run, "--from-history") == [interview.LINE_TURN]


def test_models_go_on_from_the_record_without_repeating_its_requests(model_run):
    run, server = model_run
    server.requests.clear()
    assert named_turns(run) == [interview.LINE_TURN]
    replies = [interview.as_model(request) for request in server.requests]
    # Only the first replay, in which nothing is misheard, starts before the line is named.
    assert replies.count("Which line is it?") == 1


@pytest.mark.slow
def test_it_stops_within_max_cost_and_resumes_without_paying_twice(model_run, tmp_path):
    run, server = model_run
    whole = mmtau("explain", shutil.copytree(run, tmp_path / "copy"), "--json").json
    limit = whole["usage"]["cost"] / 2
    stopped = mmtau("explain", run, "--json", "--max-cost", limit)
    assert (stopped.status, stopped.json["complete"]) == (3, False)
    assert 0 < stopped.json["usage"]["cost"] <= limit
    assert mmtau("explain", run, "--json").json["replays"] == whole["replays"]
    requests = server.count
    assert named_turns(run) == [interview.LINE_TURN]
    assert server.count == requests


def test_a_dry_run_states_the_cost_and_spends_nothing(model_run):
    run, server = model_run
    requests = server.count
    assert "That is about $" in mmtau("explain", run, "--dry-run").out
    with read_run(run) as store:
        assert (store.experiments(), server.count) == ({}, requests)


@pytest.mark.slow
def test_an_outage_is_no_evidence(model_run):
    run, server = model_run
    server.script = lambda request: failure(503)
    outcome = mmtau("explain", run, "--json")
    assert (outcome.status, outcome.json["calls"][0]["heard_as_said"]["replays"]) == (3, 0)
    server.script = interview.as_model
    assert named_turns(run) == [interview.LINE_TURN]


def test_an_agent_that_was_edited_since_the_run_is_refused(make_run, tmp_path):
    source = shutil.copy(interview.__file__, tmp_path / "mine.py")
    run = make_run(f"{source}:Agent", tasks=1)
    source.write_text(source.read_text().replace("gb=2", "gb=3"))
    assert "can't replay" in refusal("explain", run)


def test_an_unknown_call_is_refused(tmp_path):
    run = paired_run(tmp_path / "run")
    assert "no failed voice call with the id 'c1'" in refusal(
        "explain", run, "--conversation", "c1"
    )
