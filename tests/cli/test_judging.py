"""Runs that a model judges, against a scripted server."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mmtau.judges.case import Judgement
from mmtau.judges.llm.rubric import load_rubric
from mmtau.judges.llm.version import first_release_version_of
from mmtau.judges.settings import JudgeSettings
from mmtau.store import read_run, write_run
from mmtau.store.manifest import Rater
from tests.support.commands import brief_call, mmtau
from tests.support.conversations import varied
from tests.support.judge_answers import answer_to
from tests.support.model_server import ModelServer

pytestmark = pytest.mark.slow

JUDGE = "openai/judge"


@pytest.fixture
def server(tmp_path, monkeypatch):
    def script(request):
        return (
            json.dumps(answer_to(request)) if "response_format" in request else brief_call(request)
        )

    monkeypatch.chdir(tmp_path)
    with ModelServer(script) as server:
        yield server


def judge_requests(server):
    return sum("response_format" in request for request in server.requests)


def run(server, *flags, limit=1):
    size = ("--modality", "text", "--channel", "phone", "--limit", limit)
    outcome = mmtau("run", *flags, *size, "--api-base", server.url, "--out", "run")
    assert outcome.status == 0, outcome.err
    return outcome


def judge_as_the_first_release_did(server):
    """Adds a model judge with that release's version, and labels that name no rubric."""
    settings = {"model": JUDGE, "api_base": server.url}
    version = first_release_version_of(JudgeSettings(**settings), load_rubric("v1"))
    rater = Rater(name=JUDGE, kind="model", version=version, settings=settings)
    with write_run(Path("run")) as store:
        [rules], [id] = store.judges(), store.finished_ids()
        labels = varied(store.labels(rules, id), rubric="1", evidence="as first judged")
        store.add_rater(rater)
        store.add_judgement(rater, id, Judgement(labels))
        with store.transaction() as sql:
            query = "UPDATE judgements SET labels = json_remove(labels, '$.rubric') WHERE rater = ?"
            sql.execute(query, (JUDGE,))
    return labels


def labels_by(name):
    with read_run(Path("run")) as store:
        [rater] = [judge for judge in store.judges() if judge.name == name]
        return [store.labels(rater, id) for id in store.finished_ids()]


def test_a_run_judged_under_the_first_rubric_keeps_its_labels_and_grows_under_it(server):
    run(server)
    first = judge_as_the_first_release_did(server)
    assert "keeps rubric 1" in mmtau("judge", "run").err
    run(server, "--judge", JUDGE)
    assert (labels_by(JUDGE), server.count) == ([first], 0)

    run(server, limit=2)
    assert first in labels_by(JUDGE)
    assert [labels.rubric for labels in labels_by(JUDGE)] == ["1", "1"]
    assert judge_requests(server) == 1

    assert mmtau("judge", "run", "--judge", JUDGE, "--rubric", "v2").status == 0
    assert [labels.rubric for labels in labels_by(f"{JUDGE} (v2)")] == ["2", "2"]
    assert first in labels_by(JUDGE)


def test_the_rules_labels_of_the_first_rubric_stay_until_the_run_grows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = ("run", "--domain", "retail", "--modality", "text", "--out", "run", "--limit")
    mmtau(*flags, 1)
    with closing(sqlite3.connect("run/run.sqlite")) as database, database:
        database.execute("UPDATE raters SET body = json_set(body, '$.version', 'first')")
        database.execute(
            "UPDATE judgements SET version = 'first', labels = json_remove(labels, '$.rubric')"
        )
    first = labels_by("rules")
    assert mmtau(*flags, 1).status == 0
    assert labels_by("rules") == first
    assert "now follows rubric 2, in place of 1" in mmtau(*flags, 2).err
    assert [labels.rubric for labels in labels_by("rules")] == ["2", "2"]


def test_a_preset_judges_with_its_agents_model_and_gives_the_cost_first(server):
    flags = ("voice-readiness", "--agent", "openai/gpt-4.1")
    assert "takes about 1 request, at about $0.0" in " ".join(
        run(server, *flags, "--dry-run").out.split()
    )
    outcome = run(server, *flags)
    assert "takes about 1 request, at about $0.0" in outcome.err
    assert "openai/gpt-4.1 judges its own calls" in outcome.err
    assert "from a model (rubric 2)" in " ".join(outcome.out.split())
    assert mmtau("report", "run", "--json").json["spending"]["judge openai/gpt-4.1"]["cost"] > 0


def test_a_preset_adds_no_model_to_a_run_that_began_without_one(server):
    flags = ("voice-readiness", "--agent", "openai/gpt-4.1")
    run(server, *flags, "--judge", "rules")
    assert "judge openai" not in run(server, *flags, "--dry-run", limit=2).out
    run(server, *flags, limit=2)
    assert judge_requests(server) == 0
