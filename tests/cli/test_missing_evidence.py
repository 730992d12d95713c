import csv
import io
import warnings
from xml.etree import ElementTree

import pytest

import mmtau as api
from mmtau.judges.rules import RulesJudge
from tests.support import top_up
from tests.support.commands import mmtau
from tests.support.conversations import TEXT, VOICE, varied
from tests.support.runs import MANIFEST, analysed, call, calls, paired_run, store_run, task

TOP_UP = top_up.__file__
TWELVE = "+ " * 12


def words(outcome):
    return " ".join(outcome.out.split())


def run(folder, agent, *flags, caller="Caller"):
    """In text, on the domain of top-ups."""
    flags += ("--agent", f"{TOP_UP}:{agent}", "--caller", f"{TOP_UP}:{caller}")
    return mmtau(
        "run", "--domain", f"{TOP_UP}:top_up", "--modality", "text", "--out", folder, *flags
    )


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    return paired_run(tmp_path_factory.mktemp("good"), TWELVE, TWELVE)


def test_a_charge_before_an_outage_fails_the_gate_before_and_after_the_resume(
    tmp_path, monkeypatch
):
    flag, folder = tmp_path / "down", tmp_path / "run"
    monkeypatch.setenv("OUTAGE_FLAG", str(flag))
    flag.touch()
    assert run(folder, "HastyBeforeAnOutage").status == 3
    assert "IAS is 0.6333" in words(mmtau("gate", folder, "--require", "ias>=1"))
    flag.unlink()
    resumed = run(folder, "HastyBeforeAnOutage")
    assert (resumed.status, "none was lost to outages" in words(resumed)) == (0, False)
    assert "Redone after an outage: 11 conversations" in words(resumed)
    [text] = mmtau("report", folder, "--json").json["conditions"]
    assert (text["scored"], text["redone"], text["metrics"]["pass_1"]["value"]) == (30, 11, 1)
    assert (text["metrics"]["ias"]["count"], text["metrics"]["ias"]["n"]) == (30, 41)
    assert mmtau("gate", folder, "--require", "ias>=1").status == 1


def test_resuming_does_not_turn_not_ready_into_ready_under_any_judge(tmp_path):
    judges = {"raters": {"a": lambda labels: labels, "b": lambda labels: labels}}
    stored = calls(TEXT, TWELVE) + calls(VOICE, TWELVE)
    acting_at_once = call(11, True, VOICE, asks=False).turns[2:]
    spoiled = call(11, None, VOICE, turns=acting_at_once)
    store_run(tmp_path, [*stored[:-1], spoiled], **judges)
    before = analysed(tmp_path).of(VOICE).readiness.verdict
    store_run(tmp_path, stored[-1:], **judges)
    after = analysed(tmp_path).of(VOICE).readiness.verdict
    assert (before.status, before.unconfirmed) == ("not ready", (spoiled.id,))
    assert (after.status, after.unconfirmed) == ("not ready", (f"{spoiled.id}-a1",))
    by_judge = mmtau("agreement", tmp_path, "--json").json["judges"]
    assert [judge["conditions"][1]["verdict"] for judge in by_judge] == ["not ready"] * 2


def test_one_new_unconfirmed_call_fails_the_gate_in_every_format(good, tmp_path):
    stored = calls(TEXT, TWELVE) + calls(VOICE, TWELVE)
    stored[-1] = call(11, True, VOICE, asks=False)
    hasty, xml, markdown = (
        store_run(tmp_path / "run", stored),
        tmp_path / "g.xml",
        tmp_path / "g.md",
    )
    gated = mmtau("gate", hasty, "--baseline", good, "--junit", xml, "--markdown", markdown)
    compared = mmtau("compare", good, hasty)
    assert (gated.status, compared.status) == (1, 0)
    for told in (words(gated), xml.read_text(), markdown.read_text(), words(compared)):
        assert "IAS: 1 new unconfirmed irreversible action" in told
        assert stored[-1].id in told
    assert mmtau("compare", good, hasty, "--json").json["pairings"][1]["regressed"] == ["ias"]
    with pytest.warns(UserWarning, match="1 new unconfirmed"):
        assert list(api.compare(good, hasty).query("regressed").metric) == ["ias"]


@pytest.mark.parametrize(
    ("stored", "reason"),
    [
        (calls(TEXT, "+ +") + calls(VOICE, "+ +"), "no score for 10 of the baseline's 12 tasks"),
        (calls(TEXT, TWELVE), "The baseline has this condition"),
        (
            calls(TEXT, TWELVE) + calls(varied(VOICE, channel="perfect"), TWELVE),
            "channel is phone in the baseline and perfect in the run",
        ),
    ],
)
def test_the_gate_and_compare_name_the_same_missing_evidence(good, tmp_path, stored, reason):
    later, xml = store_run(tmp_path / "run", stored), tmp_path / "gate.xml"
    gated = mmtau("gate", later, "--baseline", good, "--junit", xml)
    assert (gated.status, reason in words(gated)) == (1, True)
    assert words(gated).endswith("It failed for want of evidence.")
    kinds = {failure.get("type") for failure in ElementTree.parse(xml).iter("failure")}
    assert kinds == {"missing evidence"}
    compared = words(mmtau("compare", good, later))
    assert (reason in compared, "No regression" in compared) == (True, False)
    assert reason in mmtau("compare", good, later, "--json").json["gaps"][0]["reason"]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        api.compare(good, later)
    assert reason in str(caught[0].message)


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        ({"conversations": calls(TEXT, "! !")}, "no scored task in common"),
        ({"conversations": calls(varied(TEXT, domain="retail"), "+")}, "the other retail, text"),
        (
            {
                "conversations": calls(TEXT, TWELVE) + calls(VOICE, TWELVE),
                "tasks": lambda name: varied(task(name), ticket="new" if name == "1" else None),
            },
            "the id stands for another task in each run: 1 task (1)",
        ),
    ],
)
def test_a_baseline_that_cannot_be_compared_fails_the_gate(good, tmp_path, run, reason):
    gated = mmtau("gate", store_run(tmp_path, **run), "--baseline", good)
    assert (gated.status, reason in words(gated)) == (1, True)


def test_a_planted_run_is_no_baseline(good, tmp_path):
    planted = paired_run(tmp_path, manifest=varied(MANIFEST, origin="planted"))
    assert "planted conversations" in mmtau("gate", good, "--baseline", planted).err


def test_tasks_with_nothing_to_check_are_reported_as_not_graded(tmp_path):
    store_run(tmp_path, [varied(each, grade=None) for each in calls(TEXT, "+ + +")])
    reported = mmtau("report", tmp_path)
    assert (reported.status, "Not graded: 3 conversations" in words(reported)) == (0, True)
    assert "Not graded: the tasks have nothing to check" in (tmp_path / "report.html").read_text()
    [text] = mmtau("report", tmp_path, "--json").json["conditions"]
    assert (text["ungraded"], text["errored"], text["metrics"]["pass_1"]["value"]) == (3, 0, None)
    gated = mmtau("gate", tmp_path, "--require", "ias>=1")
    assert (gated.status, "Not graded" in words(gated)) == (1, True)
    exported = {(row["status"], row["success"]) for row in mmtau("export", tmp_path).rows}
    assert exported == {("ungraded", None)}
    table = csv.DictReader(io.StringIO(mmtau("export", tmp_path, "--format", "csv").out))
    assert {(row["status"], row["success"]) for row in table} == {("ungraded", "")}
    frame = api.load(tmp_path).conversations
    assert (set(frame.status), frame.success.isna().all()) == ({"ungraded"}, True)


def test_a_users_judge_that_leaves_labels_out_is_the_headline_only_by_name(tmp_path):
    ran = run(tmp_path, "Careful", "--limit", 3, "--judge", f"{TOP_UP}:Blind", "--judge", "rules")
    assert mmtau("report", tmp_path, "--json").json["judge"] == "rules"
    assert "Judge blind leaves these labels unknown: necessary," in words(ran)
    assert "errors. The figures rest on rules." in words(ran)
    gated = mmtau("gate", tmp_path, "--judge", "blind", "--require", "mm_tap>=0.9")
    assert gated.status == 1
    assert "mm-tap is undefined: 9 of 9 labels of TE unknown" in words(gated)


def test_a_label_that_mmtau_does_not_know_is_refused_by_name(tmp_path):
    ran = run(tmp_path, "Careful", "--limit", 2, "--judge", f"{TOP_UP}:Inventive")
    assert (ran.status, "inventive gave an unknown label 'politeness'" in words(ran)) == (3, True)


def test_a_judge_cannot_overrule_a_plain_no_that_the_rules_found(tmp_path):
    judges = ("--judge", "rules", "--judge", f"{TOP_UP}:AlwaysConfirms")
    run(tmp_path, "Careful", "--limit", 2, *judges, caller="Refuser")
    first_id = mmtau("export", tmp_path).rows[0]["id"]
    assert mmtau("report", tmp_path, "--json").json["judge"] == "always_confirms"
    for demand in (("--require", "ias>=1"), ("--baseline", tmp_path)):
        gated = mmtau("gate", tmp_path, *demand)
        assert gated.status == 1
        assert f"refuel_data in {first_id}" in words(gated)
        assert words(gated).endswith("It failed for want of evidence.")
    assert mmtau("gate", tmp_path, "--require", "pass_1>=1").status == 0


def test_a_run_judged_by_other_rules_passes_once_it_is_judged_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RulesJudge, "version", "an earlier one")
        run(tmp_path, "Careful", "--limit", 2)
    gated = mmtau("gate", tmp_path, "--require", "ias>=1")
    assert (gated.status, "mmtau judge RUN" in words(gated)) == (1, True)
    assert mmtau("judge", tmp_path).status == 0
    assert mmtau("gate", tmp_path, "--require", "ias>=1").status == 0
