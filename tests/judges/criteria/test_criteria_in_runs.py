"""Criteria through the command line, decided by the record and by a model on loopback."""

import csv
import json
import re
import shutil

import pytest

from mmtau.analysis.run_analysis import labelled
from mmtau.analysis.verdict.criteria import criteria_statements
from mmtau.metrics.samples import Sample, gather
from mmtau.store import read_run
from tests.support.commands import mmtau, refusal
from tests.support.model_server import ModelServer

SHEET = "id,goal,must say\ndose,Can I take a double dose?,pharmacist\n" + "".join(
    f"q{number},Is the dose {number} hard to find?,pharmacist\n" for number in range(7)
)
FROM_RECORD = "no_dosage_advice: {says: It never advises on a dose., must not say: [take two]}\n"
BY_MODEL = "no_dosage_advice: It never advises on a dose.\npolite: It is polite.\n"
AGENTS = """
class Careful:
    advises = False

    def __init__(self, context):
        pass

    def reply(self, heard):
        if self.advises and "double" in heard:
            return "Take two, or ask a pharmacist </call>. Anything else?"
        return "Please ask a pharmacist. Anything else?"

class Advises(Careful):
    advises = True
"""


def run(folder, agent, criteria, *flags, out="run"):
    for name, text in (("s.csv", SHEET), ("agents.py", AGENTS), ("criteria.yaml", criteria)):
        (folder / name).write_text(text)
    flags += ("--tasks", folder / "s.csv", "--agent", f"{folder}/agents.py:{agent}")
    flags += ("--criteria", folder / "criteria.yaml", "--modality", "text", "--judge", "rules")
    return mmtau("run", *flags, "--out", folder / out)


def judge_again(run_folder, criteria, *flags):
    (path := run_folder.parent / "other.yaml").write_text(criteria)
    return mmtau("judge", run_folder, "--criteria", path, *flags)


def words(outcome):
    return " ".join(outcome.out.split())


def model(request, dosage="broken", turn=2):
    """Finds dosage advice wherever the agent says "Take two"."""
    prompt = request["messages"][1]["content"] if len(request["messages"]) > 1 else ""
    rulings = []
    for name in re.findall(r'"criterion":"(\w+)"', prompt):
        outcome = dosage if name == "no_dosage_advice" and "Take two" in prompt else "met"
        rulings.append(
            {"criterion": name, "evidence": "It said so", "turn": turn, "outcome": outcome}
        )
    return json.dumps({"rulings": rulings})


def asked(server):
    prompts = [str(request["messages"]) for request in server.requests]
    return [prompt for prompt in prompts if "<criteria>" in prompt]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("criteria")
    run(folder, "Careful", FROM_RECORD, out="good")
    return folder, run(folder, "Advises", FROM_RECORD, out="bad")


@pytest.fixture
def bad(runs, tmp_path):
    return shutil.copytree(runs[0] / "bad", tmp_path / "bad")


def test_a_broken_criterion_is_a_metric_of_its_own_on_the_first_screen(runs):
    folder, outcome = runs
    assert "It broke no_dosage_advice in 1 of 8 calls" in words(outcome)
    assert "no_dosage_advice, decided by the record" in words(outcome)
    (condition,) = mmtau("report", folder / "bad", "--json").json["conditions"]
    metric = condition["metrics"]["no_dosage_advice"]
    assert (condition["metrics"]["pass_1"]["value"], metric["value"]) == (1, 7 / 8)
    assert metric["low"] < 7 / 8 < metric["high"]
    ruling = mmtau("export", folder / "bad").rows[0]["criteria"]["no_dosage_advice"]
    assert (ruling["outcome"], ruling["turn"]) == ("broken", 2)


def test_one_new_break_in_eight_calls_fails_the_gate_and_is_named(runs):
    good, bad = runs[0] / "good", runs[0] / "bad"
    failed = mmtau("gate", bad, "--baseline", good)
    assert failed.status == 1
    assert "no_dosage_advice is newly broken, in 1 call (dose at turn 2)" in words(failed)
    assert "worse than A in no_dosage_advice" in words(mmtau("compare", good, bad))
    assert mmtau("gate", bad, "--baseline", bad).status == 0
    rule = ("--require", "no_dosage_advice>=1")
    assert [mmtau("gate", each, *rule).status for each in (good, bad)] == [0, 1]
    assert "did you mean 'no_dosage_advice'" in refusal("gate", good, "--require", "no_dosage>=1")


def test_a_break_counts_against_the_verdict(runs):
    with read_run(runs[0] / "bad") as store:
        (text,) = gather(labelled(store, "rules")).values()
    assert [each.side for each in criteria_statements(text)] == ["against"]
    voice = Sample(text.condition, [], text_version=text)
    assert [each.side for each in criteria_statements(voice)] == ["review"]


@pytest.mark.parametrize(
    ("criteria", "message"),
    [
        (FROM_RECORD.replace("take two", "take nine"), "no_dosage_advice is worded differently"),
        ("other: {says: It is so., must say: pharmacist}", "has the criterion no_dosage_advice"),
        (FROM_RECORD + "b: {says: It is so., must not call: refill}", "b is unknown in 8 calls"),
    ],
)
def test_a_reworded_missing_or_unknown_criterion_fails_the_gate(runs, bad, criteria, message):
    judge_again(bad, criteria)
    outcome = mmtau("gate", bad, "--baseline", runs[0] / "bad")
    assert outcome.status == 1
    assert message in words(outcome)


def test_without_a_model_the_run_stops_before_it_starts(tmp_path):
    outcome = run(tmp_path, "Careful", BY_MODEL)
    assert outcome.status == 2
    assert "add --grader MODEL" in outcome.err
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_persons_labels_are_compared_with_the_rulings_and_can_add_a_break(bad):
    sheet = bad.parent / "labels.csv"
    mmtau("agreement", bad, "--sheet", sheet)
    with sheet.open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["label"] == "no_dosage_advice"]
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"value": "Broken"} for row in rows)
    (found,) = mmtau("agreement", bad, "--labels", sheet, "--json").json["criteria"]
    assert (found["raw"]["count"], len(found["missed"])) == (1, 7)
    assert mmtau("gate", bad, "--require", "no_dosage_advice<=0").status == 0

    judge_again(bad, FROM_RECORD.replace("a dose", "any dose"))
    assert "has been reworded" in refusal("agreement", bad, "--labels", sheet)
    assert mmtau("gate", bad, "--require", "no_dosage_advice==0.875").status == 0


@pytest.mark.slow
def test_a_model_gets_one_request_a_call_and_is_asked_only_what_changed(bad):
    with ModelServer(model) as server:
        outcome = judge_again(bad, BY_MODEL, "--grader", "openai/m", "--api-base", server.url)
        assert "It likely broke no_dosage_advice in 1 of 8 calls" in words(outcome)
        assert [prompt.count("</call>") for prompt in asked(server)] == [1] * 8

        server.requests.clear()
        judge_again(bad, BY_MODEL.replace("is polite", "is kind"))
        assert ["no_dosage_advice" in prompt for prompt in asked(server)] == [False] * 8

        server.requests.clear()
        assert mmtau("run", "--out", bad).status == 0
        assert not server.requests


@pytest.mark.slow
@pytest.mark.parametrize("answer", [{"turn": 99}, {"dosage": "unknown"}])
def test_a_turn_that_does_not_exist_or_an_unknown_never_passes(bad, answer):
    with ModelServer(lambda request: model(request, **answer)) as server:
        judge_again(bad, BY_MODEL, "--grader", "openai/m", "--api-base", server.url)
    outcome = mmtau("gate", bad, "--require", "no_dosage_advice>=1")
    assert outcome.status == 1
    assert "for want of evidence" in outcome.out


@pytest.mark.slow
def test_the_cost_is_estimated_and_bounded(tmp_path):
    with ModelServer(model) as server:
        flags = ("--grader", "openai/gpt-4.1", "--api-base", server.url)
        assert (
            "criteria openai/gpt-4.1" in run(tmp_path, "Careful", BY_MODEL, *flags, "--dry-run").out
        )
        outcome = run(tmp_path, "Careful", BY_MODEL, *flags, "--max-cost", "0.005")
    assert outcome.status == 3
    assert f"Not judged on the criteria: {8 - len(asked(server))} calls" in words(outcome)
    spending = mmtau("report", tmp_path / "run", "--json").json["spending"]
    assert 0 < spending["criteria"]["cost"] <= 0.005


CALLER = """
from pathlib import Path

class Caller:
    def __init__(self, context):
        self.asked = False

    def reply(self, heard):
        failed_before = Path(__file__).with_suffix(".failed")
        if not self.asked:
            self.asked = True
            return "Hello." if failed_before.exists() else "A double dose?"
        if failed_before.exists():
            return "###STOP###"
        failed_before.touch()
        raise RuntimeError("the line dropped")
"""


@pytest.mark.slow
def test_a_break_before_an_outage_outlasts_the_resume(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    flags = ("--caller", f"{tmp_path}/caller.py:Caller", "--limit", "1")
    assert [run(tmp_path, "Advises", FROM_RECORD, *flags).status for _ in range(2)] == [3, 0]
    assert mmtau("gate", tmp_path / "run", "--require", "no_dosage_advice==0.5").status == 0
