import pytest

from mmtau.construction.exam.ledger import Ledger, Question, open_ledger
from mmtau.construction.reference.submission import ReferenceSubmission
from mmtau.construction.scoring.score import penalty
from tests.support.commands import mmtau, refusal
from tests.support.construction import menu, serving
from tests.support.construction_scoring import (
    fake_agent,
    score_command,
    score_reference,
    small_exam,
    stored_conversations,
)
from tests.support.model_server import ModelServer, completion, failure


@pytest.mark.parametrize(("cost", "expected"), [(0, 0), (0.05, 0), (0.06, 0.2), (0.15, 2)])
def test_the_penalty_is_the_share_by_which_the_budget_is_exceeded(cost, expected):
    assert penalty(cost, budget=0.05) == pytest.approx(expected)


@pytest.mark.slow
def test_a_scored_run_is_an_ordinary_one_with_the_findings_in_its_report(tmp_path):
    exam = small_exam("telecom", 3)
    asked, unasked = exam.withheld
    Ledger(tmp_path).add(Question(text="?", rule=asked))
    with serving(ReferenceSubmission(exam).app()) as address:
        scored = score_command(exam, address, tmp_path)
    assert scored.status == 0
    assert "Score: 1.00, in text." in scored.out
    assert not any(each.warnings for each in stored_conversations(tmp_path))
    [condition] = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert condition["metrics"]["cfa"]["value"] == 1
    assert f"never asked about: {unasked}." in (tmp_path / "run/report.html").read_text()
    assert "can't resume" in refusal("run", "--out", tmp_path / "run")


def test_overspending_costs_score(tmp_path):
    with ModelServer([completion("OK", prompt_tokens=1000, completion_tokens=100)]) as server:
        exam = small_exam("retail", menu=menu(server), budget=0.016)
        result = score_reference(exam, tmp_path, model="small")
    mean_cost = server.count * 0.003 / 2
    assert 0.016 < mean_cost < 0.032
    assert result["marks"]["all"]["reward"]["value"] == 1
    assert result["score"] == pytest.approx(1 - (mean_cost / 0.016 - 1))


@pytest.mark.slow
def test_an_outage_of_the_menu_leaves_no_score_until_the_run_is_resumed(tmp_path):
    with ModelServer([failure(503), "OK"]) as server:
        exam = small_exam("retail", menu=menu(server))
        with serving(ReferenceSubmission(exam, model="small").app()) as address:
            broken = score_command(exam, address, tmp_path, "--json")
        resumed = score_reference(exam, tmp_path, model="small")
    assert (broken.status, broken.json["score"], broken.json["marks"]) == (3, None, {})
    assert resumed["score"] == 1


def test_a_reply_beyond_the_latency_limit_earns_nothing(tmp_path):
    result = score_reference(small_exam("retail", 1, latency=1e-9), tmp_path)
    assert (result["score"], result["marks"]["all"]["too_slow"]) == (0, 1)


def test_scoring_is_refused_while_serve_is_running(tmp_path):
    with serving(fake_agent(lambda *_: None)) as address, open_ledger(tmp_path):
        assert "stop its" in score_command(small_exam("retail"), address, tmp_path).err


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_a_submission_is_examined_by_voice_too(tmp_path):
    exam = small_exam("telecom", 1)
    with serving(ReferenceSubmission(exam).app()) as address:
        result = score_command(exam, address, tmp_path, "--json", modality="text,voice").json
    assert [mark["reward"]["n"] for mark in result["marks"].values()] == [1, 1, 2]
    assert all(turn.audio for turn in stored_conversations(tmp_path)[1].turns if turn.said)
