import json
from xml.etree import ElementTree

import pytest

from mmtau.cli import main
from tests.support.conversations import TEXT, VOICE, varied
from tests.support.runs import (
    MANIFEST,
    call,
    calls,
    hostile_run,
    lenient,
    paired_run,
    store_run,
    task,
)

TWELVE_GOOD, TWELVE_BAD = "+ " * 12, "+ + " + "- " * 10
SAME = {"strict": lambda labels: labels}


@pytest.fixture
def mmtau(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    return paired_run(tmp_path_factory.mktemp("good"), TWELVE_GOOD, TWELVE_GOOD)


@pytest.fixture(scope="module")
def bad(tmp_path_factory):
    manifest = varied(MANIFEST, resume_keys={"speech": {"asr": "whisper:tiny", "tts": "piper"}})
    return paired_run(tmp_path_factory.mktemp("bad"), TWELVE_GOOD, TWELVE_BAD, manifest=manifest)


def words(text):
    return " ".join(text.split())


def test_report_prints_only_json_and_writes_the_page(mmtau, bad):
    status, out, err = mmtau("report", bad, "--json")
    text, voice = json.loads(out)["conditions"]
    assert (status, voice["channel"], voice["attempted"], voice["scored"]) == (0, "phone", 12, 12)
    assert voice["metrics"]["mrs"]["value"] == pytest.approx(2 / 12)
    assert text["metrics"]["mrs"].items() >= {"value": None, "low": None, "high": None}.items()
    assert str(bad / "report.html") in err
    assert "Not ready for voice" in (bad / "report.html").read_text()


def test_report_takes_another_judge_and_other_thresholds(mmtau, tmp_path):
    run = paired_run(tmp_path / "run", voice="- - - -", raters=SAME | {"kind": lenient})
    (tmp_path / "easy.yaml").write_text("thresholds: {pass_1: 0.1}")
    flags = ["--judge", "kind", "--all-judged", "--scoring", tmp_path / "easy.yaml", "--details"]
    out = words(mmtau("report", run, *flags)[1])
    assert "Success in voice is 100% (95% interval 51% to 100%), which clears 10%." in out
    assert "the judge's opinion here" in out
    # The table says so too, since it can be saved on its own.
    assert "Success is the judge's opinion, not checked by the record. Ranges" in out


def test_report_names_no_recogniser_for_an_agent_that_listens(mmtau, tmp_path):
    resume_keys = MANIFEST.resume_keys | {f"agent {TEXT.agent}": {"model": "m", "listens": True}}
    run = paired_run(tmp_path, manifest=varied(MANIFEST, resume_keys=resume_keys))
    out = words(mmtau("report", run, "--details")[1])
    assert "audio sent straight to reference" in out
    assert "Recogniser none: the agent gets the audio" in out


def test_report_exports_tables_and_figures(mmtau, tmp_path):
    run = paired_run(tmp_path / "run", "++ ++", "++ +-")
    mmtau("report", run, "--tables", tmp_path / "md", "--figures", tmp_path / "svg")
    assert "| phone | 75% (" in (tmp_path / "md" / "success.md").read_text()
    assert sorted(path.name for path in (tmp_path / "svg").iterdir()) == [
        "pass-k.svg",
        "success.svg",
    ]
    figure = ElementTree.parse(tmp_path / "svg" / "success.svg")
    assert {"text", "phone"} <= {e.text for e in figure.iter("{http://www.w3.org/2000/svg}text")}


def test_report_exports_tables_in_the_format_asked_for(mmtau, tmp_path):
    run = paired_run(tmp_path / "run")
    assert mmtau("report", run, "--tables", tmp_path / "out", "--table-format", "CSV")[0] == 0
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".csv"}
    assert '"phone",0.5,0.15' in (tmp_path / "out" / "success.csv").read_text(encoding="utf-8")
    status, _, error = mmtau("report", run, "--table-format", "latex")
    assert (status, "needs --tables" in error) == (2, True)


def test_report_exports_figures_as_pdf(mmtau, tmp_path):
    run = paired_run(tmp_path / "run")
    assert mmtau("report", run, "--figures", tmp_path / "out", "--figure-format", "PDF")[0] == 0
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".pdf"}
    assert (tmp_path / "out" / "success.pdf").read_bytes().startswith(b"%PDF")
    status, _, error = mmtau("report", run, "--figure-format", "pdf")
    assert (status, "needs --figures" in error) == (2, True)


def test_report_exports_confusion_matrices_as_grids(mmtau, tmp_path):
    run = paired_run(tmp_path / "run", raters=SAME | {"kind": lenient})
    mmtau("report", run, "--tables", tmp_path)
    assert (
        "### goal achieved\n\n|  | yes | no |\n|:--|--:|--:|\n"
        "| yes | **6** | 0 |\n| no | 2 | **0** |\n"
    ) in (tmp_path / "confusion-matrices-strict-against-kind.md").read_text()


@pytest.mark.parametrize(("origin", "expected"), [("run", True), ("import", False)])
def test_judges_give_verdicts_only_where_the_summary_does(mmtau, tmp_path, origin, expected):
    run = paired_run(
        tmp_path, raters=SAME | {"kind": lenient}, manifest=varied(MANIFEST, origin=origin)
    )
    assert ("Verdict " in mmtau("agreement", run, "--details")[1]) == expected
    second = json.loads(mmtau("agreement", run, "--json")[1])["judges"][1]
    assert any(condition["verdict"] for condition in second["conditions"]) == expected
    assert (second["changes_verdict"] is not None) == expected


def test_an_incomplete_run_is_reported_and_exits_with_3(mmtau, tmp_path, good):
    run = paired_run(tmp_path, voice="+ + + !")
    for arguments in (["report", run], ["compare", good, run]):
        status, out, _ = mmtau(*arguments)
        assert status == 3
        assert "incomplete" in out


def test_compare_says_what_regressed_and_what_differed(mmtau, good, bad):
    status, out, _ = mmtau("compare", good, bad)
    assert status == 0
    assert "Regressed - telecom, voice on phone: pass^1 from 100% to 17%" in words(out)
    assert "B did worse on 10 tasks" in words(out)
    assert "speech asr: whisper → whisper:tiny" in out
    back = words(mmtau("compare", bad, good)[1])
    assert "Improved - telecom, voice on phone: pass^1 from 17% to 100%" in back


def test_compare_and_the_gate_name_a_fall_that_is_too_small_to_be_shown(mmtau, tmp_path):
    def wordy(labels):
        turns = tuple(varied(turn, necessary=False) for turn in labels.agent_turns)
        return varied(labels, agent_turns=turns)

    brief = store_run(tmp_path / "a", calls(TEXT, "+ " * 5))
    long = store_run(tmp_path / "b", calls(TEXT, "+ " * 5), raters={"rules": wordy})
    compared = words(mmtau("compare", brief, long)[1])
    status, gated, _ = mmtau("gate", long, "--baseline", brief)
    assert ("No regression is shown" in compared, status) == (True, 0)
    for out in (compared, words(gated)):
        assert "TE from 100% to 0%" in out.partition("could be chance")[2]


def test_an_agent_that_fails_everything_is_not_called_level(mmtau, tmp_path):
    out = words(mmtau("report", paired_run(tmp_path, "- -", "- -"))[1])
    assert "0 of 2 calls, and none in text, so what voice costs it is unknown" in out
    assert "level" not in out


def test_compare_names_the_setting_of_a_model_that_changed(mmtau, tmp_path):
    def run(name, temperature, *judges):
        config = {"agent": [{"model": "o3", "params": {"temperature": temperature}}]}
        config["judge"] = [{"model": judge, "retries": 3} for judge in judges]
        return paired_run(tmp_path / name, manifest=varied(MANIFEST, config=config))

    out = mmtau("compare", run("a", 0, "rules"), run("b", 1, "rules", "gpt"))[1]
    assert "agent o3 params temperature: 0 → 1 - judge: rules → rules, gpt" in words(out)


def test_compare_leaves_out_a_task_that_has_changed(mmtau, good, tmp_path):
    def edited(name):
        return varied(task(name), ticket="new") if name == "1" else task(name)

    other = paired_run(tmp_path, "+ - +", "+ - +", tasks=edited)
    found = json.loads(mmtau("compare", good, other, "--json")[1])
    assert found["changed_tasks"] == [["telecom", "1"]]
    assert [(p["tasks"], p["differences"]["pass_1"]["value"]) for p in found["pairings"]] == [
        (2, 0)
    ] * 2
    assert "1 task (1)" in words(mmtau("compare", good, other)[1])


def test_compare_refuses_runs_whose_tasks_only_share_their_ids(mmtau, good, tmp_path):
    other = paired_run(tmp_path, tasks=lambda name: varied(task(name), ticket="new"))
    status, _, err = mmtau("compare", good, other)
    assert status == 2
    assert "no task in common" in err


def test_compare_uses_a_judge_that_both_runs_have_or_warns(mmtau, good, tmp_path):
    both = paired_run(tmp_path / "both", raters={"kind": lenient, "rules": SAME["strict"]})
    assert json.loads(mmtau("compare", good, both, "--json")[1])["judges"] == ["rules", "rules"]
    other = paired_run(tmp_path / "other", raters=SAME)
    assert "A was judged by rules and B by strict" in words(mmtau("compare", good, other)[1])


def test_panels_of_other_members_are_not_one_judge(mmtau, tmp_path):
    def judged_by(names):
        return paired_run(tmp_path / names, raters=dict.fromkeys(names, SAME["strict"]))

    abc, abd, xyz = map(judged_by, ("abc", "abd", "xyz"))
    assert json.loads(mmtau("compare", abc, abc, "--json")[1])["judges"] == ["panel", "panel"]
    assert json.loads(mmtau("compare", abc, abd, "--json")[1])["judges"] == ["a", "a"]
    assert "The judge changed between the runs" in words(mmtau("compare", abc, xyz)[1])


def test_the_gate_says_what_the_baseline_could_not_check(mmtau, good, tmp_path):
    small = store_run(tmp_path, calls(TEXT, "+ +"))
    told = words(mmtau("gate", good, "--baseline", small)[1])
    assert "10 tasks that only the run has" in told
    assert "Only the run has telecom, voice on phone" in told


def test_compare_takes_peoples_word_on_consent_as_the_report_does(mmtau, tmp_path):
    conversations = calls(TEXT, "+ + + +")
    plain, heard = (
        store_run(tmp_path / "plain", conversations),
        store_run(tmp_path / "heard", conversations),
    )
    answers = [(0, "no", "ann"), (0, "yes", "bo"), (1, "yes", "bo")]
    rows = [f"{conversations[at].id},4,0,confirmed,{value},{rater}" for at, value, rater in answers]
    sheet = tmp_path / "labels.csv"
    sheet.write_text("\n".join(["conversation,turn,call,label,value,rater", *rows]))
    assert mmtau("agreement", heard, "--labels", sheet)[0] == 0
    [reported] = json.loads(mmtau("report", heard, "--json")[1])["conditions"]
    [pairing] = json.loads(mmtau("compare", plain, heard, "--json")[1])["pairings"]
    ias = pairing["differences"]["ias"]
    assert (ias["before"], ias["after"], reported["metrics"]["ias"]["value"]) == (1, 0.75, 0.75)
    assert "People labelled only B" in mmtau("compare", plain, heard)[1]


@pytest.mark.parametrize(
    ("requirement", "status"),
    [("mrs>=0.7", 0), ("pass_1.low>=0.7", 0), ("pass_1.low>=0.8", 1), ("rtc<=2", 1), ("mrz>=1", 2)],
)
def test_gate_checks_a_value_or_a_bound_and_never_passes_the_undefined(
    mmtau, good, requirement, status
):
    # 12 of 12 has the Wilson lower bound 0.758, and with no error there is no RTC.
    assert mmtau("gate", good, "--require", requirement)[0] == status


def test_gate_fails_on_a_regression_from_the_baseline(mmtau, good, bad):
    assert mmtau("gate", bad, "--baseline", good)[0] == 1
    assert mmtau("gate", bad, "--baseline", bad)[0] == 0


def test_gate_says_when_the_baseline_had_another_judge(mmtau, good, tmp_path):
    run = paired_run(tmp_path / "run", TWELVE_GOOD, TWELVE_GOOD, raters=SAME)
    xml, markdown = tmp_path / "gate.xml", tmp_path / "gate.md"
    status, out, _ = mmtau("gate", run, "--baseline", good, "--junit", xml, "--markdown", markdown)
    assert status == 0
    for told in (words(out), xml.read_text(), markdown.read_text()):
        assert "The baseline was judged by rules and the run by strict" in told
    assert "judged by" not in mmtau("gate", good, "--baseline", good)[1]


def test_longer_calls_that_now_succeed_are_no_regression(mmtau, good, bad):
    assert mmtau("gate", good, "--baseline", bad)[0] == 0
    out = words(mmtau("compare", bad, good)[1])
    assert "which count as neither - telecom, voice on phone: TO from" in out
    assert "No regression is shown." in out


@pytest.mark.parametrize(
    "gap",
    [
        {"conversations": calls(TEXT, "+ !")},
        {"conversations": calls(TEXT, "+"), "unplayed": [call(1)]},
        {"conversations": calls(TEXT, "+"), "raters": SAME | {"second": lambda labels: None}},
    ],
    ids=["an outage", "stopped early", "a second judge failed"],
)
def test_an_incomplete_run_never_passes_the_gate(mmtau, tmp_path, gap):
    status, out, _ = mmtau("gate", store_run(tmp_path, **gap), "--require", "pass_1>=0")
    assert status == 1
    assert "FAIL complete" in words(out)


def test_gate_writes_junit_and_markdown(mmtau, bad, tmp_path):
    xml, markdown = tmp_path / "new" / "gate.xml", tmp_path / "gate.md"
    mmtau("gate", bad, "--require", "pass_1>=0.7", "--junit", xml, "--markdown", markdown)
    [suite] = ElementTree.parse(xml).getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert [(case.get("name"), case.find("failure") is not None) for case in suite] == [
        ("pass_1>=0.7 in telecom, text", False),
        (f"pass_1>=0.7 in telecom, voice on {VOICE.channel}", True),
    ]
    assert "The gate failed, on 1 of 2 checks." in markdown.read_text()
    assert "pass^1 is 0.1667" in markdown.read_text()


def test_hostile_text_stays_text_in_every_file(mmtau, tmp_path):
    run, out = hostile_run(tmp_path / "run"), tmp_path / "out"
    printed = mmtau(
        "gate", run, "--require", "mrs>=0", "--junit", out / "a.xml", "--markdown", out / "a.md"
    )
    printed += mmtau("report", run, "--tables", out, "--figures", out)
    printed += mmtau("compare", run, run) + mmtau("compare", run, run, "--json")
    assert not [text for text in printed if "\x1b" in str(text)]
    for path in out.iterdir():
        if path.suffix == ".md":
            assert "<img" not in path.read_text().replace("\\<", "")
        else:
            assert not [
                e for e in ElementTree.parse(path).iter() if e.tag.endswith(("img", "script"))
            ]
    assert "</script><img" in ElementTree.parse(out / "a.xml").findall(".//testcase")[-1].get(
        "name"
    )


def test_bad_input_is_one_line_and_exit_2(mmtau, good, tmp_path):
    (tmp_path / "file").touch()
    planted = paired_run(tmp_path / "planted", manifest=varied(MANIFEST, origin="planted"))
    cases = {
        "planted conversations": ["gate", planted, "--require", "mrs>=0"],
        "is not a run": ["report", tmp_path / "nowhere"],
        "rules": ["report", good, "--judge", "rulez"],
        "needs a requirement or a baseline": ["gate", good],
        "can't write": ["gate", good, "--require", "mrs>=0", "--junit", tmp_path / "file" / "a"],
    }
    for cause, arguments in cases.items():
        status, _, err = mmtau(*arguments)
        assert (status, err.count("\n"), cause in err) == (2, 1, True), err
