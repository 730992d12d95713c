import csv
import shutil
from itertools import cycle

import krippendorff
import openpyxl
import pytest

from mmtau import load
from mmtau.store import read_run
from tests.support.commands import mmtau, refusal

pytestmark = pytest.mark.slow

JUDGES = '''
from mmtau.judges.case import Judgement
from mmtau.judges.rules import label


class Doubter:
    """Like the rules, but it finds no agent turn necessary."""

    name, version, calls = "doubter", "1", 0

    async def judge(self, case, seed):
        type(self).calls += 1
        labels = label(case)
        turns = tuple(turn.model_copy(update={"necessary": False}) for turn in labels.agent_turns)
        return Judgement(labels.model_copy(update={"agent_turns": turns}))


class Second(Doubter):
    name = "second"


class Broken(Doubter):
    name = "broken"

    async def judge(self, case, seed):
        return Judgement(None, "no answer")


class Trusting:
    name, version = "trusting", "1"

    async def judge(self, case, seed):
        return Judgement(label(case))
'''


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agreement") / "run"
    mmtau("run", "--modality", "text", "--limit", 4, "--out", folder)
    return folder


@pytest.fixture
def run(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "judges.py").write_text(JUDGES)
    return shutil.copytree(original, tmp_path / "run")


@pytest.fixture
def rows(run, tmp_path):
    """A sheet on which a person finds every agent turn necessary but the greeting."""
    assert mmtau("agreement", run, "--sheet", "blank.csv").status == 0
    with (tmp_path / "blank.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    for row in rows[1:]:
        if row[3] == "necessary":
            row[4] = "no" if row[1] == "0" else "yes"
    return rows


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def turn_efficiency(run):
    return mmtau("report", run, "--json").json["conditions"][0]["metrics"]["te"]["value"]


def test_a_judge_is_added_once_and_then_leads_the_figures(run):
    from mmtau.inputs.plugins import load_plugin

    for _ in range(2):
        assert mmtau("judge", run, "--judge", "judges.py:Doubter", "--repeats", 2).status == 0
    assert load_plugin("judges.py:Doubter").calls == 4 * 2
    assert turn_efficiency(run) == 0
    found = mmtau("agreement", run, "--json").json
    assert found["raters"] == ["doubter", "rules"]
    assert found["disputed"] == 4
    assert found["judges"][0]["self_agreement"]


def test_a_run_that_grows_is_judged_by_all_of_its_judges_and_their_repeats(run):
    mmtau("judge", run, "--judge", "rules,judges.py:Doubter", "--repeats", 2)
    assert mmtau("run", "--out", run, "--limit", 5).status == 0
    raters = mmtau("report", run, "--json").json["raters"]
    assert [(rater["name"], rater["judged"]) for rater in raters] == [
        (name, 5) for name in ("rules", "rules #2", "doubter", "doubter #2")
    ]


@pytest.mark.parametrize("command", [("judge", "run"), ("run", "--out", "run")])
def test_a_judge_that_cannot_finish_can_be_taken_off(run, command):
    assert mmtau(*command, "--judge", "judges.py:Broken").status == 3
    assert "did you mean 'broken'" in refusal("judge", run, "--remove", "brokn")
    assert mmtau("judge", run, "--remove", "broken").status == 0
    assert mmtau("run", "--out", run).status == 0
    assert turn_efficiency(run) == 1


def test_a_removed_judge_stays_away_and_the_last_one_stays(run):
    assert "no judge left" in refusal("judge", run, "--remove", "rules")
    mmtau("judge", run, "--judge", "judges.py:Doubter,judges.py:Trusting")
    assert "Removed rules, trusting" in mmtau("judge", run, "--remove", "rules,trusting").err
    assert mmtau("run", "--out", run, "--limit", 5).status == 0
    assert [rater["name"] for rater in mmtau("report", run, "--json").json["raters"]] == ["doubter"]


def test_an_edited_judge_judges_anew_under_the_name_that_the_run_knows(run, tmp_path):
    mmtau("judge", run, "--judge", "judges.py:Doubter")
    edited = JUDGES.replace('"necessary": False', '"necessary": True').replace("doubter", "renamed")
    (tmp_path / "judges.py").write_text(edited)
    assert mmtau("run", "--out", run, "--limit", 5).status == 0
    assert mmtau("report", run, "--json").json["judge"] == "doubter"
    assert turn_efficiency(run) == 1


def test_a_judge_that_is_gone_is_named_with_the_remedy(run, tmp_path):
    (tmp_path / "gone.py").write_text(JUDGES)
    mmtau("judge", run, "--judge", "gone.py:Doubter")
    (tmp_path / "gone.py").unlink()
    assert "--remove" in refusal("run", "--out", run, "--limit", 5)


def test_three_judges_make_a_panel_whose_majority_counts(run):
    mmtau("judge", run, "--judge", "judges.py:Trusting,judges.py:Doubter,judges.py:Second")
    assert mmtau("report", run, "--json").json["judge"] == "panel"
    assert turn_efficiency(run) == 0


def test_a_panel_is_no_further_witness_to_its_members_agreement(run):
    mmtau("judge", run, "--judge", "judges.py:Trusting,judges.py:Doubter,judges.py:Second")
    found = mmtau("agreement", run, "--json").json
    assert {pair["second"] for pair in found["pairs"] if pair["first"] == "panel"} == {"rules"}
    by_rules = load(run, judge="rules").turns.query("speaker == 'agent'")["necessary"].astype(int)
    ratings = [by_rules, by_rules, 0 * by_rules, 0 * by_rules]
    alpha = krippendorff.alpha(ratings, level_of_measurement="nominal")
    assert found["alpha"]["necessary"] == pytest.approx(alpha)


def test_planted_faults_score_the_rules_with_no_key(tmp_path):
    command = ("run", "judge-agreement", "--limit", 6, "--out", tmp_path / "run")
    shown = mmtau(*command)
    assert shown.status == 0
    assert len(shown.out.splitlines()) < 60
    details = mmtau("agreement", tmp_path / "run", "--details").out
    assert details.startswith("Going by planted faults, judge rules ")
    assert "takes success and critical fields from the record" in " ".join(details.split())
    found = mmtau("agreement", tmp_path / "run", "--json").json
    assert (found["raters"], found["conversations"]) == (["rules", "truth"], 6)
    assert "confirmed" in {detection["label"] for detection in found["judges"][0]["detections"]}
    assert [(judge["name"], judge["rank"]) for judge in found["against_truth"]] == [("rules", 1)]
    assert "add --tasks planted-hard" in mmtau(*command, "--tasks", "planted").err


def test_people_correct_the_judges_figure(run, rows, tmp_path):
    answers = [row[4] for row in rows if row[3] == "necessary"]
    found = mmtau("agreement", run, "--labels", save(tmp_path / "a.csv", rows), "--json").json
    corrected = found["judges"][0]["corrected"]["te"]["corrected"]
    # Every conversation was labelled, so the corrected figure is the person's own.
    assert corrected["value"] == pytest.approx(answers.count("yes") / len(answers))
    assert corrected["value"] < turn_efficiency(run)


def test_a_sheet_reads_the_same_however_it_was_saved(run, rows, tmp_path):
    def read(path):
        return mmtau("agreement", run, "--labels", path, "--json").json

    rows[1][5] = "Zoë"
    booleans = {"yes": True, "no": False}
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in rows:
        turn = float(row[1]) if row[1].isdigit() else row[1]
        sheet.append([row[0], turn, *row[2:4], booleans.get(row[4], row[4]), *row[5:]])
    book.save(tmp_path / "book.xlsx")
    titled = [
        ["Labels"],
        [],
        *([f" {cell.upper()} " for cell in row[::-1]] for row in rows),
        [""] * 9,
    ]
    clean = read(save(tmp_path / "clean.csv", rows))
    assert read(tmp_path / "book.xlsx") == clean
    assert read(save(tmp_path / "european.csv", titled, "cp1252", delimiter=";")) == clean
    assert read(save(tmp_path / "unicode.txt", rows, "utf-16", delimiter="\t")) == clean


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        (0, "c000", "no scored conversation 'c000'"),
        (1, "1", "'necessary' doesn't apply where turn is 1"),
        (1, "0.5", "whole number"),
        (3, "neccessary", "did you mean 'necessary'"),
        (4, "perhaps", "should be yes or no"),
        (5, "rules", "name of a judge"),
    ],
)
def test_a_wrong_cell_is_named_and_earlier_labels_stay(run, rows, tmp_path, column, cell, cause):
    mmtau("agreement", run, "--labels", save(tmp_path / "good.csv", rows))
    rows[1][column] = cell
    line = refusal("agreement", run, "--labels", save(tmp_path / "bad.csv", rows))
    assert "bad.csv, row 2" in line
    assert cause in line
    assert mmtau("agreement", run, "--json").json["raters"] == ["rules", "person"]


def test_a_sheet_is_refused_by_a_run_that_has_other_words_under_its_ids(rows, tmp_path):
    mmtau("run", "--modality", "text", "--limit", 4, "--seed", 1, "--out", "other")
    sheet = save(tmp_path / "a.csv", rows)
    assert "another run's" in refusal("agreement", "other", "--labels", sheet)


def test_none_is_taken_as_the_cause_of_a_call_that_did_not_fail(run, rows, tmp_path):
    for row in rows:
        row[4] = "None" if row[3] in ("escalation", "cause") else row[4]
    found = mmtau("agreement", run, "--labels", save(tmp_path / "a.csv", rows), "--json").json
    assert found["alpha"].keys() == {"necessary", "escalation"}


def test_a_sheet_is_never_overwritten_and_a_blank_one_is_refused(run):
    assert mmtau("agreement", run, "--sheet", "sheet.xlsx").status == 0
    assert "exists already" in refusal("agreement", run, "--sheet", "sheet.xlsx")
    assert "no row has a value" in refusal("agreement", run, "--labels", "sheet.xlsx")


def test_a_turn_may_be_in_a_spreadsheets_exponent_notation(run, rows, tmp_path):
    rows[1][1] = "0,00E+00"
    assert mmtau("agreement", run, "--labels", save(tmp_path / "a.csv", rows[:2])).status == 0


def signed(rows, *names):
    """The sheet with these names in turn in its `rater` column."""
    return [rows[0], *([*r[:5], name, *r[6:]] for r, name in zip(rows[1:], cycle(names)))]


def people(run):
    with read_run(run) as store:
        return {rater.name: rater for rater in store.raters() if rater.kind == "person"}


def test_a_sheet_replaces_only_the_labels_of_its_own_raters(run, rows, tmp_path):
    mmtau("agreement", run, "--labels", save(tmp_path / "a.csv", signed(rows, "Anna Li")))
    mmtau("agreement", run, "--labels", save(tmp_path / "b.csv", signed(rows, "Ben")))
    again = save(tmp_path / "c.csv", signed(rows[:2], " ANNA\u00a0 LI"))
    outcome = mmtau("agreement", run, "--labels", again)
    assert "Read 1 label by Anna Li, in place of their earlier ones" in outcome.err
    with read_run(run) as store:
        labelled = {name: len(labels) for name, labels in store.labels_by_people().items()}
    assert labelled == {"Ben": 4, "Anna Li": 1}


def test_names_that_differ_in_case_or_spaces_are_one_rater(run, rows, tmp_path):
    first = save(tmp_path / "a.csv", signed(rows[:20], "Anna", "ANNA", " anna ", ""))
    second = save(tmp_path / "b.csv", signed([rows[0], *rows[20:]], "aNNa"))
    outcome = mmtau("agreement", run, "--labels", first, "--labels", second)
    assert f"Read {sum(bool(row[4]) for row in rows[1:])} labels by Anna" in outcome.err
    assert list(people(run)) == ["Anna"]
    assert len(people(run)["Anna"].random_sample) == 4


def test_a_sheet_with_no_name_replaces_only_what_was_read_from_the_same_file(run, rows, tmp_path):
    (tmp_path / "other").mkdir()
    for name in ("first.csv", "second.csv", "first.csv", "second.csv"):
        assert mmtau("agreement", run, "--labels", save(tmp_path / name, rows)).status == 0
    assert sorted(people(run)) == ["person", "second"]
    namesake = save(tmp_path / "other/second.csv", rows)
    assert "write the name" in refusal("agreement", run, "--labels", namesake)


def test_the_random_sample_is_what_any_present_rater_labelled_at_random(run, rows, tmp_path):
    ids = list(dict.fromkeys(row[0] for row in rows[1:] if row[0]))

    def sample_after(name, chosen, kind):
        own = [[*row[:5], name, kind, *row[7:]] for row in rows[1:] if row[0] in chosen]
        sheet = save(tmp_path / "sheet.csv", [rows[0], *own])
        found = mmtau("agreement", run, "--labels", sheet, "--json").json
        return found["judges"][0]["corrected"]["te"]["sample"]

    assert sample_after("Anna", ids[:2], "random") == 2
    assert sample_after("Ben", ids[1:3], "random") == 3
    assert sample_after("Chen", ids, "informative") == 3
    assert sample_after("anna", ids[:1], "informative") == 2
