"""What the commands make of a run of real calls. Transcripts stand in for the dearer recordings."""

import csv
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.support.commands import mmtau

CALL = """WEBVTT

00:01.000 --> 00:03.000
<v Caller>My order {number} is late.

00:04.000 --> 00:06.000
<v Agent>It arrives on Monday.
"""
FAST = ("gate", "run", "--require", "response_p50<=2")


@pytest.fixture(autouse=True)
def three_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, name in enumerate(["june/a.vtt", "june/b.vtt", "july/c.vtt"]):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(CALL.format(number=number))


def test_a_skipped_file_fails_a_gate_unless_it_is_allowed():
    Path("june/broken.wav").write_text("no audio")
    assert mmtau("import", "june", "--out", "run").status == 0
    failed, allowed = mmtau(*FAST), mmtau(*FAST, "--allow-bad-files", 1)
    assert (failed.status, allowed.status) == (1, 0)
    assert "--allow-bad-files" in failed.out
    assert "broken.wav" in allowed.out


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.txt", "Agent: right channel\nCustomer: left channel\n"),
        ("Notes.txt", "Exported on Monday.\n"),
        ("index.csv", "id,agent,seconds\n17,Sam,20\n"),
        ("June export.csv", "Calls in June\nfrom;audio\n555;june/a.vtt\n556;b.vtt\n"),
    ],
)
@pytest.mark.usefixtures("no_page")
def test_a_file_that_is_plainly_no_call_is_named_and_fails_no_gate(name, content):
    Path("june", name).write_text(content)
    assert f"Left out june/{name}" in mmtau("import", "june", "--out", "run").err
    gate = mmtau(*FAST)
    assert gate.status == 0
    assert f"not counted: {name}" in " ".join(gate.out.split())
    assert "The run has 2." in mmtau("import", "june", "--out", "run").err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("call.txt", "hello how can I help my order is late\n"),
        ("call.csv", "quien,dijo\nagente,Hola\ncliente,Hola\n"),
        ("call.csv", "file,quien,dijo\n" + "a.vtt,agente,Hola\na.vtt,cliente,Hola\n" * 2),
        ("index.csv", 'speaker,text\nagent,"Hello\ncustomer,Hi\n'),
        ("notes.txt", "Speaker 1: Hello.\nSpeaker 2: Hi.\n"),
        ("index.wav", "no audio"),
    ],
)
@pytest.mark.usefixtures("no_page")
def test_a_broken_call_fails_a_gate_whatever_its_name(name, content):
    Path("june", name).write_text(content)
    mmtau("import", "june", "--out", "run")
    assert mmtau(*FAST).status == 1


@pytest.mark.usefixtures("no_page")
def test_a_skipped_file_counts_until_it_is_repaired_even_if_another_folder_has_its_name():
    Path("june/c.vtt").write_text("broken")
    Path("july/a.vtt").write_text("broken")
    Path("july/b.vtt").write_text("broken")
    Path("june/b.vtt").write_text("broken")
    for folders in (["june"], ["july"], ["june", "july"]):
        mmtau("import", *folders, "--out", "run")
    assert "--allow-bad-files 4." in " ".join(mmtau(*FAST).out.split())
    for number, name in enumerate(["june/b.vtt", "june/c.vtt", "july/a.vtt", "july/b.vtt"], 3):
        assert mmtau(*FAST).status == 1
        Path(name).write_text(CALL.format(number=number))
        mmtau("import", name, "--out", "run")
    assert mmtau(*FAST).status == 0


def test_another_import_does_not_hide_one_that_stopped():
    Path("july/c.vtt").rename("july/b.vtt")
    mmtau("import", "july", "--out", "run")
    crash = patch("mmtau.runner.calls.importing.read_transcripts", side_effect=SystemExit)
    with crash, pytest.raises(SystemExit):
        mmtau("import", "june", "--out", "run")
    assert "an import stopped before it" in mmtau("import", "july", "--out", "run").out
    assert mmtau(*FAST).status == 1
    mmtau("import", "june", "--out", "run")
    assert mmtau(*FAST).status == 0


def test_a_persons_labels_correct_the_judge_and_make_no_pass_rate():
    mmtau("import", "june", "--out", "run")
    assert mmtau("agreement", "run", "--sheet", "blank.csv").status == 0
    with Path("blank.csv").open(encoding="utf-8-sig") as blank, Path("ann.csv").open("w") as filled:
        rows = csv.DictReader(blank)
        writer = csv.DictWriter(filled, rows.fieldnames)
        writer.writeheader()
        answered = ("goal_achieved", "effort")
        writer.writerows(row | {"value": "yes"} for row in rows if row["label"] in answered)

    [judge] = mmtau("agreement", "run", "--labels", "ann.csv", "--json").json["judges"]
    assert list(judge["corrected"]) == ["ues"]
    [condition] = judge["conditions"]
    assert condition["verdict"] is None
    for metrics in (condition["metrics"], condition["all_judged"]):
        assert [metrics[name]["value"] for name in ("pass_1", "mm_tap")] == [None, None]
