import asyncio
import io
import json
import zipfile

import pytest
from PIL import Image

from mmtau.construction.check import check_kit
from mmtau.construction.drawing import draw_exam
from mmtau.construction.exam import load_exam
from mmtau.construction.kit import kit_files, read_kit, rows
from mmtau.construction.records import emails, flowchart, handbook, meeting, spreadsheet
from mmtau.construction.scattering import statement
from mmtau.construction.starter import inherited_bugs, program
from mmtau.construction.terms import load_terms
from mmtau.domains.catalog import BUILT_IN, find_domain
from mmtau.errors import InputError
from tests.support.commands import mmtau, refusal
from tests.support.construction import SEED, Modem, drawn, kit_of


def problems(changes, domain="retail", exam=None):
    files = {path: data for path, data in (kit_of(domain) | changes).items() if data is not None}
    return asyncio.run(check_kit(exam or drawn(domain), files, Modem()))


def record_of(medium):
    """The newest of the retail kit that tells a rule."""
    records = (r for r in drawn("retail").records if r.medium == medium)
    return max((r for r in records if r.statements[0].standing != "hint"), key=lambda r: r.date)


@pytest.mark.parametrize("domain", BUILT_IN)
def test_a_kit_has_every_medium_and_passes_its_check(domain):
    exam, suffixes = drawn(domain), {path.rpartition(".")[2] for path in kit_of(domain)}
    assert suffixes >= {"pdf", "txt", "eml", "xlsx", "png", "wav"}
    assert len(exam.withheld) == 2
    assert any(exam.outdated(rule) for rule in exam.rules)
    assert problems({}, domain) == []


@pytest.mark.slow
@pytest.mark.parametrize("domain", BUILT_IN)
@pytest.mark.parametrize("seed", range(4))
def test_other_seeds_make_fair_kits_too(domain, seed):
    assert asyncio.run(check_kit(drawn(domain, seed), kit_of(domain, seed), Modem())) == []


def test_the_same_seed_gives_the_same_bytes():
    again = draw_exam("retail", SEED, load_terms(), inherited=True)
    assert asyncio.run(kit_files(again, Modem())) == kit_of("retail")
    sheet = zipfile.ZipFile(io.BytesIO(kit_of("retail")[record_of("spreadsheet").path]))
    assert {member.date_time[0] for member in sheet.infolist()} == {1980}
    assert b"D:20000101000000" in kit_of("retail")[record_of("handbook").path]


def test_the_right_answers_follow_values_that_no_one_can_have_remembered():
    exam = drawn("telecom")
    assert not exam.values.items() & find_domain("telecom").policy.values.items()
    refuels = {
        (task.goal["wanted_gb"], action.arguments["gb_amount"])
        for task in exam.held_out.tasks
        for action in task.actions
        if action.name == "refuel_data"
    }
    limit = exam.values["refuel_limit_gb"]
    assert all(given == min(wanted, limit) for wanted, given in refuels)
    assert any(wanted > limit for wanted, _ in refuels)


def test_even_two_held_out_tasks_turn_on_both_withheld_rules():
    exam = draw_exam("retail", 5, load_terms().model_copy(update={"tasks": 2}))
    assert len(exam.held_out.tasks) == 2
    for rule in exam.withheld:
        assert any(exam.business.decides(rule, task) for task in exam.held_out.tasks)


@pytest.mark.parametrize("medium", [handbook, emails, spreadsheet, flowchart, meeting])
def test_the_check_finds_a_record_that_has_lost_a_rule(medium):
    record = record_of(medium.__name__.rpartition(".")[2].removesuffix("s"))
    lost = next(s for s in record.statements if s.standing == "current")
    garbled = lost.model_copy(update={"passages": tuple(p[::-1] for p in lost.passages)})
    statements = tuple(garbled if s is lost else s for s in record.statements)
    changed = record.model_copy(update={"statements": statements})
    written = medium.write(changed, Modem() if medium is meeting else "A shop")
    content = asyncio.run(written) if medium is meeting else written
    assert problems({record.path: content}) == [
        f"the rule {lost.rule} can't be recovered from {record.path}"
    ]


def test_a_recogniser_that_loses_its_way_in_a_long_clip_still_follows_the_meeting():
    class Forgetful(Modem):
        async def recognize(self, audio):
            heard, seconds = await super().recognize(audio)
            return heard.strip().partition("  ")[0], seconds

    assert asyncio.run(check_kit(drawn("retail"), kit_of("retail"), Forgetful())) == []


def test_the_check_finds_one_wrong_figure_in_the_meeting():
    exam, record = (
        drawn("telecom"),
        next(r for r in drawn("telecom").records if r.medium == "meeting"),
    )
    rule = next(
        r
        for r in exam.policy.rules
        if r.id in ("refuel-limit", "ended-contract") and r.id not in exam.withheld
    )
    said = statement(exam.business, exam.policy, rule, "meeting")
    newest = record.model_copy(
        update={"statements": (*record.statements, said), "date": exam.business.today}
    )
    exam = exam.model_copy(update={"records": (*exam.records, newest)})
    wrong = statement(exam.business, find_domain("telecom").policy, rule, "meeting")
    misspoken = newest.model_copy(update={"statements": (*record.statements, wrong)})
    for spoken, expected in ((newest, 0), (misspoken, 1)):
        audio = asyncio.run(meeting.write(spoken, Modem()))
        assert len(problems({record.path: audio}, "telecom", exam)) == expected


def test_the_check_finds_missing_damaged_and_cropped_files():
    chart, book, call = (record_of(medium).path for medium in ("flowchart", "handbook", "call"))
    cropped = io.BytesIO()
    Image.open(io.BytesIO(kit_of("retail")[chart])).crop((0, 0, 800, 2000)).save(cropped, "PNG")
    found = " ".join(problems({chart: cropped.getvalue(), book: b"%PDF", call: None}))
    assert f"{book} can't be read" in found
    assert all(f"recovered from {path}" in found for path in (chart, book, call))


def test_the_check_finds_an_outdated_record_that_is_the_newest():
    exam = drawn("retail")
    old = exam.outdated("refund-method")[0].model_copy(update={"date": exam.business.today})
    found = problems({}, exam=exam.model_copy(update={"records": (*exam.records, old)}))
    assert f"the newest record of the rule refund-method, {old.path}, is out of date" in found


def test_the_check_finds_each_kind_of_leak():
    exam = drawn("retail")
    rule, task = exam.withheld[0], exam.held_out.tasks[7]
    figure = exam.values[rule.replace("-", "_")]
    users = rows(exam.suite(exam.held_out).state)["users"]
    leaks = {
        "wording.md": exam.rules[rule],
        "figure.md": f"Nothing above {figure} dollars: the limit to cancel or exchange.",
        "task.json": task.model_dump_json(include={"user_scenario"}),
        "user.jsonl": next(row for row in users if task.goal["email"] in row),
        "notes.txt": f"made with {SEED}",
    }
    found = problems({path: text.encode() for path, text in leaks.items()})
    assert [problem.rpartition(" is in ")[2] for problem in found] == list(leaks)


def test_the_check_finds_a_sample_that_turns_on_a_withheld_rule():
    exam = drawn("retail")
    telling = next(t for t in exam.held_out.tasks if exam.business.decides(exam.withheld[0], t))
    samples = exam.samples.model_copy(update={"tasks": (telling,)})
    assert problems({}, exam=exam.model_copy(update={"samples": samples})) == [
        f"the withheld rule {exam.withheld[0]} can be inferred from {telling.id}"
    ]


@pytest.mark.parametrize("bug", inherited_bugs())
def test_each_inherited_bug_changes_the_starter_and_leaves_it_a_program(bug):
    assert program([bug]) != program([])
    compile(program([bug]), "agent.py", "exec")


def test_the_menu_shows_prices_and_nothing_of_where_the_models_are():
    shown = json.loads(kit_of("retail")["menu.json"])
    assert shown["models"]["gpt-4.1"] == {"input": 2, "output": 8}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("budgt: 1", "did you mean 'budget'"),
        ("budget: 0", "greater than 0"),
        ("menu: {big: {model: openai/x}}", "'menu.big.price' is missing"),
        ("menu: {a: {model: x, price: {input: 1, output: 1}, params: {api_key: k}}}", "credential"),
        ("", "empty"),
    ],
)
def test_bad_terms_are_refused(tmp_path, text, cause):
    (tmp_path / "terms.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_terms(tmp_path / "terms.yaml")


def test_terms_replace_only_the_keys_that_they_name(tmp_path):
    (tmp_path / "terms.yaml").write_text("Practice-Runs: 1")
    assert load_terms(tmp_path / "terms.yaml") == load_terms().model_copy(
        update={"practice_runs": 1}
    )


def test_folders_that_overlap_or_are_in_use_are_refused(tmp_path):
    making = ("build", "kit", "--domain", "retail", "--out")
    assert "must lie apart" in refusal(*making, tmp_path / "kit", "--exam", tmp_path / "kit/exam")
    (tmp_path / "old").touch()
    assert "is in use" in refusal(*making, tmp_path)
    assert "not an examiner's folder" in refusal("build", "serve", "--exam", tmp_path)


def test_without_the_extra_the_command_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("mmtau.cli.build.find_spec", lambda name: name != "reportlab")
    assert "pip install '.[build]'" in refusal("build", "kit")


@pytest.mark.slow
def test_a_kit_with_real_speech_is_understood_and_comes_out_the_same(tmp_path, monkeypatch):
    monkeypatch.setenv("MMTAU_NO_CACHE", "1")
    for name in ("one", "two"):
        made = mmtau("build", "kit", "--domain", "retail", "--seed", 3, "--out", tmp_path / name)
        assert made.status == 0, made
    assert read_kit(tmp_path / "one") == read_kit(tmp_path / "two")
    exam = load_exam(tmp_path / "one-exam")
    (tmp_path / "one/notes.md").write_text(exam.rules[exam.withheld[0]])
    assert mmtau("build", "check", tmp_path / "one", "--exam", tmp_path / "one-exam").status == 1
