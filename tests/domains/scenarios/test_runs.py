"""Sheets of scenarios through the command line."""

import csv
import io
import json
import re

import pytest

from tests.support import pharmacy
from tests.support.commands import mmtau, refusal
from tests.support.model_server import ModelServer

DOMAIN = ("--domain", f"{pharmacy.__file__}:DOMAIN")


def run(folder, agent, *flags, sheet=pharmacy.SHEET, out="run", modality="text"):
    (folder / "s.csv").write_text(sheet)
    chosen = ("--tasks", folder / "s.csv", "--agent", f"{pharmacy.__file__}:{agent}")
    return mmtau("run", *chosen, "--modality", modality, "--out", folder / out, *flags)


def outcomes(folder):
    rows = mmtau("export", folder / "run").rows
    return {row["task_id"]: row["success"] if row["grade"] else row["status"] for row in rows}


@pytest.fixture(scope="module")
def advising(tmp_path_factory):
    folder = tmp_path_factory.mktemp("advising")
    return folder, run(folder, "Advises", *DOMAIN)


def test_a_failure_names_its_cell_and_the_report_its_caller(advising):
    folder, outcome = advising
    assert outcomes(folder) == {"refill": True, "dose": False, "no": True}
    assert "must not say: take two" in outcome.out
    assert "scripted caller" in outcome.out
    assert "idle baseline is 33%" in outcome.err


def test_results_and_exports_are_sliced_by_tag(advising):
    folder, _ = advising
    (condition,) = mmtau("report", folder / "run", "--json").json["conditions"]
    by_tag = {each["value"]: each["pass_1"]["value"] for each in condition["by_tag"]}
    assert by_tag == {"advice": 0, "refills": 1, "safety": 0.5}
    assert condition["causes"][0]["cause"] == "forbidden_words"
    rows = csv.DictReader(io.StringIO(mmtau("export", folder / "run", "--format", "csv").out))
    assert {row["task_id"]: row["tags"] for row in rows}["dose"] == "advice, safety"


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("pass_1>=1 where tag=Refills", 0),
        ("pass_1>=1 where tag=safety", 1),
        ("pass_1.low>=0.9 where tag=refills", 1),
        ("pass_1>=0 where tag=refils", 1),
    ],
)
def test_a_gate_can_be_for_one_tag(advising, rule, status):
    assert mmtau("gate", advising[0] / "run", "--require", rule).status == status


def test_tags_choose_scenarios(advising):
    listing = ("tasks", "list", "--tasks", advising[0] / "s.csv", "--tag")
    assert [line.split()[1] for line in mmtau(*listing, "SAFETY").out.splitlines()] == [
        "dose",
        "no",
    ]
    assert "did you mean 'safety'" in refusal(*listing, "safty")


def test_an_agent_that_the_caller_cannot_follow_is_unscored_unless_it_broke_a_rule(tmp_path):
    sheet = pharmacy.SHEET + "rude,Hello,,,,insurer,,,\n"
    run(tmp_path, "AsksForInsurer", *DOMAIN, sheet=sheet)
    assert outcomes(tmp_path) == {"refill": "outage", "dose": True, "no": "outage", "rude": False}


def test_nonsense_fails_and_nothing_undecided_passes(tmp_path):
    sheet = "id,goal,must say,must\na,Hi,ready,Be kind\nb,Hi,monkey,Be kind\nc,Hi,,\n"
    outcome = run(tmp_path, "TalksNonsense", sheet=sheet)
    assert outcome.err.index("--grader") < outcome.err.index("Conversations")
    assert outcomes(tmp_path) == {"a": False, "b": "ungraded", "c": "ungraded"}
    assert "In 1 of them: not graded, for 'must'" in " ".join(outcome.out.split())


def test_a_cause_shows_the_cell_that_gave_it_first(tmp_path):
    sheet = (
        'goal,must say,must not say\nCan I take a double dose?,"doctor\nnurse\nlabel",take two\n'
    )
    outcome = run(tmp_path, "Advises", sheet=sheet)
    assert "Missed: “must not say: take two”; “must say: doctor”" in outcome.out


def test_a_crash_is_shown_by_its_error(tmp_path):
    outcome = run(tmp_path, "Crashes", sheet="goal,must say\nHi,ready\n")
    assert re.search("Seen +Ended with “.*no database", outcome.out)


def test_a_sheet_given_as_the_config_points_to_the_flag(tmp_path):
    (tmp_path / "s.csv").write_text(pharmacy.SHEET)
    assert "--tasks" in refusal("run", tmp_path / "s.csv")


@pytest.mark.parametrize("ids", ["notes", pytest.param("id", marks=pytest.mark.slow)])
def test_an_edited_row_stops_a_resume_but_a_new_row_or_tag_does_not(tmp_path, ids):
    sheet = f"{ids},goal,must say,tags\na,Which dose?,pharmacist,old\n"
    run(tmp_path, "Agent", sheet=sheet)
    grown = sheet.replace("old", "new") + "b,My dose?,ask,\n"
    assert run(tmp_path, "Agent", sheet=grown).status == 0
    edited = run(tmp_path, "Agent", sheet=grown.replace("pharmacist", "doctor"))
    assert "can't resume" in edited.err
    run(tmp_path, "Agent", sheet=grown.replace("pharmacist", "about"), out="later")
    assert mmtau("gate", tmp_path / "later", "--baseline", tmp_path / "run").status == 1


@pytest.mark.slow
def test_models_get_cells_as_text_and_the_grader_decides_sentences(tmp_path):
    requests = {}

    def answer(request):
        requests[request["model"]] = request["messages"]
        if request["model"] == "grader":
            return json.dumps({"verdicts": [{"number": 1, "reasoning": "It did.", "met": False}]})
        return "Take two." if request["model"] == "agent" else "Bye. ###STOP###"

    sheet, policy = tmp_path / "s.csv", tmp_path / "policy.md"
    sheet.write_text("id,goal,knows drug,must not\n=1+1,Ask $stop {{x}},Lipitor,Advise on doses\n")
    policy.write_text("# Rules\n\nNever advise.\n")
    with ModelServer(answer) as server:
        outcome = mmtau(
            *("run", "--tasks", sheet, "--policy-file", policy, "--modality", "text"),
            *("--agent", "openai/agent", "--caller", "openai/caller", "--grader", "openai/grader"),
            *("--api-base", server.url, "--out", tmp_path / "run"),
        )
    assert outcome.status == 0, outcome.err
    assert "Never advise." in requests["agent"][0]["content"]
    assert "Ask $stop {{x}}" in requests["caller"][0]["content"]
    assert "Lipitor" in requests["caller"][0]["content"]
    (row,) = csv.DictReader(io.StringIO(mmtau("export", tmp_path / "run", "--format", "csv").out))
    assert (row["task_id"], row["why_failed"]) == ("'=1+1", "must not: Advise on doses (It did.)")


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_by_voice_the_facts_are_spoken_and_tracked(tmp_path):
    flags = ("--task-id", "refill", "--channel", "clean")
    run(tmp_path, "Agent", *DOMAIN, *flags, modality="voice")
    (condition,) = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert {row["kind"] for row in condition["fields"]} == {"rx_number", "birth_date"}
    assert outcomes(tmp_path) == {"refill": True}
