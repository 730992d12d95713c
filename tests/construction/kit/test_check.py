import asyncio
import io

import pytest
from PIL import Image

from mmtau.construction.exam.rule_placement import state_rule
from mmtau.construction.kit.check import check_kit
from mmtau.construction.kit.contents import table_rows
from mmtau.construction.kit.records import emails, flowchart, handbook, meeting, spreadsheet
from mmtau.domains.catalog import BUILT_IN, find_domain
from tests.support.construction import SEED, LosslessSpeech, exam_of, kit_of, record_of

pytestmark = pytest.mark.slow


def problems(changes, domain="retail", exam=None):
    files = {path: data for path, data in (kit_of(domain) | changes).items() if data is not None}
    return asyncio.run(check_kit(exam or exam_of(domain), files, LosslessSpeech()))


@pytest.mark.parametrize(
    "domain", ["retail", "telecom", pytest.param("airline", marks=pytest.mark.slow)]
)
def test_a_kit_has_every_medium_and_passes_its_check(domain):
    exam, suffixes = exam_of(domain), {path.rpartition(".")[2] for path in kit_of(domain)}
    assert suffixes >= {"pdf", "txt", "eml", "xlsx", "png", "wav"}
    assert len(exam.withheld) == 2
    assert any(exam.outdated_records(rule) for rule in exam.rules)
    assert problems({}, domain) == []


@pytest.mark.parametrize("domain", BUILT_IN)
@pytest.mark.parametrize("seed", range(4))
def test_other_seeds_make_fair_kits_too(domain, seed):
    assert (
        asyncio.run(check_kit(exam_of(domain, seed), kit_of(domain, seed), LosslessSpeech())) == []
    )


@pytest.mark.parametrize("medium", [handbook, emails, spreadsheet, flowchart, meeting])
def test_the_check_finds_a_record_that_has_lost_a_rule(medium):
    record = record_of(medium.__name__.rpartition(".")[2].removesuffix("s"))
    lost = next(s for s in record.statements if s.status == "current")
    garbled = lost.model_copy(update={"passages": tuple(p[::-1] for p in lost.passages)})
    statements = tuple(garbled if s is lost else s for s in record.statements)
    changed = record.model_copy(update={"statements": statements})
    written = medium.write(changed, LosslessSpeech() if medium is meeting else "A shop")
    content = asyncio.run(written) if medium is meeting else written
    assert problems({record.path: content}) == [
        f"the rule {lost.rule} can't be recovered from {record.path}"
    ]


def test_a_recogniser_that_loses_its_way_in_a_long_clip_still_follows_the_meeting():
    class Forgetful(LosslessSpeech):
        async def recognize(self, audio):
            heard, seconds = await super().recognize(audio)
            return heard.strip().partition("  ")[0], seconds

    assert asyncio.run(check_kit(exam_of("retail"), kit_of("retail"), Forgetful())) == []


def test_the_check_finds_one_wrong_figure_in_the_meeting():
    exam = exam_of("telecom")
    record = next(record for record in exam.records if record.medium == "meeting")
    with_figures = {"refuel-limit", "ended-contract"} - set(exam.withheld)
    rule = next(rule for rule in exam.policy.rules if rule.id in with_figures)
    said = state_rule(exam.business, exam.policy, rule, "meeting")
    newest = record.model_copy(
        update={"statements": (*record.statements, said), "date": exam.business.today}
    )
    exam = exam.model_copy(update={"records": (*exam.records, newest)})
    wrong = state_rule(exam.business, find_domain("telecom").policy, rule, "meeting")
    misspoken = newest.model_copy(update={"statements": (*record.statements, wrong)})
    for spoken, expected in ((newest, 0), (misspoken, 1)):
        audio = asyncio.run(meeting.write(spoken, LosslessSpeech()))
        assert len(problems({record.path: audio}, "telecom", exam)) == expected


def test_the_check_finds_missing_damaged_and_cropped_files():
    chart, book, call = (record_of(medium).path for medium in ("flowchart", "handbook", "call"))
    cropped = io.BytesIO()
    Image.open(io.BytesIO(kit_of("retail")[chart])).crop((0, 0, 800, 2000)).save(cropped, "PNG")
    found = " ".join(problems({chart: cropped.getvalue(), book: b"%PDF", call: None}))
    assert f"{book} can't be read" in found
    assert all(f"recovered from {path}" in found for path in (chart, book, call))


def test_the_check_finds_an_outdated_record_that_is_the_newest():
    exam = exam_of("retail")
    old = exam.outdated_records("refund-method")[0].model_copy(update={"date": exam.business.today})
    found = problems({}, exam=exam.model_copy(update={"records": (*exam.records, old)}))
    assert f"the newest record of the rule refund-method, {old.path}, is out of date" in found


def test_the_check_finds_each_kind_of_leak():
    exam = exam_of("retail")
    rule, task = exam.withheld[0], exam.held_out.tasks[7]
    figure = exam.values[rule.replace("-", "_")]
    users = table_rows(exam.suite(exam.held_out).state)["users"]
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
    exam = exam_of("retail")
    revealing = next(t for t in exam.held_out.tasks if exam.business.decides(exam.withheld[0], t))
    samples = exam.samples.model_copy(update={"tasks": (revealing,)})
    assert problems({}, exam=exam.model_copy(update={"samples": samples})) == [
        f"the withheld rule {exam.withheld[0]} can be inferred from {revealing.id}"
    ]
